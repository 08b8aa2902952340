// What surrounds the sentence: its status, the suggestion, others' answers and unsaved work.

import { config } from "./api.js";
import { byId, chip, element, spelled } from "./elements.js";

export const ANSWER_KEYS = ["q", "w", "e", "r"];

export function showStatus(card, back) {
  byId("number").textContent = card ? `Item ${card.number}` : "";
  if (card?.answers) byId("number").href = `${config.page}items/${card.number}`;
  else byId("number").removeAttribute("href");
  const badges = card && [
    card.audit && "audit sample",
    card.gold && (card.gold.origin ? `${card.gold.label}, ${card.gold.origin}` : card.gold.state),
    card.mine && (card.mine.label ? `you said ${card.mine.label}` : "you skipped it"),
    back && `${back} back`,
    card.source,
  ];
  byId("badges").textContent = (badges ?? []).filter(Boolean).map((badge) => ` · ${badge}`).join("");
}

export function showProgress(progress) {
  if (!progress) return;
  const settled = progress.gold + progress.unusable;
  byId("standing").textContent = `${settled.toLocaleString("en")} of ${progress.items.toLocaleString("en")} settled`;
  Object.assign(byId("settled"), { max: progress.items || 1, value: settled });
  const counts = { ...progress, ...progress.gold_by_origin };
  for (const link of document.querySelectorAll("[data-when]")) link.hidden = !counts[link.dataset.when];
}

export function showSuggestion(card) {
  const said = card?.suggestion;
  if (said) {
    const figures = Object.entries({ score: said.score, novelty: said.novelty }).filter(([, value]) => value !== null);
    const small = element("small", {}, figures.map(([name, value]) => `${name} ${value.toFixed(2)}`).join(" · "));
    byId("verdict").replaceChildren(`${said.method} `, ...(said.label ? ["suggests ", chip(said.label), small] : ["abstains"]));
  } else {
    const why = card?.audit ? "No suggestion: audit items are judged blind" : config.suggestions ? "No prediction yet" : "";
    byId("verdict").textContent = card ? why : "";
  }
  byId("verdict").hidden = !byId("verdict").textContent;
  const reasons = (said?.evidence ?? []).map(({ kind, text, figurative }) =>
    element("div", { class: figurative ? "figurative" : "" }, element("dt", {}, kind), element("dd", {}, text)),
  );
  byId("evidence").replaceChildren(...reasons);
}

export function showAnswers(card, adopt) {
  const answers = (card?.answers ?? []).map((answer, place) => {
    const key = ANSWER_KEYS[place];
    const remarks = [answer.kind === "ruling" && "ruling", answer.borderline && "borderline", answer.flagged && "flagged", answer.note];
    return element(
      "button",
      { click: () => adopt(answer) },
      element("span", {}, key && element("kbd", {}, key.toUpperCase()), ` ${answer.by} `, chip(answer.label)),
      element("span", { class: "text" }, spelled(card.text, answer.words)),
      element("small", {}, remarks.filter(Boolean).join(" · ")),
    );
  });
  byId("answers").replaceChildren(...answers);
}

export function showOutbox(outbox, reopen) {
  const count = outbox.waiting.length;
  byId("saving").textContent = outbox.trouble ? `${count} not saved yet` : "";
  document.body.dataset.unsaved = count;
  const notices = outbox.refused.map((entry) =>
    element(
      "p",
      { class: "notice error" },
      `Not saved: item ${entry.number}, ${entry.summary}. ${entry.refusal} `,
      element("button", { click: () => reopen(entry) }, element("kbd", {}, "O"), " Open it again"),
      " ",
      element("button", { class: "plain", click: () => outbox.discard(entry) }, element("kbd", {}, "X"), " Discard mine"),
    ),
  );
  if (outbox.trouble) {
    const kept = `${count === 1 ? "One decision is" : `${count} decisions are`} kept in this browser and will be sent again.`;
    notices.push(element("p", { class: "notice error" }, `${outbox.trouble} ${kept}`));
  }
  byId("unsaved").replaceChildren(...notices);
}
