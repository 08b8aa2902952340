"""The key that signs sessions, made on first use and kept in the data folder."""

import secrets
from functools import cache
from pathlib import Path

from filelock import FileLock


@cache
def stored_secret(home: Path) -> str:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home / "secret"
    with FileLock(home / "secret.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
