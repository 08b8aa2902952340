"""What makes two occurrences one idiom: the same lemmas, in any inflection, order or spacing."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pkgutil import resolve_name

from classifier.dictionary.articles import LONGEST_FORM
from classifier.dictionary.fitting import Lemmatised
from classifier.idioms.learned.words import Part, get_analyser
from classifier.idioms.markers import without_marker
from classifier.text import WORD, Span, Words, word_spans

REMEMBERED_PHRASES = 50_000
CITERS = {
    "pl": "classifier.dictionary.polish:PolishCiter",
    "en": "classifier.dictionary.english:EnglishCiter",
}

Citer = Callable[[Sequence[str], Sequence[str]], str]
"""From an idiom's words, and the word that precedes each in its text, to a citation form."""


def citation_form(text: str, words: Words, language: str) -> str:
    spans = word_spans(text)
    preceding = {
        word: before
        for before, word in pairwise(spans)
        if word in words and set(".!?…:").isdisjoint(text[before[1] : word[0]])
    }
    return _cited(
        tuple(text[start:end] for start, end in words),
        tuple(text[slice(*preceding.get(word, (0, 0)))].lower() for word in words),
        language,
    )


@lru_cache(REMEMBERED_PHRASES)
def group_key(phrase: str, language: str) -> str:
    """The sorted lemmas of a citation form, less its open slots, articles and bracketed words."""
    analyser = get_analyser(language)
    fixed = "".join(part.rpartition(")")[2] for part in phrase.split("("))
    words = [analyser.word(word.lower()) for word in WORD.findall(fixed)]
    kept = []
    for place, word in enumerate(words):
        following = words[place + 1].form if place + 1 < len(words) else ""
        # The preposition of "mieć na pieńku z kimś" goes with its open slot.
        opens_slot = word.part is Part.PREPOSITION and following in analyser.open_slots
        is_open = word.form in analyser.open_slots or word.form in analyser.open_modifiers
        if not (is_open or opens_slot or word.part is Part.ARTICLE):
            kept.append(word)
    lemmas = (word.lemma for word in (kept if len(kept) > 1 else words))
    return " ".join(sorted(lemmas))[:LONGEST_FORM]


def lemmatise(text: str, marker: Span | None, language: str) -> Lemmatised:
    spans = word_spans(text)
    anchor = sum(span[1] <= marker[0] for span in spans) if marker else 0
    kept = set(without_marker(text, tuple(spans), marker) if marker else spans)
    words = (
        _lemmas(text[slice(*span)].lower(), language) if span in kept else "" for span in spans
    )
    return Lemmatised(" ".join(words), anchor)


@lru_cache(4 * REMEMBERED_PHRASES)
def _lemmas(word: str, language: str) -> str:
    return "|".join(sorted(get_analyser(language).word(word).keys)).replace(" ", "")


@lru_cache(REMEMBERED_PHRASES)
def _cited(words: tuple[str, ...], preceding: tuple[str, ...], language: str) -> str:
    return _citer(language)(words, preceding)[:LONGEST_FORM]


@cache
def _citer(language: str) -> Citer:
    citer: Citer = resolve_name(CITERS[language])()
    return citer
