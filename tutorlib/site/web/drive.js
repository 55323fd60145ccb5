// Python reads and writes the learner's folder by asking this page. JupyterLite answers,
// with two faults that are mended here.

import { languageRoot, site } from "./site.js";
import { base64Of, fetchServed } from "./store.js";

export async function mendDrive(page, sharedModules) {
  const [services] = Object.values(sharedModules["@jupyterlite/services"]);
  const { prototype } = (await services.get())().DriveContentsProcessor;
  const answer = prototype.processDriveRequest;

  // It would decode the site's files and encode them again: in JSON, 2.0 would become 2.
  async function exactly(processor, request) {
    const path = request.path.replace(/^\//, "");
    const isServed = request.method === "get" && site.files.includes(path);
    if (!isServed || (await page.store.paths()).includes(path)) return answer.call(processor, request);
    return { format: "base64", content: base64Of(await fetchServed(languageRoot, path)) };
  }

  // It would never answer a request that fails, and Python would wait for ever.
  prototype.processDriveRequest = function (request) {
    return exactly(this, request).catch(() => ({ failed: true }));
  };
}
