"""From the cells of a CSV file or a spreadsheet to rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import orjson

from classifier.files import limits
from classifier.files.columns import ALIASES, FIXED_COLUMNS, KNOWN_NAMES, PREDICTION_COLUMNS
from classifier.files.records import Problem, RowError
from classifier.files.source import Rows, Source
from classifier.files.values import shown, simplified
from classifier.text import clean
from classifier.translation import tr, tr_count

Cells = tuple[int, list[str]]
"""A row's line and its cells."""

HEADER_REACH = 30
"""How many rows with anything in them may stand above the header."""
ABSTAINED = "abstained"
_TEXT_NAMES = frozenset(["text", *ALIASES["text"]])
_JSON_COLUMNS = ("decisions", "imported", "predictions")


def header_rank(cells: Sequence[str], chosen: Iterable[str] = ()) -> tuple[int, int]:
    """How much a row looks like a header: (0, 0) unless it names the text column."""
    names = {simplified(cell) for cell in cells if cell and len(cell) <= limits.NAME_CHARACTERS}
    wanted = {simplified(column) for column in chosen if column}
    if names.isdisjoint(_TEXT_NAMES | wanted):
        return 0, 0
    return len(names & (KNOWN_NAMES | wanted)), len(names)


def table_rows(source: Source, cells: Iterator[Cells | Problem]) -> Rows:
    cells = (row for row in cells if isinstance(row, Problem) or "".join(row[1]).strip())
    head = list(islice(cells, HEADER_REACH))
    start, header = _find_header(head, source)
    names = _column_names(header)
    # Empty columns, which spreadsheets leave at either side, are not the user's.
    used = {i for row in head[start:] if isinstance(row, tuple) for i in _filled(row[1])}
    source.columns = [name for i, name in enumerate(names) if header[i].strip() or i in used]
    nested = [name for name in names if name in _JSON_COLUMNS]
    predicted = [
        (name, *name.removeprefix(PREDICTION_COLUMNS).rsplit(".", 1))
        for name in names
        if name.startswith(PREDICTION_COLUMNS) and name.count(".") > 1
    ]
    width = len(names)
    for entry in chain(head[start:], cells):
        if isinstance(entry, Problem):
            yield entry
            continue
        line, row = entry
        if row == header:  # Where files were joined.
            continue
        try:
            if len(row) > width and "".join(row[width:]).strip():
                raise RowError(
                    tr_count(
                        "There is {count} cell, but the header has {width}. Name the other columns,"
                        " or put quotation marks around a text that holds the separator.",
                        "There are {count} cells, but the header has {width}. Name the other"
                        " columns, or put quotation marks around a text that holds the separator.",
                        len(row),
                        width=width,
                    )
                )
            fields: dict[str, Any] = {
                name: cell for name, cell in zip(names, row, strict=False) if cell.strip()
            }
            if nested or predicted:
                _unflatten(fields, nested, predicted)
            yield line, fields
        except RowError as error:
            yield Problem(line, str(error), source.unit)


def _filled(cells: Sequence[str]) -> list[int]:
    return [index for index, cell in enumerate(cells) if cell.strip()]


def _find_header(head: Sequence[Cells | Problem], source: Source) -> tuple[int, list[str]]:
    """Where the data starts and the header's cells. Rows above the header are a title."""
    rows = {index: row[1] for index, row in enumerate(head) if isinstance(row, tuple)}
    if not rows:
        return 0, []
    chosen = source.options.columns.values()
    best = max(rows, key=lambda index: header_rank(rows[index], chosen))
    if any(header_rank(rows[best], chosen)):
        return best + 1, rows[best]
    widths = Counter(len(_filled(row)) for row in rows.values())
    usual = widths.most_common(1)[0][0]
    first = next(index for index, row in rows.items() if len(_filled(row)) >= min(usual, 2))
    if not any(map(_is_sentence, rows[first])):
        return first + 1, rows[first]
    # There is no header. A single column can only be the text.
    used = {index for row in rows.values() for index in _filled(row)}
    return 0, ["text" if used == {index} else "" for index in range(max(used) + 1)]


def _is_sentence(cell: str) -> bool:
    words = len(cell.split())
    return words > 3 or (words > 1 and cell.rstrip().endswith((".", "!", "?")))


def _column_names(header: Sequence[str]) -> list[str]:
    if len(header) > limits.COLUMNS:
        raise limits.too_many_columns()
    names: list[str] = []
    seen: Counter[str] = Counter()
    for number, cell in enumerate(header, 1):
        name = clean(cell) or f"column {number}"
        if simplified(name) in FIXED_COLUMNS:
            name = simplified(name).replace(" ", "_")
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _unflatten(
    fields: dict[str, Any], nested: Sequence[str], predicted: Sequence[tuple[str, ...]]
) -> None:
    for name in nested:
        if name in fields:
            try:
                fields[name] = orjson.loads(fields[name])
            except orjson.JSONDecodeError:
                raise RowError(
                    tr(
                        "“{name}” must hold JSON as Figura exports it, not {value}. Rename the"
                        " column if it is your own.",
                        name=name,
                        value=shown(fields[name]),
                    )
                ) from None
    predictions: dict[str, dict[str, Any]] = {}
    for name, method, part in predicted:
        if name in fields:
            cell = fields.pop(name)
            predictions.setdefault(method, {})[part] = None if cell == ABSTAINED else cell
    if predictions:
        fields["predictions"] = predictions
