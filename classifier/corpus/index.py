"""Asking questions of indexed corpora. Counts and citations need no language model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from classifier.corpus.manifest import Manifest, shard_path
from classifier.corpus.paragraph import Paragraph
from classifier.corpus.shard import Shard, lemma_key
from classifier.errors import FiguraError, UnavailableError
from classifier.idioms.markers import MarkerSet
from classifier.idioms.snippets import Mined, mine
from classifier.languages.language import get_language
from classifier.languages.lemmas import lemmas_of
from classifier.languages.sentences import sentence_span
from classifier.languages.tokens import QUOTES, TOKEN
from classifier.progress import Progress, silent
from classifier.text import Span
from classifier.translation import tr

REMEMBERED_LEMMAS = 50_000


@dataclass(frozen=True, slots=True)
class Citation:
    text: str
    """The sentence as it was written."""
    span: Span
    source: str


class Corpus:
    """One or more indexes, queried as one. Lemmas are spelled as `lemmas` spells them."""

    def __init__(self, folders: Sequence[Path], language: str | None = None) -> None:
        if not folders:
            raise UnavailableError(tr("There is no corpus. Add one first."))
        manifests = {folder: Manifest.read(folder) for folder in folders}
        self.language = language or manifests[folders[0]].language
        self._shards: list[Shard] = []
        for folder, manifest in manifests.items():
            if manifest.language != self.language:
                raise FiguraError(
                    tr(
                        "The corpus “{name}” is in {language}. Choose one in {wanted}.",
                        name=folder.name,
                        language=get_language(manifest.language).name,
                        wanted=get_language(self.language).name,
                    )
                )
            self._shards += _open_shards(folder, manifest)
        self.words = sum(shard.words for shard in self._shards)
        self.versions: Mapping[str, str] = {
            "corpus": "+".join(sorted(manifest.digest for manifest in manifests.values())),
            "corpus lemmatiser": ", ".join(sorted({m.lemmatiser for m in manifests.values()})),
        }
        """For a method's `resources`."""
        self._numbers = lru_cache(REMEMBERED_LEMMAS)(self._look_up)

    def lemmas(self, text: str) -> tuple[str, ...]:
        """The query for a phrase in any inflection. This alone loads the lemmatiser."""
        return lemmas_of(text, self.language)

    def frequency(self, lemmas: Sequence[str]) -> int:
        """How often these lemmas follow one another, with nothing but quotation marks between."""
        return sum(map(len, self._runs(lemmas)))

    def concordance(self, lemmas: Sequence[str], limit: int = 50) -> list[Citation]:
        """Up to `limit` occurrences, spread evenly over all of them."""
        runs = self._runs(lemmas)
        total = sum(map(len, runs))
        shown = min(limit, total)
        citations = []
        for number in range(shown):
            place = number * total // shown
            for shard, run in zip(self._shards, runs, strict=True):
                if place < len(run):
                    citations.append(self._cite(*shard.occurrence(run[place]), len(lemmas)))
                    break
                place -= len(run)
        return citations

    def mine(self, markers: MarkerSet, progress: Progress = silent) -> Iterator[Mined]:
        """Every distinct snippet of these markers, in the order of the corpus."""
        return mine(self._marked_paragraphs(markers, progress), markers)

    def _look_up(self, lemma: str) -> tuple[int | None, ...]:
        # A line break ends a paragraph, and no phrase runs from one into the next.
        key = lemma_key("" if lemma == "\n" else lemma)
        return tuple([shard.number(key) for shard in self._shards])

    def _runs(self, lemmas: Sequence[str]) -> list[range]:
        if isinstance(lemmas, str):
            raise TypeError("Pass a sequence of lemmas, such as Corpus.lemmas(text).")
        numbers_by_shard = zip(*map(self._numbers, lemmas), strict=True)
        return list(map(Shard.find, self._shards, numbers_by_shard))

    def _cite(self, paragraph: Paragraph, first: int, length: int) -> Citation:
        text = paragraph.text
        indexed = (token for token in TOKEN.finditer(text) if token[0] not in QUOTES)
        phrase = list(islice(indexed, first, first + length))
        span = phrase[0].start(), phrase[-1].end()
        start, end = sentence_span(text, span, self.language)
        return Citation(text[start:end], (span[0] - start, span[1] - start), paragraph.source)

    def _marked_paragraphs(self, markers: MarkerSet, progress: Progress) -> Iterator[Paragraph]:
        """Few paragraphs have a marker, so search many at once and take out only those."""
        total, done = sum(shard.text_size for shard in self._shards), 0
        for shard in self._shards:
            for line, text, size in shard.blocks():
                offset, last = 0, -1
                for start in markers.possible_starts(text):
                    line += text.count("\n", offset, start)
                    offset = start
                    if line != last:
                        yield shard.paragraph(last := line)
                done += size
                progress(tr("Mining the corpus"), done, total)


def _open_shards(folder: Path, manifest: Manifest) -> Iterator[Shard]:
    for number, size in enumerate(manifest.shards):
        path = shard_path(folder, number)
        if not path.is_file() or path.stat().st_size != size:
            raise UnavailableError(
                tr(
                    "The index of the corpus “{name}” is damaged: {file} is missing or cut short."
                    " Add the corpus again.",
                    name=folder.name,
                    file=path.name,
                )
            )
        yield Shard(path)
