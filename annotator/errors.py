"""Refusals that callers tell apart from plain bad input."""

from collections.abc import Sequence

from classifier.errors import FiguraError
from classifier.files.records import Problem


class ConflictError(FiguraError):
    """The request rests on a state that has since changed."""


class BadRowsError(FiguraError):
    """A file has rows that cannot be stored. Only the first few are listed."""

    def __init__(self, problems: Sequence[Problem], count: int) -> None:
        more = [f"…and {count - len(problems):,} more."] if count > len(problems) else []
        rows = "1 bad row" if count == 1 else f"{count:,} bad rows"
        heading = (
            f"The file has {rows}, so none of it was used. Mend it, or choose to skip bad rows."
        )
        super().__init__("\n".join([heading, *map(str, problems), *more]))
