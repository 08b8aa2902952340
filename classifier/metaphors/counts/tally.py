"""Adds up pairs on disk, so that memory stays bounded, and writes them as a table."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from classifier.errors import FiguraError
from classifier.metaphors.counts.table import COUNT, NOUN, SCHEMA
from classifier.metaphors.relations import Role
from classifier.progress import Progress
from classifier.translation import tr

PAIRS_IN_MEMORY = 50_000


class Pair(NamedTuple):
    word: str
    role: Role
    noun: int
    """Its number in the lexicon."""
    guessed: bool = False
    """From untagged text. Google Books lists a bigram both with and without tags, so a word's
    guessed pairs are used only if it has no others."""


Counted = Iterable[tuple[Pair, float]]


@dataclass(frozen=True)
class Unreadable:
    file: Path
    why: str


@dataclass(frozen=True)
class TableReport:
    pairs: int
    """Distinct word–noun pairs in the table."""
    unreadable: tuple[Unreadable, ...] = ()
    """Files of which nothing was counted."""


def write_table(
    files: Sequence[Path], read: Callable[[Path], Counted], destination: Path, progress: Progress
) -> TableReport:
    """Count what `read` finds in each file. Where it fails, the whole file is left out."""
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=destination.parent, prefix=".counting-") as scratch:
            with closing(sqlite3.connect(Path(scratch, "tally"))) as tally:
                unreadable = tuple(_count_files(tally, files, read, progress))
                progress(tr("Writing the table"), len(files), len(files))
                pairs = _store(tally, Path(scratch, "table"))
            if not pairs:
                causes = "".join(f" {left.file.name}: {left.why}" for left in unreadable)
                raise FiguraError(
                    tr(
                        "The files hold no English verb or adjective with a noun, so no table was"
                        " written.{causes}",
                        causes=causes,
                    )
                )
            Path(scratch, "table").replace(destination)
    except (OSError, sqlite3.OperationalError) as error:
        raise FiguraError(
            tr(
                "Could not write {destination}: {error}. Choose another place, or make room there.",
                destination=destination,
                error=error,
            )
        ) from error
    return TableReport(pairs, unreadable)


def _count_files(
    tally: sqlite3.Connection,
    files: Sequence[Path],
    read: Callable[[Path], Counted],
    progress: Progress,
) -> Iterator[Unreadable]:
    tally.executescript("""
        PRAGMA synchronous = OFF;
        PRAGMA cache_size = -65536;
        CREATE TABLE pairs (
            word, role, noun, guessed, count, PRIMARY KEY (word, role, guessed, noun)
        ) WITHOUT ROWID;
    """)
    add = """
        INSERT INTO pairs VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (word, role, guessed, noun) DO UPDATE SET count = count + excluded.count
    """
    for done, file in enumerate(files):
        progress(tr("Counting {name}", name=file.name), done, len(files))
        try:
            with tally:
                for sums in _sums(read(file)):
                    tally.executemany(add, ((*pair, count) for pair, count in sums.items()))
                    progress(tr("Counting {name}", name=file.name), done, len(files))
        except UnreadableFileError as error:
            yield Unreadable(file, str(error))


class UnreadableFileError(FiguraError):
    """Raised by a reader, to leave its file out and go on with the others."""


def _sums(counted: Counted) -> Iterator[dict[Pair, float]]:
    stream = iter(counted)
    while True:
        sums: defaultdict[Pair, float] = defaultdict(float)
        for pair, count in islice(stream, PAIRS_IN_MEMORY):
            sums[pair] += count
        if not sums:
            return
        yield sums


def _store(tally: sqlite3.Connection, path: Path) -> int:
    pairs, version = 0, hashlib.sha256()
    rows = tally.execute("""
        SELECT word, role, guessed, noun, count FROM pairs WHERE count > 0
        ORDER BY word, role, guessed, noun
    """)
    with closing(sqlite3.connect(path)) as table, table:
        table.executescript(SCHEMA)
        for (word, role), group in groupby(rows, lambda row: row[:2]):
            _, surest = next(groupby(group, lambda row: row[2]))
            ranked = sorted(surest, key=lambda row: -row[4])
            nouns = np.array([row[3] for row in ranked], NOUN).tobytes()
            counts = np.array([row[4] for row in ranked], COUNT).tobytes()
            table.execute("INSERT INTO words VALUES (?, ?, ?, ?)", (word, role, nouns, counts))
            version.update(f"{word} {role}".encode() + nouns + counts)
            pairs += len(ranked)
        table.execute("INSERT INTO about VALUES (?)", (version.hexdigest()[:12],))
    return pairs
