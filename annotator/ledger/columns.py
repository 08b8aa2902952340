"""The columns that items were imported with."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from classifier.metaphors.master_list import FILTER_COLUMNS

# Any column can be filtered by. These also get figures for each of their values.
BREAKDOWN_COLUMNS = (*FILTER_COLUMNS, "genre")
LONGEST_VALUE = 200


def as_list(value: Any) -> list[Any]:
    """A column holds a list where repeats of the item brought different values."""
    return value if isinstance(value, list) else [value]


def column_values(metadata: Mapping[str, Any], columns: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each short, plain value that the item has in these columns."""
    for column in columns:
        if column in metadata:
            plain = (v for v in as_list(metadata[column]) if isinstance(v, str | int | float))
            for value in dict.fromkeys(str(v).strip() for v in plain):
                if 0 < len(value) <= LONGEST_VALUE:
                    yield column, value
