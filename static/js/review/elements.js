// Building the page from nodes, so that users' text is only ever text.

import { nameOf } from "../translation.js";

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export const chip = (label) => element("span", { class: "chip", "data-label": label }, nameOf(label));

/** Offsets count code points, where JavaScript's strings count UTF-16 units. */
export function spelled(text, spans) {
  const characters = Array.from(text);
  return spans.map(([start, end]) => characters.slice(start, end).join("")).join(" ");
}

export const overlap = (one, other) => one[0] < other[1] && other[0] < one[1];
