// The locator's answer for the text: verdict, deciding words, ranking and map.

import { byId, fill, html, ranked, refill, titled } from "./dom.js";
import { currentText, highlight, onEdit, onPoint } from "./editor.js";
import { family, number, percent, say, variety } from "./language.js";
import { Latest } from "./latest.js";
import { showPlaces } from "./map.js";
import { ask } from "./server.js";

const CHIPS = 12;
const NAMED_HOMES = 2;
const RANKS = 4;
const LEAST_SHARE = 0.001;
const answers = new Latest("text-problem", "waiting", "verdict", "reasons", "map");
const lookUps = new Latest("text-problem", "waiting");
let guess = null; // with its `text`, and `overruled`: why the locator abstained, if it was then made to answer
let selected = null; // a piece of evidence or an area's word, with the places of that word

export function locate(text, overruled = null) {
  const show = (answer) => {
    lookUps.stop();
    [guess, selected] = [answer && { ...answer, text, overruled }, null];
    draw();
  };
  const always = Boolean(overruled);
  answers.run(async (signal) => show(text.trim() ? await ask("page/locate", { text, always }, signal) : null), () => show(null));
}

export function selectWord(item) {
  lookUps.run(async (signal) => {
    selected = item ? { item, places: await ask("page/word", { text: item.word }, signal) } : null;
    draw();
  });
}

function draw() {
  if (document.body.dataset.view !== "text") return;
  drawHighlights();
  const prompt = !currentText().trim() && html("p", { class: "muted" }, say.empty);
  fill(byId("verdict"), guess?.reason ? abstention() : guess ? verdict() : prompt);
  refill(byId("reasons"), guess?.evidence.length && evidence(), selected ? wordRanking() : guess?.places.length && rankings());
  byId("whole-text").hidden = !selected;
  byId("measure").textContent = selected ? say.legendWord : say.legendText;
  if (selected) showPlaces(say.mapWord(selected.item.word), selected.places);
  else if (!guess || guess.reason) showPlaces(say.mapEmpty, guess?.places ?? []);
  else showPlaces(guess.overruled ? say.forced : say.mapText, guess.places, guess);
}

const drawHighlights = () => highlight(guess?.evidence ?? [], selected?.item);

/** A forced guess has no figures, since they hold only for dialect. */
function verdict() {
  const name = variety(guess.variety ?? guess.place);
  const where = say.around([...new Set([guess.place, guess.region])].filter(Boolean).join(", "));
  if (guess.overruled) {
    const [, why] = say.abstentions[guess.overruled];
    return doubt(`${name}?`, html("p", {}, where), html("p", { class: "muted" }, html("b", {}, `${say.forced}. `), why));
  }
  const figure = (title, help, value) => html("div", { title: help }, html("dt", {}, title), html("dd", {}, value));
  const sureness = guess.family_confidence == null ? "" : ` (${percent(guess.family_confidence)})`;
  const kin = guess.family && html("p", { id: "family", class: "muted" }, say.ofFamily(family(guess.family)) + sureness);
  return [
    html("div", {}, html("strong", {}, name), html("p", {}, where)),
    html(
      "dl",
      {},
      guess.confidence != null && figure(say.confidence, say.confidenceHelp, percent(guess.confidence)),
      guess.radius_km != null && figure(say.radius, say.radiusHelp, `${number(guess.radius_km)} km`),
    ),
    kin,
  ];
}

const doubt = (title, ...lines) => html("div", { class: "doubt" }, html("strong", {}, title), lines);

function abstention() {
  const [title, why] = say.abstentions[guess.reason];
  const force = () => locate(guess.text, guess.reason);
  return [doubt(title, html("p", { class: "muted" }, why)), html("button", { onclick: force }, say.always)];
}

function evidence() {
  const chip = (item) => {
    const pressed = item === selected?.item;
    const attributes = { "aria-pressed": pressed, onclick: () => selectWord(pressed ? null : item) };
    const homes = item.homes.length > NAMED_HOMES ? say.manyHomes : item.homes.join(", ");
    return html("button", attributes, html("b", { lang: "it" }, item.word), html("small", {}, homes));
  };
  return titled(say.evidence, html("div", { class: "evidence chips" }, guess.evidence.slice(0, CHIPS).map(chip)));
}

const regionLine = ([name, share]) => html("div", {}, ranked(name, share, percent(share)));
const areaLine = ([name, share], label = name) => html("button", { "data-area": name }, ranked(label, share, percent(share)));

function rankings() {
  const both = [ranking(say.regions, guess.regions, regionLine), ranking(say.areas, guess.places, areaLine)];
  return html("div", { class: guess.overruled ? "rankings forced" : "rankings" }, both);
}

function wordRanking() {
  const line = ([name, share, region]) => areaLine([name, share], [name, region].filter(Boolean).join(", "));
  return ranking(say.mapWord(selected.item.word), selected.places, line);
}

function ranking(title, entries, line) {
  const leaders = entries.slice(0, RANKS).filter(([, share]) => share >= LEAST_SHARE);
  return titled(title, html("ol", { class: "ranking" }, leaders.map((entry) => html("li", {}, line(entry)))));
}

onEdit(drawHighlights);
onPoint((offset) => {
  if (guess?.text === currentText()) selectWord(guess.evidence.find((item) => item.start <= offset && offset <= item.end));
});
byId("whole-text").addEventListener("click", () => selectWord(null));
document.addEventListener("keydown", ({ key }) => key === "Escape" && selectWord(null));
document.addEventListener("redraw", draw);
