"""Finding the items that meet several conditions, without reading the rest."""

from collections.abc import Sequence
from math import inf

from annotator.database import select
from annotator.ledger.conditions import Condition, of_item
from annotator.ledger.gold import WITHDRAWN

# How many matches of each condition are read to see how far apart they lie.
SAMPLE = 200

IdRange = tuple[int, int]


def select_ids(conditions: Sequence[Condition], span: IdRange, limit: int) -> list[int]:
    """In order. The sparsest condition leads, and only its matches are tested for the others.

    SQLite keeps no statistics from which it could tell which that is.
    """
    indexed = [each for each in conditions if each.has_index] or [of_item("TRUE")]
    if len(indexed) > 1:
        indexed.sort(key=lambda each: -_reach(each, span))
    leader, *others = *indexed, *(each for each in conditions if not each.has_index)
    if _ids(of_item(f"state = '{WITHDRAWN}'"), [], span, 1):
        others.append(of_item(f"state <> '{WITHDRAWN}'"))
    return _ids(leader, others, span, limit)


def _reach(condition: Condition, span: IdRange) -> float:
    sample = _ids(condition, [], span, SAMPLE)
    return sample[-1] if len(sample) == SAMPLE else inf


def _ids(leader: Condition, others: Sequence[Condition], span: IdRange, limit: int) -> list[int]:
    tests = [other.for_one_item or other for other in others]
    where = " AND ".join(
        f"EXISTS (SELECT 1 FROM {test.table} WHERE {test.id_column} = found_id AND ({test.sql}))"
        for test in tests
    )
    rows = select(
        f"SELECT DISTINCT found_id FROM (SELECT {leader.id_column} AS found_id FROM {leader.table}"
        f" WHERE {leader.id_column} BETWEEN %s AND %s AND ({leader.sql})) found"
        f" WHERE {where or 'TRUE'} ORDER BY found_id LIMIT %s",
        [*span, *leader.values, *(value for test in tests for value in test.values), limit],
    )
    return [item_id for (item_id,) in rows]
