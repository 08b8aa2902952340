"""Writing records in any format. Importing this loads no format's module or library."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import BinaryIO

from classifier.errors import FiguraError
from classifier.files.records import Dataset, Record
from classifier.tasks import TASKS
from classifier.translation import tr, translatable

_JSONL = "application/jsonl"
_TEXT = "text/plain; charset=utf-8"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_ZIP = "application/zip"


@dataclass(frozen=True)
class Writer:
    title: str
    suffix: str
    media_type: str
    write: str
    """`module:name` in formats/ of a function like `write` below, less its first argument."""
    pseudonymous: bool = False
    """Whether people's names are replaced by default, as in a file meant for publishing."""
    tasks: tuple[str, ...] = tuple(TASKS)


WRITERS = {
    "jsonl": Writer("JSON Lines", ".jsonl", _JSONL, "jsonl:write"),
    "csv": Writer("CSV", ".csv", "text/csv; charset=utf-8", "delimited:write"),
    "xlsx": Writer(translatable("Excel workbook"), ".xlsx", _XLSX, "xlsx:write"),
    "cupt": Writer("PARSEME cupt", ".cupt", _TEXT, "cupt:write", tasks=("idioms",)),
    "docbin": Writer("spaCy DocBin", ".zip", _ZIP, "docbin:write"),
    "doccano": Writer("doccano", ".jsonl", _JSONL, "doccano:write"),
    "label-studio": Writer("Label Studio", ".zip", _ZIP, "label_studio:write"),
    "huggingface": Writer(
        translatable("Hugging Face data set"), ".zip", _ZIP, "huggingface:write", pseudonymous=True
    ),
}


def write(format: str, records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    """Returns notes on what the format could not hold. `out` need not be seekable."""
    fitting = [name for name, writer in WRITERS.items() if dataset.task in writer.tasks]
    if format not in fitting:
        raise FiguraError(
            tr(
                "There is no format “{format}” for {task}. Choose: {names}.",
                format=format,
                task=dataset.task,
                names=", ".join(fitting),
            )
        )
    writer = resolve_name(f"classifier.files.formats.{WRITERS[format].write}")
    notes: list[str] = writer(_gold(records) if dataset.gold_only else records, out, dataset)
    return notes


def _gold(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if record.decisions or record.imported or record.predictions:
            yield replace(record, decisions=(), imported=(), predictions={})
        else:
            yield record
