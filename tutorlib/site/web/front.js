// The front page: Continue, the map, and how safe the work is.

import { keeper } from "./keeper.js";
import { changeLanguage } from "./language.js";
import { status } from "./notices.js";
import { isWhole, keepAll } from "./offline.js";
import { openPage } from "./page.js";
import { addressOf, pause, remember, remembered, site } from "./site.js";
import { withName, words } from "./words.js";
import { upgrade } from "./work.js";

const SECONDS_BEFORE_KEEPING = 20; // someone who goes straight to a lesson needs the connection
const byId = (id) => document.getElementById(id);

function showMap(html) {
  if (html) byId("map").innerHTML = html; // made by tutorlib, which escapes all text
  for (const link of byId("map").querySelectorAll("a[href*='.ipynb']:not([href*='?path='])")) {
    const [path] = link.getAttribute("href").split("#");
    link.href = addressOf(decodeURIComponent(path), link.hash);
    if (link.closest(".assignments")) link.textContent = site.titles[decodeURIComponent(path)] ?? link.textContent;
  }
}

function showContinue() {
  const last = remembered("last");
  if (!last) return;
  const name = site.titles[last] ?? last.replace(/\.ipynb$/, "").replaceAll("_", " ");
  Object.assign(byId("continue"), { href: addressOf(last), hidden: false, textContent: withName(words.continueWith, name) });
  byId("start").classList.remove("tl-main");
}

// Drawing a map takes Python, and so a few seconds. Until then, an old one looks like lost work.
function markMapAsOld(isOld) {
  byId("map").ariaBusy = String(isOld);
  byId("map-note").textContent = isOld ? words.readingProgress : "";
}

async function refreshMap(page) {
  const saved = await page.store.all();
  markMapAsOld(saved.length > 0);
  if (!saved.length) return;
  const { map, first } = await keeper("front", saved).finally(() => markMapAsOld(false));
  remember("map", { map, edition: site.edition });
  byId("start").href = addressOf(first);
  showMap(map);
}

async function showSafety() {
  byId("lasting").textContent = (await navigator.storage.persisted()) ? words.lasting : words.notLasting;
  if (!(await isWhole())) await pause(SECONDS_BEFORE_KEEPING);
  byId("offline").textContent = words.offlineSoon;
  await keepAll();
  byId("offline").textContent = words.offlineReady;
}

for (const button of document.querySelectorAll("#languages button")) {
  button.onclick = () => changeLanguage(button.value);
}
showMap();
openPage(async (page) => {
  await upgrade(page);
  status("");
  showContinue();
  showSafety();
  await refreshMap(page);
});

// What the last visit left shows at once, while the page is still opening.
const lastMap = remembered("map");
showMap(lastMap?.edition === site.edition && lastMap.map);
markMapAsOld(Boolean(lastMap || remembered("last")));
showContinue();
