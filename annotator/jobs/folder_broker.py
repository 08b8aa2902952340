"""Kombu's broker in a folder, with its messages moved atomically.

Kombu's own channel lets a reader take a file that is still being written, and moves messages
through the system's temporary folder, where two readers can both copy the same one.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}-{uuid.uuid4().hex}.{queue}.draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(dumps(message))
        draft.rename(draft.with_suffix(".msg"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for message in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                content = message.read_text()
                # Of two readers, one deletes the file, and the message is theirs.
                message.unlink()
                return loads(content)
            except (FileNotFoundError, ValueError):
                # Taken by another, or cut short by a power cut. The job table has the truth.
                continue
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
