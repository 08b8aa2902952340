"""Messages for people, in their language. They are English unless an application plugs one in."""

from collections.abc import Callable
from gettext import NullTranslations
from string import Formatter
from typing import Any

_gettext: Callable[[str], str] = NullTranslations().gettext
_ngettext: Callable[[str, str, int], str] = NullTranslations().ngettext


def translate_with(gettext: Callable[[str], str], ngettext: Callable[[str, str, int], str]) -> None:
    global _gettext, _ngettext
    _gettext, _ngettext = gettext, ngettext


def tr(message: str, /, **values: object) -> str:
    """The message in the reader's language, with its `{placeholders}` filled."""
    return _FORMATTER.format(_gettext(message), **values) if values else _gettext(message)


def tr_count(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form of the message that suits `count`, which also fills `{count}`."""
    return _FORMATTER.format(_ngettext(singular, plural, count), count=count, **values)


def plural_form(message: str, count: int) -> str:
    """The unfilled translation that suits `count`, of a message with one English form."""
    return _ngettext(message, message, count)


def translatable(message: str) -> str:
    """Marks a constant for the catalogue. It stays English until `tr` is called on it."""
    return message


def number(value: float, spec: str = ",") -> str:
    """For people to read, never for a program: 1,234.5 is 1 234,5 in Polish."""
    # Translators: keep the digits, and change the two separators.
    example, english = tr("1,234.5"), format(value, spec)
    if example == "1,234.5":
        return english
    return english.translate({ord(","): example[1], ord("."): example[5]})


class _NumberFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        is_number = isinstance(value, int | float)
        return number(value, format_spec) if is_number else format(value, format_spec)


_FORMATTER = _NumberFormatter()
