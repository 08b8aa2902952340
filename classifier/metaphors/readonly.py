"""An SQLite file that never changes once it is written."""

import sqlite3
from pathlib import Path
from threading import Lock
from typing import Any

from classifier.errors import UnavailableError
from classifier.translation import tr


class ReadOnlyFile:
    """Threads may share it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = Lock()
        try:
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise self._unreadable(error) from error

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise self._unreadable(error) from error

    def _unreadable(self, error: sqlite3.Error) -> UnavailableError:
        return UnavailableError(
            tr(
                "Could not read {path}: {error}. If it is your own count table, build it again. If"
                " it is in the cache, delete its folder and Figura will fetch it again.",
                path=self._path,
                error=error,
            )
        )

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()
