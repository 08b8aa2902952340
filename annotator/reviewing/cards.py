"""An item as one person may see it while reviewing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from django.core.exceptions import PermissionDenied

from annotator.database import select
from annotator.ledger.case import Case
from annotator.ledger.log import FILE_LABEL, RULING, SKIP, Row, latest_answers
from annotator.ledger.settling import suggesting_method
from annotator.ledger.storage import load_cases, load_evidence, read_evidence
from annotator.models import Member, Project
from annotator.models.jobs import current_language
from annotator.reviewing.decisions import (
    ensure_present,
    existing_id,
    is_open_to_reviewers,
    last_seen,
    shows_suggestion,
)
from classifier import items
from classifier.idioms.snippets import snippet_span
from classifier.tasks import IDIOMS
from classifier.text import Span, Words, word_spans
from classifier.translation import tr
from classifier.wording import worded


@dataclass(frozen=True)
class Reason:
    """One piece of evidence."""

    kind: str
    """A short heading, such as "Type II" or "Known idiom"."""
    text: str
    """A sentence for the reviewer."""
    language: str
    """That of `text`: the reader's, unless it was stored as finished text."""
    pieces: list[str]
    """`text` in pieces, of which every second is quoted, in the project's language."""
    words: Words
    """The words that it is about, which the review page marks."""
    figurative: bool | None
    """Which way it points, if either."""
    details: Mapping[str, Any]
    """The same facts for programs, as JSON values."""

    @classmethod
    def of(cls, given: items.Reason, written_in: str = "en") -> Self:
        said = worded(given.wording)
        language = current_language() if said.is_translated else written_in
        return cls(
            given.kind,
            said.text,
            language,
            said.pieces,
            given.words,
            given.figurative,
            given.details,
        )


@dataclass(frozen=True)
class Suggestion:
    method: str
    label: str | None
    score: float | None
    novelty: float | None
    words: Words
    evidence: tuple[Reason, ...]

    @classmethod
    def of(cls, case: Case, method: str, evidence: Mapping[tuple[int, str], str]) -> Self:
        guess = case.guesses[method]
        reasons = tuple(map(Reason.of, read_evidence(evidence.get((case.id, method), ""))))
        return cls(method, guess.label or None, guess.score, guess.novelty, guess.words, reasons)


@dataclass(frozen=True)
class Opinion:
    """A row of the log, for people to read."""

    kind: str
    by: str
    label: str
    words: Words
    sense: str
    borderline: bool
    flagged: bool
    note: str
    at: datetime | None

    @classmethod
    def of(cls, row: Row, names: Mapping[int, str]) -> Self:
        by = names[row.member_id] if row.member_id else row.origin or "import"
        at = None if row.at is None else datetime.fromtimestamp(row.at, UTC)
        return cls(
            row.kind, by, row.label, row.words, row.sense, row.borderline, row.flagged, row.note, at
        )


@dataclass(frozen=True)
class Gold:
    state: str
    label: str
    words: Words
    origin: str


@dataclass(frozen=True)
class Card:
    number: int
    version: int
    text: str
    tokens: Words
    focus: Span | None
    snippet: Span | None
    source: str
    audit: bool
    suggestion: Suggestion | None
    mine: Opinion | None
    gold: Gold | None
    """With `answers`, only for a reviewer outside the queue, on a decided or flagged item."""
    answers: list[Opinion] | None
    seen: str


def member_names(project: Project) -> dict[int, str]:
    return dict(select("SELECT id, name FROM annotator_member WHERE project_id = %s", [project.pk]))


def cards_for(member: Member, ids: Sequence[int], *, with_answers: bool = False) -> list[Card]:
    project, cases = member.project, load_cases(ids)
    with_answers = with_answers and member.is_reviewer
    names = member_names(project) if with_answers else {member.pk: member.name}
    evidence = load_evidence([case.id for case in cases if case.guesses])
    cards = []
    for case in cases:
        rows = case.standing
        own = [row for row in rows if row.member_id == member.pk]
        answered = [row for row in own if row.kind != SKIP] or own
        method = suggesting_method(project, case) if shows_suggestion(project, case) else None
        is_revealed = with_answers and is_open_to_reviewers(case)
        is_snippet = project.task is IDIOMS
        cards.append(
            Card(
                number=case.number,
                version=case.version,
                text=case.text,
                tokens=word_spans(case.text),
                focus=case.focus,
                snippet=snippet_span(case.text, case.focus, project.language)
                if is_snippet and case.focus
                else None,
                source=str(case.metadata.get("source", ""))[:200],
                audit=case.audit,
                suggestion=Suggestion.of(case, method, evidence) if method else None,
                mine=Opinion.of(answered[-1], names) if own else None,
                gold=Gold(*case.verdict) if is_revealed else None,
                answers=[Opinion.of(row, names) for row in _last_words(rows)]
                if is_revealed
                else None,
                seen=last_seen(case),
            )
        )
    return cards


def _last_words(rows: list[Row]) -> list[Row]:
    rulings = [row for row in rows if row.kind == RULING]
    from_files = [row for row in rows if row.kind == FILE_LABEL]
    questions = [row for row in rows if row.kind == SKIP and (row.flagged or row.note)]
    return from_files + latest_answers(rows) + rulings[-1:] + questions


def card_of(member: Member, number: int) -> Card:
    """An annotator may open only what they hold or have decided."""
    item_id = existing_id(member.project, number)
    (case,) = load_cases([item_id])
    ensure_present(case)
    is_theirs = any(row.member_id == member.pk for row in case.log)
    if not (member.is_reviewer or is_theirs or member.claims.filter(item=item_id).exists()):
        raise PermissionDenied(tr("Annotators open only the items that the queue has given them."))
    return cards_for(member, [item_id], with_answers=True)[0]


def recent_cards(member: Member, count: int) -> list[Card]:
    """What the member decided last, newest first."""
    own = member.decisions.filter(source=None, in_bulk=False).order_by("-id")
    ids = list(dict.fromkeys(own.values_list("item", flat=True)[: 3 * count]))[:count]
    return [card for card in cards_for(member, ids) if card.mine]
