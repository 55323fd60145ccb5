// One tab at a time may change a file: the one that opened it last. Every change is saved at once,
// so the tab that gives way has nothing to lose.

import { named } from "./site.js";

const fileLock = (path) => named(`file ${path}`);

// Nothing is opened while `work` runs, in any tab.
export const withFolder = (work) => navigator.locks.request(named("folder"), work);

export function takeFile(path, giveWay) {
  return new Promise((taken) => {
    const forAsLongAsThePageLives = () => new Promise(() => taken());
    navigator.locks.request(fileLock(path), { steal: true }, forAsLongAsThePageLives).catch(giveWay);
  });
}

export async function makeAllGiveWay() {
  const { held } = await navigator.locks.query();
  for (const { name } of held.filter((lock) => lock.name.startsWith(fileLock("")))) {
    await navigator.locks.request(name, { steal: true }, () => {});
  }
}
