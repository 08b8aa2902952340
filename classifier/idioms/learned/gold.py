"""Turning labelled examples into lessons, and their idioms into a lexicon."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from classifier.idioms.learned.lexicon import Lexicon, Source
from classifier.idioms.learned.matching import Match, find_matches
from classifier.idioms.learned.options import NO_IDIOM, Options, Reader, Reading
from classifier.idioms.learned.ranking import Lesson
from classifier.idioms.learned.window import Places
from classifier.items import Example
from classifier.tasks import UNUSABLE
from classifier.text import spelled, words_within


@dataclass(frozen=True, slots=True)
class Labelled:
    reading: Reading
    places: Places | None
    """Empty for no idiom, and None where the idiom reaches beyond the snippet."""
    phrase: str
    """The idiom as it is written, or nothing."""
    others: list[Match]
    """Its matches with the idioms of other snippets."""

    def lesson(self, options: Options, importance: float = 1.0) -> Lesson:
        """Where no candidate is exactly right, the right answer is to suggest none of them."""
        right = self.places if self.places in options.features else NO_IDIOM
        number = list(options.features).index(right or NO_IDIOM)
        return Lesson(list(options.features.values()), number, importance)


def label(examples: Sequence[Example], reader: Reader) -> list[Labelled]:
    found = list(_read(examples, reader))
    witnesses: dict[str, set[str]] = defaultdict(set)
    for reading, _, phrase in found:
        witnesses[phrase].add(_wording(reading))
    lexicon = Lexicon(reader.analyser, {Source.GOLD: witnesses})
    # A snippet must not know its idiom from itself, or gold would seem never to be wrong.
    return [
        Labelled(
            reading,
            places,
            phrase,
            [
                match
                for match in find_matches(reading.window, lexicon)
                if witnesses[match.line] != {_wording(reading)}
            ],
        )
        for reading, places, phrase in found
    ]


def _read(
    examples: Sequence[Example], reader: Reader
) -> Iterator[tuple[Reading, Places | None, str]]:
    usable = [example for example in examples if example.gold.label != UNUSABLE]
    for example, reading in zip(usable, reader.read([e.item for e in usable]), strict=True):
        if reading:
            text, gold = example.item.text, example.gold
            words = words_within(text, gold.words) if gold.label == "idiom" else ()
            places = reading.window.places(words)
            yield (
                reading,
                places if len(places) == len(words) else None,
                spelled(text, words).lower(),
            )


def _wording(reading: Reading) -> str:
    return " ".join(word.form for word in reading.window.words)
