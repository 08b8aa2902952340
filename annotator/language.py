"""Django's translation, made cheap enough to ask for each word and number on a page."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar

from django.utils import translation
from django.utils.translation import get_language, trans_real

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


def keep_language_in_thread() -> None:
    """Django's own holder also follows coroutines, which Figura has none of, and is far slower."""
    trans_real._active = threading.local()  # type: ignore[attr-defined]


def remembered_by_language(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    # Typed, since text that is marked as safe equals the same text unmarked.
    @lru_cache(maxsize=4096, typed=True)
    def remembered(language: str | None, key: Key) -> Value:
        return function(key)

    @wraps(function)
    def in_present_language(key: Key) -> Value:
        return remembered(get_language(), key)

    return in_present_language


gettext = remembered_by_language(translation.gettext)
