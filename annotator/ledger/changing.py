"""Every change to an item goes through `changing`, which keeps all that derives from it right."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from annotator import database
from annotator.ledger import storage
from annotator.ledger.case import Case, Status
from annotator.ledger.counting import count, store_counts
from annotator.ledger.gold import Verdict
from annotator.ledger.search import index_again
from annotator.ledger.settling import settle
from annotator.models import Item, Project
from classifier.tasks import IDIOMS

# Few enough that nobody's decision waits noticeably for one batch.
BATCH = 200

# What `settle` reads, and so what must not be stale.
_LIVE_FIELDS = (
    "size",
    "people_per_item",
    "overlap_percent",
    "queue_order",
    "recheck_imported",
    "method",
    "guideline_version",
)


@contextmanager
def writing(project: Project) -> Iterator[None]:
    """A transaction that holds the project's row, so its writers take turns on any database."""
    with database.write_transaction():
        for row in database.select(
            "UPDATE annotator_project SET revision = revision + 1 WHERE id = %s "
            f"RETURNING {', '.join(_LIVE_FIELDS)}",
            [project.pk],
        ):
            vars(project).update(zip(_LIVE_FIELDS, row, strict=True))
        yield


class _Before(NamedTuple):
    row: tuple[Any, ...]
    version: int
    logged: int
    verdict: Verdict
    status: Status
    searchable: tuple[str, dict[str, Any]]


@contextmanager
def changing(project: Project, ids: Sequence[int]) -> Iterator[list[Case]]:
    """Yield these items to be changed in memory, then store the result. Use it inside `writing`."""
    cases = storage.load_cases(ids)
    old_counts = count(cases)
    befores = [
        _Before(
            storage.item_row(c),
            c.version,
            len(c.log),
            c.verdict,
            c.status,
            (c.text, dict(c.metadata)),
        )
        for c in cases
    ]
    yield cases
    for case in cases:
        settle(project, case)
    _store(project, list(zip(cases, befores, strict=True)))
    if project.task is IDIOMS:
        mark_ungrouped(project, [case.id for case in cases])
    change = count(cases)
    change.subtract(old_counts)
    store_counts(project, change)


def _store(project: Project, changes: list[tuple[Case, _Before]]) -> None:
    updates = defaultdict(list)
    for case, before in changes:
        if (row := storage.item_row(case)) != before.row:
            sql, parameters = storage.update_item(before.row, row)
            updates[sql].append(parameters)
    for sql, rows in updates.items():
        database.execute_many(sql, rows)
    storage.new_log_rows(
        [
            (case, row)
            for case, before in changes
            for row in case.log[before.logged if case.version == before.version else 0 :]
        ]
    ).write()
    storage.fresh_predictions([case for case, _ in changes]).write()
    index_again(
        [case for case, before in changes if (case.text, case.metadata) != before.searchable]
    )

    regolded = [case for case, before in changes if case.verdict != before.verdict]
    storage.compare_predictions_with_gold(regolded)
    note_untaught(project, sum(case.is_teachable for case in regolded))
    if any(
        case.status.wanted > before.status.wanted
        or (case.status.wanted and case.status.place < before.status.place)
        for case, before in changes
    ):
        rewind_queues(project)


def mark_ungrouped(project: Project, ids: Sequence[int]) -> None:
    """A worker will look at these items again for the dictionary."""
    rows = [(item_id, project.pk) for item_id in ids]
    database.insert("annotator_ungrouped", "id, project_id", rows, "ON CONFLICT DO NOTHING")


def audited_texts(project: Project) -> set[str]:
    """The same sentence with another focus would teach the audit sample by the back door."""
    sample = Item.objects.filter(id__range=project.id_range, audit=True)
    return set(sample.values_list("text", flat=True))


def note_untaught(project: Project, items: int) -> None:
    if items:
        database.execute(
            "UPDATE annotator_project SET untaught = untaught + %s WHERE id = %s",
            [items, project.pk],
        )


def rewind_queues(project: Project) -> None:
    """Send everyone back to the head of the queue, because an item turned up behind them."""
    database.execute(
        "UPDATE annotator_member SET queue_place = 0 WHERE project_id = %s AND queue_place <> 0",
        [project.pk],
    )
