"""One way to JSON for the API, the pages and the commands."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import orjson

from classifier.scoring import Score


def to_json(value: object, *, indent: bool = False) -> bytes:
    options = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_NON_STR_KEYS | orjson.OPT_UTC_Z
    return orjson.dumps(value, _plain, options | orjson.OPT_INDENT_2 * indent)


def _plain(value: Any) -> object:
    if isinstance(value, Score):
        return value.as_json()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError
