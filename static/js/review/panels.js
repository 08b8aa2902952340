// What surrounds the sentence: its status, the suggestion, others' answers and unsaved work.

import { nameOf, number, tr, trCount } from "../translation.js";
import { config } from "./api.js";
import { byId, chip, element, spelled } from "./elements.js";

export const ANSWER_KEYS = ["q", "w", "e", "r"];

export function showStatus(card, back) {
  byId("number").textContent = card ? tr("Item {number}", { number: card.number }) : "";
  if (card?.answers) byId("number").href = `${config.page}items/${card.number}`;
  else byId("number").removeAttribute("href");
  const badges = card && [
    card.audit && tr("audit sample"),
    card.gold && (card.gold.origin ? `${nameOf(card.gold.label)}, ${nameOf(card.gold.origin)}` : nameOf(card.gold.state)),
    card.mine && (card.mine.label ? tr("you said {label}", { label: nameOf(card.mine.label) }) : tr("you skipped it")),
    back && tr("{count} back", { count: back }),
    card.source,
  ];
  byId("badges").textContent = (badges ?? []).filter(Boolean).map((badge) => ` · ${badge}`).join("");
}

export function showProgress(progress, decided) {
  if (!progress) return;
  const settled = progress.gold + progress.unusable;
  const overall = tr("{settled} of {items} settled", { settled: number(settled), items: number(progress.items) });
  const own = config.selection === "state=disputed" ? tr("Disputes left: {count}", { count: number(progress.disputes) }) : tr("Decided by you: {count}", { count: number(decided) });
  byId("standing").textContent = `${overall} · ${own}`;
  Object.assign(byId("settled"), { max: progress.items || 1, value: settled });
  const counts = { ...progress, ...progress.gold_by_origin };
  for (const link of document.querySelectorAll("[data-when]")) link.hidden = !counts[link.dataset.when];
}

export function showSuggestion(card) {
  const said = card?.suggestion;
  if (said) {
    const figures = [[tr("score"), said.score], [tr("novelty"), said.novelty]].filter(([, value]) => value !== null);
    const small = element("small", {}, figures.map(([name, value]) => `${name} ${number(value, 2)}`).join(" · "));
    byId("verdict").replaceChildren(element("code", {}, said.method), " ", ...(said.label ? [tr("suggests"), " ", chip(said.label), small] : [tr("abstains")]));
  } else {
    const why = card?.audit ? tr("No suggestion: audit items are judged blind") : config.suggestions ? tr("No prediction yet") : "";
    byId("verdict").textContent = card ? why : "";
  }
  byId("verdict").hidden = !byId("verdict").textContent;
  const quoted = (piece, place) => (place % 2 ? element("span", { lang: byId("sentence").lang }, piece) : piece);
  const reasons = (said?.evidence ?? []).map(({ kind, language, pieces, figurative }) =>
    element("div", { class: figurative ? "figurative" : "" }, element("dt", {}, nameOf(kind)), element("dd", { lang: language }, ...pieces.map(quoted))),
  );
  byId("evidence").replaceChildren(...reasons);
}

export function showAnswers(card, adopt) {
  const answers = (card?.answers ?? []).map((answer, place) => {
    const key = ANSWER_KEYS[place];
    // A file's label is by its origin, and not by a person.
    const by = answer.kind === "label" ? nameOf(answer.by) : answer.by;
    const remarks = [answer.kind === "ruling" && tr("ruling"), answer.borderline && tr("borderline"), answer.flagged && tr("flagged"), answer.note];
    return element(
      "button",
      { click: () => adopt(answer) },
      element("span", {}, key && element("kbd", {}, key.toUpperCase()), ` ${by} `, answer.label && chip(answer.label)),
      element("span", { class: "text" }, spelled(card.text, answer.words)),
      element("small", {}, remarks.filter(Boolean).join(" · ")),
    );
  });
  byId("answers").replaceChildren(...answers);
}

export function showOutbox(outbox, reopen) {
  const count = outbox.waiting.length;
  byId("saving").textContent = outbox.trouble ? tr("{count} not saved yet", { count }) : "";
  document.body.dataset.unsaved = count;
  const notices = outbox.refused.map((entry) =>
    element(
      "p",
      { class: "notice error" },
      tr("Not saved: item {number}, {summary}. {refusal}", entry),
      " ",
      element("button", { click: () => reopen(entry) }, element("kbd", {}, "O"), " ", tr("Open it again")),
      " ",
      element("button", { class: "plain", click: () => outbox.discard(entry) }, element("kbd", {}, "X"), " ", tr("Discard mine")),
    ),
  );
  if (outbox.trouble) {
    const kept = trCount("One decision is kept in this browser and will be sent again.", "{count} decisions are kept in this browser and will be sent again.", count);
    notices.push(element("p", { class: "notice error" }, `${outbox.trouble} ${kept}`));
  }
  byId("unsaved").replaceChildren(...notices);
}
