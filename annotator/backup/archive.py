"""The backup file: a zip of a manifest, each table as JSON Lines, and the projects' files."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

import orjson

from annotator.backup.meter import Meter
from classifier.errors import FiguraError
from classifier.progress import Progress, silent

FORMAT = 1
MANIFEST = "figura-backup.json"
TABLES = "tables/"
FILES = "files/"
PROJECT_FOLDERS = "project-*"


@dataclass(frozen=True)
class StoredTable:
    columns: list[str]
    rows: int
    last_id: int
    """The highest id ever given out. Files and runs name rows by id, so none may be used twice."""


@dataclass(frozen=True)
class Manifest:
    format: int
    release: str
    made_at: str
    migrations: list[list[str]]
    """The last migration of each app: the tables are as these left them."""
    tables: dict[str, StoredTable]
    files: list[str]

    @property
    def contents(self) -> str:
        counts = {
            f"{kind.title()}s": self.tables[f"annotator_{kind}"].rows
            for kind in ("project", "item", "decision")
        } | {"Files": len(self.files)}
        return " ".join(f"{name}: {count:,}." for name, count in counts.items())


def table_member(table: str) -> str:
    return f"{TABLES}{table}.jsonl"


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except BadZipFile:
        return False


@contextmanager
def opened(path: Path, progress: Progress = silent) -> Iterator[tuple[ZipFile, Manifest]]:
    """A backup whose every byte has been checked."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
        except (BadZipFile, NotImplementedError, ValueError) as error:
            file.seek(0)
            if file.read(2) != b"PK":
                raise _not_a_backup(path) from error
            raise _damaged(path, "its end is missing, as when a copy is cut short") from error
        size = sum(member.file_size for member in archive.infolist())
        meter = Meter(progress, "Checking the backup", size)
        for member in archive.infolist():
            try:
                with archive.open(member) as content:
                    for _ in meter.chunks(content):
                        pass
            # zipfile has no one error for a header whose bytes have changed.
            except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
                raise _damaged(path, f"{member.filename} has changed ({error})") from error
        yield archive, _manifest(path, archive)


def _manifest(path: Path, archive: ZipFile) -> Manifest:
    members = set(archive.namelist())
    if MANIFEST not in members:
        raise _not_a_backup(path)
    try:
        stored = orjson.loads(archive.read(MANIFEST))
        if stored["format"] > FORMAT:
            raise too_new(stored["release"])
        tables = {name: StoredTable(**table) for name, table in stored["tables"].items()}
        manifest = Manifest(**{**stored, "tables": tables})
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise _damaged(path, "its manifest cannot be read") from error
    for name in [*map(table_member, manifest.tables), *(FILES + name for name in manifest.files)]:
        if name not in members:
            raise _damaged(path, f"{name} is missing")
    for name in manifest.files:
        first, *rest = PurePosixPath(name).parts
        if not PurePosixPath(first).match(PROJECT_FOLDERS) or ".." in rest:
            raise _damaged(path, f"{name} lies outside every project's folder")
    return manifest


def too_new(release: str) -> FiguraError:
    return FiguraError(
        f"This backup was made by a newer Figura ({release}). Upgrade Figura to restore it."
    )


def _not_a_backup(path: Path) -> FiguraError:
    return FiguraError(f"{path} is not a Figura backup. Name a file that `figura backup` wrote.")


def _damaged(path: Path, cause: str) -> FiguraError:
    return FiguraError(f"{path} is damaged: {cause}. Nothing was changed. Try another copy.")
