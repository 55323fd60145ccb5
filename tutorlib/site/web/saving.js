// Save each change to the open file as it is made, so that no reload or crash takes it away.

import { banner, status } from "./notices.js";
import { addressOf, pause } from "./site.js";
import { record } from "./store.js";
import { words } from "./words.js";

const SECONDS_BETWEEN_SAVES = 0.1;

export function saveEveryChange(page, context) {
  const { model } = context;
  const { type, format } = context.contentsModel;
  let isChanged = false;
  let isSaving = false;
  let hasFailed = false;

  function current() {
    const content = format === "json" ? model.toJSON() : model.toString();
    const size = new Blob([format === "json" ? JSON.stringify(content) : content]).size;
    return record(context.path, type, format, content, size);
  }

  async function save() {
    if (page.isStopped || !isChanged) return;
    isChanged = false;
    try {
      await page.store.change([current()]);
      if (hasFailed) status(words.saved);
      hasFailed = false;
    } catch {
      if (!hasFailed) banner(words.notSavedAdvice);
      status(words.notSaved);
      hasFailed = isChanged = true;
    }
    model.dirty = hasFailed; // so that Jupyter warns on leaving only if something would be lost
  }

  async function saveSoon() {
    isChanged = true;
    if (isSaving) return;
    isSaving = true;
    await null; // let the change finish
    while (isChanged && !page.isStopped) {
      await save();
      await pause(hasFailed ? 2 : SECONDS_BETWEEN_SAVES);
    }
    isSaving = false;
  }

  function leave() {
    save();
    model.dirty = hasFailed;
  }

  status(words.saved);
  model.contentChanged.connect(saveSoon);
  addEventListener("beforeunload", leave, { capture: true });
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", leave);
  context.save = () => {
    isChanged = true;
    return save();
  };
  context.pathChanged.connect(() => location.replace(addressOf(context.path)));
  page.onScreen = () => [current()];
}
