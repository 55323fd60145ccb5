// What the build tells every page, in the learner's language, and where things are.

export const root = new URL("../", import.meta.url);

// Several sites may share a host, so whatever one stores has its path in the name.
export const named = (what) => `tutorlib ${root.pathname} ${what}`;

export const remembered = (what) => JSON.parse(localStorage.getItem(named(what)));
export const remember = (what, value) => localStorage.setItem(named(what), JSON.stringify(value));
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

export function addressOf(path, hash = "") {
  const app = path.endsWith(".ipynb") ? "notebooks" : "edit";
  return `${root}${app}/?path=${encodeURIComponent(path)}${hash}`;
}

const told = (page) => JSON.parse(page.getElementById("site").textContent);
const { languages, forNewVisitors, language: asSent } = told(document);

function browsersLanguage() {
  const find = (matches) => languages.find(({ tag }) => matches(tag.toLowerCase().split("-")));
  for (const wanted of navigator.languages) {
    const [main, region] = wanted.toLowerCase().split("-");
    const found = find((tag) => tag[0] === main && tag[1] === region) ?? find((tag) => tag[0] === main);
    if (found) return found.code;
  }
}

// Someone with an edition and no language came when the site had only its first.
export function chosenLanguage() {
  let code;
  try {
    code = remembered("language") ?? (remembered("edition") && languages[0].code);
  } catch {} // storage is refused, which the page will say
  code ??= forNewVisitors ?? browsersLanguage();
  return languages.find((each) => each.code === code) ?? languages[0];
}

// A page has one address in every language, so that links and bookmarks outlive a change.
async function becomePageIn({ folder }) {
  const response = await fetch(`${root}${folder}pages/${document.body.dataset.page}.html`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const itsSite = told(page);
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  page.querySelector("noscript").remove();
  document.body.replaceChildren(...page.body.children);
  return itsSite;
}

const chosen = chosenLanguage();
export const site = chosen.code === asSent ? told(document) : await becomePageIn(chosen).catch(() => told(document));
document.body.dataset.worded = "";

// The lessons, their listings and Jupyter's menus are under this address.
export const languageRoot = new URL(site.folder, root);
