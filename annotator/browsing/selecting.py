"""Finding the items that meet several conditions, without reading the rest."""

from collections.abc import Sequence

from annotator.database import select
from annotator.ledger.conditions import Condition, of_item
from annotator.ledger.gold import WITHDRAWN

# How many matches of each condition are read to see how few they are, or how far apart.
SAMPLE = 2000

IdRange = tuple[int, int]


def select_ids(conditions: Sequence[Condition], span: IdRange, limit: int) -> list[int]:
    """In order. The sparsest condition leads, and only its matches are tested for the others.

    SQLite keeps no statistics from which it could tell which that is.
    """
    indexed = [each for each in conditions if each.has_index] or [of_item("TRUE")]
    if len(indexed) > 1:
        indexed.sort(key=lambda each: _density(each, span))
    leader, *others = *indexed, *(each for each in conditions if not each.has_index)
    if _ids(of_item(f"state = '{WITHDRAWN}'"), [], span, 1):
        others.append(of_item(f"state <> '{WITHDRAWN}'"))
    return _ids(leader, others, span, limit)


def _density(condition: Condition, span: IdRange) -> tuple[int, int]:
    [(count, spread)] = select(
        f"SELECT COUNT(*), MAX(found_id) - MIN(found_id) FROM ({_matches(condition)}"
        " ORDER BY found_id LIMIT %s) sample",
        [*span, *condition.values, SAMPLE],
    )
    return count, -(spread or 0)


def _matches(condition: Condition) -> str:
    return (
        f"SELECT {condition.id_column} AS found_id FROM {condition.table}"
        f" WHERE {condition.id_column} BETWEEN %s AND %s AND ({condition.sql})"
    )


def _ids(leader: Condition, others: Sequence[Condition], span: IdRange, limit: int) -> list[int]:
    tests = [other.for_one_item or other for other in others]
    where = " AND ".join(
        f"EXISTS (SELECT 1 FROM {test.table} WHERE {test.id_column} = found_id AND ({test.sql}))"
        for test in tests
    )
    rows = select(
        f"SELECT DISTINCT found_id FROM ({_matches(leader)}) found"
        f" WHERE {where or 'TRUE'} ORDER BY found_id LIMIT %s",
        [*span, *leader.values, *(value for test in tests for value in test.values), limit],
    )
    return [item_id for (item_id,) in rows]
