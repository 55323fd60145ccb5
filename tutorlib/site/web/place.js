// Where the learner is: a lesson opens at the heading in its link, or else where they left it.

import { addressOf, remember, remembered } from "./site.js";

export async function returnToPlace(page, panel, hash) {
  const notebook = panel.content;
  const place = `place ${page.path}`;
  if (!page.path.startsWith("reference/")) remember("last", page.path);
  await panel.revealed;
  const cell = notebook.widgets.find((each) => each.model.id === remembered(place));
  if (hash) {
    await notebook.setFragment(hash);
    history.replaceState(null, "", addressOf(page.path)); // a reload should not go back there
  } else if (cell) {
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    notebook.scrollToCell(cell, "center");
  }
  notebook.activeCellChanged.connect((_, active) => active && remember(place, active.model.id));
}

// A link to another lesson opens in this tab. Jupyter would open a new one.
export function linkCommands(page, panel) {
  function follow({ path, id }) {
    if (path === page.path) panel.setFragment(id ?? "");
    else location.assign(addressOf(path, id ?? ""));
  }

  return { "application:handle-local-link": follow };
}
