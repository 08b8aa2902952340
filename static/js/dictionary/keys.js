// The keys of the dictionary's pages. An element names its key, or is a stop for the arrows.

import { hasAlt, isPlain } from "../shortcut.js";

const isTyping = (target) => target.matches("textarea, select, input:not([type=checkbox])");

function step(by) {
  const stops = [...document.querySelectorAll("[data-stop]")];
  const place = stops.indexOf(document.activeElement);
  stops[place < 0 ? 0 : place + by]?.focus();
  return stops.length > 0;
}

function press(key) {
  const element = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (element?.dataset.focuses) document.getElementById(element.dataset.focuses).focus();
  else if (element?.matches("input")) element.focus();
  else element?.click();
  return Boolean(element);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && !hasAlt(event)) return document.querySelector("[data-saves]")?.click();
  if (!isPlain(event)) return;
  if (isTyping(target)) return key === "Escape" && target.blur();
  if (key === "Enter" && target.matches("a, button, summary")) return;
  const by = { ArrowDown: 1, ArrowUp: -1 }[key];
  // A key that is held down must not decide group after group.
  if (by ? step(by) : !event.repeat && press(key.length > 1 ? key : key.toLowerCase())) event.preventDefault();
});

// Leaving an entry with unsaved changes asks first.
let isUnsaved = document.querySelector("[data-guarded] .error") !== null;
document.addEventListener("input", ({ target }) => (isUnsaved ||= Boolean(target.form?.matches("[data-guarded]"))));
document.addEventListener("submit", ({ target }) => (isUnsaved &&= !target.matches("[data-guarded]")));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
