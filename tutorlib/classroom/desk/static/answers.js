// The card for a group of like answers to one question.

import { ask, counted, h, number, numberField, pick, prose, typedNumber } from "./dom.js";
import { askComment, askScore, editor, isScored, isStale, rubricOf, scoreOf, verdict } from "./marks.js";
import { notebook, notebookAction } from "./notebook.js";
import { decide, decided, keysOf, nameOf } from "./store.js";

const NAMES_SHOWN = 24;
const FILLED = { required: true, pattern: ".*\\S.*" };
let apart = null; // the answer's id, while one member is being marked apart

const about = ({ lesson, exercise }, student) => ({ kind: "mark", student, lesson, exercise });
const idOf = ({ lesson, exercise }, student) => `${lesson}/${exercise}/${student}`;
const isAt = (id, question, student) => keysOf(student).some((key) => idOf(question, key) === id);
const gist = (mark) => JSON.stringify([mark.score, mark.rubric, mark.comment]);

export function needsMark(question, { student, work, waits }) {
  const mark = decided(about(question, student));
  return isStale(mark, work) || (waits && !isScored(mark));
}

/** Where one student's answer is. A mark given on arriving there is for them alone. */
export function placeOf(question, student) {
  apart = idOf(question, student);
  return { section: `${question.lesson}/${question.exercise}`, card: apart };
}

export function groupCard(question, wordings) {
  const answers = wordings.flatMap((wording) => wording.answers);
  return {
    id: idOf(question, answers[0].student),
    students: answers.map(({ student }) => student),
    alsoCalled: (other) => answers.some(({ student }) => isAt(other, question, student)),
    work: () => [answers.find(({ student }) => isAt(apart, question, student)) ?? answers].flat().map(({ work }) => work).sort(),
    isOpen: () => answers.some((answer) => needsMark(question, answer)),
    find: (student) => (apart = idOf(question, student)),
    draw: () => new Group(question, wordings, answers).draw(),
  };
}

class Group {
  constructor(question, wordings, answers) {
    Object.assign(this, { question, wordings, answers, rubric: rubricOf(question) });
    this.one = answers.find(({ student }) => answers.length > 1 && isAt(apart, question, student));
    if (!this.one) apart = null;
    const shared = this.sharedMark();
    const follows = (mark) => !mark || (mark.with_group && gist(mark) === gist(shared));
    this.isApart = (it) => answers.length > 1 && !this.isStale(it) && !follows(this.markOf(it));
    this.chosen = this.one ? [this.one] : answers.filter((answer) => !this.isApart(answer));
    this.shared = shared;
    const single = this.one ?? (answers.length === 1 && answers[0]);
    this.mark = single ? this.markOf(single) : shared;
    const targets = this.chosen.map(({ student, work }) => ({ about: about(question, student), work }));
    this.edit = editor(targets, { with_group: !this.one });
  }

  markOf(answer) {
    return decided(about(this.question, answer.student));
  }

  isStale(answer) {
    return isStale(this.markOf(answer), answer.work);
  }

  /** The commonest of the marks that were given to the group as a whole. */
  sharedMark() {
    const counts = new Map();
    let best = null;
    for (const answer of this.answers) {
      const mark = this.markOf(answer);
      if (!mark?.with_group || this.isStale(answer)) continue;
      counts.set(gist(mark), (counts.get(gist(mark)) ?? 0) + 1);
      if (!best || counts.get(gist(mark)) > counts.get(gist(best))) best = mark;
    }
    return best;
  }

  score(mark) {
    return isScored(mark) ? scoreOf(mark, this.rubric, this.question.points) : null;
  }

  /** Everyone chosen ends with the same mark, even one who joined the group late. */
  give(settings, alongside) {
    const { score = null, rubric = null, comment = "" } = this.mark ?? {};
    const sharing = this.chosen.length > 1 && this.shared;
    const whole = "score" in settings || sharing ? { score, rubric } : {};
    this.edit({ ...whole, ...(sharing && { comment }), ...settings }, alongside);
  }

  draw() {
    const { question } = this;
    const shown = this.one ?? this.answers[0];
    const task = h(".task", { innerHTML: question.task }); // the author's, rendered by the server
    const model = h("details", h("summary", "Model answer"), h(".words", question.model));
    const main = [
      h("h1", question.title, " ", h("span.faint", counted(question.points, "point"))),
      task,
      question.model && model,
      h("section.card.group", this.heading(shown), this.notices(), this.wordings.map(this.wording, this)),
      notebook(shown.student, question.lesson, shown.code),
    ];
    return { main, actions: this.actions() };
  }

  heading(shown) {
    const most = number(this.question.points);
    const isSetAside = this.question.isWritten && this.chosen.every(this.isStale, this);
    const score = isSetAside ? null : this.score(this.mark);
    const size = this.answers.length;
    let who = size > 1 ? `${size} like answers` : nameOf(shown.student);
    if (this.one) who = `${nameOf(this.one.student)}, apart from the group`;
    let state = h("span.score.waiting", this.chosen.length ? "Not marked" : "All marked apart");
    if (score != null) state = h("span.score.given", `${number(score)} / ${most}`);
    else if (!shown.waits) state = h("span.score", `${number(shown.score ?? 0)} / ${most}`);
    return [h(".row", h("h2", who), state), verdict(shown)];
  }

  notices() {
    const stale = this.chosen.filter(this.isStale, this);
    const left = this.chosen.filter((it) => !this.isStale(it) && !this.markOf(it));
    const earlier = (it) => `${nameOf(it.student)} (${number(this.score(this.markOf(it)))})`;
    return [
      stale.length > 0 &&
        h("p.notice", `Changed since you marked it: ${stale.map(earlier).join(", ")}.`),
      this.mark && left.length > 0 &&
        h("p.notice", `${left.length} of these came after you marked the group.`),
      this.mark?.comment && h("p.comment", this.mark.comment),
    ];
  }

  wording({ pieces, answers }) {
    const text = pieces.map(([piece, kind]) => (kind === "same" ? piece : h(kind === "new" ? "mark" : "del", piece)));
    const body = pieces.some(([piece]) => piece) && h(answers[0].text ? ".words" : "pre.code", text);
    const stands = (it, index) => index < NAMES_SHOWN || it === this.one || this.isApart(it);
    const chips = answers.filter(stands).map((answer) => {
      const score = this.isApart(answer) && this.score(this.markOf(answer));
      const label = this.isApart(answer) && h("strong", ` ${score == null ? "✎" : number(score)}`);
      const onclick = () => this.choose(answer === this.one ? null : answer);
      const ariaPressed = String(answer === this.one);
      return h("button.chip", { onclick, ariaPressed }, nameOf(answer.student), label);
    });
    const more = answers.length - chips.length;
    const names = h(".chips", chips, more > 0 && h("span.faint", `and ${more} more`));
    const isAside = this.one && !answers.includes(this.one);
    return h(isAside ? ".wording.aside" : ".wording", body, this.answers.length > 1 && names);
  }

  choose(answer) {
    apart = answer && idOf(this.question, answer.student);
  }

  actions() {
    const { question, mark } = this;
    const give = (settings) => this.give(settings);
    const ticked = mark?.rubric ?? [];
    const items = [...this.rubric].map(([text, points], index) => {
      const isOn = ticked.includes(text);
      const on = (each) => (each === text ? !isOn : ticked.includes(each));
      const run = () => give({ score: null, rubric: [...this.rubric.keys()].filter(on) });
      const aside = `${points < 0 ? "−" : "+"}${number(Math.abs(points))}`;
      return { key: index < 9 ? String(index + 1) : "", label: prose(text), aside, isOn, run };
    });
    const earns = [...this.rubric].filter(([, points]) => points > 0).map(([text]) => text);
    const all = this.score({ rubric: earns }) === question.points && question.rubric.length;
    const full = all ? { score: null, rubric: earns } : { score: question.points, rubric: null };
    const marking = [
      "Rubric",
      ...items,
      { key: "r", label: "Add an item…", run: () => this.addItem() },
      items.length > 0 && { key: "e", label: "Change an item…", run: () => this.changeItem() },
      "Mark",
      this.confirming(),
      { key: "f", label: "Full marks", run: () => give(full) },
      { key: "0", label: "No marks", run: () => give({ score: 0, rubric: null }) },
      { key: "s", label: "Score…", run: () => askScore(give, question.title, question.points, mark) },
      { key: "c", label: "Comment…", run: () => askComment(give, question.title, mark) },
      { key: "x", label: "Take the mark back", run: () => give({ score: null, rubric: null, comment: "" }) },
    ];
    return [...(this.chosen.length ? marking : []), "Look", ...this.members(), notebookAction()];
  }

  confirming() {
    const lags = (answer) => this.isStale(answer) || !this.markOf(answer);
    if (this.mark && this.chosen.some(lags)) {
      const label = this.chosen.length > 1 ? "Give them the group's mark" : "Keep the mark";
      return { key: "y", label, run: () => this.give({ score: this.mark.score ?? null }) };
    }
    const stale = this.chosen.filter(this.isStale, this);
    const keep = (it) => ({ before: this.markOf(it), after: { ...this.markOf(it), work: it.work } });
    return stale.length > 0 && { key: "y", label: "Keep the mark", run: () => decide(stale.map(keep)) };
  }

  members() {
    if (this.answers.length < 2) return [];
    const step = (by) => () => this.choose(this.answers.at((this.answers.indexOf(this.one) + by) % this.answers.length));
    if (!this.one) return [{ key: "a", label: "Mark one apart", run: step(1) }];
    return [
      { key: "a", label: "Next member", run: step(1) },
      { key: "A", label: "Previous member", run: step(-1) },
      { key: "Escape", label: "Back to the group", run: () => this.choose(null) },
    ];
  }

  itemChange(text, points) {
    const { lesson, exercise } = this.question;
    const after = { kind: "rubric", lesson, exercise, text, points: typedNumber(points) };
    return { before: decided(after), after };
  }

  pointsField(value) {
    const most = this.question.points;
    return numberField("Points", -most, most, { ...FILLED, value });
  }

  async addItem() {
    const what = ["What the answer does", "input", FILLED];
    const note = "It is ticked for this answer, and offered for the rest. Points may be negative.";
    const typed = await ask("Add to the rubric", [what, this.pointsField(1)], note);
    if (!typed) return;
    const rubric = [...new Set([...(this.mark?.rubric ?? []), typed[0]])];
    this.give({ score: null, rubric }, [this.itemChange(...typed)]);
  }

  async changeItem() {
    const item = await pick("Which item?", [...this.rubric.keys()].map((name) => ({ name })));
    const note = "Every answer that has this item changes with it.";
    const typed = item && (await ask(item.name, [this.pointsField(this.rubric.get(item.name))], note));
    if (typed) decide([this.itemChange(item.name, typed[0])]);
  }
}
