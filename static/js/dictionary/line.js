// One line of a concordance: its words around the marker, and which of them are the idiom.

import { tr } from "../translation.js";

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export class Line {
  pointer = null;

  constructor(excerpt) {
    Object.assign(this, excerpt);
    this.element = element("li", "");
    this.box = Object.assign(element("input", ""), { type: "checkbox", checked: true, tabIndex: -1 });
    this.box.setAttribute("aria-label", tr("Include item {number}", this));
    const sides = [element("span", "side left"), element("span", "side right")];
    this.elements = this.words.map((word, place) => {
      const shown = element("span", word.isMarker ? "word marker" : "word", word.text);
      sides[place < this.anchor ? 0 : 1].append(shown, element("span", "", word.after.replace(/\s+/g, " ")));
      return shown;
    });
    this.element.append(this.box, ...sides, element("small", "", this.source || tr("No. {number}", this)));
    this.free = [...this.words.keys()].filter((place) => !this.words[place].isMarker);
    this.reset();
  }

  get isIncluded() {
    return this.box.checked;
  }

  set isIncluded(value) {
    this.box.checked = value;
    this.element.classList.toggle("out", !value);
  }

  get spans() {
    return this.places.map((place) => this.words[place].span);
  }

  /** The whole text with the idiom's words marked. Spans count code points. */
  get passage() {
    const characters = [...this.text];
    const cuts = [0, ...this.spans.flat()];
    return cuts.map((start, place) => element(place % 2 ? "mark" : "span", "", characters.slice(start, cuts[place + 1]).join("")));
  }

  reset() {
    this.mark(this.free.filter((place) => this.words[place].isMarked));
  }

  mark(places) {
    this.places = places.toSorted((one, other) => one - other);
    this.elements.forEach((shown, place) => {
      shown.classList.toggle("marked", places.includes(place));
      shown.classList.toggle("pointed", place === this.pointer);
    });
  }

  markSpans(spans) {
    const starts = spans.map(([start]) => start);
    this.mark(this.free.filter((place) => starts.includes(this.words[place].span[0])));
  }

  toggle(place) {
    if (!this.free.includes(place)) return;
    this.mark(this.places.includes(place) ? this.places.filter((each) => each !== place) : [...this.places, place]);
  }

  /** Outwards takes in the next word, and inwards drops the outermost. */
  moveBoundary(side, step) {
    const edge = this.places.at(side > 0 ? -1 : 0);
    this.toggle(edge === undefined || side === step ? this.#neighbour(edge ?? this.anchor - 0.5, step) : edge);
  }

  point(step) {
    const start = this.places.at(step > 0 ? 0 : -1) ?? this.free[0];
    this.pointer = this.pointer === null ? start : (this.#neighbour(this.pointer, step) ?? this.pointer);
    this.mark(this.places);
  }

  #neighbour(place, step) {
    return step > 0 ? this.free.find((each) => each > place) : this.free.findLast((each) => each < place);
  }
}
