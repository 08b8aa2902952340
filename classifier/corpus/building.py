"""Building an index: read the sources, then write the shards, then the manifest."""

import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import IO

import orjson
from filelock import FileLock

from classifier.corpus.index import Corpus
from classifier.corpus.manifest import FORMAT, MANIFEST, IndexReport, Manifest, shard_path
from classifier.corpus.reading import SourceFile, source_files
from classifier.corpus.shard import Shard
from classifier.corpus.shard_writing import write_shard
from classifier.corpus.sharing import (
    PROCESSES,
    WORTH_A_PROCESS,
    Piece,
    Report,
    complete,
    whole_file,
)
from classifier.corpus.staging import Staged, size_of, stage, staged_lines, warnings_of
from classifier.errors import FiguraError, UnavailableError
from classifier.languages.language import get_language
from classifier.progress import Progress, silent
from classifier.resources.cache import cache_folder
from classifier.translation import tr, translatable

SHARD_BYTES = 80_000_000
"""About 10M words. Larger shards answer sooner, but take more memory to build."""
FILE_BYTES_PER_PIECE = 4_000_000
BULK_BYTES = 8_000_000
"""The size of shard from which the bulk lemmatiser repays the time that it takes to load."""
READING = 2
"""Goes up when the same files would give other paragraphs, so that cached indexes are redone."""

STEP, TOTAL = translatable("Indexing the corpus"), 10_000
READING_SHARE, TOKENISING_SHARE = 0.1, 0.7
"""Of the time for the whole and for one shard, so that progress moves at a steady rate."""


def build_index(
    sources: Sequence[Path],
    folder: Path,
    language: str,
    progress: Progress = silent,
    *,
    shard_bytes: int = SHARD_BYTES,
) -> IndexReport:
    """Index the sources in `folder`, continuing or helping any other call on that folder."""
    names = tuple(
        str(source.absolute().name.encode(errors="replace"), "utf-8") for source in sources
    )
    if not (folder / MANIFEST).exists():
        files = source_files(sources)
        try:
            _Build(folder, language, progress).run(files, names, shard_bytes)
        except OSError as error:
            raise FiguraError(
                tr(
                    "The index cannot be written ({cause}). Put that right and try again: indexing"
                    " continues where it stopped.",
                    cause=error.strerror or error,
                )
            ) from error
    manifest = Manifest.read(folder)
    if (manifest.sources, manifest.language) != (names, language):
        raise FiguraError(
            tr("“{name}” holds the index of another corpus. Use a new folder.", name=folder.name)
        )
    return manifest.report


def cached_index(paths: Sequence[Path], language: str, progress: Progress = silent) -> Path:
    """An index in the user's cache, which is made once and reused until the files change."""
    files = source_files(paths)
    stats = [file.path.stat() for file in files if file.path.exists()]
    key = _fingerprint(files, language, READING, [(s.st_mtime_ns, s.st_mode) for s in stats])
    given = ascii([language, *(str(path.absolute()) for path in paths)])
    home = cache_folder() / "corpora" / sha256(given.encode()).hexdigest()[:16]
    for folder in home.glob("*"):
        if folder.name != key or _is_damaged(folder):
            shutil.rmtree(folder, ignore_errors=True)
    build_index(paths, home / key, language, progress)
    return home / key


def _is_damaged(folder: Path) -> bool:
    try:
        if (folder / MANIFEST).exists():
            Corpus([folder])
    except UnavailableError:
        return True
    return False


def _fingerprint(files: Sequence[SourceFile], language: str, *more: object) -> str:
    lemmatiser = get_language(language).lemmatiser().version
    facts = [FORMAT, language, lemmatiser, [(file.name, size_of(file)) for file in files], more]
    return sha256(orjson.dumps(facts)).hexdigest()[:24]


class _Build:
    def __init__(self, folder: Path, language: str, progress: Progress) -> None:
        self.folder, self.language, self.progress = folder, language, progress
        # Its small files stay for good: a process that came to help may still be reading them.
        self.work = folder / "work"
        self.done = 0

    def run(self, files: Sequence[SourceFile], names: tuple[str, ...], shard_bytes: int) -> None:
        self._join(_fingerprint(files, self.language, shard_bytes))
        readings = [self._reading(*numbered) for numbered in enumerate(_groups(files))]
        complete(readings, lambda share: self._report(READING_SHARE * share))
        staged = [Staged.read(piece.output) for piece in readings]
        skipped = tuple(file for part in staged for file in part.skipped)
        parts = [(_lines(p.scratch), part.size) for p, part in zip(readings, staged, strict=True)]
        if not any(part.size for part in staged):
            shutil.rmtree(self.work, ignore_errors=True)  # So that repaired files start afresh.
            reasons = "".join(f" {file.name}: {file.reason}" for file in skipped[:5])
            raise FiguraError(
                tr(
                    "The corpus has no text.{reasons}",
                    reasons=reasons or " " + tr("Add some files to it."),
                )
            )
        shards = list(self._shards(parts, shard_bytes))
        complete(shards, lambda share: self._report(READING_SHARE + (1 - READING_SHARE) * share))
        words = sum(Shard(piece.output).words for piece in shards)
        manifest = Manifest(
            self.language,
            get_language(self.language).lemmatiser().version,
            names,
            sha256("".join(part.digest for part in staged).encode()).hexdigest()[:16],
            tuple(piece.output.stat().st_size for piece in shards),
            IndexReport(words, sum(part.files for part in staged), skipped, warnings_of(staged)),
        )
        for path, _ in parts:
            path.unlink(missing_ok=True)
        self._write_once(self.folder / MANIFEST, orjson.dumps(manifest))
        self._report(1.0)

    def _join(self, fingerprint: str) -> None:
        """Pieces are known by number, so everyone who works here must divide the same files."""
        self.work.mkdir(parents=True, exist_ok=True)
        self._write_once(self.work / "plan", fingerprint.encode())
        if (self.work / "plan").read_text() != fingerprint:
            raise FiguraError(
                tr(
                    "The corpus's files, or Figura's version, have changed since indexing began."
                    " Add the corpus again."
                )
            )

    def _write_once(self, path: Path, content: bytes) -> None:
        with FileLock(self.work / "folder.lock"):
            if not path.exists():
                with whole_file(path) as file:
                    file.write(content)

    def _reading(self, number: int, files: list[SourceFile]) -> Piece:
        scratch = self.work / f"reading-{number:05}"
        make = partial(stage, files, _lines(scratch))
        return Piece(scratch.with_suffix(".json"), sum(map(size_of, files)), make, scratch)

    def _shards(self, parts: list[tuple[Path, int]], shard_bytes: int) -> Iterator[Piece]:
        total = sum(size for _, size in parts)
        count = ceil(total / shard_bytes)
        if total >= WORTH_A_PROCESS:
            count += -count % PROCESSES  # No process is left to finish alone.
        edges = [total * number // count for number in range(count + 1)]
        for number, (start, end) in enumerate(pairwise(edges)):
            path = shard_path(self.folder, number)
            make = partial(_make_shard, parts, start, end, self.language)
            yield Piece(path, end - start, make, self.work / path.name)

    def _report(self, share: float) -> None:
        self.done = max(self.done, int(TOTAL * share))
        self.progress(tr(STEP), self.done, TOTAL)


def _lines(scratch: Path) -> Path:
    return scratch.with_suffix(".lines")


def _groups(files: Sequence[SourceFile]) -> Iterator[list[SourceFile]]:
    group: list[SourceFile] = []
    size = 0
    for file in files:
        group.append(file)
        size += size_of(file)
        if size >= FILE_BYTES_PER_PIECE:
            yield group
            group, size = [], 0
    if group:
        yield group


def _make_shard(
    parts: list[tuple[Path, int]],
    start: int,
    end: int,
    language: str,
    file: IO[bytes],
    report: Report,
) -> None:
    def batches() -> Iterator[list[bytes]]:
        done = 0
        for lines in staged_lines(parts, start, end):
            yield lines
            done += sum(map(len, lines))
            report(TOKENISING_SHARE * min(1, done / (end - start)))

    lemmatiser = get_language(language).lemmatiser()
    lemma = lemmatiser.bulk_lemma if end - start >= BULK_BYTES else lemmatiser.lemma
    write_shard(batches(), lemma, file)
