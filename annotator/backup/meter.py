"""Progress within a step, since one table or one file can be most of a site."""

from collections.abc import Iterable, Iterator, Sized
from functools import partial
from typing import IO, TypeVar

from classifier.progress import Progress

_CHUNK_BYTES = 2**20
Part = TypeVar("Part", bound=Sized)


class Meter:
    def __init__(self, progress: Progress, step: str, total: int) -> None:
        self._progress, self._step, self._total, self._done = progress, step, total, 0
        progress(step, 0, total)

    def counted(self, parts: Iterable[Part]) -> Iterator[Part]:
        for part in parts:
            yield part
            self._done += len(part)
            self._progress(self._step, self._done, self._total)

    def chunks(self, file: IO[bytes]) -> Iterator[bytes]:
        return self.counted(iter(partial(file.read, _CHUNK_BYTES), b""))
