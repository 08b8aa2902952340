"""Refusals that callers tell apart from plain bad input."""

from collections.abc import Sequence

from classifier.errors import FiguraError
from classifier.files.records import Problem
from classifier.translation import tr, tr_count


class ConflictError(FiguraError):
    """The request rests on a state that has since changed."""


class BadRowsError(FiguraError):
    """A file has rows that cannot be stored. Only the first few are listed."""

    def __init__(self, problems: Sequence[Problem], count: int) -> None:
        more = (
            [tr("…and {count:,} more.", count=count - len(problems))]
            if count > len(problems)
            else []
        )
        heading = tr_count(
            "The file has {count:,} bad row, so none of it was used. Mend it, or choose to skip bad"
            " rows.",
            "The file has {count:,} bad rows, so none of it was used. Mend it, or choose to skip"
            " bad rows.",
            count,
        )
        super().__init__("\n".join([heading, *map(str, problems), *more]))
