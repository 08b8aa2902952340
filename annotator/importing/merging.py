"""Adding what a file says of an item to what is known of it, overwriting no one's work."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Any

from annotator.database import write_transaction
from annotator.ledger.case import Case
from annotator.ledger.columns import as_list
from annotator.ledger.gold import derive_gold
from annotator.ledger.log import ANSWER, FILE_LABEL, RULING, Row
from annotator.models import Import, Run
from classifier.files.records import ADJUDICATED, AGREED, IMPORTED, PSEUDONYM, FileDecision, Record
from classifier.methods import methods_of
from classifier.text import Words, move_span
from classifier.wording import in_english, say

OTHER_IDS = "other_ids"


class Merger:
    def __init__(self, source: Import) -> None:
        self.source, self.project = source, source.project
        self.own_methods = {method.name for method in methods_of(self.project.task)}
        self.people: dict[str, int] = {}
        self.runs: dict[str, int] = {}

    def add_answers(self, case: Case, record: Record) -> None:
        """The record's labels, decisions and predictions."""
        if record.label or record.decisions or record.imported:
            self._add_rows(
                case,
                [
                    row._replace(words=_moved(row.words, record, case))
                    for row in self._rows(case, record)
                ],
            )
        for method, said in record.predictions.items():
            # An export's copy of our own method's prediction only stands in until a worker's.
            if method not in self.own_methods or method not in case.guesses:
                if record.text != case.text:
                    said = replace(said, words=_moved(said.words, record, case))
                case.predicted(method, self._run(method), said)

    def _rows(self, case: Case, record: Record) -> list[Row]:
        source = self.source.pk
        rows = [
            Row(FILE_LABEL, None, old.label, old.words, old.origin, source_id=source)
            for old in record.imported
        ]
        if record.decisions and not self._is_pseudonymous_copy(case, record):
            rows += map(self._decision, record.decisions)
        if record.label:
            origin = record.origin or IMPORTED
            if origin in (AGREED, ADJUDICATED):
                derived = derive_gold(rows, people_required=1)
                # It only sums up answers that the file, or the item, already has.
                for gold in derived, derive_gold(case.standing, people_required=1):
                    if (gold.label, gold.words) == (
                        record.label,
                        _moved(record.words, record, case),
                    ):
                        return rows
                origin = IMPORTED
            rows.append(Row(FILE_LABEL, None, record.label, record.words, origin, source_id=source))
        return rows

    def _is_pseudonymous_copy(self, case: Case, record: Record) -> bool:
        """Whether the record is this project's own export, with its people's names replaced."""
        if not case.log or not all(said.by.startswith(PSEUDONYM) for said in record.decisions):
            return False
        made = {
            (row.label, _moment(row.at))
            for row in case.standing + [row for row in case.log if not row.source_id]
            if row.member_id in self._named_people
        }
        return all(
            (said.label, _moment(said.at.timestamp() if said.at else None)) in made
            for said in record.decisions
        )

    @cached_property
    def _named_people(self) -> set[int]:
        named = self.project.members.exclude(name__startswith=PSEUDONYM)
        return set(named.values_list("id", flat=True))

    def _decision(self, said: FileDecision) -> Row:
        if said.by not in self.people:
            with write_transaction():
                self.people[said.by] = self.project.members.get_or_create(name=said.by)[0].pk
        return Row(
            RULING if said.ruling else ANSWER,
            self.people[said.by],
            said.label,
            said.words,
            sense=said.sense,
            borderline=said.borderline,
            flagged=said.flagged,
            note=said.note,
            at=said.at.timestamp() if said.at else None,
            seconds=said.seconds,
            assisted=said.assisted,
            guideline=said.guideline,
            in_bulk=said.bulk,
            source_id=self.source.pk,
        )

    def _add_rows(self, case: Case, rows: list[Row]) -> None:
        # What people said here, or took back, is newer than any file's copy of it.
        worked_here = {row.member_id for row in case.log if row.member_id and not row.source_id}
        is_ruled_here = any(row.kind == RULING and not row.source_id for row in case.log)
        known = Counter(map(_gist, case.standing))
        for row in rows:
            if row.member_id in worked_here or (row.kind == RULING and is_ruled_here):
                continue
            if known[_gist(row)] <= 0:
                case.record(row)
            # A person may return to an earlier answer, but a file's label counts once.
            known[_gist(row)] += 1 if row.kind == FILE_LABEL else -1

    def _run(self, method: str) -> int:
        if method not in self.runs:
            wording = say("Imported from {name}", name=self.source.name)
            run = Run(
                project=self.project,
                method=method,
                current=False,
                outside=True,
                inputs={"source": self.source.pk},
                description=in_english(wording)[:200],
                wording=wording,
            )
            with write_transaction():
                run.save()
            self.runs[method] = run.pk
        return self.runs[method]


def _gist(row: Row) -> tuple[object, ...]:
    return row.kind, row.member_id, row.label, row.words, row.origin, _moment(row.at)


def _moment(at: float | None) -> float | None:
    return None if at is None else round(at, 3)


def _moved(words: Words, record: Record, case: Case) -> Words:
    if record.text == case.text:
        return words
    return tuple(move_span(word, record.text, case.text) for word in words)


def add_metadata(case: Case, record: Record) -> dict[str, list[Any]]:
    """A column with two values becomes a list of them. Returns the values that were new."""
    offered = dict(record.metadata)
    if record.id is not None and str(record.id) != str(
        case.number if case.file_id is None else case.file_id
    ):
        offered[OTHER_IDS] = [*as_list(offered.get(OTHER_IDS, [])), record.id]
    added = {}
    for column, value in offered.items():
        held = as_list(case.metadata.get(column, []))
        if new := [each for each in as_list(value) if each not in held and each not in ("", None)]:
            kept = [each for each in held if each not in ("", None)]
            case.metadata[column] = kept + new if kept else value
            added[column] = new
    return added
