// The tagged text, and the selected token's readings and tree.

import { byId, fill, html } from "./dom.js";
import { percent } from "./language.js";
import { Latest } from "./latest.js";
import { badge, details, features, italian } from "./readings.js";
import { ask } from "./server.js";

const PAGE_TOKENS = 150;
const DOUBTFUL = 0.8;
const answers = new Latest("text-problem", "waiting", "tagged");
const trees = new Latest("tree-problem", "tree");
let drawn = null; // the sentence whose tree is shown, or is on its way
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
  const tagset = byId("tagsets").querySelector(":checked").value;
  const show = (tokens) => {
    if (text !== tagged.text || !tokens.length) {
      [selected, shown] = [mostTelling(tokens.slice(0, PAGE_TOKENS)), PAGE_TOKENS];
      close();
    }
    tagged = { text, tagset, tokens };
    draw();
  };
  const request = { texts: [text], tagset, explain: true };
  answers.run(async (signal) => show(text ? tokensOf((await ask("api/tag", request, signal))[0]) : []), () => show([]));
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

/** The longest dialect word, or else the word with most readings. */
function mostTelling(tokens) {
  const lengths = tokens.map((token) => (token.nonstandard === "dialect" ? token.text.length : 0));
  const scores = lengths.some(Boolean) ? lengths : tokens.map((token) => (token.standard && token.readings?.length) || 0);
  return scores.indexOf(Math.max(...scores));
}

function draw() {
  const tokens = tagged.tokens.slice(0, shown);
  const sentences = Map.groupBy(tokens.map(card), (_, index) => tokens[index].sentence);
  const line = ([{ words }, cards]) => html("div", { class: italian(words) ? "sentence glossed" : "sentence" }, cards);
  fill(byId("sentences"), [...sentences].map(line));
  byId("tagged").hidden = !tokens.length;
  byId("more").hidden = tagged.tokens.length <= shown;
  if (tokens.length) select(selected);
}

/** Only the selected token is a tab stop; the arrow keys reach the others. */
function select(index) {
  const cards = [...byId("sentences").querySelectorAll(".token")];
  selected = Math.max(0, Math.min(index, cards.length - 1));
  cards.forEach((node, at) => Object.assign(node, { ariaPressed: at === selected, tabIndex: at === selected ? 0 : -1 }));
  fill(byId("details"), details(tagged.tokens[selected]));
  drawTree(tagged.tokens[selected].sentence.text);
  return cards[selected];
}

/** On a narrow screen the readings rise from the bottom, and the page moves to keep their word in view above them. */
function open(index) {
  const node = select(index);
  byId("token").classList.add("open");
  byId("token").scrollTo(0, 0);
  node.focus({ preventScroll: true });
  node.scrollIntoView({ block: "nearest" });
}

function close() {
  if (document.activeElement === byId("close-token")) byId("sentences").querySelector('[tabindex="0"]').focus({ preventScroll: true });
  byId("token").classList.remove("open");
}

function drawTree(text) {
  if (text === drawn) return;
  drawn = text;
  fill(byId("tree"));
  const task = async (signal) => {
    const src = `data:image/svg+xml,${encodeURIComponent(await ask("page/tree", { text }, signal))}`;
    fill(byId("tree"), html("img", { src, alt: "", "aria-labelledby": "tree-title" }));
  };
  trees.run(task, () => (drawn = null));
}

function card(token, index) {
  const column = (word) =>
    html(
      "span",
      { class: "word" },
      html("i", { lang: "it" }, word.lemma),
      badge(word, tagged.tagset === "ud" ? word.upos : word.xpos),
      features(word),
      html("small", { class: word.confidence < DOUBTFUL ? "sure doubtful" : "sure" }, percent(word.confidence)),
    );
  const attributes = { class: token.standard ? "token" : "token unusual", onclick: () => open(index) };
  const gloss = html("em", { lang: "it" }, italian(token.words));
  return html("button", attributes, html("b", { lang: "it" }, token.text), gloss, html("span", {}, token.words.map(column)));
}

byId("tagsets").addEventListener("change", () => tag(asked));
byId("more").addEventListener("click", () => {
  const first = shown;
  shown += PAGE_TOKENS;
  draw();
  open(first);
});
byId("sentences").addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!step) return;
  event.preventDefault();
  open(selected + step);
});
byId("close-token").addEventListener("click", close);
document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
document.addEventListener("redraw", draw);
