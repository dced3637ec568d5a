// The tagged text, and the selected token's readings and tree.

import { byId, fill, html, titled } from "./dom.js";
import { percent, say } from "./language.js";
import { Latest, ask } from "./server.js";

const PAGE_TOKENS = 150;
const OPEN_READINGS = 3;
const DOUBTFUL = 0.8;
const answers = new Latest(byId("text-problem"));
const trees = new Latest(byId("text-problem"));
let drawn = null; // the sentence whose tree is shown
let tagged = { text: "", tagset: "ud", tokens: [] };
let asked = ""; // ahead of the tagged text while an answer is on its way
let selected = 0;
let shown = PAGE_TOKENS;

export function offerTagsets(tagsets) {
  const option = (value) => html("label", {}, html("input", { type: "radio", name: "tagset", value }), html("span", {}, value));
  fill(byId("tagsets"), tagsets.map(option)).querySelector("input").checked = true;
}

export function tag(text) {
  asked = text;
  return answers.run(async (signal) => {
    const tagset = byId("tagsets").querySelector(":checked").value;
    const [answer] = await ask("api/tag", { texts: [text], tagset, explain: true }, signal);
    const edited = text !== tagged.text;
    tagged = { text, tagset, tokens: tokensOf(answer) };
    if (edited) [selected, shown] = [mostAmbiguous(tagged.tokens.slice(0, PAGE_TOKENS)), PAGE_TOKENS];
    draw();
  });
}

/** The words of a split token share its span, which counts code points. */
function tokensOf({ text, sentences }) {
  const characters = Array.from(text);
  return sentences.flatMap((sentence) =>
    [...Map.groupBy(sentence.words, (word) => word.start).values()].map((words) => {
      const [{ start, end }] = words;
      return { ...words[0], text: characters.slice(start, end).join(""), words, sentence };
    }),
  );
}

function mostAmbiguous(tokens) {
  const counts = tokens.map((token) => (token.standard && token.readings?.length) || 0);
  return counts.indexOf(Math.max(...counts));
}

function draw() {
  const tokens = tagged.tokens.slice(0, shown);
  const sentences = Map.groupBy(tokens.map(card), (_, index) => tokens[index].sentence);
  fill(byId("sentences"), [...sentences.values()].map((cards) => html("div", { class: "sentence" }, cards)));
  byId("tagged").hidden = !tokens.length;
  byId("more").hidden = tagged.tokens.length <= shown;
  if (tokens.length) select(selected);
}

/** Only the selected token is a tab stop; the arrow keys reach the others. */
function select(index, focus = false) {
  const cards = [...byId("sentences").querySelectorAll(".token")];
  selected = Math.max(0, Math.min(index, cards.length - 1));
  cards.forEach((node, at) => Object.assign(node, { ariaPressed: at === selected, tabIndex: at === selected ? 0 : -1 }));
  fill(byId("token"), details(tagged.tokens[selected]));
  if (focus) cards[selected].focus();
  drawTree(tagged.tokens[selected].sentence.text);
}

function drawTree(text) {
  if (text === drawn) return;
  drawn = null;
  fill(byId("tree"));
  trees.run(async (signal) => {
    const drawing = await ask("page/tree", { text }, signal);
    fill(byId("tree"), html("img", { src: `data:image/svg+xml,${encodeURIComponent(drawing)}`, alt: say.tree }));
    drawn = text;
  });
}

const badge = (word, name = word.upos) => html("span", { class: `tag ${word.upos}`, title: say.upos[word.upos] }, name);
const features = (word) => word.feats.split("|").filter(Boolean);

/** A feature's value speaks for itself, except where it is just Yes. */
const brief = (feature) => feature.replace(/=Yes$/, "").replace(/.*=/, "");

function card(token, index) {
  const column = (word) =>
    html(
      "span",
      { class: "word" },
      html("i", { lang: "it" }, word.lemma),
      badge(word, tagged.tagset === "ud" ? word.upos : word.xpos),
      html("small", {}, features(word).map(brief).join(" ")),
      html("small", { class: word.confidence < DOUBTFUL ? "sure doubtful" : "sure" }, percent(word.confidence)),
    );
  const attributes = { class: token.standard ? "token" : "token unusual", onclick: () => select(index, true) };
  return html("button", attributes, html("b", { lang: "it" }, token.text), html("span", {}, token.words.map(column)));
}

function details(token) {
  const entry = (word) =>
    html("p", {}, html("i", { lang: "it" }, word.lemma), " ", badge(word), " ", html("small", {}, features(word).join(" ")));
  const reading = ({ words, step, probability }) =>
    html(
      "li",
      {},
      html("div", {}, words.map(entry), html("small", { class: "step" }, `${say.step} `, html("span", { lang: "en" }, step))),
      html("b", {}, percent(probability)),
    );
  const readings = token.readings?.map(reading) ?? [];
  const rest = readings.splice(OPEN_READINGS);
  return [
    html("strong", { lang: "it" }, token.text),
    html("span", { class: "muted" }, token.words.map((word) => `${say.upos[word.upos]} (${word.xpos})`).join(" + ")),
    !token.standard && html("p", { class: "muted" }, say.unusual),
    token.multiword && titled(say.multiword, html("i", { lang: "it" }, token.multiword)),
    token.reason && titled(say.reason, html("p", { lang: "en" }, token.reason)),
    readings.length && titled(say.readings, html("ol", {}, readings)),
    rest.length && html("details", {}, html("summary", {}, say.otherReadings(rest.length)), html("ol", {}, rest)),
  ];
}

byId("tagsets").addEventListener("change", () => tag(asked));
byId("more").addEventListener("click", () => {
  const first = shown;
  shown += PAGE_TOKENS;
  draw();
  select(first, true);
});
byId("sentences").addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!step) return;
  event.preventDefault();
  select(selected + step, true);
});
document.addEventListener("redraw", draw);
