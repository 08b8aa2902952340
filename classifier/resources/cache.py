"""The cache folder, and how something gets into it whole or not at all."""

import hashlib
import os
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from classifier.errors import UnavailableError
from classifier.translation import tr


def cache_folder() -> Path:
    named = os.environ.get("FIGURA_CACHE")
    return Path(named).expanduser().absolute() if named else user_cache_path("figura")


@dataclass(frozen=True, kw_only=True)
class Resource(ABC):
    """A folder of files in the cache. If the folder is there, it is complete."""

    name: str
    version: str
    title: str
    """What messages call it, as in "Fetching the English parser"."""
    setting: str = ""
    """An environment variable by which users name their own copy, which is used unchecked."""

    @property
    def own_copy(self) -> str:
        return os.environ.get(self.setting, "")

    @property
    def folder(self) -> Path:
        if self.own_copy:
            return Path(self.own_copy).expanduser()
        return cache_folder() / f"{self.name}-{self.version}"

    @property
    def is_missing(self) -> bool:
        return not self.own_copy and not self.folder.is_dir()

    def fetch(self) -> Path:
        """Its folder, which is filled first if it is missing."""
        if self.is_missing:
            try:
                cache_folder().mkdir(parents=True, exist_ok=True)
                with FileLock(f"{self.folder}.lock"):
                    if self.is_missing:  # Whoever held the lock may have fetched it.
                        self._install()
            except OSError as error:
                raise UnavailableError(
                    tr(
                        "Could not store {title} in {folder}: {error}. Make room there, or set"
                        " FIGURA_CACHE to a folder that you can write to.",
                        title=self.title,
                        folder=cache_folder(),
                        error=error,
                    )
                ) from error
        return self.folder

    def _install(self) -> None:
        for stale in cache_folder().glob(f"{self.folder.name}.partial*"):
            shutil.rmtree(stale, ignore_errors=True)  # Left by a process that was killed.
        # A new name, since a killed process's builder may still be writing under the old one.
        partial = Path(f"{self.folder}.partial-{os.getpid()}")
        partial.mkdir()
        try:
            self.fill(partial)
            partial.rename(self.folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    @abstractmethod
    def fill(self, folder: Path) -> None:
        """Put the files in this empty folder, or raise UnavailableError."""


def verify(file: Path, sha256: str, remedy: str) -> None:
    with file.open("rb") as stream:
        found = hashlib.file_digest(stream, "sha256").hexdigest()
    if found != sha256:
        raise UnavailableError(
            tr(
                "{name} is damaged or is another version: its SHA-256 is {found}, and should be"
                " {sha256}. {remedy}",
                name=file.name,
                found=found,
                sha256=sha256,
                remedy=remedy,
            )
        )
