"""Plain text: a list with one item on each line, or running text to be split into sentences."""

from collections.abc import Iterable, Iterator, Sequence

from classifier.corpus.paragraph import Paragraph
from classifier.corpus.wrapping import ENDINGS, running_paragraphs, wrapping_of
from classifier.errors import FiguraError
from classifier.files.source import Rows, Source
from classifier.idioms.snippets import mine
from classifier.languages.sentences import sentence_span
from classifier.text import WORD, clean
from classifier.translation import tr

PARAGRAPH_LENGTH = 400


def read_lines(source: Source) -> Rows:
    for number, line in enumerate(source.text().lines(), 1):
        if line.strip():
            yield number, {"text": line.strip()}


def read_running(source: Source) -> Rows:
    return sentence_rows(running_paragraphs(enumerate(source.text().lines(), 1)), source)


def sentence_rows(paragraphs: Iterable[tuple[int, str]], source: Source) -> Rows:
    """Every sentence, or for idioms every distinct snippet, numbered by its paragraph."""
    tidy = ((number, " ".join(clean(text).split())) for number, text in paragraphs)
    if source.markers is None:
        for number, text in tidy:
            for sentence in _sentences(text, source.language):
                yield number, {"text": sentence}
        return
    snippet = None
    for snippet in mine((Paragraph(text, str(number)) for number, text in tidy), source.markers):
        yield int(snippet.source), {"text": snippet.text, "marker": snippet.marker}
    if snippet is None:
        names = ", ".join(marker.name for marker in source.markers.markers)
        raise FiguraError(
            tr(
                "The text holds none of the project's markers ({names}). Choose other markers, or"
                " import a list with one item per line (--format lines).",
                names=names,
            )
        )


def is_running(lines: Sequence[str], language: str) -> bool:
    """Whether many lines break off in mid-sentence, or hold several sentences each."""
    lines = [line.strip() for line in lines[:300]]
    filled = [line for line in lines if line]
    if wrapping := wrapping_of(lines):
        # Abbreviations put stops inside the lines of a list too.
        has_ends = any(line.endswith(ENDINGS) for line in filled)
        if wrapping.is_certain or (wrapping.is_punctuated and has_ends):
            return True
    counts = [len(list(_sentences(line[:2000], language))) for line in filled]
    prose = sum(
        len(line)
        for line, count in zip(filled, counts, strict=True)
        if count > 2 or (count == 2 and (len(line) > PARAGRAPH_LENGTH or len(filled) == 1))
    )
    return prose > sum(map(len, filled)) / 2


def _sentences(text: str, language: str) -> Iterator[str]:
    end = 0
    while word := WORD.search(text, end):
        start, stop = sentence_span(text, word.span(), language)
        yield text[max(start, end) : stop].strip()
        end = stop
