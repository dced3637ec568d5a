// The selected dialect area, and the words that mark it.

import { byId, fill, html, refill } from "./dom.js";
import { onEdit } from "./editor.js";
import { family, number, say, variety } from "./language.js";
import { Latest } from "./latest.js";
import { selectWord } from "./locating.js";
import { outline } from "./map.js";
import { ask } from "./server.js";

const lookUps = new Latest("text-problem", "waiting");
let area = null;

export function offerAreas(names) {
  const options = names.toSorted().map((name) => html("option", { value: name }, name));
  fill(byId("area-picker"), html("option", { value: "", "data-say": "pickArea" }, say.pickArea), options);
}

function select(name) {
  const show = (found) => {
    area = found;
    draw();
    if (area) byId("area").scrollIntoView({ block: "nearest" });
  };
  lookUps.run(async (signal) => show(name ? await ask("page/area", { text: name }, signal) : null), () => show(null));
}

function draw() {
  byId("area").hidden = !area;
  byId("area-picker").value = area?.name ?? "";
  outline(document.body.dataset.view === "text" && area?.name);
  if (!area) return;
  const chip = ({ word, italian, ratio }) =>
    html(
      "button",
      { lang: "it", title: say.commoner(number(ratio)), onclick: () => selectWord({ word }) },
      html("b", {}, word),
      italian !== word && html("small", {}, italian),
    );
  const facts = [area.region, variety(area.variety), area.family && say.ofFamily(family(area.family))];
  refill(
    byId("area"),
    html("button", { class: "close", "aria-label": say.close, onclick: () => select(null) }, "×"),
    html("h3", {}, say.markers(area.name)),
    html("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    area.markers.length ? html("div", { class: "chips" }, area.markers.map(chip)) : html("p", {}, say.noMarkers),
  );
}

// Both the map's shapes and the lines of the rankings name their area.
document.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-area]")?.dataset.area;
  if (name && document.body.dataset.view === "text") select(name === area?.name ? null : name);
});
byId("area-picker").addEventListener("change", ({ target }) => select(target.value));
onEdit(() => select(null));
document.addEventListener("keydown", ({ key }) => key === "Escape" && select(null));
document.addEventListener("redraw", draw);
