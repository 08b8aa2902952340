// The item's text as words that can be marked.

import { byId, element, overlap } from "./elements.js";

export class Sentence {
  /** The places, among the card's tokens, of the marked words. */
  marks = new Set();
  pointer = null;

  constructor(card) {
    this.tokens = card.tokens;
    const characters = Array.from(card.text);
    const snippet = card.snippet ?? [0, characters.length];
    const piece = (span, attributes) => {
      const node = element("span", attributes, characters.slice(...span).join(""));
      node.classList.toggle("outside", !overlap(span, snippet));
      return node;
    };
    this.words = card.tokens.map((span, place) => piece(span, { class: "word", "data-place": place }));
    const gaps = [0, ...card.tokens.flat(), characters.length];
    const gap = (place) => piece(gaps.slice(2 * place, 2 * place + 2));
    const text = byId("sentence");
    text.replaceChildren(...this.words.flatMap((word, place) => [gap(place), word]), gap(this.words.length));
    text.className = characters.length > 260 ? "longest" : characters.length > 110 ? "long" : "";
    this.focus = this.placesOf(card.focus ? [card.focus] : []);
    for (const place of this.focus) this.words[place].classList.add("focus");
  }

  placesOf(spans) {
    return [...this.tokens.keys()].filter((place) => spans.some((span) => overlap(span, this.tokens[place])));
  }

  get places() {
    return [...this.marks].sort((one, other) => one - other);
  }

  get spans() {
    return this.places.map((place) => this.tokens[place]);
  }

  mark(places, pointer = null) {
    this.marks = new Set(places);
    this.pointer = pointer;
    this.words.forEach((word, place) => {
      word.classList.toggle("marked", this.marks.has(place));
      word.classList.toggle("pointed", place === pointer);
    });
  }

  /** Label each word with the types of relation that it stands in. */
  showRelations(evidence) {
    for (const { kind, words } of evidence.filter((reason) => reason.kind.startsWith("Type "))) {
      for (const { dataset } of this.placesOf(words).map((place) => this.words[place])) {
        const types = new Set([...(dataset.relations?.split(" · ") ?? []), kind.slice("Type ".length)]);
        dataset.relations = [...types].join(" · ");
      }
    }
  }
}
