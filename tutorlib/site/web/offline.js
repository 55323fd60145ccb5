// The page's side of the service worker: start it, let a new version in, and have it keep the site.

import { status } from "./notices.js";
import { pause, root, site } from "./site.js";
import { words } from "./words.js";

const SECONDS_TO_ASK = 3; // on a poor connection, go on with the version that is here
const SECONDS_TO_UPDATE = 30;
const SECONDS_TO_REACH = 10;

const once = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));

function order(worker, what) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(what, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

async function letNewVersionIn(registration) {
  await Promise.race([registration.update().catch(() => {}), pause(SECONDS_TO_ASK)]);
  if (registration.installing) {
    status(words.updating);
    await Promise.race([once(registration.installing, "statechange"), pause(SECONDS_TO_UPDATE)]);
  }
  if (registration.waiting) {
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    order(registration.waiting, "takeOver");
    await new Promise(() => {}); // this page is of the old version, and goes no further
  }
}

// `outdated` is called if another tab lets a new version in.
export async function startServiceWorker(outdated) {
  const workers = navigator.serviceWorker;
  const script = `${root}service-worker.js`;
  // Unless it finds this, JupyterLite removes every service worker of the host.
  localStorage.setItem(`${script}-version`, site.jupyter.appVersion);
  const registration = await workers.getRegistration(root);
  if (registration?.active?.scriptURL === script) await letNewVersionIn(registration);
  else await workers.register(script, { updateViaCache: "none" });
  while (workers.controller?.scriptURL !== script) {
    // A first visit, or a reload with Shift held down.
    const { active } = await workers.getRegistration(root);
    if (active?.scriptURL === script) order(active, "claim");
    await Promise.race([once(workers, "controllerchange"), pause(0.2)]);
  }
  workers.addEventListener("controllerchange", outdated);
}

export async function isWhole(language = site.language) {
  const { controller } = navigator.serviceWorker;
  return Boolean(controller) && order(controller, `isWhole ${language}`);
}

// The service worker keeps no copy of itself, so only the host can answer this.
export function isReachable() {
  const options = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(SECONDS_TO_REACH * 1000) };
  return fetch(`${root}service-worker.js`, options).then(({ ok }) => ok, () => false);
}

// Fetch all that this language needs and is not here yet, for as long as it takes.
export async function keepAll() {
  // A browser stops a service worker that works for minutes, and then no answer comes.
  while (!(await Promise.race([order(navigator.serviceWorker.controller, `keepAll ${site.language}`), pause(300)]))) {
    await Promise.race([once(window, "online"), pause(60)]);
  }
  document.documentElement.dataset.offline = "ready";
}
