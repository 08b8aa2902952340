"""Rows whose item is already there. They are merged only once their import is published."""

from collections.abc import Sequence

import orjson

from annotator import database
from annotator.importing.merging import Merger, add_metadata
from annotator.jobs.pacing import BatchSize
from annotator.ledger.case import Case
from annotator.ledger.changing import BATCH, changing, writing
from annotator.ledger.gold import WITHDRAWN, Verdict
from annotator.ledger.identity import identity_of
from annotator.models import Import, Project, Repeat
from annotator.predicting.runs import predict_items
from classifier.files.native import from_native, to_native
from classifier.files.records import ReadOptions, Record

MERGED_AT_ONCE = BatchSize(15, BATCH)


def staged_repeats(source: Import, repeats: Sequence[tuple[int, Record]]) -> database.Insertion:
    task = source.project.task
    return database.Insertion(
        "annotator_repeat",
        "source_id, item_id, record, pending, added",
        [
            (source.pk, item_id, orjson.dumps(to_native(record, task)).decode(), True, "")
            for item_id, record in repeats
        ],
    )


def merge_repeats(project: Project) -> None:
    """Also finishes what an import that crashed after publishing left."""
    for source in project.imports.filter(published=True, withdrawn=False, repeated__gt=0).order_by(
        "id"
    ):
        merger = Merger(source)
        # `pending=True` would be written as a bare column, which SQLite cannot seek in an index.
        pending = source.repeats.filter(pending__in=[True]).order_by("id")
        while batch := list(pending[: MERGED_AT_ONCE.now()]):
            with writing(project):
                merge_batch(merger, batch)


def merge_batch(merger: Merger, repeats: Sequence[Repeat]) -> None:
    project = merger.project
    with changing(project, list({repeat.item_id for repeat in repeats})) as cases:
        by_id = {case.id: case for case in cases}
        revived = [case.number for case in cases if case.verdict.state == WITHDRAWN]
        for repeat in repeats:
            merge_repeat(merger, repeat, by_id[repeat.item_id])
    database.execute_many(
        "UPDATE annotator_repeat SET pending = %s, added = %s WHERE id = %s",
        [(False, repeat.added, repeat.pk) for repeat in repeats],
    )
    if revived:
        predict_items(project, range(min(revived), max(revived) + 1))


def merge_repeat(merger: Merger, repeat: Repeat, case: Case) -> None:
    project = merger.project
    record = from_native(
        orjson.loads(repeat.record), project.task, project.marker_set, ReadOptions(), 0
    )
    assert isinstance(record, Record), record
    if case.verdict.state == WITHDRAWN:
        case.verdict, case.file_id, case.metadata = Verdict(), record.id, {}
    if added := add_metadata(case, record):
        repeat.added = orjson.dumps(added).decode()
    # Labels for a text that has since been corrected may no longer hold.
    if identity_of(record.text, record.focus) == case.identity:
        merger.add_answers(case, record)
