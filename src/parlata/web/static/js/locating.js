// The locator's answer for the text: verdict, deciding words, ranking and map.

import { byId, fill, html, ranked, refill, titled } from "./dom.js";
import { currentText, highlight, onEdit, onPoint } from "./editor.js";
import { number, percent, say, variety } from "./language.js";
import { showPlaces } from "./map.js";
import { Latest, ask } from "./server.js";

const CHIPS = 12;
const RANKS = 4;
const LEAST_SHARE = 0.001;
const answers = new Latest(byId("text-problem"));
const lookUps = new Latest(byId("text-problem"));
let guess = null;
let selected = null; // a piece of evidence, with the places of its word

export function locate(text, always = false) {
  return answers.run(async (signal) => {
    const answer = text.trim() ? await ask("page/locate", { text, always }, signal) : null;
    lookUps.stop();
    [guess, selected] = [answer, null];
    draw();
  });
}

function select(item) {
  return lookUps.run(async (signal) => {
    selected = item ? { item, places: await ask("page/word", { text: item.word }, signal) } : null;
    draw();
  });
}

function draw() {
  if (document.body.dataset.view !== "text") return;
  drawHighlights();
  fill(byId("verdict"), guess?.reason ? abstention() : guess ? verdict() : html("p", { class: "muted" }, say.empty));
  refill(byId("reasons"), guess?.evidence?.length && evidence(), guess?.places.length && rankings());
  byId("whole-text").hidden = !selected;
  byId("measure").textContent = selected ? say.legendWord : say.legendText;
  if (selected) showPlaces(say.mapWord(selected.item.word), selected.places);
  else showPlaces(guess && !guess.reason ? say.mapText : say.mapEmpty, guess?.places ?? [], guess);
}

const drawHighlights = () => highlight(guess?.evidence ?? [], selected?.item);

function verdict() {
  const figure = (name, help, value) => html("div", { title: help }, html("dt", {}, name), html("dd", {}, value));
  const where = [...new Set([guess.place, guess.region])].filter(Boolean).join(", ");
  return [
    html("div", {}, html("strong", {}, variety(guess.variety ?? guess.place)), html("p", {}, say.around(where))),
    html(
      "dl",
      {},
      guess.confidence != null && figure(say.confidence, say.confidenceHelp, percent(guess.confidence)),
      guess.radius_km != null && figure(say.radius, say.radiusHelp, `${number(guess.radius_km)} km`),
    ),
  ];
}

function abstention() {
  const [title, why] = say.abstentions[guess.reason];
  return [
    html("div", { class: "abstained" }, html("strong", {}, title), html("p", { class: "muted" }, why)),
    html("button", { onclick: () => locate(currentText(), true) }, say.always),
  ];
}

function evidence() {
  const chip = (item) => {
    const pressed = item === selected?.item;
    const attributes = { "aria-pressed": pressed, onclick: () => select(pressed ? null : item) };
    return html("button", attributes, html("b", { lang: "it" }, item.word), html("small", {}, variety(item.area)));
  };
  return titled(say.evidence, html("div", { class: "evidence" }, guess.evidence.slice(0, CHIPS).map(chip)));
}

function rankings() {
  const areas = selected ? ranking(say.mapWord(selected.item.word), selected.places) : ranking(say.areas, guess.places);
  return html("div", { class: "rankings" }, ranking(say.regions, guess.regions), areas);
}

function ranking(title, pairs) {
  const line = ([name, share]) => html("li", {}, html("div", {}, ranked(name, share, percent(share))));
  const leaders = pairs.slice(0, RANKS).filter(([, share]) => share >= LEAST_SHARE);
  return titled(title, html("ol", { class: "ranking" }, leaders.map(line)));
}

onEdit(drawHighlights);
onPoint((offset) => select(guess?.evidence?.find((item) => item.start <= offset && offset <= item.end)));
byId("whole-text").addEventListener("click", () => select(null));
document.addEventListener("keydown", ({ key }) => key === "Escape" && select(null));
document.addEventListener("redraw", draw);
