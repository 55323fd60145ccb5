// What the scripts say, in the page's language. It is written in words.py.

import { site } from "./site.js";

export const { words } = site;
export const withName = (text, name) => text.replace("{name}", () => name);
