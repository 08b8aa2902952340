"""The first pass of indexing: files of any kind and size become plain lines.

Only then is it known which files are sound and how much text there is, so that shards can be
equal, and a single huge file can be indexed by several processes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import file_digest
from pathlib import Path
from typing import IO, Self

import orjson

from classifier.corpus.manifest import Skipped
from classifier.corpus.reading import Document, SourceFile, documents
from classifier.corpus.sharing import Report, whole_file
from classifier.errors import FiguraError
from classifier.translation import tr

BATCH = 1 << 20


@dataclass(frozen=True, slots=True)
class Staged:
    """What came of reading some files."""

    size: int
    digest: str
    files: int
    skipped: tuple[Skipped, ...]
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """Where each first applies in every file that it is about."""

    @classmethod
    def read(cls, path: Path) -> Self:
        stored = orjson.loads(path.read_bytes())
        return cls(**{**stored, "skipped": tuple(Skipped(**file) for file in stored["skipped"])})


def size_of(file: SourceFile) -> int:
    return file.path.stat().st_size if file.path.is_file() else 0


def stage(files: Sequence[SourceFile], lines: Path, summary: IO[bytes], report: Report) -> None:
    """Write each paragraph to `lines` as its source, a tab and its text."""
    total, done, indexed = sum(map(size_of, files)) or 1, 0, 0
    skipped: list[Skipped] = []
    warnings: dict[str, list[str]] = {}

    def reached(before: int, offset: int) -> None:
        report((before + offset) / total)

    with whole_file(lines) as output:
        for file in files:
            accounted_for = indexed + len(skipped)
            for document in documents(file, partial(reached, done)):
                try:
                    _append(document, output)
                    indexed += 1
                    for warning, line in document.warnings.items():
                        warnings.setdefault(warning, []).append(f"{document.name}:{line}")
                except FiguraError as error:
                    skipped.append(Skipped(document.name, str(error)))
            if indexed + len(skipped) == accounted_for:
                skipped.append(Skipped(file.name, tr("The archive is empty.")))
            done += size_of(file)
    with lines.open("rb") as written:
        digest = file_digest(written, "sha256").hexdigest()
    staged = Staged(lines.stat().st_size, digest, indexed, tuple(skipped), warnings)
    summary.write(orjson.dumps(staged))


def warnings_of(parts: Sequence[Staged]) -> tuple[str, ...]:
    """Each once, since thousands of files may share a fault."""
    about: dict[str, list[str]] = {}
    for part in parts:
        for warning, names in part.warnings.items():
            about.setdefault(warning, []).extend(names)
    return tuple(
        first + (tr(" and {count} more", count=len(others)) if others else "") + f": {tr(warning)}"
        for warning, (first, *others) in about.items()
    )


def _append(document: Document, output: IO[bytes]) -> None:
    """All of a document or, if it turns out to be damaged, none of it."""
    start = output.tell()
    try:
        output.writelines(f"{source}\t{text}\n".encode() for text, source in document.paragraphs)
    except FiguraError:
        output.seek(start)
        output.truncate()
        raise
    if output.tell() == start:
        raise FiguraError(tr("It holds no text."))


def staged_lines(parts: Sequence[tuple[Path, int]], start: int, end: int) -> Iterator[list[bytes]]:
    """In batches, the lines that begin between two offsets of the parts laid end to end."""
    for path, size in parts:
        if start < size and end > 0:
            with path.open("rb") as file:
                if start > 0:
                    file.seek(start - 1)
                    file.readline()
                while (left := min(end, size) - file.tell()) > 0:
                    # The byte that is read last decides which line is completed.
                    chunk = file.read(min(left, BATCH) - 1) + file.readline()
                    if not chunk:
                        raise FiguraError(
                            tr("A working file of the index is damaged. Add it again.")
                        )
                    yield chunk.splitlines(keepends=True)
        start, end = start - size, end - size
