// A word's grammar and the reasons for it, in plain words.

import { html, titled } from "./dom.js";
import { percent, say } from "./language.js";

const OPEN_READINGS = 3;
// What the tagger's `reason` may hold. Each key names one of `say.reasons`, which is given the pattern's group.
const REASONS = {
  dialect: /^dialect of (.+?):/,
  noDialect: /^no dialect/,
  subjectClitic: /subject clitic/,
  only: /only reading/,
  context: /network:/,
  closeCall: /network, second look/,
  multiword: /multiword (.+?)(?:, then|$)/,
  rule: /\brule /,
  neighbours: /trigram/,
  commonest: /word frequency/,
};

export function explained(reason) {
  const sentence = ([key, pattern]) => {
    const found = reason.match(pattern);
    return found && (found[1] ? say.reasons[key](found[1]) : say.reasons[key]);
  };
  return Object.entries(REASONS).map(sentence).filter(Boolean).join(" ");
}

export const badge = (word, name = word.upos) => html("span", { class: `tag ${word.upos}`, title: say.upos[word.upos] }, name);

/** A mood says that a verb is finite. A feature from the user's own model or words keeps its code. */
export function features(word) {
  const codes = word.feats.split("|").filter((code) => code && code !== "VerbForm=Fin");
  return html("small", { class: "features", title: word.feats }, codes.map((code) => say.features[code] ?? code).join(", "));
}

/** The Italian of some words, if it is not what they are already. */
export function italian(words) {
  return words.some((word) => word.norm !== word.form) && words.map((word) => word.norm).filter(Boolean).join(" ");
}

export function details(token) {
  const entry = (word) => html("p", {}, html("i", { lang: "it" }, word.lemma), " ", badge(word), " ", features(word));
  const reading = ({ words, step, probability }) => {
    const source = [say.steps[step], italian(words)].filter(Boolean).join(": ");
    const parts = [...words.map(entry), html("small", { class: "step" }, source)];
    return html("li", {}, html("div", {}, parts), html("b", {}, percent(probability)));
  };
  const readings = token.readings?.map(reading) ?? [];
  const rest = readings.splice(OPEN_READINGS);
  const why = explained(token.reason ?? "");
  return [
    html("strong", { lang: "it" }, token.text),
    html("span", { class: "muted" }, token.words.map((word) => `${say.upos[word.upos]} (${word.xpos})`).join(" + ")),
    token.nonstandard && html("p", { class: "muted" }, say.nonstandard[token.nonstandard]),
    token.multiword && titled(say.multiword, html("i", { lang: "it" }, token.multiword)),
    why && titled(say.reason, html("p", {}, why)),
    readings.length && titled(say.readings, html("ol", {}, readings)),
    rest.length && html("details", {}, html("summary", {}, say.otherReadings(rest.length)), html("ol", {}, rest)),
  ];
}
