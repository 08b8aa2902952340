"""Plain text: a list with one item on each line, or running text to be split into sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from classifier.corpus.paragraph import Paragraph
from classifier.errors import FiguraError
from classifier.files import limits
from classifier.files.source import Rows, Source
from classifier.idioms.snippets import mine
from classifier.languages.sentences import sentence_span
from classifier.text import WORD, clean
from classifier.translation import tr

WRAPPED_WIDTH = range(45, 121)
"""How long a line is when a program, not the writer, ended it."""
PARAGRAPH_LENGTH = 400
_ENDINGS = tuple(".!?…\"”»)'’")


def read_lines(source: Source) -> Rows:
    for number, line in enumerate(source.text().lines(), 1):
        if line.strip():
            yield number, {"text": line.strip()}


def read_running(source: Source) -> Rows:
    return sentence_rows(_paragraphs(source.text().lines()), source)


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
    breaks = [(line, after) for line, after in pairwise(lines) if line and after]
    wrapped = sum(_is_wrapped(line) and after[0].islower() for line, after in breaks)
    if wrapped > len(breaks) / 3 and any(line.endswith(_ENDINGS) for line in filled):
        return True
    counts = [len(list(_sentences(line[:2000], language))) for line in filled]
    prose = sum(
        len(line)
        for line, count in zip(filled, counts, strict=True)
        if count > 2 or (count == 2 and (len(line) > PARAGRAPH_LENGTH or len(filled) == 1))
    )
    return prose > sum(map(len, filled)) / 2


def _is_wrapped(line: str) -> bool:
    return len(line) in WRAPPED_WIDTH and not line.endswith(_ENDINGS)


def _paragraphs(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Lines joined up to a blank one, a heading, or a sentence's end in a long paragraph."""
    held: list[str] = []
    first = size = 0
    for number, raw in enumerate(lines, 1):
        line = raw.strip()
        if held and _starts_paragraph(line, held[-1], size):
            yield first, " ".join(held)
            held, size = [], 0
        if line:
            first = first if held else number
            held.append(line)
            size += len(line)
    if held:
        yield first, " ".join(held)


def _starts_paragraph(line: str, before: str, size: int) -> bool:
    if not line or size > limits.ROW_CHARACTERS:
        return True
    if line[0].islower():
        return False
    if before.endswith(_ENDINGS):
        return len(before) >= WRAPPED_WIDTH.stop or size > limits.TEXT_CHARACTERS
    return len(before) < WRAPPED_WIDTH.start and size == len(before) and before[-1] != ","


def _sentences(text: str, language: str) -> Iterator[str]:
    end = 0
    while word := WORD.search(text, end):
        start, stop = sentence_span(text, word.span(), language)
        yield text[max(start, end) : stop].strip()
        end = stop
