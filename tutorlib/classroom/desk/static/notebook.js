// A student's notebook as the grader ran it.

import { h } from "./dom.js";
import { lazily, nameOf } from "./store.js";

let isOpen = false;

export const notebookAction = () => ({
  key: "o",
  label: isOpen ? "Close the notebook" : "Open the notebook",
  run: () => (isOpen = !isOpen),
});

/** The cell that holds `code` is picked out. */
export function notebook(student, lesson, code = "") {
  if (!isOpen) return null;
  const ran = lazily(`notebook?${new URLSearchParams({ student, lesson })}`);
  if (!ran) return h("p.faint", "Opening…");
  const cells = ran.cells.map(({ position, source, output, error, note }) =>
    h(
      code && source === code ? ".cell.answer" : ".cell",
      h("span.faint", position),
      h(
        "",
        note ? h(".words", note) : h("pre.code", source),
        output && h("pre.output", output),
        error && h("pre.output.wrong", error),
      ),
    ),
  );
  const heading = h("h3", `${nameOf(student)}: `, h("span.faint", ran.path));
  const body = h(".cells", { tabIndex: 0 }, cells.length ? cells : "Nothing was run.");
  body.dataset.scrolls = JSON.stringify([student, lesson, code]);
  return h("section.card.notebook", heading, body);
}
