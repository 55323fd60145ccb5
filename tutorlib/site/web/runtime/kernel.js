// JupyterLite's kernel loads this in place of Pyodide's own module.

import { download, here, startLessonPython } from "./python.js";

const early = new Map();
const read = (name) => early.get(name) ?? download(name);

async function fetchFirstPacks() {
  const { first } = await (await fetch(here("packs.json"))).json();
  const fetchOne = async (name) => {
    const response = await fetch(here(name));
    if (response.ok) early.set(name, new Uint8Array(await response.arrayBuffer()));
  };
  await Promise.all(first.map((pack) => fetchOne(`packs/${pack}.tgz`)));
}

// `packages` only tells the kernel that it need install nothing. `channel` reaches running.js, and
// `lessons` is the address of the site's own notebooks in `language`.
export async function loadPyodide({ packages, channel, language, lessons, ...options }) {
  const page = new BroadcastChannel(channel);
  try {
    const python = await startLessonPython(options, read, fetchFirstPacks());
    python.runPython(`
      import pyodide_kernel as lite
      from tutorlib.language import speak
      from tutorlib.site.inside.kernel import fit, originals_from
      speak(language)
      fit(lite.ipython_shell, lite.stdout_stream, lite.stderr_stream, originals_from(download, lessons))
      import tutorlib.exercises, tutorlib.tf  # while the learner reads, so the first cell is quick
    `, { globals: python.toPy({ download, language, lessons }) });
    // The kernel would set a handler that only writes to a log, and the cell would never end.
    const crashed = () => page.postMessage("crashed");
    Object.defineProperty(python._api, "on_fatal", { get: () => crashed, set() {} });
    return python;
  } catch (error) {
    page.postMessage("didNotStart");
    throw error;
  }
}
