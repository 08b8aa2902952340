"""What each item adds to its project's running counts.

A change to an item subtracts its old share and adds its new one, so the counts always equal a
recount from scratch.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import orjson

from annotator import database
from annotator.ledger.case import PRONOUN_SUBJECT, RELATION_TYPES, Case, Guess
from annotator.ledger.columns import BREAKDOWN_COLUMNS, column_values
from annotator.ledger.gold import WITHDRAWN
from annotator.ledger.log import ANSWER, RULING, SKIP, Row, first_answers
from annotator.models import Project
from classifier.items import Answer
from classifier.scoring import outcome
from classifier.tasks import UNUSABLE

# Each kind of count, and what its cells hold. An "outcome" is gold, predicted, boundary.
STATES = "states"  # state, origin, label, audit
TOTALS = "totals"  # "wanted", "skipped" or "flagged"
PEOPLE = "people"  # member
PACE = "pace"  # day, "decisions" or "milliseconds"
MARKERS = "markers"  # marker, gold
VALUES = "values"  # column, value, gold
OUTCOMES = "outcomes"  # method, audit, origin, outcome
FACETS = "facets"  # method, audit, origin, relation type or subject or marker, outcome
COLUMNS = "columns"  # column, value, method, outcome
WORDS = "words"  # method, audit, origin, "gold" or "predicted" or "shared"
CURVE = "curve"  # method, origin, gold, score in hundredths
RATINGS = "ratings"  # mode, the labels that one item got
PAIRS = "pairs"  # mode, two members, their two labels
BOUNDARIES = "boundaries"  # mode, "pairs" or "same" or "words" or "shared"

MODES = {"all": (True, False, None), "blind": (False,), "assisted": (True,)}
# Longer than this on one item is a break, not a pace.
LONGEST_SECONDS = 120

Cell = tuple[Any, ...]
Counts = Counter[Cell]
"""Keyed by kind and then cell."""


def count(cases: Iterable[Case]) -> Counts:
    counts: Counts = Counter()
    for case in cases:
        add_share(counts, case)
    return counts


def add_share(counts: Counts, case: Case) -> None:
    verdict, status = case.verdict, case.status
    if verdict.state == WITHDRAWN:
        return
    counts[STATES, verdict.state, verdict.origin, verdict.label, case.audit] += 1
    counts[TOTALS, "wanted"] += status.wanted
    if case.marker:
        counts[MARKERS, case.marker, verdict.label] += 1
    values = list(column_values(case.metadata, BREAKDOWN_COLUMNS)) if case.metadata else []
    for column, value in values:
        counts[VALUES, column, value, verdict.label] += 1
    if not case.log:
        return
    counts[TOTALS, "skipped"] += status.skipped
    counts[TOTALS, "flagged"] += status.flagged
    rows = case.standing
    people = {row.member_id for row in rows if row.kind in (ANSWER, RULING)}
    for member in people:
        counts[PEOPLE, member] += 1
    for row in rows:
        if row.at and row.seconds and row.kind != SKIP and not row.source_id:
            day = int(row.at // 86_400)
            counts[PACE, day, "decisions"] += 1
            counts[PACE, day, "milliseconds"] += round(1000 * min(row.seconds, LONGEST_SECONDS))
    if len(people) > 1 and verdict.state != UNUSABLE:
        _add_agreement(counts, first_answers(rows))
    if case.guesses and (gold := verdict.gold):
        for method, guess in case.guesses.items():
            _add_outcome(counts, case, gold, method, guess, values)


def _add_outcome(
    counts: Counts,
    case: Case,
    gold: Answer,
    method: str,
    guess: Guess,
    values: list[tuple[str, str]],
) -> None:
    origin = case.verdict.origin
    scope, result = (method, case.audit, origin), outcome(gold, guess.label, guess.words)
    counts[OUTCOMES, *scope, *result] += 1
    for facet in [case.marker] if case.marker else _relation_facets(guess.relations):
        counts[FACETS, *scope, facet, *result] += 1
    for column, value in values:
        counts[COLUMNS, column, value, method, *result] += 1
    if "idiom" in (gold.label, guess.label):
        expected = set(gold.words if gold.label == "idiom" else ())
        found = set(guess.words if guess.label == "idiom" else ())
        for name, words in ("gold", expected), ("predicted", found), ("shared", expected & found):
            counts[WORDS, *scope, name] += len(words)
    # A threshold gets chosen from the curve, and nothing may be tuned on the audit sample.
    if not case.audit and not case.marker:
        hundredths = -1 if guess.score is None else int(guess.score * 100 + 1e-9)
        counts[CURVE, method, origin, gold.label, hundredths] += 1


def _relation_facets(relations: str) -> list[str]:
    facets = [name for digit, name in RELATION_TYPES.items() if digit in relations]
    if "1" in relations:
        facets.append(f"Type I, {'pronoun' if PRONOUN_SUBJECT in relations else 'other'} subject")
    return facets


def _add_agreement(counts: Counts, firsts: list[Row]) -> None:
    for mode, allowed in MODES.items():
        rows = sorted((r for r in firsts if r.assisted in allowed), key=lambda r: r.member_id or 0)
        if len(rows) < 2:
            continue
        # `metaphor` agrees with either age, so it takes the one that the others gave.
        ages = {row.label for row in rows} & {"live", "dead"}
        age = ages.pop() if len(ages) == 1 else "metaphor"
        rows = [row._replace(label=age) if row.label == "metaphor" else row for row in rows]
        counts[RATINGS, mode, *sorted(row.label for row in rows)] += 1
        for one, other in combinations(rows, 2):
            counts[PAIRS, mode, one.member_id, other.member_id, one.label, other.label] += 1
            if one.label == other.label == "idiom":
                counts[BOUNDARIES, mode, "pairs"] += 1
                counts[BOUNDARIES, mode, "same"] += one.words == other.words
                counts[BOUNDARIES, mode, "words"] += len(one.words) + len(other.words)
                counts[BOUNDARIES, mode, "shared"] += len(set(one.words) & set(other.words))


def store_counts(project: Project, change: Counts) -> None:
    database.insert(
        "annotator_tally",
        "project_id, kind, cell, total",
        [
            (project.pk, kind, orjson.dumps(cell).decode(), by)
            for (kind, *cell), by in change.items()
            if by
        ],
        "ON CONFLICT (project_id, kind, cell) DO UPDATE SET total = annotator_tally.total +"
        " excluded.total",
    )


def read_counts(project: Project, *kinds: str) -> dict[str, dict[Cell, int]]:
    return read_counts_of([project], *kinds)[0]


def read_counts_of(projects: Sequence[Project], *kinds: str) -> list[dict[str, dict[Cell, int]]]:
    found: dict[int, dict[str, dict[Cell, int]]] = {
        p.pk: {kind: {} for kind in kinds} for p in projects
    }
    if found:
        for project, kind, cell, total in database.select(
            "SELECT project_id, kind, cell, total FROM annotator_tally WHERE project_id IN"
            f" {database.slots(projects)} AND kind IN {database.slots(kinds)} AND total <> 0",
            [*found, *kinds],
        ):
            found[project][kind][tuple(orjson.loads(cell))] = total
    return list(found.values())


def read_curve_counts(project: Project, method: str) -> dict[Cell, int]:
    """Each method has hundreds of these, and a page draws one method's."""
    opening = f"[{orjson.dumps(method).decode()},"
    rows = database.select(
        "SELECT cell, total FROM annotator_tally"
        " WHERE project_id = %s AND kind = %s AND substr(cell, 1, %s) = %s",
        [project.pk, CURVE, len(opening), opening],
    )
    return {tuple(orjson.loads(cell)): total for cell, total in rows}
