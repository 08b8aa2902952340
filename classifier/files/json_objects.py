"""The objects in JSON Lines, in a JSON list or in a zip of such files, one at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import IO, Any

import orjson

from classifier.errors import FiguraError
from classifier.files import limits
from classifier.files.archives import is_zip, json_members, opened_zip
from classifier.files.decoding import DecodedText
from classifier.files.native import NOT_AN_OBJECT
from classifier.files.records import Problem, RowError
from classifier.files.source import Rows, Source
from classifier.files.values import shown
from classifier.translation import tr, translatable

BATCH = 1_000
_SPANS_LINES = re.compile(r"[\s\ufeff]*(?:\[\s*[{\]]|[{\[][ \t]*[\r\n])")
_BETWEEN = re.compile(r"[\s,]*")
_WITH_NAN = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else float(name))
"""Python's own json writes NaN, which is not JSON, for each empty cell of a pandas table."""

Conversion = Callable[[dict[str, Any], str], list[dict[str, Any]]]
"""From a foreign object and the stem of its zip member's name, if any, to native rows."""


def json_files(source: Source) -> Iterator[tuple[str, Rows]]:
    """The file's objects, or each zip member's with the stem of its name."""
    if not is_zip(source.file):
        yield "", _objects(source.text(), source, "")
        return
    with opened_zip(source.file, limits.FILE_BYTES) as archive:
        for name in json_members(archive):
            with archive.open(name) as member:
                yield PurePosixPath(name).stem, _objects(source.text(member), source, name)


def converted_rows(source: Source, convert: Conversion) -> Rows:
    for stem, rows in json_files(source):
        for entry in rows:
            if isinstance(entry, Problem):
                yield entry
                continue
            try:
                for row in convert(entry[1], stem):
                    yield entry[0], row
            except RowError as error:
                yield Problem(entry[0], str(error), source.unit)


def write_objects(rows: Iterable[dict[str, Any]], out: IO[bytes]) -> None:
    lines = (orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    while batch := b"".join(islice(lines, BATCH)):
        out.write(batch)


def _objects(text: DecodedText, source: Source, member: str) -> Rows:
    is_list = _SPANS_LINES.match(text.sample)
    unit = translatable("Item") if is_list else translatable("Line")
    source.unit = (
        tr("In {file}, {unit}", file=shown(member), unit=tr(unit).lower()) if member else unit
    )
    return (_listed if is_list else _lined)(text, source.unit)


def _lined(text: DecodedText, unit: str) -> Rows:
    for number, line in enumerate(text.lines(), 1):
        try:
            row = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if not line.strip():
                continue
            try:
                row = _WITH_NAN.decode(line)
            except (ValueError, RecursionError):
                reason = tr(
                    "This is not valid JSON: {cause}, at character {place}.",
                    cause=error.msg,
                    place=error.pos + 1,
                )
                yield Problem(number, reason, unit)
                continue
        yield (number, row) if isinstance(row, dict) else Problem(number, tr(NOT_AN_OBJECT), unit)


def _listed(text: DecodedText, unit: str) -> Rows:
    """A list, which is often one line as long as the file, or indented objects in a row."""
    decode, blocks = _WITH_NAN.raw_decode, text.blocks()
    buffer = next(blocks)
    is_open = buffer.lstrip().startswith("[")
    at = buffer.index("[") + 1 if is_open else 0
    number, line = 1, 1
    while True:
        at = _BETWEEN.match(buffer, at).end()  # type: ignore[union-attr]
        if buffer.startswith("]" if is_open else "[", at):
            at, is_open = at + 1, not is_open
            continue
        try:
            row, at = decode(buffer, at)
        except json.JSONDecodeError as error:
            # The item may only be cut off by the end of the buffer.
            is_long = len(buffer) - at > limits.ROW_CHARACTERS
            if not is_long and (block := next(blocks, "")):
                line += buffer.count("\n", 0, at)
                buffer, at = buffer[at:] + block, 0
                continue
            if at == len(buffer) and not is_open:
                return
            if is_long and (len(buffer) - error.pos < 20 or "Unterminated" in error.msg):
                raise limits.row_too_long(f"{tr(unit)} {number}") from None
            raise FiguraError(
                tr(
                    "{unit} {number}, on line {line}, is not valid JSON or is cut short ({cause})."
                    " Mend it, or export the file again.",
                    unit=tr(unit),
                    number=number,
                    line=line + error.lineno - 1,
                    cause=error.msg,
                )
            ) from None
        except (RecursionError, ValueError):
            raise FiguraError(
                tr(
                    "{unit} {number} is nested too deeply or holds an endless number. Remove it.",
                    unit=tr(unit),
                    number=number,
                )
            ) from None
        yield (number, row) if isinstance(row, dict) else Problem(number, tr(NOT_AN_OBJECT), unit)
        number += 1
