"""Items as the records that every format is written from."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime

from annotator.browsing.filters import Filters
from annotator.ledger.case import Case
from annotator.ledger.log import ANSWER, FILE_LABEL, RULING, SKIP, Row
from annotator.ledger.storage import all_cases, load_cases
from classifier.files.records import IMPORTED, MODEL_LABELLED, FileDecision, FileLabel, Record


def selected_cases(filters: Filters) -> Iterator[Case]:
    if not filters.chosen:
        yield from all_cases(filters.project)
        return
    after = 0
    while cases := load_cases(filters.ids(after, 2000)):
        yield from cases
        after = cases[-1].number


def count_annotated_skips(cases: Iterable[Case]) -> int:
    rows = (row for case in cases for row in case.standing)
    return sum(row.kind == SKIP and bool(row.note or row.flagged) for row in rows)


def gold_record(case: Case) -> Record:
    _, label, words, origin = case.verdict
    file_id = case.number if case.file_id is None else case.file_id
    return Record(
        case.text,
        file_id,
        case.focus,
        case.marker,
        label or None,
        words,
        origin or None,
        metadata=case.metadata,
    )


def full_record(names: Mapping[int, str], case: Case) -> Record:
    record = gold_record(case)
    record.audit = case.audit
    record.predictions = {method: guess.prediction for method, guess in case.guesses.items()}
    if rows := case.standing:
        record.decisions = [_decision(row, names) for row in rows if row.kind in (ANSWER, RULING)]
        labels = [
            FileLabel(row.label, row.words, row.origin) for row in rows if row.kind == FILE_LABEL
        ]
        if len(labels) > 1 or record.origin not in (IMPORTED, MODEL_LABELLED):
            record.imported = labels
    return record


def _decision(row: Row, names: Mapping[int, str]) -> FileDecision:
    return FileDecision(
        by=names[row.member_id or 0],
        label=row.label,
        words=row.words,
        sense=row.sense,
        borderline=row.borderline,
        flagged=row.flagged,
        note=row.note,
        at=None if row.at is None else datetime.fromtimestamp(row.at, UTC),
        seconds=row.seconds,
        assisted=row.assisted,
        ruling=row.kind == RULING,
        bulk=row.in_bulk,
        guideline=row.guideline,
    )
