"""How long work reports to whoever waits for it: a terminal's bar or a job's row."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and the total (0 if unknown)."""


def silent(step: str, done: int, total: int) -> None:
    """For callers that show no progress."""
