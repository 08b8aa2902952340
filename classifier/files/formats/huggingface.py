"""A Hugging Face data set folder: three splits in JSON Lines, and a data card."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO

import orjson

from classifier.files.archives import new_member, new_zip
from classifier.files.columns import exported_name
from classifier.files.data_card import JSON_FIELDS, Tally, data_card
from classifier.files.json_objects import converted_rows
from classifier.files.native import to_native
from classifier.files.records import Dataset, Record, RowError
from classifier.files.source import Rows, Source
from classifier.files.splits import SPLITS, Splitter
from classifier.tasks import TASKS, Task
from classifier.translation import tr


def is_huggingface(row: Mapping[str, Any]) -> bool:
    return all(isinstance(row.get(name, False), str | None) for name in JSON_FIELDS)


def read(source: Source) -> Rows:
    return converted_rows(source, _native)


def _native(row: dict[str, Any], member: str) -> list[dict[str, Any]]:
    for name in JSON_FIELDS:
        if isinstance(row.get(name), str):
            try:
                row[name] = orjson.loads(row[name])
            except orjson.JSONDecodeError:
                raise RowError(
                    tr("“{name}” must hold JSON, as Figura exports it.", name=name)
                ) from None
    if not isinstance(metadata := row.pop("metadata", None) or {}, dict):
        raise RowError(tr("“metadata” must hold a JSON object, as Figura exports it."))
    return [row | {exported_name(name): value for name, value in metadata.items()}]


def write(records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    task, splitter = TASKS[dataset.task], Splitter(dataset.language, dataset.seed)
    tally: Tally = Counter()
    with ExitStack() as stack:
        spool = stack.enter_context(TemporaryFile())
        for record in records:
            fields = [splitter.add(record).hex(), record.label or "", record.origin or "", ""]
            spool.write("\t".join(fields).encode() + orjson.dumps(_row(record, task)) + b"\n")
        parts = {split: stack.enter_context(TemporaryFile()) for split in SPLITS}
        for key, label, origin, line in _spooled(spool):
            split = splitter.split(key)
            parts[split].write(line)
            tally[split, label, origin] += 1
        empty = [split for split, part in parts.items() if not part.tell()]
        archive = stack.enter_context(new_zip(out))
        with new_member(archive, "README.md") as member:
            member.write(data_card(dataset, tally).encode())
        for split, part in parts.items():
            if split not in empty:
                part.seek(0)
                with new_member(archive, f"data/{split}.jsonl") as member:
                    shutil.copyfileobj(part, member)
    return [
        tr("There are too few items for a {split} split, so there is none.", split=split)
        for split in empty
    ]


def _spooled(spool: IO[bytes]) -> Iterator[tuple[bytes, str, str, bytes]]:
    spool.seek(0)
    for entry in spool:
        key, label, origin, line = entry.split(b"\t", 3)
        yield bytes.fromhex(key.decode()), label.decode(), origin.decode(), line


def _row(record: Record, task: Task) -> dict[str, Any]:
    """Arrow needs every row to have the same fields and types, so the loose parts are JSON text."""
    has_history = record.decisions or record.imported or record.predictions
    loose = (to_native(record, task) if has_history else {}) | {"metadata": record.metadata}
    return {
        "id": None if record.id is None else str(record.id),
        "text": record.text,
        task.focus: record.focus,
        "label": record.label,
        "words": record.words,
        "origin": record.origin,
        "audit": record.audit,
    } | {
        name: orjson.dumps(loose[name]).decode() if loose.get(name) else None
        for name in JSON_FIELDS
    }
