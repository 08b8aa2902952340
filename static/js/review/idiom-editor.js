// Marking an idiom: a set of words around a marker, with gaps allowed.

import { tr } from "../translation.js";
import { Sentence } from "./sentence.js";

export class IdiomEditor {
  constructor(card, start) {
    this.sentence = new Sentence(card);
    this.start = start;
    // Quotation marks hold the idiom. Any other marker is no part of it.
    const isQuotation = card.focus && !/[\p{L}\p{N}]/u.test(Array.from(card.text)[card.focus[0]]);
    const marker = isQuotation ? [] : this.sentence.focus;
    for (const place of marker) this.sentence.words[place].classList.add("fixed");
    this.free = [...card.tokens.keys()].filter((place) => !marker.includes(place));
    this.anchor = (this.sentence.focus[0] ?? 0) - 0.5;
    this.sentence.mark(this.sentence.placesOf(start?.words ?? []).filter((place) => this.free.includes(place)));
    this.unchanged = String(this.sentence.places);
  }

  /** The label that Enter gives. */
  get proposal() {
    if (this.start?.label && String(this.sentence.places) === this.unchanged) return this.start.label;
    return this.sentence.marks.size > 1 ? "idiom" : null;
  }

  objection(label) {
    return label === "idiom" && this.sentence.marks.size < 2 ? tr("Mark the idiom’s words first: it has two or more.") : "";
  }

  details(label) {
    return { words: ["none", "unusable"].includes(label) ? [] : this.sentence.spans };
  }

  press(key, withShift) {
    const { sentence } = this;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[key];
    if (key === "ArrowLeft" || key === "ArrowRight") this.#moveBoundary(withShift ? -1 : 1, step);
    else if (step) this.#point(step);
    else if (key === " " && sentence.pointer !== null) this.#toggle(sentence.pointer, sentence.pointer);
    else if (key === "Escape") sentence.mark([]);
    else return key === " ";
    return true;
  }

  click(place) {
    this.#toggle(place);
  }

  drag(from, to) {
    const [first, last] = [from, to].sort((one, other) => one - other);
    this.sentence.mark(this.free.filter((each) => first <= each && each <= last));
  }

  #neighbour(place, step) {
    return step > 0 ? this.free.find((each) => each > place) : this.free.findLast((each) => each < place);
  }

  /** Outwards takes in the next word, and inwards drops the outermost. */
  #moveBoundary(side, step) {
    const edge = this.sentence.places.at(side > 0 ? -1 : 0);
    const isOutwards = edge === undefined || side === step;
    this.#toggle(isOutwards ? this.#neighbour(edge ?? this.anchor, step) : edge);
  }

  #point(step) {
    const { places, pointer } = this.sentence;
    const start = places.at(step > 0 ? 0 : -1) ?? this.#neighbour(this.anchor, step);
    this.sentence.mark(places, (pointer === null ? start : this.#neighbour(pointer, step)) ?? pointer);
  }

  #toggle(place, pointer = null) {
    const marks = new Set(this.sentence.marks);
    if (this.free.includes(place) && !marks.delete(place)) marks.add(place);
    this.sentence.mark(marks, pointer);
  }
}
