// Ask keeper-worker.js to do a job. The first job starts it, which takes a few seconds.

import { languageRoot, site } from "./site.js";
import { words } from "./words.js";

let worker;

// `saved` is the learner's records. They lie over `served`, the site's own files.
export async function keeper(job, saved, { served = site.work, zip } = {}) {
  worker ??= new Worker(new URL("keeper-worker.js", import.meta.url), { type: "module" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ job, saved, served, zip, language: site.language, languageRoot: languageRoot.href }, [port2]);
  const answer = await new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve({ error: words.checkConnection, broken: true });
  });
  if (answer.broken) dismissKeeper();
  if (answer.isCutOff) throw new Error(words.checkConnection);
  if (answer.error) throw new Error(answer.error);
  return answer;
}

export function dismissKeeper() {
  worker?.terminate();
  worker = undefined;
}
