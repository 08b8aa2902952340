"""The projects' folders: holding them still for a backup, and swapping them for a restore."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings

from annotator.backup.archive import FILES, PROJECT_FOLDERS, Manifest


def project_files(root: Path) -> list[str]:
    """Relative to the root, which may hold other things too."""
    return sorted(
        Path(folder, name).relative_to(root).as_posix()
        for project in root.glob(PROJECT_FOLDERS)
        for folder, _, names in os.walk(project)
        for name in names
    )


@contextmanager
def scratch(name: str) -> Iterator[Path]:
    """An empty folder on the same disk as the projects'. The caller's lock keeps it to itself."""
    folder: Path = settings.FIGURA_FILES / name
    shutil.rmtree(folder, ignore_errors=True)  # Left by a process that was killed.
    folder.mkdir(mode=0o700, parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def hold(held: Path) -> None:
    """Link every file into this folder, where it stays even if someone deletes the original."""
    for name in project_files(settings.FIGURA_FILES):
        source, link = settings.FIGURA_FILES / name, held / name
        link.parent.mkdir(parents=True, exist_ok=True)
        draft = held / "link"
        with suppress(FileNotFoundError):  # Deleted since it was listed.
            draft.unlink(missing_ok=True)
            try:
                draft.hardlink_to(source)
            except OSError:  # Some file systems have no hard links.
                shutil.copyfile(source, draft)
            draft.replace(link)


def would_be_lost(archive: ZipFile, manifest: Manifest) -> bool:
    """Not so when a site moves to another database and keeps its folder."""
    kept = set(manifest.files)
    return any(
        name not in kept or _crc(settings.FIGURA_FILES / name) != archive.getinfo(FILES + name).CRC
        for name in project_files(settings.FIGURA_FILES)
    )


def _crc(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        for chunk in iter(partial(file.read, 2**20), b""):
            crc = zlib.crc32(chunk, crc)
    return crc


def unpack(archive: ZipFile, name: str, folder: Path) -> None:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(FILES + name) as content, path.open("wb") as file:
        shutil.copyfileobj(content, file)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def swapped(new: Path, old: Path) -> Iterator[None]:
    """Put the new project folders in place, and the old ones back if the block fails."""
    root = settings.FIGURA_FILES
    old.mkdir()
    moves = [(folder, old / folder.name) for folder in root.glob(PROJECT_FOLDERS)]
    moves += [(folder, root / folder.name) for folder in new.glob(PROJECT_FOLDERS)]
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
        yield
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
