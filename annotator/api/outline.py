"""The OpenAPI schema, arranged for people to read on the reference page."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

Schema = dict[str, Any]


@dataclass(frozen=True)
class Field:
    name: str
    type: SafeString
    is_required: bool
    description: str


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    summary: str
    description: str
    query: list[Field]
    body: list[Field]
    """Each is named by its media type."""
    replies: list[Field]
    """Each is named by its status. Refusals are alike everywhere, and are left out."""


@dataclass(frozen=True)
class Shape:
    name: str
    description: str
    type: SafeString
    fields: list[Field]


def routes_by_topic(document: Schema) -> dict[str, list[Route]]:
    topics: dict[str, list[Route]] = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            query = [
                _field(each["name"], each["schema"] | each, each.get("required", False))
                for each in operation.get("parameters", ())
                if each["in"] == "query"
            ]
            bodies = operation.get("requestBody", {}).get("content", {})
            route = Route(
                method.upper(),
                path,
                operation["summary"],
                operation.get("description", ""),
                query,
                [_field(media, body["schema"]) for media, body in bodies.items()],
                [_reply(*reply) for reply in operation["responses"].items() if reply[0] < "400"],
            )
            topics.setdefault(operation["tags"][0], []).append(route)
    return topics


def shapes_in(document: Schema) -> Iterator[Shape]:
    for name, schema in document["components"]["schemas"].items():
        fields = [
            _field(key, value, key in schema.get("required", ()))
            for key, value in schema.get("properties", {}).items()
        ]
        yield Shape(name, schema.get("description", ""), _type_of(schema), fields)


def _field(name: str, schema: Schema, is_required: bool = False) -> Field:
    default = f" By default {json.dumps(schema['default'])}." if "default" in schema else ""
    return Field(name, _type_of(schema), is_required, schema.get("description", "") + default)


def _reply(status: str, reply: Schema) -> Field:
    types = _listed(" or ", [body["schema"] for body in reply.get("content", {}).values()])
    return Field(status, types, False, reply["description"])


def _listed(separator: str, schemas: list[Schema]) -> SafeString:
    return format_html_join(separator, "{}", ([_type_of(schema)] for schema in schemas))


def _type_of(schema: Schema) -> SafeString:
    match schema:
        case {"$ref": reference}:
            return format_html('<a href="#{0}">{0}</a>', reference.rpartition("/")[2])
        case {"anyOf": choices} | {"oneOf": choices} | {"allOf": choices}:
            return _listed(" or ", choices)
        case {"enum": values}:
            return format_html_join(" or ", "{}", ([json.dumps(value)] for value in values))
        case {"type": [*names]}:
            return _listed(" or ", [schema | {"type": name} for name in names])
        case {"type": "array", "prefixItems": parts}:
            return format_html("[{}]", _listed(", ", parts))
        case {"type": "array", "items": part}:
            return format_html("[{}, …]", _type_of(part))
        case {"type": "object", "properties": properties}:
            pairs = ((name, _type_of(value)) for name, value in properties.items())
            return format_html("{{{}}}", format_html_join(", ", "{}: {}", pairs))
        case {"type": "object", "additionalProperties": dict(value)}:
            return format_html("{{name: {}, …}}", _type_of(value))
        case {"format": "binary"}:
            return SafeString("file")
    return format_html("{}", schema.get("type", "anything"))
