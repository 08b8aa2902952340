// The review page: what each key does.

import { isPlain } from "../shortcut.js";
import { nameOf, tr } from "../translation.js";
import { config, request } from "./api.js";
import { Deck } from "./deck.js";
import { byId, spelled } from "./elements.js";
import { IdiomEditor } from "./idiom-editor.js";
import { MetaphorEditor } from "./metaphor-editor.js";
import { newToken, Outbox } from "./outbox.js";
import * as panels from "./panels.js";

const POLL_MILLISECONDS = 1500;
const Editor = config.task === "idioms" ? IdiomEditor : MetaphorEditor;
const labelButtons = [...document.querySelectorAll("#verdicts [data-label]")];

const deck = new Deck((number) => outbox.waiting.some((entry) => entry.number === number));
const outbox = new Outbox({
  onChange: () => panels.showOutbox(outbox, reopenRefused),
  onReply(reply) {
    if (reply) deck.receive(reply);
    if (!reply || config.selection !== null) refill();
    update();
  },
});

/** The card on screen, its editor, and what the person has seen and done since it arrived. */
let screen = {};
let { decided } = config;

const isOn = (id) => byId(id).getAttribute("aria-pressed") === "true";
const turn = (id, on) => byId(id).setAttribute("aria-pressed", Boolean(on));

function draw(edit) {
  const { card } = deck;
  const own = edit ?? card?.mine;
  // In a dispute, Enter must not rule for the machine.
  const proposed = card?.gold?.state === "disputed" ? { words: card.answers[0].words } : card?.suggestion;
  const start = own?.label ? own : card?.gold?.label ? card.gold : proposed;
  const since = card === screen.card ? screen.since : performance.now();
  screen = { card, suggestion: card?.suggestion, editor: card && new Editor(card, start), since, isTouched: Boolean(edit) };
  if (!card) {
    byId("sentence").replaceChildren();
    byId("senses").hidden = true;
  }
  byId("note").value = own?.note ?? "";
  for (const id of ["borderline", "flagged"]) turn(id, own?.[id]);
  for (const button of labelButtons) button.setAttribute("aria-pressed", button.dataset.label === card?.mine?.label);
  for (const button of byId("verdicts").children) button.disabled = !card;
  panels.showStatus(card, deck.back);
  panels.showSuggestion(card);
  panels.showAnswers(card, adopt);
  showProposal();
  byId("sentence").querySelector(".focus")?.scrollIntoView({ block: "nearest" });
}

function update() {
  const { card } = deck;
  // A late suggestion is shown only if it would undo nothing that the person has done.
  if (card !== screen.card || (card?.suggestion !== screen.suggestion && !screen.isTouched)) draw();
  byId("finished").hidden = Boolean(card) || !deck.isExhausted;
  byId("sentence").hidden = !card;
  panels.showProgress(deck.progress, decided);
}

function showProposal(hint = "") {
  const proposal = screen.editor?.proposal;
  byId("accept").disabled = !proposal;
  byId("accept").lastElementChild.textContent = proposal ? tr("Accept {label}", { label: nameOf(proposal) }) : tr("Accept");
  byId("hint").textContent = hint;
}

function send(card, action, body, summary) {
  const token = newToken();
  const entry = { number: card.number, version: card.version, action, summary };
  outbox.add({ ...entry, body: { ...body, token, seen: card.seen, count: deck.wanted } });
  card.seen = `${card.version}:${token}`;
}

function setMine(card, mine) {
  decided += Boolean(mine?.label) - Boolean(card.mine?.label);
  card.mine = mine;
}

function decide(label, details = screen.editor?.details(label)) {
  const { card } = screen;
  if (!card) return;
  const said = { label, ...details, note: byId("note").value, borderline: isOn("borderline"), flagged: isOn("flagged") };
  const circumstances = {
    seconds: Math.round(performance.now() - screen.since) / 1000,
    assisted: Boolean(screen.suggestion?.label || card.answers),
    guideline: config.guideline,
    // Nobody rules on answers that they were not shown.
    ...(card.answers ? {} : { ruling: false }),
  };
  const words = said.words?.length ? " " + tr("“{text}”", { text: spelled(card.text, said.words) }) : "";
  const isPassing = label === "skip" && (card.answers || card.mine) && !said.note && !said.flagged;
  if (!isPassing) {
    send(card, "decisions", { ...said, ...circumstances }, nameOf(label) + words);
    card.earlier = [...(card.earlier ?? []), card.mine];
    setMine(card, label === "skip" && card.mine ? card.mine : { ...said, label: label === "skip" ? "" : label });
  }
  card.wasPassed = isPassing;
  deck.advance();
  update();
  if (isPassing) refill();
}

function answer(label) {
  const objection = label ? screen.editor?.objection(label) : tr("There is nothing to accept. Choose a verdict by its number.");
  if (objection) showProposal(objection);
  else decide(label);
}

function adopt(other) {
  // A file's `metaphor` has no age, so it is not something that a person can answer.
  if (other.label === "metaphor") showProposal(tr("Choose live or dead."));
  else if (other.label) decide(other.label, { words: other.words });
}

async function undo() {
  if (!deck.past.length) await deck.recall();
  const card = deck.past.at(-(deck.back || 1));
  if (!card) return showProposal(tr("There is nothing to undo."));
  if (!card.wasPassed) {
    send(card, "undo", {}, tr("an undo"));
    setMine(card, card.earlier?.pop() ?? null);
  }
  deck.reopen(card);
  draw();
  update();
}

async function step(backwards) {
  if (backwards > 0 && deck.back >= deck.past.length) await deck.recall();
  deck.back = Math.min(Math.max(deck.back + backwards, 0), deck.past.length);
  update();
}

async function reopenRefused(entry) {
  const card = await request("GET", `items/${entry.number}/card`);
  const { label, words, ...rest } = entry.body;
  deck.reopen(card);
  // Offsets into a text that has since been corrected would mark the wrong words.
  draw({ ...rest, label: label === "skip" ? "" : label, words: card.version === entry.version ? words : [] });
  update();
  outbox.discard(entry);
}

async function refill() {
  if (config.selection === null && outbox.waiting.length) return;
  try {
    await deck.fetch();
  } catch (error) {
    if (!deck.card) showProposal(error.status ? error.message : tr("The server is not answering."));
  }
  update();
}

function edit(action) {
  if (!screen.editor || action(screen.editor) === false) return false;
  screen.isTouched = true;
  showProposal();
  return true;
}

const commands = {
  Enter: () => answer(screen.editor?.proposal),
  s: () => decide("skip", {}),
  u: undo,
  "[": () => step(1),
  "]": () => step(-1),
  b: () => edit(() => turn("borderline", !isOn("borderline"))),
  f: () => edit(() => turn("flagged", !isOn("flagged"))),
  n: () => edit(() => byId("note").focus()),
  g: () => byId("guideline").showModal(),
  o: () => outbox.refused[0] && reopenRefused(outbox.refused[0]),
  x: () => outbox.refused[0] && outbox.discard(outbox.refused[0]),
};
for (const { dataset } of labelButtons) commands[dataset.key] = () => answer(dataset.label);
panels.ANSWER_KEYS.forEach((key, place) => (commands[key] = () => screen.card?.answers?.[place] && adopt(screen.card.answers[place])));

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (target.matches("input, textarea, select")) {
    if (target.id === "note" && !event.isComposing && ["Enter", "Escape"].includes(event.key)) target.blur();
    return;
  }
  if (!isPlain(event) || byId("guideline").open) return;
  if (["Enter", " "].includes(event.key) && target.matches("a, button")) return;
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? (event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (Object.hasOwn(commands, key)) {
    event.preventDefault();
    // A held key would label one item after another, unread.
    if (!event.repeat) commands[key]();
  } else if (edit((editor) => editor.press(key, event.shiftKey))) event.preventDefault();
});

const main = byId("main");
main.addEventListener("click", ({ target }) => commands[target.closest("[data-key]")?.dataset.key]?.());
// A clicked button must not keep the focus, or Enter would press it again.
main.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
byId("note").addEventListener("input", () => (screen.isTouched = true));

const placeOf = ({ target }) => (target.matches(".word") ? Number(target.dataset.place) : null);
// Pressing a word marks nothing yet, since a finger may only be about to scroll.
let drag = { from: null };
main.addEventListener("pointerdown", (event) => {
  drag = { from: event.button ? null : placeOf(event), x: event.x, y: event.y };
  // A finger holds on to the word that it first touched, and the others would never hear of it.
  event.target.releasePointerCapture(event.pointerId);
});
for (const ending of ["pointerup", "pointercancel"]) document.addEventListener(ending, () => (drag.from = null));
byId("sentence").addEventListener("pointerover", (event) => {
  const place = placeOf(event);
  if (place === null || drag.from === null) return;
  const isScrolling = event.pointerType === "touch" && Math.abs(event.y - drag.y) > Math.abs(event.x - drag.x);
  drag.hasMoved ||= place !== drag.from && !isScrolling;
  if (drag.hasMoved) edit((editor) => editor.drag(drag.from, place));
});
// Not on "click", which browsers withhold from a tap that follows a swipe.
byId("sentence").addEventListener("pointerup", () => drag.from !== null && !drag.hasMoved && edit((editor) => editor.click(drag.from)));

addEventListener("pagehide", () => config.selection === null && request("DELETE", "queue", undefined, { keepalive: true }).catch(() => {}));

setInterval(() => {
  const { card } = deck;
  const isWaiting = !card || (config.suggestions && !card.suggestion && !card.audit && !deck.back);
  if (isWaiting && !document.hidden) refill();
}, POLL_MILLISECONDS);

draw();
outbox.send();
refill();
