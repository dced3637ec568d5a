// Italy's map: shaded dialect areas, a point with its radius, or a circle for each place that has posts.

import { byId, fill, html, svg } from "./dom.js";
import { percent } from "./language.js";

const KM_A_DEGREE = 111.2;
const MARGIN = 25;
const STEM = 34; // how far the needle goes beyond the radius
const LEGEND = [0.01, 0.05, 0.2, 0.5, 1];
const areas = new Map();
let coast = [];

/** The sinusoidal projection about Italy's middle: areas are true, and distances nearly so. */
const project = (longitude, latitude) => [
  (longitude - 12.5) * Math.cos((latitude * Math.PI) / 180) * KM_A_DEGREE,
  -latitude * KM_A_DEGREE,
];
const path = (rings) => rings.map((ring) => `M${ring.map((point) => project(...point)).join("L")}Z`).join("");
const heat = (probability) => Math.sqrt(probability).toFixed(3);
const hasPoint = (place) => place?.latitude != null;

export function drawItaly(italy) {
  const regions = italy.regions.map(path);
  coast = italy.regions.flat(2).map((point) => project(...point));
  fill(byId("land"), svg("path", { d: regions.join("") }));
  fill(byId("borders"), regions.map((d) => svg("path", { d })));
  for (const [name, rings] of Object.entries(italy.areas)) {
    areas.set(name, svg("path", { d: path(rings), "fill-rule": "evenodd", "data-area": name }, svg("title")));
  }
  fill(byId("areas"), ...areas.values());
  fill(byId("legend"), LEGEND.map((share) => html("span", { "--heat": heat(share) }, percent(share))));
  byId("credit").textContent = italy.credit;
}

/** Shade [name, probability] pairs, and mark a guess's point. */
export function showPlaces(caption, places, guess) {
  show(caption, new Map(places), hasPoint(guess) ? [guess] : [], pin);
}

export function outline(name) {
  fill(byId("outline"), areas.has(name) && svg("path", { d: areas.get(name).getAttribute("d") }));
}

export function showSpots(caption, spots, selected, select) {
  const most = Math.max(12, ...spots.map((spot) => spot.count));
  show(caption, new Map(), spots.filter(hasPoint), (spot, cx, cy) => {
    const r = Math.max(5, 48 * Math.sqrt(spot.count / most));
    const kind = spot === selected ? "spot selected" : "spot";
    const title = svg("title", {}, `${spot.place}: ${spot.count}`);
    return svg("circle", { class: kind, cx, cy, r, onclick: () => select(spot) }, title);
  });
}

function show(caption, probabilities, places, mark) {
  byId("caption").textContent = caption;
  byId("map").parentElement.classList.toggle("forced", places.some((place) => place.overruled));
  for (const [name, area] of areas) {
    area.style.setProperty("--heat", heat(probabilities.get(name) ?? 0));
    area.firstChild.textContent = probabilities.size ? `${name}: ${percent(probabilities.get(name) ?? 0)}` : name;
  }
  const points = places.map((place) => project(place.longitude, place.latitude));
  fill(byId("marks"), places.map((place, index) => mark(place, ...points[index])));
  frame([...coast, ...points]);
}

/** A needle's tip is the point, since a dot there would cover an area as small as Naples. */
function pin(guess, cx, cy) {
  const radius = guess.overruled ? 0 : (guess.radius_km ?? 0);
  const end = cy + Math.min(Math.max(radius, 20), 90) + STEM;
  return svg(
    "g",
    {},
    radius && svg("circle", { class: "radius", cx, cy, r: radius }),
    svg("path", { class: "point", d: `M${cx} ${cy}L${cx - 5} ${end}h10Z` }),
    svg("text", { class: "name", x: cx, y: end, dy: "0.95em" }, guess.overruled ? `${guess.place}?` : guess.place),
  );
}

/** A model of the user's own may answer outside Italy. */
function frame(points) {
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values) - MARGIN, Math.max(...values) - Math.min(...values) + 2 * MARGIN];
  });
  byId("map").setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
}
