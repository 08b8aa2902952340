"""Checks on the plain values of a row, so that any database can store them."""

import math
import re
import unicodedata
from datetime import UTC, datetime
from typing import Any

from classifier.files import limits
from classifier.files.records import RowError
from classifier.text import clean
from classifier.translation import tr, translatable

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NOT_A_LETTER = re.compile(r"[\W_]+")

# What messages call the values that have no key of their own. Translated only when one is refused.
AUTHOR = translatable("name under “by”")
GUIDELINE = translatable("guideline's version")
SECONDS = translatable("time in seconds")
METHOD = translatable("method's name")
COLUMN = translatable("column's name")


def storable(text: str) -> str:
    """For text that is only displayed. Text that is stored is refused instead, by `string`."""
    return _UNSTORABLE.sub("\ufffd", text)


def shown(value: object) -> str:
    """A value as a message quotes it: short, and itself storable."""
    text = storable(" ".join(str(value)[:200].split()))
    return tr("“{text}”", text=text[:60] + "…" * (len(text) > 60))


def simplified(name: str) -> str:
    """A column's name or a label, without its case, spacing and punctuation."""
    return _NOT_A_LETTER.sub(" ", unicodedata.normalize("NFKC", name).casefold()).strip()


def string(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise RowError(
            tr("The {what} must be text, not {value}.", what=tr(what), value=shown(value))
        )
    if "\0" in value or (not value.isascii() and _UNSTORABLE.search(value)):
        damage = (
            tr("a NUL character") if "\0" in value else tr("half of an emoji (a lone surrogate)")
        )
        raise RowError(tr("The {what} contains {damage}. Remove it.", what=tr(what), damage=damage))
    return value


def name(value: object, what: str) -> str:
    text = string(str(value) if type(value) is int else value, what)
    text = unicodedata.normalize("NFC", text).strip()
    if not 0 < len(text) <= limits.NAME_CHARACTERS:
        raise RowError(
            tr(
                "The {what} must have from 1 to {limit} characters.",
                what=tr(what),
                limit=limits.NAME_CHARACTERS,
            )
        )
    return text


def identifier(value: object) -> str | int:
    if isinstance(value, float):  # pandas turns a column of numbers with a gap into 1.0, 2.0…
        value = int(value) if value.is_integer() else str(value)
    return value if type(value) is int and abs(value) < 2**63 else name(value, "id")


def flag(value: object, what: str) -> bool:
    if value is None or isinstance(value, bool):
        return bool(value)
    if (known := _FLAGS.get(str(value).strip().lower())) is None:
        raise RowError(
            tr("“{what}” must be true or false, not {value}.", what=tr(what), value=shown(value))
        )
    return known


def number(value: Any, what: str, most: float) -> float | None:
    """From 0 to `most`. A decimal comma is forgiven."""
    if value is None or (type(value) is float and 0 <= value <= most):
        return value
    try:
        result = float(str(value).replace(",", "."))
    except ValueError:
        result = math.nan
    if not 0 <= result <= most:
        raise RowError(
            tr(
                "The {what} must be a number from 0 to {most:,}, not {value}.",
                what=tr(what),
                most=most,
                value=shown(value),
            )
        )
    return result


def moment(value: object) -> datetime | None:
    """A time with no zone is taken as UTC."""
    if value is None:
        return None
    try:
        parsed = datetime.fromisoformat(str(value).strip())
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise RowError(
            tr("Write the time {value} as 2024-05-31T14:30:00Z.", value=shown(value))
        ) from None


def objects(value: object, key: str) -> list[dict[str, Any]]:
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(member, dict) for member in value):
        raise RowError(
            tr("“{key}” must be a list of objects, not {value}.", key=key, value=shown(value))
        )
    return value


def cell(value: Any, what: str) -> Any:
    """In a table, spaces around a value are never meant."""
    return clean(string(value, what))


def json_value(value: Any, what: str, depth: int = 0) -> Any:
    """The value with composed accents. A number that JSON cannot hold is null."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", string(value, what))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int):
        return value if -(2**63) <= value < 2**63 else str(value)
    if depth >= limits.NESTING:
        raise RowError(
            tr(
                "The {what} is nested more than {limit} levels deep.",
                what=tr(what),
                limit=limits.NESTING,
            )
        )
    if isinstance(value, dict):
        return {string(key, what): json_value(v, what, depth + 1) for key, v in value.items()}
    if isinstance(value, list | tuple):
        return [json_value(member, what, depth + 1) for member in value]
    return value
