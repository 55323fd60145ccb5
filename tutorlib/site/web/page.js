// What every page does first.

import { keepLanguage } from "./language.js";
import { block, reload } from "./notices.js";
import { startServiceWorker } from "./offline.js";
import { root } from "./site.js";
import { openStore } from "./store.js";
import { words } from "./words.js";
import { chooseAndRestore, download } from "./work.js";

class Page extends EventTarget {
  store = null;
  path = new URLSearchParams(location.search).get("path");
  isStopped = false;

  // The open file as it is now, even if it could not be saved.
  onScreen = () => [];

  // From now on this page changes nothing. With a title, it says why.
  stop(title, advice, label = words.reload) {
    if (this.isStopped) return;
    this.isStopped = true;
    this.dispatchEvent(new Event("stop"));
    if (title) block(title, [advice], { [label]: reload });
  }
}

// Any link to these two names works, whether in our bar or in a lesson.
function offerWork(page) {
  const actions = { "#download-my-work": download, "#restore-my-work": chooseAndRestore };
  const onClick = (event) => {
    const action = actions[event.target.closest?.("a")?.hash];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action(page);
  };
  addEventListener("click", onClick, { capture: true });
}

export async function openPage(then) {
  const page = new Page();
  if (!navigator.serviceWorker || !navigator.locks) return block(words.cannotRun, [words.needsStorage]);
  // A page that comes back by the Back button may be older than the work.
  addEventListener("pageshow", (event) => event.persisted && reload());
  try {
    page.store = await openStore(root);
    offerWork(page);
    keepLanguage(() => page.stop(words.languageChanged, words.changedElsewhere));
    await startServiceWorker(() => page.stop(words.upgraded, words.outdated));
    await then(page);
  } catch (error) {
    const isRefused = ["SecurityError", "NotSupportedError"].includes(error.name);
    const lines = [isRefused ? words.needsStorage : words.checkConnection, error.message];
    block(words.didNotLoad, lines, { [words.reload]: reload, [words.close]: (event) => event.target.closest("dialog").remove() });
  }
}
