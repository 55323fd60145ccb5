// Giving a mark, to a group's answers, a lesson or a total. A target is {about, work}.

import { ask, h, number, numberField, prose, typedNumber } from "./dom.js";
import { allOf, decide, decided } from "./store.js";

export const isScored = (mark) => Boolean(mark && (mark.score != null || mark.rubric));
export const isStale = (decision, work) => Boolean(decision?.work && decision.work !== work);

/** The exercise's own items, then those added while marking. */
export function rubricOf({ lesson, exercise, rubric }) {
  const added = allOf("rubric").filter((it) => it.lesson === lesson && it.exercise === exercise);
  return new Map([...rubric, ...added.map((item) => [item.text, item.points])]);
}

export function scoreOf(mark, rubric, most) {
  if (mark.score != null) return mark.score;
  const sum = mark.rubric.reduce((total, text) => total + (rubric.get(text) ?? 0), 0);
  return Math.max(0, Math.min(sum, most));
}

/** What the grader made of an answer, in a word or two. */
export function outcome(answer) {
  const words = answer.outcome === "wrong" && answer.score ? "partly right" : answer.outcome;
  return h(`span.status.${words.replace(" ", "-")}`, words);
}

export const verdict = (answer) => !answer.text && h("p", outcome(answer), " ", prose(answer.reason));

/** Returns a function that changes some settings of the targets' marks, as they stand now. */
export function editor(targets, extra = {}) {
  const befores = targets.map(({ about }) => decided(about));
  return (settings, alongside = []) => {
    const changes = targets.map(({ about, work }, index) => {
      const before = befores[index];
      // A comment alone does not say that a score given to earlier work fits this work.
      const keepsScore = isScored(before) && !("score" in settings);
      const all = { ...before, ...about, work: keepsScore ? before.work : work, ...extra, ...settings };
      const kept = Object.entries(all).filter(([, it]) => it != null && it !== "" && it !== false);
      const after = Object.fromEntries(kept);
      return { before, after: isScored(after) || after.comment ? after : null };
    });
    decide([...alongside, ...changes]);
  };
}

export async function askScore(edit, title, most, mark) {
  const field = numberField(`Score, out of ${number(most)}`, 0, most, { value: mark?.score ?? "" });
  const typed = await ask(title, [field], "Leave it empty to take yours back.");
  if (typed) edit({ score: typed[0] === "" ? null : typedNumber(typed[0]) });
}

export async function askComment(edit, title, mark) {
  const field = { rows: 5, maxLength: 20000, value: mark?.comment ?? "" };
  const note = "It goes on the feedback page. Shift+Enter starts a new line.";
  const typed = await ask(title, [["Comment", "textarea", field]], note);
  if (typed) edit({ comment: typed[0] });
}
