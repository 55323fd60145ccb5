// Keep keys inside a widget: to JupyterLab, `m` means "make this cell Markdown", and `d d` "delete it".
const widget = this.closest(".tl-live");
widget.tabIndex = -1; // so that a click on the picture brings the focus in too
widget.style.outline = "none";
widget.lang = this.lang;

// While an input method composes, the keys are its own. Safari tells of the last one only by its code.
const composes = (event) => event.isComposing || event.keyCode === 229;

const staysInside = (event) => {
  const saves = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
  const movesOn = event.shiftKey && event.key === "Enter";
  return composes(event) || !(saves || movesOn);
};
widget.onkeydown = (event) => {
  if (staysInside(event)) event.stopPropagation();
};

// Notebook 7 hears a key on its way down to the widget, unless the key's target is marked by then.
if (!window.tlMarksKeys) {
  let marked;
  window.tlMarksKeys = (event) => {
    marked?.removeAttribute("data-lm-suppress-shortcuts");
    marked = event.target.closest?.(".tl-live") && staysInside(event) ? event.target : null;
    marked?.setAttribute("data-lm-suppress-shortcuts", "");
  };
  window.addEventListener("keydown", window.tlMarksKeys, true);
}

// A slider that is dragged does not take the focus by itself, so the arrows would go to the notebook.
widget.onpointerup = widget.onpointerdown = (event) => {
  event.target.closest(".noUi-target")?.querySelector(".noUi-handle").focus({ preventScroll: true });
};

// A box reports Enter before its new text. Sending the text first lets the kernel act on Enter at once.
widget.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !composes(event) && event.target.matches("input[type=text]"))
    event.target.dispatchEvent(new Event("change", { bubbles: true }));
}, true);

// Half-composed text is not yet what the learner means, so the kernel hears only of the finished text.
widget.addEventListener("input", (event) => event.isComposing && event.stopPropagation(), true);
widget.addEventListener("compositionend", ({ target }) => {
  target.dispatchEvent(new Event("input", { bubbles: true }));
});
