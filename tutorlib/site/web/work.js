// The learner's work as a whole: bring it into new lessons, download it, and restore it.

import { dismissKeeper, keeper } from "./keeper.js";
import { isInChosenLanguage } from "./language.js";
import { during, element, reload, tell } from "./notices.js";
import { addressOf, remember, remembered, site } from "./site.js";
import { makeAllGiveWay, withFolder } from "./tabs.js";
import { withName, words } from "./words.js";

const isNotebook = (path) => path.endsWith(".ipynb");
const onMoves = ({ moved }) => Object.values(moved).map((name) => withName(words.movedTo, name));

// Call these inside `withFolder`.
async function changeFolder(page, job, options) {
  await makeAllGiveWay();
  const done = await keeper(job, await page.store.all(), options);
  await page.store.change(done.records, done.deleted);
  remember("last", done.moved[remembered("last")] ?? remembered("last"));
  return done;
}

async function upgradeIfDue(page) {
  if (!isInChosenLanguage()) return new Promise(reload); // another tab has just changed it
  if (remembered("edition") === site.edition) return null;
  const isNewLanguage = (remembered("edition's language") ?? site.languages[0].code) !== site.language;
  const hasWork = (await page.store.paths()).some(isNotebook);
  const done = hasWork ? await during(words.upgrading, () => changeFolder(page, "upgrade")) : null;
  remember("edition", site.edition);
  remember("edition's language", site.language);
  dismissKeeper();
  return done && { ...done, title: isNewLanguage ? words.languageChanged : words.upgraded };
}

// After a redeploy or a change of language, do for the saved lessons what `tutorlib start` does.
// Gives those that moved.
export async function upgrade(page) {
  const carryOn = (error) => tell(words.notUpgraded, [words.notUpgradedAdvice, error.message], words.carryOn);
  const done = await withFolder(() => upgradeIfDue(page)).catch(carryOn);
  const notes = done ? [...done.notes, ...onMoves(done)] : [];
  if (notes.length) await tell(done.title, [...notes, words.oldCopies], words.carryOn);
  return done?.moved ?? {};
}

export async function download(page) {
  try {
    const { zip, name, notes } = await during(words.packing, async () =>
      keeper("bundle", [...(await page.store.all()), ...page.onScreen()]),
    );
    element("a", { href: URL.createObjectURL(zip), download: name }).click();
    tell(words.packed, [...notes, withName(words.packedAs, name)]);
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
    const lines = [done.written.join(words.between) || words.nothingNew, ...done.notes, ...onMoves(done)];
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
