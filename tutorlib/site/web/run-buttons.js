// A button beside each cell of code, since a tablet has no Shift + Enter.

import { element } from "./notices.js";
import { words } from "./words.js";

export function addRunButtons(app, notebook) {
  function run(cell) {
    notebook.deselectAll();
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    app.commands.execute("notebook:run-cell");
  }

  function addMissing() {
    for (const cell of notebook.widgets) {
      if (cell.model.type !== "code" || cell.node.querySelector(".tl-run")) continue;
      const properties = { className: "tl-run", title: words.runCell, ariaLabel: words.runCell };
      cell.node.append(element("button", { ...properties, onclick: () => run(cell) }));
    }
  }

  notebook.model.cells.changed.connect(() => requestAnimationFrame(addMissing));
  addMissing();
}
