// The sections, the way through their cards, and the keyboard.

import { groupCard, needsMark } from "./answers.js";
import { fileCard, outdatedCard, pairCard, studentCard } from "./cases.js";
import { counted, fill, h, pick } from "./dom.js";
import { address, keepUp, lazily, store, undo } from "./store.js";

const KEY_NAMES = { Escape: "Esc", Enter: "↵", A: "⇧A" };
const ALSO = { ArrowRight: "j", ArrowLeft: "k", n: "Enter" };
const SHEETS = {
  current: "All saved. Sheets and feedback are up to date.",
  behind: "All saved. Updating the sheets and feedback…",
};
const CHANGED = "The results have been updated, and what you were reading has changed or been settled. Press Enter to carry on.";
const element = (selector) => document.querySelector(selector);
let place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let actions = [];
let drawn = "";
let reading = null; // the work that was on the page after the last key or click

/** A section's `cards()` gives null while they are on their way. */
function sections() {
  const { desk } = store;
  const held = [
    ...desk.files.map(fileCard),
    ...desk.questions.flatMap((question) => question.held.map((group) => groupCard(question, group))),
    ...desk.students.filter((it) => it.lessons.some((each) => each.waits)).map(studentCard),
    ...desk.outdated.map(outdatedCard),
  ];
  const questions = desk.questions.map((question) => {
    const { lesson, exercise, title, isWritten, waiting } = question;
    const groups = () => lazily(`answers?${new URLSearchParams({ lesson, exercise })}`)?.groups;
    return {
      id: `${lesson}/${exercise}`,
      title,
      under: (isWritten ? "Written answers" : "Marked by the grader") + (desk.lessons > 1 ? `: ${lesson}` : ""),
      left: waiting.filter((answer) => needsMark(question, answer)).length,
      empty: "Nobody has handed this in.",
      cards: () => groups()?.map((group) => groupCard(question, group)),
    };
  });
  return [
    { id: "held", title: "Held", left: held.filter((card) => card.isOpen()).length, empty: "Nothing is held.", cards: () => held },
    { id: "students", title: "Students", cards: () => desk.students.map(studentCard) },
    { id: "similar", title: "Similar code", aside: desk.pairs.length, empty: "No two submissions share much unusual code.", cards: () => desk.pairs.map(pairCard) },
    ...questions,
  ];
}

function draw() {
  if (!store.desk) return;
  const all = sections();
  const section = all.find(({ id }) => id === place.section) ?? all.find(({ left }) => left) ?? all[0];
  const cards = section.cards();
  let at = cards?.findIndex((card) => card.id === place.card || card.alsoCalled?.(place.card)) ?? -1;
  // New results never swap the work on the page, or the next key would mark what nobody has read.
  store.isPaused ||= Boolean(cards && reading && reading !== workOn(cards[at]));
  if (store.isPaused) return drawPause(all, section);
  // The place stays with the student who was asked for: regrading may move them to another group.
  const asked = at < 0 ? null : place.card;
  if (at < 0) at = Math.max(0, cards?.findIndex((card) => card.isOpen()) ?? 0);
  const card = cards?.[at];
  place = { section: section.id, card: asked ?? card?.id ?? place.card ?? "" };
  reading = workOn(card);
  history.replaceState(null, "", `#${new URLSearchParams(place)}`);

  const view = card?.draw() ?? { main: [h("h1", section.title), h("p.faint", cards ? section.empty : "Opening…")], actions: [] };
  actions = [...view.actions, ...moves(all, section, cards ?? [], at)].filter(Boolean);
  document.title = `Marking: ${store.desk.title}`;
  drawSections(all, section);
  drawCard([card && pager(section, cards, at), view.main]);
  fill(element("aside"), actions.map(button));
  drawStatus();
}

const workOn = (card) => card && JSON.stringify([card.work?.()]);

function drawPause(all, section) {
  actions = [{ key: "Enter", label: "Carry on", run: () => {} }];
  drawSections(all, section);
  drawCard([h("h1", section.title), h(".card.warning", CHANGED)]);
  fill(element("aside"), actions.map(button));
  drawStatus();
}

function moves(all, section, cards, at) {
  const go = (card) => card && (place.card = card.id);
  const turn = (by) => () => (place = { section: all.at((all.indexOf(section) + by) % all.length).id });
  const onwards = () => {
    const next = [...cards.slice(at + 1), ...cards.slice(0, at + 1)].find((card) => card.isOpen());
    const other = all.find((each) => each !== section && each.left);
    if (next) go(next);
    else if (other) place = { section: other.id };
    else {
      go(cards[at + 1]);
      store.hint = "Nothing is left to decide.";
    }
  };
  const find = async () => {
    const student = await pick("Find a student", store.desk.students);
    if (!student) return;
    reading = null;
    const card = cards.find((each) => each.students?.includes(student.key));
    place = card ? { section: section.id, card: card.find?.(student.key) ?? card.id } : { section: "students", card: `student/${student.key}` };
  };
  const back = () => {
    const hash = undo();
    if (hash) place = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  };
  return [
    "Move",
    { key: "Enter", label: "Next to decide", run: onwards },
    { key: "j", label: "Next", isHalf: true, run: () => go(cards[at + 1]) },
    { key: "k", label: "Previous", isHalf: true, run: () => go(cards[at - 1]) },
    { key: "]", label: "Section ↓", isHalf: true, run: turn(1) },
    { key: "[", label: "Section ↑", isHalf: true, run: turn(-1) },
    { key: "/", label: "Find…", isHalf: true, run: find },
    { key: "u", label: "Undo", isHalf: true, run: back },
  ];
}

function pager(section, cards, at) {
  const open = cards.filter((card) => card.isOpen()).length;
  const progress = h("progress", { max: cards.length, value: cards.length - open, ariaLabel: "Decided" });
  const left = section.left != null && h("span", open ? `${open} to decide` : "Nothing left to decide here", progress);
  return h(".row.pager.faint", h("span", `${at + 1} of ${cards.length}`), left);
}

function drawSections(all, current) {
  const rows = all.map((section, index) => {
    const onclick = () => (place = { section: section.id });
    const count = section.left ? h("span.badge", section.left) : h("span.faint", section.aside || "");
    return [
      section.under !== all[index - 1]?.under && h("h3", section.under),
      h("button", { onclick, ariaCurrent: String(section === current) }, h("span", section.title), count),
    ];
  });
  const report = h("a", { href: address("/report.html"), target: "_blank" }, "Class report");
  fill(element("nav"), h("h2", store.desk.title), h("p.faint", counted(store.students.size, "student"), " · ", report), rows);
  if (drawn !== location.hash) element("nav [aria-current=true]").scrollIntoView({ block: "nearest" });
}

/** Drawing a card again leaves what is unfolded and scrolled as it was. */
function drawCard(content) {
  const main = element("main");
  const scrolling = () => [...main.querySelectorAll("[data-scrolls]")];
  const scrolled = new Map(scrolling().map((each) => [each.dataset.scrolls, each.scrollTop]));
  const wasUnfolded = main.querySelector("details")?.open;
  fill(main, content);
  if (wasUnfolded) main.querySelector("details")?.setAttribute("open", "");
  for (const each of scrolling()) {
    each.scrollTop = scrolled.get(each.dataset.scrolls) ?? (each.querySelector(".answer")?.offsetTop ?? 0) - 40;
  }
  if (drawn !== location.hash) main.scrollTop = 0;
  drawn = location.hash;
}

function drawStatus() {
  const { problem, sheets } = store.status;
  element("#alert").textContent = store.alert || problem || "";
  element("#hint").textContent = store.hint;
  const words = store.unsaved ? "Saving…" : store.alert || problem ? "" : SHEETS[sheets];
  if (element("#status").textContent !== words) element("#status").textContent = words ?? "";
}

function button(action) {
  if (typeof action === "string") return h("h3", action);
  const { key, label, aside, isOn, isHalf } = action;
  const properties = { onclick: () => perform(action), ariaPressed: isOn == null ? null : String(isOn) };
  return h(isHalf ? "button.half" : "button", properties, h("kbd", KEY_NAMES[key] ?? key), h("span", label), aside && h("span.faint", aside));
}

function perform(action) {
  store.hint = "";
  const asking = action.run();
  reading = null;
  store.isPaused = false;
  draw();
  if (asking instanceof Promise) asking.then(draw);
}

addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isShortcut || (event.altKey && event.key.startsWith("Arrow")) || event.target.closest("dialog")) return;
  if (event.key === "Enter" && event.target.closest("button, a, summary")) return;
  const action = actions.find(({ key }) => key === (ALSO[event.key] ?? event.key));
  if (!action || (event.repeat && !action.isHalf)) return;
  event.preventDefault();
  perform(action);
});
addEventListener("click", (event) => {
  if (event.target.closest("nav button, .chip")) perform({ run: () => {} });
  else if (event.detail) event.target.closest("summary, a")?.blur(); // or it would take the next Enter
});

store.goTo = (to) => perform({ run: () => (place = to) });
store.onchange = draw;
store.onstatus = drawStatus;
keepUp();
