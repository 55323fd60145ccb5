// Building the page. A string always becomes a text node, so nothing a student wrote is ever HTML.

export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return children.length ? fill(element, children) : element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const number = (value) => (value == null ? "–" : String(Number(value.toFixed(4))));

export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** The grader's own sentences, in which `code` and **bold** are understood. */
export function prose(text) {
  return text.split(/(`[^`]+`|(?<![\w*)\]])\*\*[\p{L}\w`][^*]*\*\*(?![\w*]))/u).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return piece[0] === "`" ? h("code", piece.slice(1, -1)) : h("strong", prose(piece.slice(2, -2)));
  });
}

/** Shows a form. Resolves to what `read` gives, or to null if it is dismissed. */
function dialog(title, body, read) {
  return new Promise((resolve) => {
    const finish = (value) => {
      box.close();
      box.remove();
      resolve(value);
    };
    const onsubmit = (event) => {
      event.preventDefault();
      finish(read());
    };
    const cancel = h("button", { type: "button", onclick: () => finish(null) }, "Cancel");
    const buttons = h(".buttons", cancel, h("button.main", "Done"));
    const form = h("form", { onsubmit }, h("h2", title), body, buttons);
    form.onkeydown = (event) => {
      // An input method uses Enter to choose a word.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      if (event.target === cancel) return;
      event.preventDefault();
      form.requestSubmit();
    };
    const box = h("dialog", { oncancel: () => finish(null) }, form);
    document.body.append(box);
    box.showModal();
    form.querySelector("input")?.select();
  });
}

/** Each field is [label, "input" or "textarea", its properties]. Resolves to their values. */
export function ask(title, fields, note) {
  const inputs = fields.map(([, tag, properties]) => h(tag, properties));
  const labels = fields.map(([label], index) => h("label", label, inputs[index]));
  const read = () => inputs.map((input) => input.value.trim());
  return dialog(title, [labels, note && h("p.faint", note)], read);
}

/** Full-width digits and a decimal comma are understood. Anything else gives NaN. */
export function typedNumber(text) {
  const digits = text.normalize("NFKC").trim().replace(",", ".").replace("−", "-");
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(digits) ? Number(digits) : NaN;
}

/** The browser's own number field drops a comma without a word, and reads 0,5 as 5. */
export function numberField(label, least, most, properties) {
  const oninput = ({ target }) => {
    const value = typedNumber(target.value);
    const fits = !target.value.trim() || (least <= value && value <= most);
    target.setCustomValidity(fits ? "" : `Type a number from ${number(least)} to ${number(most)}.`);
  };
  return [label, "input", { autocomplete: "off", oninput, ...properties }];
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Finds one of `options`, each with a `name`, as its name is typed. */
export function pick(title, options) {
  let found = [];
  let at = 0;
  const list = h("ul.options");
  const input = h("input", { ariaLabel: "Name", autocomplete: "off" });
  const show = () => {
    const words = plain(input.value).split(/[\s,]+/);
    found = options.filter(({ name }) => words.every((word) => plain(name).includes(word)));
    found = found.slice(0, 8);
    at = Math.max(0, Math.min(at, found.length - 1));
    const rows = found.map(({ name }, index) => {
      const onclick = () => {
        at = index;
        input.form.requestSubmit();
      };
      return h(index === at ? "li.chosen" : "li", { onclick }, name);
    });
    fill(list, rows.length ? rows : h("li.faint", "No name has that in it."));
  };
  input.oninput = () => {
    at = 0;
    show();
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.isComposing) return;
    event.preventDefault();
    at += step;
    show();
  };
  show();
  return dialog(title, [input, list], () => found[at] ?? null);
}
