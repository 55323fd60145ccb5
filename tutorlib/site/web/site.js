// What the build tells every page, and where things are.

export const site = JSON.parse(document.getElementById("site").textContent);
export const root = new URL("../", import.meta.url);

// Several sites may share a host, so whatever one stores has its path in the name.
export const named = (what) => `tutorlib ${root.pathname} ${what}`;

export function addressOf(path, hash = "") {
  const app = path.endsWith(".ipynb") ? "notebooks" : "edit";
  return `${root}${app}/?path=${encodeURIComponent(path)}${hash}`;
}

export const remembered = (what) => JSON.parse(localStorage.getItem(named(what)));
export const remember = (what, value) => localStorage.setItem(named(what), JSON.stringify(value));
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
