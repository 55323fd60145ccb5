// Three ways to tell the learner something: the status, a banner and a dialog. All take plain text.

import { words } from "./words.js";

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The status has two parts: how the page and its work are, and how Python is.
const [ofPage, ofPython] = document.getElementById("tl-status").children;
export const status = (text) => (ofPage.textContent = text);
export const pythonStatus = (text) => (ofPython.textContent = text);

// `actions` maps each button's label to what it does.
function buttons(actions) {
  const all = Object.entries(actions).map(([label, onclick]) => element("button", { onclick }, label));
  return element("div", { className: "tl-buttons" }, ...all);
}

// A banner leaves the page in use. Gives a function that takes it away.
export function banner(text, actions = {}) {
  document.getElementById("tl-banner")?.remove();
  const made = element("div", { id: "tl-banner", role: "alert" }, element("p", {}, text));
  made.append(buttons({ ...actions, [words.close]: () => made.remove() }));
  document.body.append(made);
  return () => made.remove();
}

function dialog(title, lines, actions) {
  const made = element("dialog", { className: "tl-dialog" }, element("h2", {}, title));
  made.append(...lines.map((line) => element("p", {}, line)), buttons(actions));
  made.onkeydown = (event) => event.stopPropagation(); // or Jupyter takes them as shortcuts
  document.body.append(made);
  made.showModal();
  return made;
}

// Waits until the learner has read it.
export function tell(title, lines, label = words.close) {
  const made = dialog(title, lines, { [label]: () => made.close() });
  return new Promise((resolve) => (made.onclose = () => resolve(made.remove())));
}

// A dialog that the learner cannot close. Gives a function that takes it away.
export function block(title, lines = [], actions = {}) {
  const made = dialog(title, lines, actions);
  made.onclose = () => made.isConnected && made.showModal();
  return () => made.remove();
}

export async function during(title, work) {
  const done = block(title);
  try {
    return await work();
  } finally {
    done();
  }
}

export const reload = () => location.reload();
