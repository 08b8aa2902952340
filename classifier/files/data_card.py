"""The README of a Hugging Face data set folder."""

from collections import Counter
from collections.abc import Iterable

import orjson

from classifier.files.records import ADJUDICATED, AGREED, IMPORTED, MODEL_LABELLED, Dataset
from classifier.files.splits import SPLITS
from classifier.tasks import IDIOMS, TASKS

Tally = Counter[tuple[str, str, str]]
"""Items by split, label and origin; "" where there is no label."""

JSON_FIELDS = ("metadata", "decisions", "imported", "predictions")

_ORIGINS = {
    ADJUDICATED: "A reviewer ruled on it.",
    AGREED: "As many people as the project requires gave this answer, and nobody another.",
    IMPORTED: "It came with an imported file.",
    MODEL_LABELLED: "A model gave it, not a person.",
}
_CARD = """---
pretty_name: {quoted_name}
language:
- {language}
task_categories:
- text-classification
tags:
- {task}
configs:
- config_name: default
  data_files:
{files}
dataset_info:
  features:
  - {{name: id, dtype: string}}
  - {{name: text, dtype: string}}
  - {{name: {focus}, sequence: int32}}
  - {{name: label, dtype: string}}
  - {{name: words, sequence: {{sequence: int32}}}}
  - {{name: origin, dtype: string}}
  - {{name: audit, dtype: bool}}
{json_features}
---

# {name}

{total:,} items for the study of {task}, exported from Figura.

## Counts

{counts}

Items were dealt to the splits 8:1:1 with the seed {seed}. No sentence is in two splits{idioms}.

## Where the labels come from

{origins}

## Fields

| Field | Meaning |
|---|---|
| `text` | The sentence. Offsets count its Unicode code points, and leave the end out. |
| `{focus}` | The span that the question is about, if there is one. |
| `label`, `words`, `origin` | The gold answer, its words, and where it comes from. |
| `audit` | Whether the item is in the random sample that people label without a suggestion. |
| {json_fields} | JSON text, or null. |
"""


def data_card(dataset: Dataset, tally: Tally) -> str:
    task = TASKS[dataset.task]
    by_label: Counter[tuple[str, str]] = Counter()
    by_origin: Counter[str] = Counter()
    for (split, label, origin), count in tally.items():
        by_label[split, label or "no label"] += count
        by_label[split, "all"] += count
        by_origin[origin] += count
    splits = [split for split in SPLITS if by_label[split, "all"]]
    counts = [
        [label, *(f"{count:,}" for count in [*row, sum(row)])]
        for label in (*task.file_labels, "no label", "all")
        if any(row := [by_label[split, label] for split in splits])
    ]
    origins = [
        [f"`{origin}`", f"{by_origin[origin]:,}", meaning]
        for origin, meaning in _ORIGINS.items()
        if by_origin[origin]
    ]
    card = _CARD.format(
        quoted_name=orjson.dumps(dataset.name).decode(),
        name=dataset.name,
        language=dataset.language,
        task=task.name,
        focus=task.focus,
        files="\n".join(f"  - split: {split}\n    path: data/{split}.jsonl" for split in splits),
        json_features="\n".join(f"  - {{name: {name}, dtype: string}}" for name in JSON_FIELDS),
        json_fields=", ".join(f"`{name}`" for name in JSON_FIELDS),
        total=tally.total(),
        counts=_table(["Label", *splits, "all"], counts),
        seed=dataset.seed,
        idioms=", and no\nidiom that has the same lemmas" if task is IDIOMS else "",
        origins=_table(["Origin", "Items", "Meaning"], origins) if origins else "None has a label.",
    )
    sections = {"Agreement and methods": dataset.summary, "Guideline": dataset.guideline}
    return card + "".join(f"\n## {h}\n\n{text.strip()}\n" for h, text in sections.items() if text)


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
