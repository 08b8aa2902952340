// Marking a sentence's figurative word, and the WordNet sense that it has there.

import { nameOf, tr } from "../translation.js";
import { request } from "./api.js";
import { byId, element, spelled } from "./elements.js";
import { Sentence } from "./sentence.js";

const ANSWERS = ["live", "dead", "literal", "unusable"];
// Someone who is moving quickly is not reading senses, so they are not fetched for them.
const SENSES_DELAY = 120;
let lookup = null;

export class MetaphorEditor {
  senses = [];

  constructor(card, start) {
    this.card = card;
    this.sentence = new Sentence(card);
    this.sentence.showRelations(card.suggestion?.evidence ?? []);
    this.proposal = ANSWERS.includes(start?.label) ? start.label : null;
    const suggested = this.sentence.placesOf(start?.words ?? []);
    this.#mark(suggested.length ? suggested : this.sentence.focus);
    this.sense = start?.sense ?? "";
  }

  objection() {
    return "";
  }

  details() {
    const isTarget = String(this.sentence.places) === String(this.sentence.focus);
    return { words: isTarget ? [] : this.sentence.spans, sense: this.sense };
  }

  press(key) {
    const { places, tokens } = this.sentence;
    if (key === "ArrowRight" && tokens.length) this.#mark([((places.at(-1) ?? -1) + 1) % tokens.length]);
    else if (key === "ArrowLeft" && tokens.length) this.#mark([(places[0] || tokens.length) - 1]);
    else if (key === "Escape") this.#mark(this.sentence.focus);
    else if (key === "ArrowDown" || key === "ArrowUp") {
      const keys = ["", ...this.senses.map((sense) => sense.key)];
      this.#choose(keys.at((keys.indexOf(this.sense) + (key === "ArrowDown" ? 1 : -1)) % keys.length));
    } else return false;
    return true;
  }

  click(place) {
    this.#mark([place]);
  }

  drag(from) {
    this.#mark([from]);
  }

  #mark(places) {
    this.sentence.mark(places);
    this.sense = "";
    this.senses = [];
    byId("senses").hidden = true;
    clearTimeout(lookup);
    if (places.length) lookup = setTimeout(() => this.#lookUp(lookup), SENSES_DELAY);
  }

  async #lookUp(asked) {
    const { spans } = this.sentence;
    const word = spelled(this.card.text, spans);
    let heading;
    try {
      const { results } = await request("GET", `items/${this.card.number}/senses?start=${spans[0][0]}&end=${spans.at(-1)[1]}`);
      if (asked === lookup) this.senses = results;
      heading = results.length ? tr("“{word}” in WordNet", { word }) : tr("WordNet does not list “{word}”", { word });
    } catch (error) {
      heading = error.status ? error.message : "";
    }
    if (asked !== lookup || !this.sentence.words[0].isConnected || String(spans) !== String(this.sentence.spans)) return;
    byId("senses").hidden = !heading;
    byId("senses").querySelector("h2").textContent = heading;
    this.#choose(this.sense);
  }

  #choose(key) {
    this.sense = key;
    const rows = this.senses.map((sense) => {
      const tags = [sense.basic && tr("basic"), sense.likely && tr("likely here")].filter(Boolean).join(", ");
      const button = element(
        "button",
        { class: "plain", "aria-pressed": sense.key === key, click: () => this.#choose(sense.key === key ? "" : sense.key) },
        element("small", {}, `${nameOf(sense.pos)} `),
        element("span", { lang: "en" }, `${sense.gloss} `),
        sense.example && element("small", { lang: "en" }, `“${sense.example}” `),
        tags && element("b", {}, tags),
      );
      return element("li", {}, button);
    });
    byId("senses").querySelector("ol").replaceChildren(...rows);
  }
}
