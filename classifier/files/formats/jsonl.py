"""JSON Lines, the native format."""

from collections.abc import Iterable
from itertools import islice
from typing import IO, Any, BinaryIO

import orjson

from classifier.files.decoding import DecodedText
from classifier.files.native import NOT_AN_OBJECT, to_native
from classifier.files.records import Dataset, Problem, Record
from classifier.files.source import Rows, Source
from classifier.tasks import TASKS

BATCH = 1_000


def read(source: Source) -> Rows:
    return objects(source.text())


def objects(text: DecodedText) -> Rows:
    for number, line in enumerate(text.lines(), 1):
        try:
            row = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if line.strip():
                reason = f"This is not valid JSON: {error.msg}, at character {error.pos + 1}."
                yield Problem(number, reason)
        else:
            yield (number, row) if isinstance(row, dict) else Problem(number, NOT_AN_OBJECT)


def write(records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    task = TASKS[dataset.task]
    write_objects((to_native(record, task) for record in records), out)
    return []


def write_objects(rows: Iterable[dict[str, Any]], out: IO[bytes]) -> None:
    lines = (orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    while batch := b"".join(islice(lines, BATCH)):
        out.write(batch)
