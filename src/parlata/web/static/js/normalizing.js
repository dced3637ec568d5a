// The whole text in standard Italian, where that is not the text itself.

import { byId } from "./dom.js";
import { Latest } from "./latest.js";
import { ask } from "./server.js";

const answers = new Latest("text-problem", "waiting", "normalized");

export function normalize(text) {
  const show = (italian) => {
    byId("italian").textContent = italian;
    byId("normalized").hidden = italian === text;
  };
  const task = async (signal) => show(text && (await ask("api/normalize", { texts: [text] }, signal))[0].pred_text);
  answers.run(task, () => show(text));
}
