"""Finding the items that meet several conditions, without reading the rest."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from annotator.database import select
from annotator.ledger.conditions import Condition, of_item
from annotator.ledger.gold import WITHDRAWN

# How many matches of each condition are compared at first, and how that grows with each stretch.
FIRST_SAMPLE = 250
GROWTH = 4

IdRange = tuple[int, int]


class _Reach(NamedTuple):
    """How far a sample of a condition's matches goes. The greatest is the sparsest."""

    last_id: int
    unfilled: int


def select_ids(conditions: Sequence[Condition], span: IdRange, limit: int) -> list[int]:
    """In order. The sparsest condition leads, and only its matches are tested for the others.

    Which that is changes along a project, as where its start is decided and the rest open. So it
    is chosen again for each stretch.
    """
    indexed = [each for each in conditions if each.has_index] or [of_item("TRUE")]
    unindexed = [each for each in conditions if not each.has_index]
    if _ids(of_item(f"state = '{WITHDRAWN}'"), [], span, 1):
        unindexed.append(of_item(f"state <> '{WITHDRAWN}'"))
    if len(indexed) == 1:
        return _ids(indexed[0], unindexed, span, limit)
    (first, last), sample = span, FIRST_SAMPLE
    found: list[int] = []
    while first <= last and len(found) < limit:
        reaches = [(_reach(each, (first, last), sample), each) for each in indexed]
        reaches.sort(key=itemgetter(0), reverse=True)
        leader, *others = (each for _, each in reaches)
        end = reaches[0][0].last_id
        found += _ids(leader, others + unindexed, (first, end), limit - len(found))
        first, sample = end + 1, sample * GROWTH
    return found


def _reach(condition: Condition, span: IdRange, sample: int) -> _Reach:
    [(count, farthest)] = select(
        f"SELECT COUNT(*), MAX(found_id) FROM ({_matches(condition)}"
        " ORDER BY found_id LIMIT %s) sample",
        [*span, *condition.values, sample],
    )
    return _Reach(farthest if count == sample else span[1], sample - count)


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
