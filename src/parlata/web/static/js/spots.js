// The places where a file's posts land: on the map, and in a list.

import { byId, html, ranked, refill, titled } from "./dom.js";
import { number, say, variety } from "./language.js";
import { showSpots } from "./map.js";

const spots = new Map();
let selected = null;
let isPressed = false;
let isBehind = false; // a drawing was put off

export const locatedCount = () => [...spots.values()].reduce((sum, spot) => sum + spot.count, 0);

export function clearSpots() {
  spots.clear();
  select(null);
}

/** Each place keeps the texts of whichever batch brought most. */
export function addSpots(batch) {
  for (const spot of batch) {
    const known = spots.get(spot.place);
    if (!known) spots.set(spot.place, spot);
    else Object.assign(known, { count: known.count + spot.count }, spot.texts.length > known.texts.length && { texts: spot.texts });
  }
  draw();
}

function select(spot) {
  selected = spot;
  draw();
}

function draw() {
  isBehind = isPressed;
  if (document.body.dataset.view !== "file" || isPressed) return;
  const busiest = [...spots.values()].sort((a, b) => b.count - a.count);
  const current = selected ?? busiest[0];
  const name = (spot) => [spot.place, variety(spot.variety)].filter(Boolean).join(" · ");
  const line = (spot) => {
    const cells = ranked(name(spot), spot.count / busiest[0].count, number(spot.count));
    const attributes = { "data-key": spot.place, "aria-pressed": spot === current, onclick: () => select(spot) };
    return html("li", {}, html("button", attributes, cells));
  };
  const scrolled = byId("spots").querySelector("ol")?.scrollTop;
  refill(
    byId("spots"),
    current && [
      titled(say.places, html("ol", { class: "ranking" }, busiest.map(line))),
      titled(say.postsOf(current.place), html("ul", { class: "posts", lang: "it" }, current.texts.map((text) => html("li", {}, text)))),
    ],
  );
  byId("spots").querySelector("ol")?.scrollTo(0, scrolled);
  showSpots(current ? say.mapPosts : say.mapEmpty, busiest, current, select);
}

function release() {
  isPressed = false;
  if (isBehind) setTimeout(draw); // after the click
}

// A control that is redrawn between press and release gets no click, so drawing waits while one is pressed.
for (const press of ["pointerdown", "keydown"]) {
  for (const id of ["spots", "map"]) byId(id).addEventListener(press, () => (isPressed = true));
}
for (const end of ["pointerup", "pointercancel", "contextmenu", "keyup", "blur"]) addEventListener(end, release);
document.addEventListener("redraw", draw);
