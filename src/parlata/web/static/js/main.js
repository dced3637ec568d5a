// Starts the page and joins its parts.

import { offerAreas } from "./area.js";
import { byId } from "./dom.js";
import { restoreText } from "./drafts.js";
import { currentText, onEdit } from "./editor.js";
import { Latest, Problem } from "./latest.js";
import { locate } from "./locating.js";
import { drawItaly } from "./map.js";
import { normalize } from "./normalizing.js";
import { offerTagsets, tag } from "./tagging.js";
import { choose, offerUploads } from "./upload.js";

// The server finishes every request that it starts, so a long text waits for a longer pause in the typing.
const PAUSE_MS = 60;
const CHARACTERS_A_MS = 40;
const setup = await (await fetch("page/setup")).json();
const lengths = new Latest("text-problem");
let timer;

function read() {
  const text = currentText();
  const fits = Array.from(text).length <= setup.max_characters;
  for (const job of [locate, normalize, tag]) job(fits ? text : "");
  lengths.run(() => {
    if (!fits) throw new Problem("tooLong", { limit: setup.max_characters });
  });
}

function showView(view) {
  document.body.dataset.view = view;
  byId("views").querySelector(`[value=${view}]`).checked = true;
  document.dispatchEvent(new Event("redraw"));
}

onEdit(() => {
  clearTimeout(timer);
  timer = setTimeout(read, PAUSE_MS + Math.min(currentText().length, setup.max_characters) / CHARACTERS_A_MS);
});
byId("views").addEventListener("change", ({ target }) => showView(target.value));
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  showView("file");
  choose(event.dataTransfer.files[0]);
});

drawItaly(setup.italy);
offerTagsets(setup.tagsets);
offerAreas(Object.keys(setup.italy.areas));
offerUploads(setup.uploads, setup.tagsets);
showView("text");
restoreText();
