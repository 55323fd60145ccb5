// A link to another lesson opens in this tab, at its heading. Jupyter would open a new tab.

import { addressOf } from "./site.js";

export function openLinksHere(page, panel, hashOnArrival) {
  if (hashOnArrival) panel.revealed.then(() => panel.setFragment(hashOnArrival));

  function follow({ path, id }) {
    if (path === page.path) panel.setFragment(id ?? "");
    else location.assign(addressOf(path, id ?? ""));
  }

  return { "application:handle-local-link": follow };
}
