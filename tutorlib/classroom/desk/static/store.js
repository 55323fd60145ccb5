// What the page knows: the graded class, and the decisions. Each decision is saved as it is made.

const token = new URLSearchParams(location.search).get("token");
const ABOUT = {
  owner: ["file"],
  mark: ["student", "lesson", "exercise"],
  extension: ["student", "lesson"],
  rubric: ["lesson", "exercise", "text"],
};
const GONE = "tutorlib mark has stopped. Start it again, and use its new address.";

export const store = {
  desk: null,
  students: new Map(),
  decisions: new Map(),
  revision: null,
  status: {},
  alert: "",
  hint: "", // why the last key did nothing
  isPaused: false, // new results have changed what was being read
  unsaved: 0,
  undoable: [],
  goTo: () => {},
  onchange: () => {},
  onstatus: () => {},
};
const fetched = new Map();
let queue = Promise.resolve();

export const address = (path) => `${path}?token=${token}`;
export const nameOf = (key) => store.students.get(key)?.name ?? key;
/** A student's key, and the one that their work was graded under before it was given to them. */
export const keysOf = (key) => [key, store.students.get(key)?.formerKey].filter(Boolean);
const subject = (it) => JSON.stringify([it.kind, ...ABOUT[it.kind].map((name) => it[name] ?? "")]);
export const decided = (about) => store.decisions.get(subject(about)) ?? null;
export const allOf = (kind) => [...store.decisions.values()].filter((it) => it.kind === kind);

async function api(path, body) {
  const options = { headers: { Authorization: `token ${token}` } };
  if (body) Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  const reply = await fetch(`/api/${path}`, options).catch(() => null);
  if (!reply || reply.status === 403) throw new Error(GONE);
  const content = await reply.json();
  if (!reply.ok) throw new Error(content.problem);
  return content;
}

/** Gives null until the reply has come. After regrading, the old reply serves until the new. */
export function lazily(path) {
  const entry = fetched.get(path) ?? { value: null };
  fetched.set(path, entry);
  if (entry.snapshot !== store.desk.snapshot) {
    entry.snapshot = store.desk.snapshot;
    api(path).then(
      (value) => {
        entry.value = value;
        store.onchange();
      },
      (error) => {
        entry.snapshot = null;
        store.alert = error.message;
        store.onstatus();
      },
    );
  }
  return entry.value;
}

function apply(changes) {
  for (const { before, after } of changes) {
    if (after) store.decisions.set(subject(after), after);
    else store.decisions.delete(subject(before));
  }
}

const reversed = (changes) => changes.map((it) => ({ before: it.after, after: it.before }));

/** Those whose work on the page is out of date, since a file is on its way to or from them. */
function changingHands() {
  const students = [...store.students.values()];
  return allOf("owner").flatMap(({ file, work, students: names }) => {
    const from = students.filter(({ files }) => files.some((it) => it.file === file && it.work === work));
    const to = students.filter(({ key, name }) => names.includes(key) || names.includes(name));
    const isUnowned = store.desk.files.some((it) => it.file === file && it.listedAs);
    if (!from.length || !to.length || to.length !== names.length) return [];
    if (isUnowned && to.length === 1 && !to[0].files.length) return []; // its marks will follow it
    const moving = [...from, ...to].filter((it) => from.includes(it) !== to.includes(it));
    return moving.filter(({ files }) => files.length).map(({ key }) => key);
  });
}

function whyNotNow(changes) {
  if (store.isPaused) return "What you were reading has changed.";
  const moving = store.status.sheets === "behind" || store.unsaved ? changingHands() : [];
  const mark = changes.map(({ after }) => after).find((it) => it?.kind === "mark" && moving.includes(it.student));
  return mark && `A file is changing hands, to or from ${nameOf(mark.student)}. Try again in a few seconds.`;
}

function notSaved(why, [{ before, after }]) {
  const typed = after?.comment && after.comment !== before?.comment;
  store.alert = `Not saved. ${why}${typed ? ` You wrote: ${after.comment}` : ""}`;
}

/** A change says what it replaces, so that it never overwrites what this tab has not seen. */
export function decide(changes, place = location.hash) {
  changes = changes.filter(({ before, after }) => before || after);
  if (!changes.length) return;
  const objection = place !== null && whyNotNow(changes);
  if (objection) return notSaved(objection, changes);
  const step = { changes, place };
  if (place !== null) store.undoable.push(step);
  apply(changes);
  store.alert = "";
  store.unsaved += 1;
  queue = queue.then(async () => {
    try {
      const { was, revision } = await api("decisions", { changes });
      if (was === store.revision) store.revision = revision;
      const isHandedDown = ({ student }) => student && !store.students.has(student);
      if (changes.some((it) => isHandedDown(it.before ?? it.after))) store.revision = null;
      store.status.sheets = "behind";
    } catch (error) {
      notSaved(error.message, changes);
      store.undoable = store.undoable.filter((each) => each !== step);
      store.revision = null;
      apply(reversed(changes));
      store.onchange();
    }
    store.unsaved -= 1;
    store.onstatus();
    if (store.revision === null) await catchUp();
  });
  store.onchange();
}

/** Returns where on the page the undone decision was made. */
export function undo() {
  const step = store.undoable.pop();
  if (step) decide(reversed(step.changes), null);
  else store.hint = "Nothing to undo since this page was opened.";
  return step?.place;
}

/** Takes in what another tab, an editor or a run of the grader has changed. */
async function catchUp() {
  try {
    const status = await api("status");
    const desk = status.snapshot !== store.desk?.snapshot && (await api("desk"));
    if (desk) store.revision = null; // new results may have given a file's marks to its owner
    const news = status.revision !== store.revision && (await api("decisions"));
    store.status = status;
    if (desk) {
      store.desk = desk;
      store.students = new Map(desk.students.map((student) => [student.key, student]));
    }
    if (news && !store.unsaved) {
      store.revision = news.revision;
      store.decisions = new Map(news.decisions.map((each) => [subject(each), each]));
    }
    if (desk || news) store.onchange();
    // The page has just asked again for what it shows. Any other old reply must not be shown later.
    for (const [path, entry] of fetched) if (entry.snapshot !== store.desk.snapshot) fetched.delete(path);
  } catch (error) {
    store.status = { problem: error.message };
  }
  store.onstatus();
}

export async function keepUp() {
  queue = queue.then(catchUp);
  await queue;
  setTimeout(keepUp, 1000);
}

addEventListener("beforeunload", (event) => store.unsaved && event.preventDefault());
