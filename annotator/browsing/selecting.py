"""Finding the items that meet several conditions, without reading the rest."""

from collections.abc import Sequence
from math import inf
from operator import attrgetter
from typing import NamedTuple

from annotator.database import select
from annotator.ledger.conditions import Condition, of_item
from annotator.ledger.gold import WITHDRAWN

# How many matches of each condition are read to see how far apart they are.
SAMPLE = 250
# Each stretch holds this many times more of the leader's matches than the last.
GROWTH = 4
# Reading so many matches from the search index takes as long as testing one item's text.
MATCHES_PER_TEST = 8

IdRange = tuple[int, int]
Sql = tuple[str, Sequence[object]]


class _Sample(NamedTuple):
    """A condition's first matches in a range."""

    condition: Condition
    spacing: float
    """How many items there are to each."""
    last_id: int
    is_all: bool


def select_ids(conditions: Sequence[Condition], span: IdRange, limit: int) -> list[int]:
    """In order. The sparsest condition leads, and only its matches are tested for the others.

    SQLite keeps no statistics from which it could tell which that is. It also changes along a
    project, as where the start is decided and the rest open, so it is chosen for each stretch.
    """
    indexed = [each for each in conditions if each.has_index] or [of_item("TRUE")]
    last_tests = [_test(each) for each in conditions if not each.has_index]
    if _ids(of_item(f"state = '{WITHDRAWN}'"), [], span, 1):
        last_tests.append(_test(of_item(f"state <> '{WITHDRAWN}'")))
    if len(indexed) == 1:
        return _ids(indexed[0], last_tests, span, limit)
    (first, last), size = span, SAMPLE
    found: list[int] = []
    while len(found) < limit:
        samples = [_sample(each, (first, last), SAMPLE) for each in indexed]
        leader, *others = sorted(samples, key=attrgetter("spacing"), reverse=True)
        if size > SAMPLE and not leader.is_all:
            leader = _sample(leader.condition, (first, last), size)
        stretch = first, leader.last_id
        tests = [_quicker_test(other, leader, stretch) for other in others]
        found += _ids(leader.condition, tests + last_tests, stretch, limit - len(found))
        if leader.is_all:
            break
        first, size = leader.last_id + 1, size * GROWTH
    return found


def _sample(condition: Condition, span: IdRange, size: int) -> _Sample:
    matches, values = _matches(condition, span)
    [(count, last_id)] = select(
        f"SELECT COUNT(*), MAX(found_id) FROM ({matches} ORDER BY found_id LIMIT %s) sample",
        [*values, size],
    )
    is_all = count < size
    passed = (span[1] if is_all else last_id) - span[0] + 1
    return _Sample(condition, passed / count if count else inf, last_id or 0, is_all)


def _matches(condition: Condition, span: IdRange) -> Sql:
    return (
        f"SELECT {condition.id_column} AS found_id FROM {condition.table}"
        f" WHERE {condition.id_column} BETWEEN %s AND %s AND ({condition.sql})",
        [*span, *condition.values],
    )


def _test(condition: Condition) -> Sql:
    one = condition.for_one_item or condition
    sql = f"EXISTS (SELECT 1 FROM {one.table} WHERE {one.id_column} = found_id AND ({one.sql}))"
    return sql, one.values


def _quicker_test(other: _Sample, leader: _Sample, stretch: IdRange) -> Sql:
    """A search that is nearly as sparse as the leader is read whole, not tested item by item."""
    if not other.condition.for_one_item or other.spacing * MATCHES_PER_TEST < leader.spacing:
        return _test(other.condition)
    matches, values = _matches(other.condition, stretch)
    # The plus keeps SQLite from letting these lead.
    return f"+found_id IN ({matches})", values


def _ids(leader: Condition, tests: Sequence[Sql], span: IdRange, limit: int) -> list[int]:
    matches, values = _matches(leader, span)
    where = " AND ".join(sql for sql, _ in tests) or "TRUE"
    rows = select(
        f"SELECT DISTINCT found_id FROM ({matches}) found WHERE {where} ORDER BY found_id LIMIT %s",
        [*values, *(value for _, own in tests for value in own), limit],
    )
    return [item_id for (item_id,) in rows]
