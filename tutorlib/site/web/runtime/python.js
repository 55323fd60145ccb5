// Start Python, in a browser's worker or in Node, with tutorlib ready to import.

import { loadPyodide } from "./pyodide.mjs";
import { sendSignals } from "./signals.js";

export const here = (name) => new URL(name, import.meta.url);

// An import statement cannot wait for a promise, so this request blocks. Workers may do that.
export function download(name) {
  const request = new XMLHttpRequest();
  request.open("GET", here(name), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${name}: ${request.status}`);
  return new Uint8Array(request.response);
}

// `read` gives the bytes of a file in this folder. In Node, pass one that reads from the disk.
export async function startPython(options = {}, read = download) {
  const python = await loadPyodide(options);
  const names = python.toPy({ __name__: "packs" });
  python.runPython(new TextDecoder().decode(read("packs.py")), { globals: names, filename: "packs.py" });
  names.get("install")(read);
  return python;
}

// The same, for a lesson: it can lay out graphs too. It waits for `alongside` before any import.
export async function startLessonPython(options, read, alongside) {
  const graphviz = import("./viz.js").then((viz) => viz.instance());
  const [python, viz] = await Promise.all([startPython(options, read), graphviz, alongside]);
  const platform = python.pyimport("tutorlib.core.platform");
  platform.graphviz = (dot) => viz.renderString(dot, { format: "json0" });
  sendSignals(python, platform);
  return python;
}
