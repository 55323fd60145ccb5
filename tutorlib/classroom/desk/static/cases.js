// The cards for a file, a student, a decision that no longer fits, and a pair of submissions.

import { placeOf } from "./answers.js";
import { ask, h, number, pick, prose } from "./dom.js";
import { askComment, askScore, editor, isScored, isStale, outcome, rubricOf, scoreOf, verdict } from "./marks.js";
import { notebook, notebookAction } from "./notebook.js";
import { address, decide, decided, keysOf, lazily, nameOf, store } from "./store.js";

const bullets = (lines) => lines.length > 0 && h("ul", lines.map((line) => h("li", prose(line))));
const keyOf = (name) => store.desk.students.find((it) => it.name === name)?.key ?? name;
const answersOf = (student) => lazily(`student?${new URLSearchParams({ student })}`)?.answers ?? [];
const questionOf = ({ lesson, exercise }) =>
  store.desk.questions.find((it) => it.lesson === lesson && it.exercise === exercise);
const outOf = (score, most) => `${number(score)} / ${number(most)}`;

function owning({ file, work }) {
  const before = decided({ kind: "owner", file });
  const owners = before && !isStale(before, work) ? before.students.map(keyOf) : null;
  const give = (students) => decide([{ before, after: { kind: "owner", file, students, work } }]);
  return { before, owners, give };
}

export function fileCard(held) {
  const draw = () => {
    const { before, owners, give } = owning(held);
    const toggle = (key) => {
      const others = (owners ?? []).filter((each) => each !== key);
      if (!owners?.includes(key)) give([...others, key]);
      else if (others.length) give(others);
      else decide([{ before, after: null }]);
    };
    const remark = (key) => {
      if (key === held.listedAs) return "not on the roster";
      return store.students.get(key)?.files.some(({ file }) => file !== held.file) && "has other work";
    };
    const offered = [...new Set([...held.likely, held.listedAs, ...(owners ?? [])])].filter(Boolean).map((key, index) => ({
      key: index < 9 ? String(index + 1) : "",
      label: nameOf(key),
      aside: remark(key),
      isOn: Boolean(owners?.includes(key)),
      run: () => toggle(key),
    }));
    const search = async () => {
      const student = await pick("Whose is it?", store.desk.students);
      if (student) give([...new Set([...(owners ?? []), student.key])]);
    };
    const state = owners
      ? h("span.score.given", owners.map(nameOf).join(", ") || "Passed over")
      : h("span.score.waiting", "Held");
    const main = [
      h("h1", "Whose file is this?"),
      h("p.faint", "Choose its owner, or each member of its team."),
      h(
        "section.card",
        h(".row", h("h2.path", held.file), state),
        h("p", prose(held.cause)),
        held.opening && [h("h3.faint", "What was added to it"), h("pre.code", held.opening)],
      ),
    ];
    const actions = [
      "Owner",
      ...offered,
      { key: "s", label: owners?.length ? "Add a teammate…" : "Someone else…", run: search },
      { key: "p", label: "Nobody: pass it over", isOn: owners?.length === 0, run: () => give([]) },
      before && { key: "x", label: "Take this back", run: () => decide([{ before, after: null }]) },
    ];
    return { main, actions };
  };
  return { id: `file/${held.file}`, isOpen: () => !owning(held).owners, draw };
}

/** What a person must see before they keep an old mark: the mark, and the answer as it is now. */
function thenAndNow(mark, answer) {
  const question = answer && questionOf(answer);
  if (!question) return mark?.score != null && h("p", `You gave ${number(mark.score)}.`);
  const given = isScored(mark) && outOf(scoreOf(mark, rubricOf(question), question.points), question.points);
  return [
    given && h("p", `You gave ${given}.`),
    h("h3.faint", "The answer now", answer.score != null && `, to which the grader gives ${outOf(answer.score, question.points)}`),
    verdict(answer),
    answer.text ? h(".words", answer.text) : answer.code && h("pre.code", answer.code),
  ];
}

export function outdatedCard({ about, words, work }) {
  const isOpen = () => Boolean(decided(about)) && (!work || isStale(decided(about), work));
  const draw = () => {
    const before = decided(about);
    const keep = () => decide([{ before, after: { ...before, work } }]);
    const isAnswer = (it) => it.lesson === about.lesson && it.exercise === about.exercise;
    const answer = about.kind === "mark" && answersOf(about.student).find(isAnswer);
    const settled = h("span.score.given", before ? "Kept" : "Removed");
    const main = [
      h("h1", "A decision that no longer fits"),
      h(
        "section.card",
        h(".row", h("p", prose(words)), !isOpen() && settled),
        before?.comment && h("p.comment", before.comment),
        thenAndNow(before, answer),
      ),
      about.lesson && store.students.has(about.student) && notebook(about.student, about.lesson),
    ];
    const actions = [
      "Decision",
      before && work && { key: "y", label: "Keep it", run: keep },
      before && { key: "x", label: "Remove it", run: () => decide([{ before, after: null }]) },
      answer && { key: "m", label: "Mark it again", run: () => store.goTo(placeOf(answer, about.student)) },
      about.lesson && notebookAction(),
    ];
    return { main, actions };
  };
  return { id: `decision/${Object.values(about).join("/")}`, isOpen, draw };
}

export function studentCard(student) {
  const about = (lesson) => ({ kind: "mark", student: student.key, ...(lesson && { lesson }) });
  const isSettled = ({ lesson }) => isScored(decided(about(lesson))) || isScored(decided(about()));
  const extension = (lesson) => ({ kind: "extension", student: student.key, ...(lesson && { lesson }) });
  const whichLesson = async (options) => (options.length === 1 ? options[0] : pick("Which lesson?", options));
  const lessons = student.lessons.map((each) => ({ ...each, name: each.title }));

  async function scoreLesson() {
    const one = await whichLesson(lessons);
    if (!one) return;
    const edit = editor([{ about: about(one.lesson), work: one.work }]);
    await askScore(edit, `${student.name}: ${one.title}`, one.points, decided(about(one.lesson)));
  }

  async function extend() {
    const one = await whichLesson([{ name: "Every lesson" }, ...(lessons.length > 1 ? lessons : [])]);
    if (!one) return;
    const before = decided(extension(one.lesson));
    const pattern = "excused|\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d)?";
    const field = { pattern, placeholder: "2027-03-08 17:00", value: before?.until ?? "" };
    const note = 'A date, a date and time, or "excused" for any lateness. Leave it empty for none.';
    const typed = await ask(`Extension for ${student.name}`, [["Until", "input", field]], note);
    if (typed) decide([{ before, after: typed[0] ? { ...extension(one.lesson), until: typed[0] } : null }]);
  }

  async function giveAway() {
    const files = student.files.map((each) => ({ ...each, name: each.file }));
    const file = files.length === 1 ? files[0] : await pick("Which file?", files);
    const owner = file && (await pick(`Whose is ${file.file}?`, store.desk.students));
    if (owner) owning(file).give([owner.key]);
  }

  async function markOne() {
    const isTheirs = (question) => lessons.some(({ lesson, path }) => path && lesson === question.lesson);
    const questions = store.desk.questions.filter(isTheirs).map((each) => ({ ...each, name: each.title }));
    const one = await pick("Which exercise?", questions);
    if (one) store.goTo(placeOf(one, student.key));
  }

  function answerRow(answer) {
    const question = questionOf(answer);
    const mark = decided({ ...about(answer.lesson), exercise: answer.exercise });
    const counts = isScored(mark) && !(question.isWritten && isStale(mark, answer.work));
    const score = counts ? scoreOf(mark, rubricOf(question), question.points) : answer.score;
    const onclick = () => store.goTo(placeOf(question, student.key));
    const state = counts ? h("span.status.marked", "marked") : outcome(answer);
    return h("button.exercise", { onclick }, h("span", question.title), state, h("span", outOf(score, question.points)));
  }

  function scored(lesson, automatic, most) {
    const own = decided(about(lesson))?.score;
    const words = outOf(own ?? automatic, most);
    return own == null ? h("span.score", words) : h("span.score.given", words, h("small", " by you"));
  }

  function extended(lesson) {
    const until = decided(extension(lesson))?.until;
    return until && h("p.comment", until === "excused" ? "Lateness is excused." : `Extended until ${until}.`);
  }

  const draw = () => {
    const total = decided(about());
    const edit = editor([{ about: about(), work: student.work }]);
    const page = { href: address(`/${encodeURI(student.page)}`), target: "_blank" };
    const main = [
      h(".row", h("h1", student.name), scored("", student.total, store.desk.points)),
      student.page && h("p", h("a", page, "Their feedback page")),
      total?.comment && h("p.comment", total.comment),
      extended(),
      student.doubts.length > 0 && h(".card.warning", bullets(student.doubts)),
      student.lessons.map((each) => [
        h(
          "section.card",
          h(".row", h("h2", each.title), scored(each.lesson, each.score, each.points)),
          h("p", h(`span.status.${each.status}`, each.status), " ", h("span.faint.path", each.path)),
          bullets(each.reason.split(" | ").filter((reason) => reason && !student.doubts.includes(reason))),
          extended(each.lesson),
          answersOf(student.key).filter(({ lesson }) => lesson === each.lesson).map(answerRow),
        ),
        each.path && notebook(student.key, each.lesson),
      ]),
    ];
    const actions = [
      "Decide",
      { key: "s", label: "Set the total…", run: () => askScore(edit, student.name, store.desk.points, total) },
      lessons.length > 0 && { key: "l", label: "Set a lesson's score…", run: scoreLesson },
      lessons.some(({ path }) => path) && { key: "m", label: "Mark an exercise…", run: markOne },
      { key: "c", label: "Comment…", run: () => askComment(edit, student.name, total) },
      { key: "e", label: "Extension…", run: extend },
      student.files.length > 0 && { key: "g", label: "Give a file to another…", run: giveAway },
      "Look",
      notebookAction(),
    ];
    return { main, actions };
  };
  const isOpen = () => student.lessons.some((each) => each.waits && !isSettled(each));
  const alsoCalled = (other) => keysOf(student.key).some((key) => other === `student/${key}`);
  return { id: `student/${student.key}`, students: [student.key], alsoCalled, work: () => student.work, isOpen, draw };
}

export function pairCard({ lesson, share, sides }) {
  const side = ({ names, path, lines }) => {
    const code = lines.map(([text, isShared]) => h(isShared ? "span.shared" : "span", text || " "));
    return h("", h("h2", names), h("p.faint.path", path), h("pre.code.lines", code));
  };
  const main = () => [
    h("h1", "Similar code ", h("span.faint", lesson)),
    h("p.faint", `They share ${Math.round(100 * share)}% of the unusual code in the shorter one. That may have an innocent cause, such as a hint given in class. It changes no mark.`),
    h("section.card.sides", sides.map(side)),
  ];
  const id = `pair/${lesson}/${sides.map(({ path }) => path).join("/")}`;
  return { id, isOpen: () => false, draw: () => ({ main: main(), actions: [] }) };
}
