// Where the learner is: a lesson opens at the heading in its link, or else where they left it.

import { addressOf, remember, remembered } from "./site.js";

// Text and pictures appear bit by bit and move what is below them, so go there each time they do.
function holdUntilTouched(notebook, goThere) {
  const observer = new ResizeObserver(goThere);
  observer.observe(notebook.viewportNode);
  for (const touch of ["pointerdown", "wheel", "keydown"]) {
    addEventListener(touch, () => observer.disconnect(), { capture: true, once: true });
  }
}

export function returnToPlace(page, notebook, hash) {
  const place = `place ${page.path}`;
  const cell = notebook.widgets.find((each) => each.model.id === remembered(place));
  if (hash) {
    holdUntilTouched(notebook, () => notebook.setFragment(hash));
    history.replaceState(null, "", addressOf(page.path)); // a reload should not go back there
  } else if (cell) {
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    holdUntilTouched(notebook, () => cell.node.scrollIntoView({ block: "center" }));
  }
  notebook.activeCellChanged.connect((_, active) => active && remember(place, active.model.id));
  if (!page.path.startsWith("reference/")) remember("last", page.path);
}

// A link to another lesson opens in this tab. Jupyter would open a new one.
export function linkCommands(page, panel) {
  function follow({ path, id }) {
    if (path === page.path) panel.setFragment(id ?? "");
    else location.assign(addressOf(path, id ?? ""));
  }

  return { "application:handle-local-link": follow };
}
