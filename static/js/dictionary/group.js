// Reviewing a candidate's lines together: leave some out, mend the boundary once, give one verdict.

import { Refusal, config, request } from "../review/api.js";
import { isPlain } from "../shortcut.js";
import { tr, trCount } from "../translation.js";
import { Line } from "./line.js";

const [list, whole, told, accept] = ["lines", "whole", "told", "accept"].map((id) => document.getElementById(id));
const lines = config.lines.map((excerpt) => new Line(excerpt));
const suggested = accept.dataset.verdict;
// A line that the reviewer has mended keeps its words, whatever is mended on another afterwards.
const mended = new Set();
let current = lines[0];
let fitting = Promise.resolve();
let isSaving = false;

function tell(message, isError = false) {
  told.textContent = message;
  told.classList.toggle("error", isError);
}

function complain(error) {
  tell(error instanceof Refusal ? error.message : tr("The server cannot be reached, so nothing was saved. Try again."), true);
}

function draw() {
  const count = lines.filter((line) => line.isIncluded).length;
  accept.dataset.verdict = mended.size ? "idiom" : suggested;
  accept.lastElementChild.textContent =
    accept.dataset.verdict === "idiom"
      ? trCount("Accept {count} line", "Accept {count} lines", count)
      : trCount("No idiom in {count} line", "No idiom in {count} lines", count);
  whole.replaceChildren(...current.passage);
  whole.scrollTop = (whole.querySelector("mark")?.offsetTop ?? 0) - whole.clientHeight / 3;
}

function choose(line) {
  current.element.removeAttribute("aria-current");
  current = line ?? current;
  current.element.setAttribute("aria-current", "true");
  current.element.scrollIntoView({ block: "nearest" });
}

/** Change the current line's words, and then those of every line that has the same ones. */
function mend(change) {
  const example = current;
  change();
  mended.add(example);
  const body = { number: example.number, words: example.spans };
  fitting = fitting.then(async () => {
    const reply = await request("POST", `entries/${config.entry}/boundary${config.query}`, body);
    const fitted = new Map(reply.lines.map(({ number, words }) => [number, words]));
    // Only the first mended line speaks for the others. Later ones are exceptions to it.
    const [leader] = mended;
    if (example !== leader) return tell(tr("This line has a boundary of its own."));
    for (const line of lines.filter((each) => !mended.has(each))) {
      if (fitted.has(line.number)) line.markSpans(fitted.get(line.number));
      else line.reset();
    }
    tell(tr("Lines that this boundary fits: {fitted} of {total}.", { fitted: fitted.size, total: lines.length }));
  }).catch(complain);
}

function leaveOut(withRest) {
  const place = lines.indexOf(current);
  const isIncluded = !current.isIncluded;
  for (const line of lines.slice(place, withRest ? undefined : place + 1)) line.isIncluded = isIncluded;
}

function startAgain() {
  mended.clear();
  for (const line of lines) {
    line.pointer = null;
    line.isIncluded = true;
    line.reset();
  }
  tell("");
}

async function decide(label) {
  if (isSaving) return;
  isSaving = true;
  await fitting;
  const chosen = lines.filter((line) => line.isIncluded);
  const tooShort = chosen.find((line) => line.places.length < (label === "idiom" ? 2 : 0));
  try {
    if (!chosen.length) throw new Refusal(0, tr("Every line is left out. Bring one back, or skip this group."));
    if (tooShort) {
      choose(tooShort);
      throw new Refusal(0, tr("An idiom has two or more words. Mark them in this line, or leave it out."));
    }
    const marked = chosen.map(({ number, version, spans }) => ({ number, version, words: spans }));
    await request("POST", `entries/${config.entry}/group`, { label, lines: marked });
    location.assign(config.next);
  } catch (error) {
    isSaving = false;
    complain(error);
    draw();
  }
}

const commands = {
  ArrowDown: () => choose(lines[lines.indexOf(current) + 1]),
  ArrowUp: () => choose(lines[lines.indexOf(current) - 1]),
  Home: () => choose(lines[0]),
  End: () => choose(lines.at(-1)),
  ArrowLeft: (withShift) => mend(() => current.moveBoundary(withShift ? -1 : 1, -1)),
  ArrowRight: (withShift) => mend(() => current.moveBoundary(withShift ? -1 : 1, 1)),
  ",": () => current.point(-1),
  ".": () => current.point(1),
  " ": () => current.pointer !== null && mend(() => current.toggle(current.pointer)),
  x: leaveOut,
  X: leaveOut,
  Escape: startAgain,
};

document.addEventListener("keydown", (event) => {
  const isButtonPress = event.key === " " && event.target.matches("button");
  if (!Object.hasOwn(commands, event.key) || !isPlain(event) || isButtonPress) return;
  event.preventDefault();
  commands[event.key](event.shiftKey);
  draw();
});

list.addEventListener("click", ({ target }) => {
  const line = lines.find((each) => each.element.contains(target));
  if (!line) return;
  choose(line);
  line.isIncluded = line.box.checked;
  if (line.elements.includes(target)) mend(() => line.toggle(line.elements.indexOf(target)));
  draw();
});

for (const button of document.querySelectorAll("[data-verdict]")) {
  button.addEventListener("click", () => decide(button.dataset.verdict));
}

list.append(...lines.map((line) => line.element));
choose(current);
draw();
