// The cards behind, on and ahead of the screen. Those ahead are fetched before they are needed.

import { config, request } from "./api.js";

const HELD = 4;
const SELECTION_PAGE = 10;

export class Deck {
  /** Decided cards, oldest first. */
  past = [];
  /** The first is the one to decide next. */
  ahead = [];
  /** How many cards back the screen is. */
  back = 0;
  progress = null;
  isExhausted = false;
  #changes = 0;
  #lastSelected = 0;
  #isFetching = false;
  #hasRecalled = false;

  constructor(isUnsaved) {
    this.isUnsaved = isUnsaved;
  }

  get card() {
    return this.back ? this.past.at(-this.back) : this.ahead[0];
  }

  /** How many cards a save should ask for. A selection is fetched apart from saves. */
  get wanted() {
    return config.selection === null ? HELD : 0;
  }

  /** The card on screen is decided. Returns to the head of the queue. */
  advance() {
    const card = this.card;
    this.#remove(card.number);
    this.past.push(card);
    this.back = 0;
    this.#changes += 1;
  }

  /** Put a card on screen to be decided again. */
  reopen(card) {
    this.#remove(card.number);
    this.ahead.unshift(card);
    this.back = 0;
    this.#changes += 1;
  }

  /** Load what was decided before this page was opened. */
  async recall() {
    if (this.#hasRecalled) return;
    const { results } = await request("GET", "recent");
    const known = new Set([...this.past, ...this.ahead].map((card) => card.number));
    this.past.unshift(...results.filter((card) => !known.has(card.number)).reverse());
    this.#hasRecalled = true;
  }

  /** Take in a reply to a save, or to a request for the queue. */
  receive({ next, progress }) {
    this.progress = progress;
    if (config.selection !== null) return;
    const held = next.filter((card) => !this.isUnsaved(card.number));
    const first = this.ahead[0] ?? held[0];
    // The first card stays, since it may be on screen, but it gains a suggestion that came late.
    const update = held.find((card) => card.number === first.number && card.version === first.version);
    if (update) first.suggestion ??= update.suggestion;
    this.ahead = first ? [first, ...held.filter((card) => card.number !== first.number)] : [];
    this.isExhausted = !next.length;
  }

  async fetch() {
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      await (config.selection === null ? this.#fetchQueue() : this.#fetchSelection());
    } finally {
      this.#isFetching = false;
    }
  }

  async #fetchQueue() {
    const changes = this.#changes;
    const reply = await request("POST", "queue", { count: HELD });
    // After a decision, the reply to its save is the newer.
    if (changes === this.#changes) this.receive(reply);
  }

  async #fetchSelection() {
    if (this.isExhausted || this.ahead.length > HELD) return;
    const { next, progress } = await request("GET", `selection?${config.selection}&after=${this.#lastSelected}&count=${SELECTION_PAGE}`);
    this.ahead.push(...next.filter((card) => !this.isUnsaved(card.number)));
    this.#lastSelected = next.at(-1)?.number ?? this.#lastSelected;
    this.isExhausted = next.length < SELECTION_PAGE;
    this.progress = progress;
  }

  #remove(number) {
    this.past = this.past.filter((card) => card.number !== number);
    this.ahead = this.ahead.filter((card) => card.number !== number);
  }
}
