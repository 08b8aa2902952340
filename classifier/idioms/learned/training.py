"""Rebuilds the shipped weights from the training sentences.

python -m classifier.idioms.learned.training POLISH_CORPUS...
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import orjson

from classifier.corpus.building import cached_index
from classifier.idioms.learned.candidates import propose
from classifier.idioms.learned.gold import Labelled, label
from classifier.idioms.learned.lexicon import Source
from classifier.idioms.learned.matching import NEAR, Match
from classifier.idioms.learned.method import WEIGHTS
from classifier.idioms.learned.options import Reader
from classifier.idioms.learned.ranking import Lesson, learn
from classifier.idioms.learned.window import Kind
from classifier.idioms.learned.words import ANALYSERS, NOMINAL, Part, data_lines
from classifier.idioms.markers import MarkerSet, markers_of
from classifier.items import Answer, Example, Item
from classifier.languages.language import Placement
from classifier.methods import Setup
from classifier.text import Span, words_within

FIRMNESS = 1.0
CORPUS_FIRMNESS = 2.0
NONE_IMPORTANCE = 2.0
"""Brings the share of idioms among the sentences near the 37% that the paper found."""
IDIOM_SHARES = {Kind.SO_CALLED: 0.04, Kind.LITERALLY: 0.08, Kind.AS_THEY_SAY: 0.4}
"""How often these markers point to an idiom. The first two follow the paper's Table 1. For the
last it has a quarter, on the web; in novels and speeches it is nearer half."""


def bracketed(line: str, language: str) -> Example:
    """An example from a sentence with its idiom in [brackets], which may enclose the marker."""
    text, spans = "", list[Span]()
    for number, piece in enumerate(line.replace("]", "[").split("[")):
        spans += [(len(text), len(text) + len(piece))] * (number % 2)
        text += piece
    markers = MarkerSet(language, [marker.name for marker in markers_of(language)])
    hit = markers.principal(text)
    if hit is None:
        raise ValueError(f"No marker in: {line}")
    marker = markers.marker_at(text, hit.span)
    quotation = marker is not None and marker.placement is Placement.AROUND
    own = () if quotation else words_within(text, [hit.span])
    words = tuple(word for word in words_within(text, spans) if word not in own)
    return Example(Item(text, hit.span), Answer("idiom" if words else "none", words))


def training_examples(language: str) -> list[Example]:
    return [bracketed(line, language) for line in data_lines(language, "sentences.txt")]


def own_lines(item: Labelled) -> frozenset[str]:
    """The lines of the starter lists that give an example's answer away."""
    gold = set(item.places or ())
    return frozenset(
        match.line
        for match in item.reading.matches
        if (len(gold.intersection(match.places)) > 1 if gold else match.source is Source.STOCK)
    )


def balanced(items: Sequence[Labelled]) -> list[Lesson]:
    """Lessons in which each marker has its true share of idioms, whatever the sentences have."""
    counts = Counter((i.reading.language, i.reading.window.kind, bool(i.phrase)) for i in items)

    def importance(item: Labelled) -> float:
        language, kind = item.reading.language, item.reading.window.kind
        if not item.phrase:
            return NONE_IMPORTANCE
        if kind not in IDIOM_SHARES:
            return 1.0
        odds = IDIOM_SHARES[kind] / (1 - IDIOM_SHARES[kind])
        return odds * NONE_IMPORTANCE * counts[language, kind, False] / counts[language, kind, True]

    return [lesson for item in items for lesson in lessons(item, importance(item))]


def lessons(item: Labelled, importance: float) -> Iterator[Lesson]:
    """One sentence in each situation that the method will meet, weighted by how often it will.

    The sentences and the lists have one author, so the lists cover far more of these sentences
    than of real ones. Hiding lines makes up for that.
    """
    in_project, alone = item.reading, replace(item.reading, recurring=None)
    unlisted = own_lines(item)
    exact = frozenset(match.line for match in alone.matches if match.places == item.places)
    situations = (
        (0.3, alone.options()),
        (0.3, in_project.options()),
        (0.1, in_project.options(item.others)),
        (0.07, alone.options(hidden=exact)),
        (0.07, alone.options(hidden=unlisted)),
        (0.06, in_project.options(hidden=unlisted)),
        (0.05, in_project.options(item.others, unlisted)),
        (0.05, alone.options(_imported(item), unlisted)),
        (0.03, alone.options(_imported_by_chance(item), unlisted)),
    )
    for share, options in situations:
        yield item.lesson(options, share * importance)


def _imported(item: Labelled) -> list[Match]:
    """What a dictionary of multiword units would hold: the idiom, or else a plain term."""
    window = item.reading.window
    terms = [
        places
        for places in propose(window)
        if places == (window.at, window.at + 1) and all(window[p].part in NOMINAL for p in places)
    ]
    entries = [item.places] if item.places else terms
    return [Match("", Source.IMPORTED, places, (), (), "") for places in entries]


def _imported_by_chance(item: Labelled) -> list[Match]:
    """Such a dictionary also holds many a preposition with its noun, idiom or not."""
    window = item.reading.window
    return [
        Match("", Source.IMPORTED, (place, place + 1), (), (), "")
        for place in range(window.at - NEAR, window.at + NEAR)
        if (window[place].part, window[place + 1].part) == (Part.PREPOSITION, Part.NOUN)
    ]


def labelled_sentences(language: str, corpora: tuple[Path, ...] = ()) -> list[Labelled]:
    examples = training_examples(language)
    items = [example.item for example in examples]
    return label(examples, Reader(Setup(language, corpora=corpora, neighbours=lambda: items)))


def train(
    plain: Sequence[Labelled], with_corpus: Sequence[Labelled]
) -> dict[str, dict[str, float]]:
    """Weights for use with no corpus, and what to add to them when there is one."""
    weights = learn(balanced(plain), {}, FIRMNESS)
    return {"plain": weights, "corpus": learn(balanced(with_corpus), weights, CORPUS_FIRMNESS)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="files or folders of Polish text")
    index = cached_index(parser.parse_args().corpus, "pl")
    plain = [item for language in ANALYSERS for item in labelled_sentences(language)]
    weights = train(plain, labelled_sentences("pl", (index,)))
    WEIGHTS.write_bytes(orjson.dumps(weights, option=orjson.OPT_INDENT_2) + b"\n")
    print(f"Trained on {len(plain):,} sentences and wrote {WEIGHTS.name}.")


if __name__ == "__main__":
    main()
