"""A run's method, loaded in a worker and kept between its batches."""

from collections.abc import Iterator
from functools import lru_cache
from typing import cast

import orjson

from annotator.models import Corpus, Item, Project, Run
from annotator.predicting.lessons import headwords_of
from classifier import items
from classifier.methods import Learner, Method, Setup, find_method


def shipped_method(run: Run) -> Method:
    """The run's method with the run's inputs, before it has learned anything."""
    return _load(run.project_id, run.project.size, run.method, orjson.dumps(run.inputs))


def method_of(run: Run) -> Method:
    method = shipped_method(run)
    return cast(Learner, method).with_parameters(run.parameters) if run.parameters else method


# The size is part of the key because a method may have read the project's items.
@lru_cache(maxsize=8)
def _load(project_id: int, size: int, method: str, stored_inputs: bytes) -> Method:
    project, inputs = Project.objects.get(pk=project_id), orjson.loads(stored_inputs)
    setup = Setup(
        project.language,
        corpora=tuple(Corpus(pk=pk, project=project).folder for pk in inputs["corpora"]),
        counts=project.folder / inputs["counts"] if inputs["counts"] else None,
        lexicon=headwords_of(inputs.get("lexicons", [])),
        neighbours=lambda: _items(project),
    )
    return find_method(project.task, method).load(setup)


def _items(project: Project) -> Iterator[items.Item]:
    first, last = project.id_range
    shown = Item.objects.exclude(state=Item.State.WITHDRAWN).order_by("id")
    for start in range(first, last + 1, 5000):
        batch = shown.filter(id__range=(start, min(start + 4999, last)))
        for text, left, right in batch.values_list("text", "focus_start", "focus_end"):
            yield items.Item(text, None if left is None or right is None else (left, right))
