"""A record as a JSON object: the native format's row, which the API also speaks."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from classifier.files.checking import RowChecker
from classifier.files.columns import exported_name, roles_of
from classifier.files.labels import Labels
from classifier.files.records import FileDecision, Problem, ReadOptions, Record, RowError
from classifier.idioms.markers import MarkerSet
from classifier.items import Prediction
from classifier.tasks import Task
from classifier.translation import tr, translatable

NOT_AN_OBJECT = translatable('Each item must be a JSON object, such as {"text": "…"}.')
_DECISION_DEFAULTS = [(field.name, field.default) for field in fields(FileDecision)]


def to_native(record: Record, task: Task) -> dict[str, Any]:
    row = native_item(record, task)
    row["label"] = record.label
    row["words"] = record.words
    row["origin"] = record.origin
    if record.decisions:
        row["decisions"] = [native_decision(decision) for decision in record.decisions]
    if record.imported:
        row["imported"] = [
            {"label": one.label, "words": one.words, "origin": one.origin}
            for one in record.imported
        ]
    if record.predictions:
        row["predictions"] = predictions = {}
        for method, prediction in record.predictions.items():
            predictions[method] = native_prediction(prediction)
    if record.audit:
        row["audit"] = True
    return row


def native_item(record: Record, task: Task) -> dict[str, Any]:
    """The row without anyone's answer, for formats that hold answers in their own way."""
    row: dict[str, Any] = {} if record.id is None else {"id": record.id}
    row["text"] = record.text
    if record.focus is not None:
        row[task.focus] = record.focus
    for name, value in record.metadata.items():
        row[exported_name(name)] = value
    return row


def native_decision(decision: FileDecision) -> dict[str, Any]:
    """Only what differs from the defaults."""
    row = {
        name: value
        for name, default in _DECISION_DEFAULTS
        if (value := getattr(decision, name)) != default
    }
    if decision.at is not None:
        row["at"] = decision.at.isoformat()
    return row


def native_prediction(prediction: Prediction) -> dict[str, Any]:
    row: dict[str, Any] = {"label": prediction.label}
    if prediction.score is not None:
        row["score"] = prediction.score
    if prediction.words:
        row["words"] = prediction.words
    if prediction.novelty is not None:
        row["novelty"] = prediction.novelty
    return row


def from_native(
    row: object,
    task: Task,
    markers: MarkerSet | None,
    options: ReadOptions = ReadOptions(),  # noqa: B008  (frozen)
    line: int = 0,
) -> Record | Problem:
    if not isinstance(row, Mapping):
        return Problem(line, tr(NOT_AN_OBJECT))
    roles = {role: options.columns.get(role, role) for role in roles_of(task, options)}
    try:
        return RowChecker(task, markers, options, roles, Labels(task, options)).record(row, line)
    except RowError as error:
        return Problem(line, str(error))
