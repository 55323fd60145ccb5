// The learner's work as a whole: bring it into new lessons, download it, and restore it.

import { dismissKeeper, keeper } from "./keeper.js";
import { during, element, reload, tell } from "./notices.js";
import { addressOf, remember, remembered, site } from "./site.js";
import { makeAllGiveWay, withFolder } from "./tabs.js";
import { words } from "./words.js";

const isNotebook = (path) => path.endsWith(".ipynb");
const onMoves = ({ moved }) => Object.values(moved).map(words.movedTo);

// Call these inside `withFolder`.
async function changeFolder(page, job, options) {
  await makeAllGiveWay();
  const done = await keeper(job, await page.store.all(), options);
  await page.store.change(done.records, done.deleted);
  remember("last", done.moved[remembered("last")] ?? remembered("last"));
  return done;
}

async function upgradeIfDue(page) {
  if (remembered("edition") === site.edition) return null;
  const hasWork = (await page.store.paths()).some(isNotebook);
  const done = hasWork ? await during(words.upgrading, () => changeFolder(page, "upgrade")) : null;
  remember("edition", site.edition);
  dismissKeeper();
  return done;
}

// After a redeploy, do for the saved lessons what `tutorlib start` does. Gives those that moved.
export async function upgrade(page) {
  const carryOn = (error) => tell(words.notUpgraded, [words.notUpgradedAdvice, error.message], words.carryOn);
  const done = await withFolder(() => upgradeIfDue(page)).catch(carryOn);
  const notes = done ? [...done.notes, ...onMoves(done)] : [];
  if (notes.length) await tell(words.upgraded, [...notes, words.oldCopies], words.carryOn);
  return done?.moved ?? {};
}

export async function download(page) {
  try {
    const { zip, name, notes } = await during(words.packing, async () =>
      keeper("bundle", [...(await page.store.all()), ...page.onScreen()]),
    );
    element("a", { href: URL.createObjectURL(zip), download: name }).click();
    tell(words.packed, [...notes, words.packedAs(name)]);
  } catch (error) {
    tell(words.notPacked, [error.message]);
  }
}

async function restore(page, zip) {
  // A notebook that was never saved is not in the way of the one that is restored.
  const options = { zip, served: site.work.filter((path) => !isNotebook(path)) };
  try {
    const done = await during(words.restoring, async () => {
      await keeper("restore", [], options); // a trial, so that a wrong file stops no lesson
      page.stop();
      return withFolder(() => changeFolder(page, "restore", options));
    });
    const lines = [done.written.join(", ") || words.nothingNew, ...done.notes, ...onMoves(done)];
    await tell(done.isWhole ? words.restored : words.partlyRestored, lines, words.carryOn);
    if (done.moved[page.path]) return location.replace(addressOf(done.moved[page.path]));
  } catch (error) {
    await tell(words.notRestored, [error.message]);
  }
  if (page.isStopped) reload();
}

export function chooseAndRestore(page) {
  const chooser = element("input", { type: "file", accept: ".zip,application/zip" });
  chooser.onchange = () => chooser.files.length && restore(page, chooser.files[0]);
  chooser.click();
}
