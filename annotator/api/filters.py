"""The filters of `annotator.browsing.filters` for the schema. Their choices depend on a project."""

from typing import Any

from rest_framework import serializers

MEANINGS = {
    "q": "Words, or a phrase in quotes, whatever their case and diacritics.",
    "state": "open, gold, disputed, skipped or unusable.",
    "label": "The gold label.",
    "origin": "The gold's origin: adjudicated, agreed, imported or model-labelled.",
    "method": "The method that `predicted`, `error` and `relation` are about.",
    "predicted": "The predicted label, or `abstained`.",
    "error": "How the prediction differs from the gold, such as `missed` or `spurious`.",
    "relation": "1, 2 or 3: the evidence has a relation of this type, for metaphors.",
    "marker": "The name of the snippet's marker, for idioms.",
    "person": "Decided by this person.",
    "skipped_by": "Skipped by this person, and still waiting.",
    "flagged": "yes or no.",
    "audit": "yes or no: whether it is in the audit sample.",
    "column": "An imported column, which must have this `value`.",
    "value": "See `column`. For several columns, write `column.NAME=VALUE` for each.",
    "numbers": "Item numbers, with commas between.",
}


class FilterQuery(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {
            name: serializers.CharField(required=False, allow_blank=True, help_text=meaning)
            for name, meaning in MEANINGS.items()
        }
