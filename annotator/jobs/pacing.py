"""How much a job writes in one transaction. A decision may have to wait for the whole of it."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from annotator.database import select

# Predictions are made by one job for each so many items.
ITEMS_PER_JOB = 500


def is_anyone_reviewing() -> bool:
    return bool(
        select("SELECT 1 FROM annotator_claim WHERE expires_at > %s LIMIT 1", [time.time()])
    )


class BatchSize(NamedTuple):
    during_review: int
    """Few enough to write in about two milliseconds."""
    otherwise: int

    def now(self) -> int:
        return self.during_review if is_anyone_reviewing() else self.otherwise

    def steps(self, done: int, total: int) -> Iterator[tuple[int, int]]:
        """How many are done before and after each batch."""
        while done < total:
            yield done, (done := min(total, done + self.now()))
