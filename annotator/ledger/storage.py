"""Cases to and from their tables, in a fixed number of queries."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import orjson

from annotator import database
from annotator.database import Insertion
from annotator.ledger.case import Case, Guess, Status
from annotator.ledger.gold import WITHDRAWN, Verdict
from annotator.ledger.log import Row
from annotator.ledger.search import delete_documents
from annotator.models import Project
from classifier.items import Reason
from classifier.scoring import outcome
from classifier.text import Words

_ITEM_COLUMNS = (
    "id, identity, text, version, focus_start, focus_end, marker, file_id, metadata, audit, "
    "state, label, words, origin, skipped, flagged, wanted, place"
)
_LOG_COLUMNS = ", ".join(Row._fields)
_GUESS_COLUMNS = ", ".join(Guess._fields)
_WORDS_IN_ROW = Row._fields.index("words")


def load_cases(ids: Sequence[int]) -> list[Case]:
    """In the order given."""
    found = _load(f"IN {database.slots(ids)}", ids) if ids else {}
    return [found[item_id] for item_id in ids if item_id in found]


def load_range(first_id: int, last_id: int) -> list[Case]:
    return list(_load("BETWEEN %s AND %s", [first_id, last_id]).values())


def all_cases(project: Project, batch: int = 2000) -> Iterator[Case]:
    """In import order, without the withdrawn."""
    first, last = project.id_range
    for start in range(first, last + 1, batch):
        for case in load_range(start, min(start + batch - 1, last)):
            if case.verdict.state != WITHDRAWN:
                yield case


def _load(condition: str, parameters: Sequence[int]) -> dict[int, Case]:
    cases = {
        row[0]: _case(row)
        for row in database.select(
            f"SELECT {_ITEM_COLUMNS} FROM annotator_item WHERE id {condition} ORDER BY id",
            parameters,
        )
    }
    for item_id, version, row in _log_rows(condition, parameters):
        if item_id in cases and version == cases[item_id].version:
            cases[item_id].log.append(row)
    for item_id, method, run_id, label, score, novelty, words, relations in database.select(
        f"SELECT item_id, method, {_GUESS_COLUMNS} FROM annotator_prediction "
        f"WHERE item_id {condition} ORDER BY item_id, method",
        parameters,
    ):
        if item_id in cases:
            cases[item_id].guesses[method] = Guess(
                run_id, label, score, novelty, _words(words), relations
            )
    return cases


def load_history(item_id: int) -> list[tuple[int, Row]]:
    """Every row of the item's log, with the version of the text that it is about."""
    return [(version, row) for _, version, row in _log_rows("= %s", [item_id])]


def _log_rows(condition: str, parameters: Sequence[int]) -> Iterator[tuple[int, int, Row]]:
    for item_id, version, *fields in database.select(
        f"SELECT item_id, version, {_LOG_COLUMNS} FROM annotator_decision "
        f"WHERE item_id {condition} ORDER BY item_id, id",
        parameters,
    ):
        fields[_WORDS_IN_ROW] = _words(fields[_WORDS_IN_ROW])
        yield item_id, version, Row._make(fields)


def load_evidence(ids: Sequence[int]) -> dict[tuple[int, str], str]:
    """By item and method, for `read_evidence` to open those that are needed."""
    if not ids:
        return {}
    rows = database.select(
        "SELECT item_id, method, evidence FROM annotator_prediction WHERE item_id IN"
        f" {database.slots(ids)}",
        ids,
    )
    return {(item_id, method): evidence for item_id, method, evidence in rows}


def read_evidence(stored: str) -> tuple[Reason, ...]:
    return tuple(map(Reason.from_json, orjson.loads(stored))) if stored else ()


def _case(row: tuple[Any, ...]) -> Case:
    item_id, identity, text, version, start, end, marker, file_id, metadata, audit = row[:10]
    return Case(
        item_id,
        identity,
        text,
        version,
        None if start is None else (start, end),
        marker,
        orjson.loads(file_id) if file_id else None,
        orjson.loads(metadata) if metadata else {},
        audit,
        _verdict(row[10:14]),
        Status._make(row[14:]),
        [],
        {},
        {},
    )


@lru_cache(maxsize=1000)
def _verdict(stored: tuple[str, str, str, str]) -> Verdict:
    state, label, words, origin = stored
    return Verdict(state, label, _words(words), origin)


@lru_cache(maxsize=10_000)
def _words(stored: str) -> Words:
    return tuple(map(tuple, orjson.loads(stored))) if stored else ()


def _json(value: object) -> str:
    return orjson.dumps(value).decode() if value else ""


def item_row(case: Case) -> tuple[Any, ...]:
    state, label, words, origin = case.verdict
    return (
        case.id,
        case.identity,
        case.text,
        case.version,
        *(case.focus or (None, None)),
        case.marker,
        "" if case.file_id is None else orjson.dumps(case.file_id).decode(),
        _json(case.metadata),
        case.audit,
        state,
        label,
        _json(words),
        origin,
        *case.status,
    )


def new_items(project: Project, cases: Sequence[Case]) -> Insertion:
    rows = [(project.pk, *item_row(case)) for case in cases]
    return Insertion("annotator_item", f"project_id, {_ITEM_COLUMNS}", rows)


def update_item(before: tuple[Any, ...], after: tuple[Any, ...]) -> tuple[str, list[Any]]:
    """The statement that sets only what changed, which spares the indexes on the rest."""
    names = _ITEM_COLUMNS.split(", ")
    changed = {name: new for name, old, new in zip(names, before, after, strict=True) if old != new}
    assignments = ", ".join(f"{name} = %s" for name in changed)
    return f"UPDATE annotator_item SET {assignments} WHERE id = %s", [*changed.values(), after[0]]


def new_log_rows(rows: Sequence[tuple[Case, Row]]) -> Insertion:
    return Insertion(
        "annotator_decision",
        f"item_id, version, {_LOG_COLUMNS}",
        [
            (
                case.id,
                case.version,
                *row[:_WORDS_IN_ROW],
                _json(row.words),
                *row[_WORDS_IN_ROW + 1 :],
            )
            for case, row in rows
        ],
    )


def fresh_predictions(cases: Sequence[Case]) -> Insertion:
    columns = f"{_GUESS_COLUMNS}, gold, boundary, evidence"
    rows = []
    for case in cases:
        for method, said in case.fresh.items():
            run_id, label, score, novelty, words, relations = guess = case.guesses[method]
            stored = case.id, method, run_id, label, score, novelty, _json(words), relations
            evidence = _json([reason.as_json() for reason in said.evidence])
            rows.append((*stored, *_against_gold(case, guess), evidence))
        case.fresh.clear()
    replacements = ", ".join(f"{name} = excluded.{name}" for name in columns.split(", "))
    return Insertion(
        "annotator_prediction",
        f"item_id, method, {columns}",
        rows,
        f"ON CONFLICT (item_id, method) DO UPDATE SET {replacements}",
    )


def compare_predictions_with_gold(cases: Sequence[Case]) -> None:
    database.execute_many(
        "UPDATE annotator_prediction SET gold = %s, boundary = %s WHERE item_id = %s AND method"
        " = %s",
        [
            (*_against_gold(case, guess), case.id, method)
            for case in cases
            for method, guess in case.guesses.items()
        ],
    )


def _against_gold(case: Case, guess: Guess) -> tuple[str, str]:
    if gold := case.verdict.gold:
        return gold.label, outcome(gold, guess.label, guess.words).boundary
    return "", ""


def delete_range(first_id: int, last_id: int) -> None:
    delete_documents(first_id, last_id)
    for table, column in (
        ("repeat", "item_id"),
        ("claim", "item_id"),
        ("earliertext", "item_id"),
        ("decision", "item_id"),
        ("prediction", "item_id"),
        ("item", "id"),
    ):
        database.execute(
            f"DELETE FROM annotator_{table} WHERE {column} BETWEEN %s AND %s", [first_id, last_id]
        )
