"""From one document's bytes to its paragraphs, each with its line number."""

import io
from collections.abc import Callable, Iterator
from typing import IO

import orjson

from classifier.corpus.tei import read_tei
from classifier.errors import FiguraError
from classifier.files import conllu
from classifier.files.records import RowError
from classifier.translation import tr

Reader = Callable[[IO[bytes]], Iterator[tuple[int, str]]]

PIECE = 100_000
"""Characters at which a line of text is split, since some corpora are one long line."""
LONGEST_RECORD = 20_000_000


def read_text(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Its lines, which may be paragraphs or be hard-wrapped."""
    number, rest = 0, ""
    for number, piece in _lines(stream, PIECE):
        if piece.endswith("\n") or len(piece) < PIECE:
            yield number, rest + piece
            rest = ""
        else:
            cut = piece.rfind(". ") + 1 or piece.rfind(" ") + 1 or PIECE
            yield number, rest + piece[:cut]
            rest = piece[cut:]
    yield number, rest


def read_json_lines(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line is an object. Gives the lines of its `text`, and then an empty one."""
    for number, line in _records(stream):
        if not line:
            continue
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise FiguraError(
                tr(
                    "Line {number} is not JSON ({cause}). Put one whole object on each line.",
                    number=number,
                    cause=error.msg,
                )
            ) from None
        if not isinstance(record, dict) or not isinstance(record.get("text"), str):
            raise FiguraError(
                tr(
                    "Line {number} has no “text”. Give every object one, as a string.",
                    number=number,
                )
            )
        for part in [*record["text"].splitlines(), ""]:
            yield number, part


def read_conllu(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each sentence is a paragraph: its `# text`, or else its forms."""
    for sentence in conllu.sentences(line for _, line in _records(stream)):
        try:
            yield sentence.line, conllu.text_of(sentence, conllu.tokens_of(sentence))
        except RowError as error:
            raise FiguraError(
                tr(
                    "The sentence on line {line} is not CoNLL-U. {error}",
                    line=sentence.line,
                    error=error,
                )
            ) from None


def _read_markup(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    raise FiguraError(tr("Its markup would be counted as words. Save it as plain text."))


READERS: dict[str, Reader] = {
    ".conllu": read_conllu,
    ".cupt": read_conllu,
    ".htm": _read_markup,
    ".html": _read_markup,
    ".json": read_json_lines,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".rtf": _read_markup,
    ".tei": read_tei,
    ".xml": read_tei,
}
"""By suffix. Anything else is plain text."""


def _records(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    for number, line in _lines(stream, LONGEST_RECORD):
        if len(line) == LONGEST_RECORD:
            raise FiguraError(
                tr(
                    "Line {number} has over {limit:,} characters. Split it.",
                    number=number,
                    limit=LONGEST_RECORD,
                )
            )
        yield number, line.strip()


def _lines(stream: IO[bytes], limit: int) -> Iterator[tuple[int, str]]:
    """A line that is longer than the limit comes in several pieces."""
    # Bad bytes are let through and found line by line, so that the message can name the line.
    with io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape") as text:
        number = 1
        while line := text.readline(limit):
            if "\0" in line or not _is_unicode(line):
                fault = tr("a zero byte") if "\0" in line else tr("bytes of another encoding")
                raise FiguraError(
                    tr(
                        "It is not UTF-8 text: line {number} has {fault}. If it is text, save it as"
                        " UTF-8.",
                        number=number,
                        fault=fault,
                    )
                )
            yield number, line
            number += line.endswith("\n")


def _is_unicode(line: str) -> bool:
    try:
        line.encode()
    except UnicodeEncodeError:
        return False
    return True
