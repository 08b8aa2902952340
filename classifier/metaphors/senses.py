"""A word's WordNet senses, for the review page. This loads neither spaCy nor NLTK."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from classifier.errors import UnavailableError
from classifier.metaphors.function_words import DETERMINERS, FUNCTION_WORDS
from classifier.metaphors.wordnet.lexicon import PARTS_OF_SPEECH, Lexicon, WordSense, load_lexicon
from classifier.resources.catalogue import WORDNET
from classifier.text import WORD, Span

CONTEXT_CHARACTERS = 200
"""How far each way the sentence is read for clues."""
OVERLAP_WEIGHT = 1.5
GRAMMAR_WEIGHT = 4.0
"""What a word shared with a gloss, and a fitting part of speech, add to a sense's log frequency."""

_PHYSICAL = frozenset(
    [f"noun.{kind}" for kind in ("animal", "artifact", "body", "food", "object", "plant")]
    + [f"noun.{kind}" for kind in ("phenomenon", "substance")]
    + [f"verb.{kind}" for kind in ("body", "consumption", "contact", "motion", "weather")]
)
_BEFORE_VERBS = frozenset(
    {"i", "he", "she", "we", "they", "who", "to", "can", "could", "may", "might", "must", "will"}
    | {"would", "should", "never"}
)


@dataclass(frozen=True, slots=True)
class Sense:
    key: str
    """WordNet's sense key, such as "swamp%1:17:00::"."""
    lemma: str
    pos: str
    """noun, verb, adjective or adverb."""
    gloss: str
    example: str
    """Empty if WordNet has none."""
    basic: bool
    """A guess at the physical sense that a metaphor would draw on."""
    likely: bool
    """A guess at the sense in this sentence."""


def senses_at(text: str, span: Span) -> list[Sense]:
    """The basic sense, the likely one, the rest of their part of speech, and then the others."""
    lexicon = _lexicon()
    form = "_".join(_words(text[span[0] : span[1]])).removesuffix("'s")
    senses = [
        sense
        for pos in PARTS_OF_SPEECH
        for lemma in lexicon.lemmas(form, pos) or lexicon.lemmas(form.replace("-", "_"), pos)
        for sense in lexicon.senses(lemma, pos)
    ]
    if not senses:
        return []
    before = _words(text[max(0, span[0] - CONTEXT_CHARACTERS) : span[0]])
    after = _words(text[span[1] : span[1] + CONTEXT_CHARACTERS])
    clues = _stems(before + after) - _stems([form])
    fitting = _fitting_parts_of_speech(before, after, lexicon)

    def likelihood(sense: WordSense) -> float:
        shared = clues & _stems(_words(f"{sense.gloss} {sense.examples}"))
        return (
            math.log(sense.uses + 1 / sense.rank)
            + OVERLAP_WEIGHT * len(shared)
            + GRAMMAR_WEIGHT * (sense.pos in fitting)
        )

    likely = max(senses, key=likelihood)
    basic = _basic([s for s in senses if (s.lemma, s.pos) == (likely.lemma, likely.pos)])
    senses.sort(key=lambda sense: (sense != basic, sense != likely, sense.pos != likely.pos))
    return [
        Sense(
            sense.key,
            sense.lemma.replace("_", " "),
            PARTS_OF_SPEECH[sense.pos],
            sense.gloss,
            sense.examples.partition("\n")[0],
            basic=sense == basic,
            likely=sense == likely,
        )
        for sense in senses
    ]


def is_sense(key: str) -> bool:
    lexicon, lemma = _lexicon(), key.partition("%")[0]
    return key.isascii() and any(
        sense.key == key for pos in PARTS_OF_SPEECH for sense in lexicon.senses(lemma, pos)
    )


def _lexicon() -> Lexicon:
    # A request must not wait for a fetch.
    if WORDNET.is_missing:
        raise UnavailableError(
            "WordNet has not been fetched on this machine yet. `figura serve` fetches it at start."
        )
    return load_lexicon()


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'"))


def _stems(words: Sequence[str]) -> set[str]:
    return {word.removesuffix("s")[:5] for word in words if word not in FUNCTION_WORDS}


def _fitting_parts_of_speech(before: list[str], after: list[str], lexicon: Lexicon) -> str:
    """What the neighbouring words allow, where they say anything."""
    previous, following = "".join(before[-1:]), "".join(after[:1])
    if previous in DETERMINERS:
        has_noun = following not in FUNCTION_WORDS and lexicon.lemmas(following, "n")
        return "an" if has_noun else "n"
    return "v" if previous in _BEFORE_VERBS or following in DETERMINERS else ""


def _basic(senses: list[WordSense]) -> WordSense:
    """The most frequent physical sense, unless it is obscure, and else the most frequent of all."""
    if senses[0].category == "noun.person":
        return senses[0]
    common = (sense for sense in senses if sense.uses or sense.rank <= 3)
    return next((sense for sense in common if sense.category in _PHYSICAL), senses[0])
