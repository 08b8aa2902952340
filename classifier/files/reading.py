"""Reading any file into records. Importing this loads no format's module or library."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

from classifier.errors import FiguraError
from classifier.files import limits
from classifier.files.checking import RowChecker
from classifier.files.columns import ROLES, check_roles, propose_roles
from classifier.files.recognising import recognise
from classifier.files.records import Problem, ReadOptions, Record, RowError
from classifier.files.source import Rows, Source
from classifier.files.values import storable
from classifier.idioms.markers import MarkerSet
from classifier.progress import Progress, silent
from classifier.tasks import Task
from classifier.translation import tr, translatable

__all__ = ["READERS", "ROLES", "Preview", "preview", "read"]

HEAD_ROWS = 500
"""The rows from which columns and label values are proposed."""
PROGRESS_ROWS = 2_000
NO_CHOICES = ReadOptions()


@dataclass(frozen=True)
class Reader:
    title: str
    rows: str
    """`module:name` in formats/ of a function from a Source to its Rows."""
    suffixes: tuple[str, ...] = ()


READERS = {
    "jsonl": Reader("JSON Lines", "jsonl:read", (".jsonl", ".ndjson", ".json")),
    "csv": Reader(translatable("CSV or TSV"), "delimited:read", (".csv", ".tsv", ".tab")),
    "lines": Reader(
        translatable("Text, one item per line"), "plain:read_lines", (".txt", ".text", ".md")
    ),
    "text": Reader(translatable("Running text"), "plain:read_running"),
    "xlsx": Reader(translatable("Excel workbook"), "sheets:read", (".xlsx", ".xlsm")),
    "ods": Reader(translatable("OpenDocument spreadsheet"), "sheets:read", (".ods",)),
    "docx": Reader(translatable("Word document"), "docx:read", (".docx",)),
    "conllu": Reader("CoNLL-U", "cupt:read", (".conllu",)),
    "cupt": Reader("PARSEME cupt", "cupt:read", (".cupt",)),
    "doccano": Reader(translatable("doccano export"), "doccano:read"),
    "label-studio": Reader(translatable("Label Studio export"), "label_studio:read"),
    "huggingface": Reader(translatable("Figura's Hugging Face folder"), "huggingface:read"),
}


@dataclass
class Preview:
    """The head of a file as it would be stored."""

    format: str = ""
    encoding: str = ""
    sheets: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    """The column for each role that the task has; "" for none."""
    label_values: dict[str, str | None] = field(default_factory=dict)
    """Our label for each value in the file; "" for no label, None if it is unknown."""
    records: list[Record] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    error: str = ""
    """Why the file as a whole cannot be read with these choices."""


def read(
    path: Path,
    task: Task,
    markers: MarkerSet | None,
    options: ReadOptions = NO_CHOICES,
    progress: Progress = silent,
) -> Iterator[Record | Problem]:
    """Each row in the file's order. A fault of the whole file raises FiguraError."""
    with _opened(path) as file:
        source = Source(file, task, markers, options)
        size = path.stat().st_size
        for count, result in enumerate(_checked_rows(path, source, Preview())):
            if count % PROGRESS_ROWS == 0:
                done = result.line if source.length else size if file.closed else file.tell()
                progress(tr("Reading"), done, source.length or size)
            yield result
        progress(tr("Reading"), source.length or size, source.length or size)


def preview(
    path: Path,
    task: Task,
    markers: MarkerSet | None,
    options: ReadOptions = NO_CHOICES,
    rows: int = 8,
) -> Preview:
    """The first `rows` records and problems among the file's first few hundred rows."""
    found = Preview()
    try:
        with _opened(path) as file:
            results = _checked_rows(path, Source(file, task, markers, options), found)
            for result in islice(results, max(rows, HEAD_ROWS)):
                if isinstance(result, Record):
                    found.records.append(result)
                else:
                    found.problems.append(result)
    except FiguraError as error:
        found.error = str(error)
    found.columns = [storable(column) for column in found.columns]
    found.label_values = {storable(value): label for value, label in found.label_values.items()}
    del found.records[rows:], found.problems[rows:]
    return found


@contextmanager
def _opened(path: Path) -> Generator[IO[bytes]]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise FiguraError(
            tr("“{name}” cannot be opened: {cause}.", name=path.name, cause=error.strerror)
        ) from None
    with file:
        if not file.seekable():
            raise FiguraError("A pipe cannot be read. Save its output to a file first.")
        if path.stat().st_size > limits.FILE_BYTES:
            raise FiguraError(
                tr(
                    "The file is larger than the limit of {limit:,} MB. Split it, and import the"
                    " parts one by one.",
                    limit=limits.FILE_BYTES // limits.MEGABYTE,
                )
            )
        yield file


def _checked_rows(path: Path, source: Source, found: Preview) -> Iterator[Record | Problem]:
    """Notes in `found` what it learns on the way, which outlasts an error."""
    found.format = source.options.format or _format_of(path, source)
    if found.format not in READERS:
        raise FiguraError(
            tr(
                "There is no format “{format}”. Choose: {names}.",
                format=found.format,
                names=", ".join(READERS),
            )
        )
    rows: Rows = resolve_name(f"classifier.files.formats.{READERS[found.format].rows}")(source)
    # The unit changes from one member of a zip to the next.
    placed = ((row, source.unit) for row in rows)
    found.label_values = source.labels.seen
    try:
        head = list(islice(placed, HEAD_ROWS))
    finally:
        found.encoding, found.sheets, found.columns = source.encoding, source.sheets, source.columns
    checker = _checker([row[1] for row, _ in head if isinstance(row, tuple)], source, found)
    if not head:
        raise FiguraError(
            tr("The file is empty: it holds no items. Check that it is the right one.")
        )
    for row, unit in chain(head, placed):
        if isinstance(row, Problem):
            yield row
            continue
        try:
            yield checker.record(row[1], row[0])
        except RowError as error:
            yield Problem(row[0], str(error), unit)


def _checker(head: list[dict[str, Any]], source: Source, found: Preview) -> RowChecker:
    task, options, is_table = source.task, source.options, bool(source.columns)
    found.columns = source.columns or list(dict.fromkeys(chain.from_iterable(head)))
    found.roles = propose_roles(found.columns, task, options, is_table=is_table)
    if found.columns:
        check_roles(found.roles, found.columns, options)
    # A key of the native format may first appear anywhere in a JSON file.
    late = found.roles.keys() - options.columns.keys() - set(found.columns)
    roles = {role: column or (role if role in late else "") for role, column in found.roles.items()}
    return RowChecker(task, source.markers, options, roles, source.labels, is_table=is_table)


def _format_of(path: Path, source: Source) -> str:
    suffix = path.suffix.lower()
    named = next((name for name, reader in READERS.items() if suffix in reader.suffixes), "")
    return recognise(source, named)
