"""Label Studio's JSON: a list of tasks, each with its annotations and predictions."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, BinaryIO

import orjson

from classifier.files.archives import new_member, new_zip
from classifier.files.json_objects import converted_rows
from classifier.files.labels import NORMAL
from classifier.files.marks import WORDS, Mark, answers, checked_mark, from_utf16, text_of
from classifier.files.native import native_decision, native_item
from classifier.files.records import Dataset, Record, RowError
from classifier.files.source import Rows, Source
from classifier.files.spans import runs
from classifier.files.values import objects, shown
from classifier.tasks import TASKS, Task
from classifier.text import Words
from classifier.translation import tr

OURS = "figura"
"""The key in a result's `meta` for what Label Studio has no field for, or resets on import."""

_CONFIG = """<View>
  <Labels name="spans" toName="text">
    <Label value="{words}"/>
    <Label value="{focus}" background="#999999"/>
  </Labels>
  <Text name="text" value="$text" granularity="word"/>
  <Choices name="label" toName="text" choice="single" showInline="true">
{choices}
  </Choices>
  <View style="display: none">
    <Choices name="method" toName="text"><Choice value="{normal}"/></Choices>
  </View>
</View>
"""


def is_label_studio(row: Mapping[str, Any]) -> bool:
    return isinstance(row.get("data"), dict) and "text" not in row


def read(source: Source) -> Rows:
    return converted_rows(source, partial(_rows, source))


def _rows(source: Source, task: dict[str, Any], member: str) -> list[dict[str, Any]]:
    """One row for the task, or one for each word that was marked as a metaphor."""
    if not isinstance(data := task.get("data"), dict):
        raise RowError(tr("The task has no “data”. Export the project as JSON, not JSON-MIN."))
    text, role = text_of(data, source), source.task.focus
    meta = task.get("meta")
    base = data if isinstance(meta, dict) and OURS in meta else {"id": task.get("id"), **data}
    rows: dict[Any, dict[str, Any]] = {}

    def row_for(answer: dict[str, Any]) -> dict[str, Any]:
        focus = answer.pop(role, None)
        if focus is None or data.get(role) is not None:
            return rows.setdefault(None, dict(base))
        return rows.setdefault(tuple(focus), {**base, role: focus})

    for annotation in objects(task.get("annotations") or task.get("completions"), "annotations"):
        if not annotation.get("was_cancelled"):
            classes, marks, ours = _results(annotation, text)
            for answer in answers(data, text, classes, marks, source):
                row = row_for(answer)
                if answer:
                    _add_annotation(row, answer, annotation, ours)
    # An export lists predictions by number alone, unless it is asked for more.
    listed = task.get("predictions")
    for prediction in listed if isinstance(listed, list) else ():
        if isinstance(prediction, dict):
            classes, marks, ours = _results(prediction, text)
            is_normal = classes == [NORMAL]
            for answer in answers(data, text, [] if is_normal else classes, marks, source):
                row = row_for(answer)
                said = answer | ours | {"score": prediction.get("score")}
                method = str(prediction.get("model_version") or "Label Studio")
                _part(row, "predictions", {})[method] = said
    return list(rows.values()) or [base]


def _part(row: dict[str, Any], key: str, empty: Any) -> Any:
    if not isinstance(part := row.setdefault(key, empty), type(empty)):
        raise RowError(tr("The task's data has its own “{key}”. Rename that field.", key=key))
    return part


def _results(holder: Mapping[str, Any], text: str) -> tuple[list[Any], list[Mark], dict[str, Any]]:
    classes: list[Any] = []
    marks: list[Mark] = []
    ours: dict[str, Any] = {}
    for result in objects(holder.get("result"), "result"):
        value, meta = result.get("value"), result.get("meta")
        if isinstance(meta, dict) and isinstance(meta.get(OURS), dict):
            ours = meta[OURS]
        if isinstance(value, dict):
            names = value.get("labels") or value.get("choices") or []
            names = names if isinstance(names, list) else [names]
            if "start" in value:
                marks += [_mark(value, name, text) for name in names]
            else:
                classes += names
    return classes, marks, ours


def _mark(value: Mapping[str, Any], name: object, text: str) -> Mark:
    """Old versions count UTF-16 units, which the span's own copy of its text shows."""
    mark = checked_mark(value["start"], value.get("end"), name)
    quoted = value.get("text")
    if not text or not isinstance(quoted, str) or text[mark.start : mark.end] == quoted:
        return mark
    for one in (mark, from_utf16(mark, text)):
        if text[one.start : one.end].split() == quoted.replace("\\n", "\n").split():
            return one
    raise RowError(
        tr(
            "The span {span} should be {quoted}, but the text has {text} there. Mark it again in"
            " Label Studio.",
            span=list(mark[:2]),
            quoted=shown(quoted),
            text=shown(text[mark.start : mark.end]),
        )
    )


def _add_annotation(
    row: dict[str, Any], answer: dict[str, Any], annotation: Mapping[str, Any], ours: dict[str, Any]
) -> None:
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        person = person.get("email") or person.get("id")
    if "gold" in ours:
        row |= answer | {"origin": ours["gold"]}
    elif "by" in ours:
        _part(row, "decisions", []).append(answer | ours)
    elif "origin" in ours or person is None:
        _part(row, "imported", []).append(answer | ours)
    else:
        decision = {
            "by": f"user {person}" if isinstance(person, int) else person,
            "at": annotation.get("updated_at") or annotation.get("created_at"),
            "seconds": annotation.get("lead_time"),
            "assisted": True if annotation.get("parent_prediction") else None,
        }
        _part(row, "decisions", []).append(answer | decision)


def write(records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    task = TASKS[dataset.task]
    gaps = decisions = 0
    with new_zip(out) as archive:
        with new_member(archive, "config.xml") as member:
            choices = "\n".join(f'    <Choice value="{label}"/>' for label in task.file_labels)
            config = _CONFIG.format(words=WORDS, focus=task.focus, choices=choices, normal=NORMAL)
            member.write(config.encode())
        with new_member(archive, "tasks.json") as member:
            member.write(b"[")
            for index, record in enumerate(records):
                member.write((b",\n" if index else b"\n") + orjson.dumps(_task(record, task)))
                gaps += len(runs(record.words, record.text)) > 1
                decisions += len(record.decisions)
            member.write(b"\n]\n")
    notes = {
        tr("Label Studio has no gaps in a span, so each part of an answer is a span"): gaps,
        tr(
            "Label Studio credits decisions to whoever imports them, so each keeps its author's"
            " name in its result's meta"
        ): decisions,
    }
    return [
        tr("{note} ({count:,} in all).", note=note, count=count)
        for note, count in notes.items()
        if count
    ]


def _task(record: Record, task: Task) -> dict[str, Any]:
    data = native_item(record, task) | ({"audit": True} if record.audit else {})
    result = partial(_result, record, task)
    annotations = [
        {"ground_truth": False, "result": result(one.label, one.words, {"origin": one.origin})}
        for one in record.imported
    ]
    for decision in record.decisions:
        rest = {k: v for k, v in native_decision(decision).items() if k not in ("label", "words")}
        said = result(decision.label, decision.words, rest)
        annotations.append({"ground_truth": False, "result": said})
    if record.label:
        gold = result(record.label, record.words, {"gold": record.origin})
        annotations.append({"ground_truth": True, "result": gold})
    predictions = []
    for method, one in record.predictions.items():
        rest = {"label": one.label} if one.label == NORMAL else {}
        rest |= {} if one.novelty is None else {"novelty": one.novelty}
        said = result(one.label, one.words, rest) if one.label else []
        predictions.append({"model_version": method, "score": one.score, "result": said})
    return {"data": data, "meta": {OURS: 1}, "annotations": annotations, "predictions": predictions}


def _result(
    record: Record, task: Task, label: str, words: Words, ours: Mapping[str, Any]
) -> list[dict[str, Any]]:
    tag = "method" if label == NORMAL else "label"
    choice = {"from_name": tag, "to_name": "text", "type": "choices", "value": {"choices": [label]}}
    marks = [Mark(*span, WORDS) for span in runs(words, record.text)]
    if record.focus:
        marks.append(Mark(*record.focus, task.focus))
    spans = [
        {
            "from_name": "spans",
            "to_name": "text",
            "type": "labels",
            "value": {"start": start, "end": end, "text": record.text[start:end], "labels": [name]},
        }
        for start, end, name in marks
    ]
    return [choice | ({"meta": {OURS: ours}} if ours else {}), *spans]
