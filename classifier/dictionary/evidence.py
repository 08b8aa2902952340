"""What a corpus says of an idiom: how often it occurs, how firmly, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2
from zlib import crc32

from classifier.corpus.index import Corpus
from classifier.dictionary.articles import Quotation
from classifier.idioms.markers import MarkerSet
from classifier.text import words_within

LINES = 20
LONGEST_LINE = 600


@dataclass(frozen=True, slots=True)
class Evidence:
    frequency: int
    per_million: float
    association: float | None
    """Pointwise mutual information in bits, at the weakest joint of the commonest form."""
    concordance: Sequence[Quotation]
    """Occurrences with no marker, which the project's snippets therefore lack."""


def find_evidence(corpus: Corpus, forms: Sequence[str], markers: MarkerSet) -> Evidence:
    counts = {lemmas: corpus.frequency(lemmas) for lemmas in map(corpus.lemmas, forms) if lemmas}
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
        for citation in corpus.concordance(lemmas, 2 * LINES)
        if len(citation.text) <= LONGEST_LINE and not markers.principal(citation.text)
    }
    total = sum(counts[lemmas] for lemmas in queries)
    association = _association(corpus, queries[0]) if total else None
    return Evidence(
        total, 1e6 * total / max(1, corpus.words), association, [*lines.values()][:LINES]
    )


def _holds(longer: tuple[str, ...], shorter: tuple[str, ...]) -> bool:
    runs = (longer[start : start + len(shorter)] for start in range(len(longer)))
    return longer != shorter and shorter in runs


def _association(corpus: Corpus, lemmas: tuple[str, ...]) -> float | None:
    count = corpus.frequency
    apart = [count(lemmas[:cut]) * count(lemmas[cut:]) for cut in range(1, len(lemmas))]
    return log2(count(lemmas) * corpus.words / max(apart)) if apart else None
