// The page's language.

import { byId } from "./dom.js";
import en from "./messages/en.js";
import it from "./messages/it.js";

const LANGUAGES = { en, it };
const root = document.documentElement;

/** The current language's messages. */
export let say;

export const number = (value) => Math.round(value).toLocaleString(root.lang);
export const percent = (share) => (share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`);
export const variety = (name) => say.varieties[name] ?? name;
export const family = (name) => say.families[name] ?? name;

function use(language) {
  say = LANGUAGES[language];
  root.lang = language;
  byId("languages").querySelector(`[value=${language}]`).checked = true;
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say[node.dataset.say];
  for (const node of document.querySelectorAll("[data-label]")) node.ariaLabel = say[node.dataset.label];
  for (const node of document.querySelectorAll("[data-placeholder]")) node.placeholder = say[node.dataset.placeholder];
  document.dispatchEvent(new Event("redraw"));
}

byId("languages").addEventListener("change", ({ target }) => {
  use(target.value);
  history.replaceState(null, "", `?lang=${target.value}`);
});

const wishes = [new URLSearchParams(location.search).get("lang"), ...navigator.languages.map((tag) => tag.slice(0, 2))];
use(wishes.find((wish) => Object.hasOwn(LANGUAGES, wish)) ?? "en");
