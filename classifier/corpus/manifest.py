"""What a complete index says of itself. The manifest is written last, and marks it complete."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import orjson

from classifier.errors import UnavailableError
from classifier.translation import tr

FORMAT = 1
"""Goes up with any change to the files of an index, or to how text becomes tokens."""
MANIFEST = "index.json"


@dataclass(frozen=True, slots=True)
class Skipped:
    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class IndexReport:
    words: int
    files: int
    """How many were indexed, counting each member of a zip archive."""
    skipped: tuple[Skipped, ...]
    """Those that contributed nothing."""
    warnings: tuple[str, ...] = ()
    """Of files that were indexed but may have been misread. Each begins with a file's name."""

    @property
    def remarks(self) -> list[str]:
        """All that whoever added the corpus should be told."""
        left_out = (
            tr("Left out {name}: {reason}", name=each.name, reason=each.reason)
            for each in self.skipped
        )
        return [*left_out, *self.warnings]


@dataclass(frozen=True, slots=True)
class Manifest:
    language: str
    lemmatiser: str
    sources: tuple[str, ...]
    digest: str
    """Of the text, so that a run can record which corpus it used."""
    shards: tuple[int, ...]
    """The size of each file."""
    report: IndexReport
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            stored = orjson.loads((folder / MANIFEST).read_bytes())
            if stored["format"] != FORMAT:
                raise UnavailableError(
                    tr(
                        "The corpus “{name}” was indexed by another version of Figura. Add it"
                        " again.",
                        name=folder.name,
                    )
                )
            report = stored["report"]
            skipped = tuple(Skipped(**file) for file in report["skipped"])
            return cls(
                stored["language"],
                stored["lemmatiser"],
                tuple(stored["sources"]),
                stored["digest"],
                tuple(stored["shards"]),
                IndexReport(
                    report["words"], report["files"], skipped, tuple(report.get("warnings", ()))
                ),
            )
        except (OSError, ValueError, KeyError, TypeError):
            raise UnavailableError(
                tr(
                    "“{name}” holds no complete corpus index. Wait for indexing to finish, or add"
                    " the corpus again.",
                    name=folder.name,
                )
            ) from None


def shard_path(folder: Path, number: int) -> Path:
    return folder / f"shard-{number:05}"
