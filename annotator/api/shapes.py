"""JSON Schemas of the dataclasses that the API sends, as `annotator.serialising` spells them."""

from dataclasses import make_dataclass
from typing import Any, get_type_hints

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from classifier.files.records import Record
from classifier.scoring import Score

REFERENCE = "#/components/schemas/{model}"


def json_schema(shape: Any) -> tuple[JsonSchemaValue, dict[str, JsonSchemaValue]]:
    """The type's schema, and by name those of the dataclasses that it refers to."""
    # In a list, since a dataclass at the top would not take the configuration.
    adapter = TypeAdapter(list[shape], config=ConfigDict(use_attribute_docstrings=True))
    schema = adapter.json_schema(
        mode="serialization", ref_template=REFERENCE, schema_generator=_AsSent
    )
    return schema["items"], schema.get("$defs", {})


class _AsSent(GenerateJsonSchema):
    def dataclass_schema(self, schema: Any) -> JsonSchemaValue:
        if schema["cls"] is Record:
            return {"type": "object", "description": "A row of the native JSON Lines format."}
        if schema["cls"] is Score:
            schema = TypeAdapter(_score_with_ratios()).core_schema
        return {**super().dataclass_schema(schema), "additionalProperties": False}

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _score_with_ratios() -> type:
    counts = get_type_hints(Score)
    fields = [
        (name, counts.get(name) or get_type_hints(getattr(Score, name).fget)["return"])
        for name in Score().as_json()
    ]
    return make_dataclass("Score", fields, namespace={"__doc__": Score.__doc__})
