// Building the page. Strings always become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

/** Attributes named on… are listeners, and those named --… are CSS properties. Absent children are skipped. */
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter(Boolean));
  return node;
}

export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const titled = (title, ...children) => html("div", {}, html("h3", {}, title), ...children);

/** The cells of one line in a ranking. */
export const ranked = (name, share, figure) => [
  html("span", {}, name),
  html("span", { class: "meter", "--share": share }),
  html("span", {}, figure),
];

/** Redraw a part of the page. The focus goes to the control with the same data-key, or else in the same position. */
export function refill(node, ...children) {
  const controls = () => [...node.querySelectorAll("button, input")];
  const [position, key] = [controls().indexOf(document.activeElement), document.activeElement?.dataset.key];
  fill(node, ...children);
  if (position < 0) return;
  const same = key && controls().find((control) => control.dataset.key === key);
  (same || controls()[position])?.focus({ preventScroll: true });
}
