// Change language. The choice is only noted here: the next page finds that the stored lessons are of
// another edition, and brings them over as it does after a redeploy.

import { reload, tell } from "./notices.js";
import { isReachable, isWhole } from "./offline.js";
import { chosenLanguage, languageRoot, named, remember, root, site } from "./site.js";
import { words } from "./words.js";

export async function changeLanguage(code) {
  if (code === chosenLanguage().code) return;
  if (!(await isWhole(code)) && !(await isReachable())) {
    return tell(words.languageNotChanged, [words.languageNotStored]);
  }
  remember("language", code);
  reload();
}

export const isInChosenLanguage = () => chosenLanguage().code === site.language;

// `changed` is called if another tab changes the language.
export function keepLanguage(changed) {
  if (!isInChosenLanguage()) throw new Error(chosenLanguage().name); // its page could not be fetched
  remember("language", site.language);
  addEventListener("storage", ({ key }) => key === named("language") && !isInChosenLanguage() && changed());
}

// JupyterLite looks for these at the site's root, and has no setting for it.
const PLACES = ["files/", "api/contents/", "api/translations/"].map((place) => root + place);

function inOurLanguage(request) {
  const address = new URL(request.url ?? request, location).href;
  return PLACES.some((place) => address.startsWith(place)) ? languageRoot + address.slice(root.href.length) : request;
}

export function fetchInOurLanguage() {
  const asGiven = fetch;
  window.fetch = (request, options) => asGiven(inOurLanguage(request), options);
}

export function downloadInOurLanguage(contents) {
  const asGiven = contents.getDownloadUrl.bind(contents);
  contents.getDownloadUrl = async (path) => inOurLanguage(await asGiven(path));
}
