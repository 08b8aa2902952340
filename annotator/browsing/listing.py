"""A page of selected items, and one item's whole story."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from annotator.browsing.filters import Filters
from annotator.ledger.case import Case
from annotator.ledger.search import Phrase, terms
from annotator.ledger.storage import load_cases, load_evidence, load_history
from annotator.models import EarlierText, Project
from annotator.predicting.runs import method_names
from annotator.reviewing.cards import Gold, Opinion, Suggestion, member_names
from annotator.reviewing.decisions import ensure_present, existing_id
from classifier.text import Span, Words, word_spans

PAGE = 50
# Counting every match would cost time in proportion to the project.
MOST_COUNTED = 1000


@dataclass(frozen=True)
class Listed:
    number: int
    id: str | int | None
    version: int
    text: str
    focus: Span | None
    marker: str
    audit: bool
    flagged: bool
    gold: Gold
    predictions: list[Suggestion]
    metadata: dict[str, Any]

    @classmethod
    def of(cls, case: Case, methods: list[str], evidence: Any = None) -> Self:
        shown = [] if case.is_blind else [method for method in methods if method in case.guesses]
        return cls(
            case.number,
            case.file_id,
            case.version,
            case.text,
            case.focus,
            case.marker,
            case.audit,
            case.status.flagged,
            Gold(*case.verdict),
            [Suggestion.of(case, method, evidence or {}) for method in shown],
            case.metadata,
        )


@dataclass(frozen=True)
class Page:
    results: list[Listed]
    count: int
    """How many match from this page on, up to `MOST_COUNTED` + 1."""
    next_after: int | None


def page_of(filters: Filters, after: int = 0, size: int = PAGE) -> Page:
    ids = filters.ids(after, MOST_COUNTED + 1)
    results = [Listed.of(case, filters.methods) for case in load_cases(ids[:size])]
    return Page(results, len(ids), results[-1].number if len(ids) > size else None)


_terms_of = lru_cache(maxsize=4096)(terms)


def matched_words(text: str, phrases: list[Phrase]) -> Words:
    """Where a search's phrases stand in the text."""
    found = [(term, span) for span in word_spans(text) for term in _terms_of(text[slice(*span)])]
    spans = []
    for (*head, last), is_prefix in phrases:
        for start, (term, (_, end)) in enumerate(found[len(head) :]):
            is_last = term.startswith(last) if is_prefix else term == last
            if is_last and [each for each, _ in found[start : start + len(head)]] == head:
                spans.append((found[start][1][0], end))
    return tuple(sorted(spans))


@dataclass(frozen=True)
class ItemEvent:
    version: int
    text: str
    said: Opinion
    undone: bool
    assisted: bool | None
    in_bulk: bool
    seconds: float | None
    guideline: int | None


@dataclass(frozen=True)
class Story:
    item: Listed
    history: list[ItemEvent]
    earlier_texts: list[str]


def story_of(project: Project, number: int) -> Story:
    (case,) = load_cases([existing_id(project, number)])
    ensure_present(case)
    earlier = dict(
        EarlierText.objects.filter(item=case.id).order_by("version").values_list("version", "text")
    )
    names, log = member_names(project), load_history(case.id)
    undone = {row.undoes for _, row in log}
    history = [
        ItemEvent(
            version,
            earlier.get(version, case.text),
            Opinion.of(row, names),
            row.token in undone,
            row.assisted,
            row.in_bulk,
            row.seconds,
            row.guideline,
        )
        for version, row in log
    ]
    item = Listed.of(case, method_names(project), load_evidence([case.id]))
    return Story(item, history, list(earlier.values()))
