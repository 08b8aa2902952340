"""Importing a random sample of a file."""

import heapq
from collections.abc import Iterable, Iterator
from hashlib import blake2b

from annotator.ledger.identity import identity_of
from classifier.errors import FiguraError
from classifier.files.records import Problem, Record
from classifier.translation import tr

LARGEST_SAMPLE = 100_000


def check_sample(size: int | None) -> None:
    if size is not None and not 0 < size <= LARGEST_SAMPLE:
        raise FiguraError(tr("A sample has from 1 to {most:,} items.", most=LARGEST_SAMPLE))


def sampled(
    rows: Iterable[Record | Problem], size: int | None, seed: int
) -> Iterator[Record | Problem]:
    """That many distinct items, in the file's order. A larger sample holds every smaller one."""
    if size is None:
        yield from rows
        return
    draws: list[bytes] = []
    chosen: dict[bytes, list[tuple[int, Record]]] = {}
    for place, row in enumerate(rows):
        if isinstance(row, Problem):
            yield row
            continue
        draw = blake2b(
            f"{seed} {identity_of(row.text, row.focus)}".encode(), digest_size=8
        ).digest()
        if draw not in chosen:
            heapq.heappush(draws, draw)
        chosen.setdefault(draw, []).append((place, row))
        if len(draws) > size:
            del chosen[heapq.heappop(draws)]
    yield from (row for _, row in sorted(pair for repeats in chosen.values() for pair in repeats))
