"""What a corpus says of an idiom: how often it occurs, how firmly, and where."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log2
from zlib import crc32

from classifier.corpus.index import Citation, Corpus
from classifier.dictionary.articles import Quotation
from classifier.idioms.markers import MarkerSet
from classifier.languages.lemmas import lemmas_of
from classifier.languages.tokens import QUOTES, TOKEN
from classifier.text import words_within

LINES = 20
LONGEST_LINE = 600
MOST_CHECKED = 1000
"""Of the lines under one stray lemma. Past that, their share is taken from a sample."""

Query = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Evidence:
    frequency: int
    per_million: float
    association: float | None
    """Pointwise mutual information in bits, at the weakest joint of the commonest form."""
    concordance: Sequence[Quotation]
    """Occurrences with no marker, which the project's snippets therefore lack."""


def find_evidence(corpus: Corpus, forms: Sequence[str], markers: MarkerSet) -> Evidence:
    found = sorted((each for form in forms for each in _search(corpus, form)), key=lambda f: f[1])
    counts = {lemmas: count for lemmas, count, _ in found if count}
    citations = {lemmas: cited for lemmas, _, cited in found}
    # "Stawiać kropkę nad i" is already counted in "kropka nad i".
    queries = [one for one in counts if not any(_holds(one, other) for other in counts)]
    queries.sort(key=lambda lemmas: -counts[lemmas])
    lines = {
        citation.text: Quotation(
            f"corpus-{crc32(citation.text.encode(errors='replace'))}",
            citation.text,
            words_within(citation.text, [citation.span]),
            citation.source,
        )
        for lemmas in queries
        for citation in citations[lemmas]
        if len(citation.text) <= LONGEST_LINE and not markers.principal(citation.text)
    }
    total = sum(counts[lemmas] for lemmas in queries)
    association = _association(corpus, queries[0]) if total else None
    return Evidence(
        total, 1e6 * total / max(1, corpus.words), association, [*lines.values()][:LINES]
    )


def _search(corpus: Corpus, form: str) -> Iterator[tuple[Query, int, list[Citation]]]:
    """Each run of lemmas that the corpus files the form under, with its count and some lines."""
    words, plain = _tokens(form), corpus.lemmas(form)
    if not plain:
        return
    yield plain, corpus.frequency(plain), corpus.concordance(plain, 2 * LINES)
    # The corpus's lemmatiser sees no context: it files "ma" under "mój", away from "mieć".
    paradigms = [_paradigm(word, corpus.language) for word in words]
    runs: list[Query] = [()]
    for paradigm in paradigms:
        longer = ((*run, lemma) for run in runs for lemma in sorted(set(paradigm.values())))
        runs = [run for run in longer if corpus.frequency(run)]
    for run in (run for run in runs if run != plain):
        sample = corpus.concordance(run, MOST_CHECKED)
        true = [line for line in sample if _is_spelled_from(line, paradigms)]
        yield run, corpus.frequency(run) * len(true) // len(sample), true[: 2 * LINES]


def _tokens(text: str) -> list[str]:
    return [token.lower() for token in TOKEN.findall(text) if token not in QUOTES]


def _is_spelled_from(line: Citation, paradigms: Sequence[dict[str, str]]) -> bool:
    words = _tokens(line.text[slice(*line.span)])
    return all(word in paradigm for word, paradigm in zip(words, paradigms, strict=False))


@lru_cache(1000)
def _paradigm(word: str, language: str) -> dict[str, str]:
    """The word's inflected forms, each with the lemma that a corpus gives it."""
    spellings = {word}
    if language == "pl":
        # Imported here, as the web process reads evidence and has no use for Morfeusz.
        from classifier.dictionary.inflection import shared_inflector

        spellings |= shared_inflector().spellings(word)
    return {each: lemma for each in spellings for lemma in lemmas_of(each, language)[:1]}


def _holds(longer: tuple[str, ...], shorter: tuple[str, ...]) -> bool:
    runs = (longer[start : start + len(shorter)] for start in range(len(longer)))
    return longer != shorter and shorter in runs


def _association(corpus: Corpus, lemmas: tuple[str, ...]) -> float | None:
    count = corpus.frequency
    apart = [count(lemmas[:cut]) * count(lemmas[cut:]) for cut in range(1, len(lemmas))]
    return log2(count(lemmas) * corpus.words / max(apart)) if apart else None
