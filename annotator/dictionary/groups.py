"""Reviewing a candidate's occurrences together."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from annotator.browsing.bulk import decide_in_bulk, start_bulk_undo
from annotator.dictionary.due import ask_for_update
from annotator.dictionary.standing import (
    BY_CATCH,
    IDIOM,
    WAITING,
    Status,
    save_recounted,
    standing_of,
    words_of,
)
from annotator.errors import ConflictError
from annotator.jobs.running import run_here
from annotator.ledger.case import Case
from annotator.ledger.changing import BATCH, mark_ungrouped, writing
from annotator.ledger.gold import OPEN
from annotator.ledger.storage import load_cases
from annotator.models import Bulk, Entry, Member, Occurrence, Project, Revision
from annotator.reviewing.decisions import checked_answer
from classifier.dictionary.fitting import Lemmatised
from classifier.errors import FiguraError
from classifier.items import Answer
from classifier.text import Span, Words, word_spans, words_within
from classifier.translation import tr

MOST_LINES = BATCH
"""Nobody should decide more than they were shown. A larger group comes up again."""


@dataclass(frozen=True)
class Line:
    number: int
    version: int
    text: str
    focus: Span | None
    words: Words
    state: str
    source: str


@dataclass(frozen=True)
class Marking:
    """A line's words. With none given, they are as suggested."""

    number: int
    words: Words = ()
    version: int | None = None


def lines_of(occurrences: Sequence[Occurrence]) -> list[Line]:
    return [_line(each, case) for each, case in _with_cases(occurrences)]


def _line(occurrence: Occurrence, case: Case) -> Line:
    # The text may have been corrected since the occurrence was stored.
    words = words_within(case.text, words_of(occurrence))
    return Line(
        case.number, case.version, case.text, case.focus, words, occurrence.state, occurrence.source
    )


def _with_cases(occurrences: Sequence[Occurrence]) -> list[tuple[Occurrence, Case]]:
    cases = {case.id: case for case in load_cases([each.pk for each in occurrences])}
    return [(each, cases[each.pk]) for each in occurrences if each.pk in cases]


def _waiting(member: Member, found: QuerySet[Occurrence]) -> list[tuple[Occurrence, Case]]:
    """Checked against the items themselves, which the stored groups follow with a delay."""
    waiting = found.filter(state=WAITING).order_by("-is_unanswered", "-score", "id")[:MOST_LINES]
    return [
        (each, case)
        for each, case in _with_cases(list(waiting))
        if case.verdict.state == OPEN
        and not case.audit
        and not any(row.member_id == member.pk and row.label for row in case.standing)
    ]


def with_marker(entry: Entry, marker: str) -> QuerySet[Occurrence]:
    """With no marker, all of its occurrences."""
    return entry.occurrences.filter(marker=marker) if marker else entry.occurrences.all()


def group_of(member: Member, entry: Entry, marker: str = "") -> list[Line]:
    """The likeliest first, so that the lines to leave out gather at the end."""
    return [_line(*pair) for pair in _waiting(member, with_marker(entry, marker))]


def fit_boundary(member: Member, entry: Entry, example: Marking, marker: str = "") -> list[Marking]:
    """The same words in each line of the group that has them, however inflected or ordered."""
    pairs = _waiting(member, with_marker(entry, marker))
    chosen = next((pair for pair in pairs if pair[1].number == example.number), None)
    if chosen is None:
        raise ConflictError(
            tr("Item {number} is no longer waiting in this group.", number=example.number)
        )
    # Checked as for a label that takes any number of words, since the boundary is still moving.
    words = checked_answer(member.project, chosen[1], BY_CATCH[0], example.words).words
    places = [word_spans(chosen[1].text).index(word) for word in words]
    fitted, pattern = [Marking(example.number, words)], []
    if lemmatised := _lemmatised(*chosen):
        pattern = lemmatised.at(places)
    for occurrence, case in pairs:
        lemmatised = _lemmatised(occurrence, case)
        if case is not chosen[1] and lemmatised and (found := lemmatised.fit(pattern)):
            spans = word_spans(case.text)
            fitted.append(Marking(case.number, tuple(spans[place] for place in found)))
    return fitted


def _lemmatised(occurrence: Occurrence, case: Case) -> Lemmatised | None:
    is_current = occurrence.lemmas.count(" ") + 1 == len(word_spans(case.text))
    return Lemmatised(occurrence.lemmas, occurrence.anchor) if is_current else None


def decide_group(
    member: Member,
    entry: Entry,
    label: str,
    lines: Sequence[Marking] | None = None,
    marker: str = "",
) -> Revision:
    """Give one label to these lines, or to the whole group. Lines decided meanwhile are spared."""
    project = member.project
    with writing(project):
        entry = live(entry)
        given = {project.item_id(line.number): line for line in lines or ()}
        found = with_marker(entry, marker)
        pairs = _waiting(member, found if lines is None else found.filter(pk__in=given))
        if not pairs:
            raise ConflictError(tr("None of these lines is waiting any more. Reload the page."))
        answers = {
            case.id: _answer(project, case, label, given.get(case.id), words_of(each))
            for each, case in pairs
        }
        bulk = Bulk.objects.create(member=member, label=label)
        decide_in_bulk(bulk, list(answers), lambda case: answers[case.id])
        bulk.refresh_from_db()
        for each, case in _with_cases([each for each, _ in pairs]):
            state, words, _ = standing_of(project, case, words_of(each))
            # With other words it belongs to another entry, which only the update can find.
            each.state = state if words == words_of(each) else ""
            each.save(update_fields=["state"])
        _follow_verdict(entry, bulk, is_most=2 * len(pairs) > min(entry.waiting, MOST_LINES))
        save_recounted(project, entry)
        ask_for_update(project)
        return Revision.objects.create(
            entry=entry, member=member, kind="verdict", version=entry.version, bulk=bulk
        )


def _answer(project: Project, case: Case, label: str, line: Marking | None, words: Words) -> Answer:
    if line and line.version not in (None, case.version):
        raise ConflictError(
            tr("The text of item {number} has been corrected. Reload the page.", number=case.number)
        )
    try:
        return checked_answer(project, case, label, line.words if line and line.words else words)
    except FiguraError as error:
        raise FiguraError(tr("Item {number}: {error}", number=case.number, error=error)) from None


def _follow_verdict(entry: Entry, bulk: Bulk, *, is_most: bool) -> None:
    """Refusing a few literal uses, or any use of an idiom with gold, does not reject the idiom."""
    is_refusal = bulk.label not in (IDIOM, "unusable")
    if is_refusal and is_most and entry.status == Status.CANDIDATE and not entry.is_bare:
        entry.chosen_status, entry.chosen_by = Status.REJECTED, bulk
        entry.version += 1


def undo_verdict(member: Member, revision: Revision) -> None:
    project, bulk = member.project, revision.bulk
    if bulk is None or bulk.member_id != member.pk:
        raise FiguraError(tr("Only the person who gave a verdict can undo it."))
    run_here(start_bulk_undo(bulk))
    with writing(project):
        entry = Entry.objects.get(pk=revision.entry.merged_into_id or revision.entry_id)
        reopened = list(Occurrence.objects.filter(pk__in=bulk.decisions.values("item")))
        others = project.entries.filter(
            pk__in={each.entry_id or 0 for each in reopened} - {entry.pk}
        )
        for each, case in _with_cases(reopened):
            state, words, score = standing_of(project, case)
            if state == WAITING:
                # Back in the group at once. The update will correct the key.
                each.entry, each.state, each.words, each.score = entry, state, words, score
                each.key, each.phrase = (each.key, each.phrase) if each.is_pinned else ("", "")
                each.save()
        mark_ungrouped(project, [each.pk for each in reopened])
        save_recounted(project, entry, *others)
        ask_for_update(project)


def last_verdict(member: Member) -> Revision | None:
    verdicts = member.revisions.filter(kind="verdict", bulk__undone=False)
    return verdicts.select_related("entry", "bulk").order_by("-id").first()


def live(entry: Entry) -> Entry:
    """The entry as it is now. Use it inside `writing`."""
    found = Entry.objects.filter(pk=entry.pk, merged_into=None).first()
    if found is None:
        raise ConflictError(
            tr("“{entry}” has been merged into another entry, or has no lines left.", entry=entry)
        )
    return found
