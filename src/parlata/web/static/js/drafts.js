// The examples, and the visitor's own texts, which stay in the tab through an example, a reload or a visit elsewhere.

import { byId, html, refill } from "./dom.js";
import { currentText, onEdit, setText } from "./editor.js";
import examples from "./examples.js";
import { say, variety } from "./language.js";

const LABEL_CHARACTERS = 18;
let drafts = []; // the visitor's texts that a button replaced, the newest first

// A browser may refuse storage, or have no room in it. The page works without.
function load() {
  try {
    return JSON.parse(sessionStorage.getItem("texts"));
  } catch {
    return null;
  }
}

function save() {
  try {
    sessionStorage.setItem("texts", JSON.stringify({ text: currentText(), drafts }));
  } catch {}
}

export function restoreText() {
  const saved = load();
  drafts = saved?.drafts ?? [];
  setText(currentText() || (saved?.text ?? Object.values(examples)[0]));
  draw();
}

function replaceText(text) {
  const old = currentText();
  const isOwn = old.trim() && !Object.values(examples).includes(old);
  drafts = [...new Set(isOwn ? [old, ...drafts] : drafts)].filter((draft) => draft !== text);
  setText(text);
  draw();
}

function draw() {
  const button = (name, text, attributes) =>
    html("button", { onclick: () => replaceText(text), "data-key": text, ...attributes }, name);
  const draft = (text) => {
    const opening = Array.from(text.trim()).slice(0, LABEL_CHARACTERS).join("");
    return button(say.ownText(opening + (opening === text.trim() ? "" : "…")), text, { class: "draft" });
  };
  refill(byId("examples"), drafts.map(draft), Object.entries(examples).map(([name, text]) => button(variety(name), text)));
}

onEdit(save);
document.addEventListener("redraw", draw);
