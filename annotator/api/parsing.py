"""Reading a request's JSON strictly, so that nothing gets in that cannot be stored or sent back."""

from collections.abc import Iterator, Mapping
from typing import IO, Any

import orjson
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

# DRF's fields convert whatever they can, such as the string "NaN" to a number.
_JSON_TYPES: dict[type, tuple[tuple[type, ...], str]] = {
    serializers.BooleanField: ((bool,), "Give true or false."),
    serializers.IntegerField: ((int, float), "Give a whole number."),
    serializers.FloatField: ((int, float), "Give a number."),
    serializers.CharField: ((str,), "Give a string."),
}


class JsonParser(BaseParser):
    """Unlike Python's own parser, orjson refuses lone surrogates, infinity and endless nesting."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        content = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(content) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            return orjson.loads(content)
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from error


def mistyped(field: Any, value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """The path to each JSON value that is not of its field's type, and what it should be."""
    if isinstance(field, serializers.Serializer) and isinstance(value, dict):
        for name, inner in value.items():
            yield from mistyped(field.fields.get(name), inner, (*path, name))
    elif hasattr(field, "child") and isinstance(value, list):
        for place, inner in enumerate(value):
            yield from mistyped(field.child, inner, (*path, str(place)))
    elif value is not None:
        for kind, (types, advice) in _JSON_TYPES.items():
            if isinstance(field, kind) and type(value) not in types:
                yield ".".join(path), [advice]
