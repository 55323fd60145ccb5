// The site's service worker. The build puts two things above: FILES gives each file's digest, and
// LANGUAGE_OF has those files that only one language needs.
// It keeps the site for use offline, and passes on what Python asks of the learner's folder.

const ROOT = new URL("./", location.href);
const TYPES = { js: "text/javascript", mjs: "text/javascript", wasm: "application/wasm" };
const cache = () => caches.open(`tutorlib ${ROOT.pathname}`);

// The digest is in the address, so neither our cache nor the browser's mixes two versions.
function addressOf(name) {
  const path = name.split("/").map(encodeURIComponent).join("/");
  return `${ROOT}${path}?v=${FILES[name]}`;
}

async function kept(name) {
  const address = addressOf(name);
  const found = await (await cache()).match(address);
  if (found) return found;
  const response = await fetch(address);
  if (!response.ok) return response;
  // A plain copy, since some hosts redirect, and some do not know these types.
  const type = TYPES[name.split(".").pop()] ?? response.headers.get("Content-Type") ?? "";
  const copy = new Response(await response.blob(), { headers: { "Content-Type": type } });
  await (await cache()).put(address, copy.clone()).catch(() => {}); // a full disk stops no lesson
  return copy;
}

const addressesKept = async () => (await (await cache()).keys()).map((request) => request.url);

async function missing(languages) {
  const have = new Set(await addressesKept());
  const isNeeded = (name) => !Object.hasOwn(LANGUAGE_OF, name) || languages.includes(LANGUAGE_OF[name]);
  return Object.keys(FILES).filter((name) => isNeeded(name) && !have.has(addressOf(name)));
}

const isWhole = async (languages) => (await missing(languages)).length === 0;

// Those of which some file is kept, in any version.
async function languagesInUse() {
  const anyVersion = (address) => address.split("?")[0];
  const have = new Set((await addressesKept()).map(anyVersion));
  return Object.keys(LANGUAGE_OF).filter((name) => have.has(anyVersion(addressOf(name)))).map((name) => LANGUAGE_OF[name]);
}

async function keepAll(languages) {
  const waiting = await missing(languages);
  const takeTurns = async () => {
    while (waiting.length) await kept(waiting.pop());
  };
  await Promise.allSettled([takeTurns(), takeTurns(), takeTurns()]);
  return isWhole(languages);
}

async function dropOldVersions() {
  const current = new Set(Object.keys(FILES).map(addressOf));
  const store = await cache();
  for (const request of await store.keys()) {
    if (!current.has(request.url)) await store.delete(request);
  }
}

// A new version replaces the old only when it is whole, so the site never stops working offline.
async function install() {
  if (registration.active && !(await keepAll(await languagesInUse()))) throw new Error("The new version is not whole.");
}

// Python's files and input() come as blocking requests. JupyterLite, in the page, answers them.
const pages = new BroadcastChannel("/sw-api.v1");
const asked = new Map();
pages.onmessage = ({ data }) => "response" in data && asked.get(data.requestId)?.(data.response);

async function askThePage(request, pathname) {
  const message = { requestId: crypto.randomUUID(), ...(await request.json()), pathname };
  const answer = await new Promise((resolve) => {
    asked.set(message.requestId, resolve);
    pages.postMessage(message);
  });
  asked.delete(message.requestId);
  return new Response(JSON.stringify(answer), { status: answer?.failed ? 500 : 200 });
}

function respond(request) {
  const { origin, pathname } = new URL(request.url);
  if (origin !== ROOT.origin) return null;
  if (pathname === "/api/service-worker-heartbeat") return new Response("ok");
  // Python encodes the site's path twice, so these may seem to be outside it.
  if (request.method === "POST" && /\/api\/(drive|stdin)/.test(pathname)) return askThePage(request, pathname);
  if (!pathname.startsWith(ROOT.pathname)) return null;
  const name = decodeURIComponent(pathname.slice(ROOT.pathname.length)).replace(/(^|\/)$/, "$1index.html");
  if (Object.hasOwn(FILES, name)) return kept(name);
  if (Object.hasOwn(FILES, `${name}/index.html`)) return Response.redirect(request.url.replace(pathname, `${pathname}/`));
  // JupyterLite asks whether the site has each folder that the learner makes.
  return /(^|\/)api\/contents\//.test(name) ? Response.json({ content: [] }) : null;
}

const ORDERS = {
  takeOver: () => skipWaiting(),
  claim: () => clients.claim(),
  isWhole,
  keepAll,
};

oninstall = (event) => event.waitUntil(install());
onactivate = (event) => event.waitUntil(dropOldVersions().then(() => clients.claim()));
onmessage = (event) => {
  const [order, ...languages] = event.data.split(" ");
  event.waitUntil(ORDERS[order](languages).then((done) => event.ports[0].postMessage(done)));
};
onfetch = (event) => {
  const response = respond(event.request);
  if (response) event.respondWith(response);
};
