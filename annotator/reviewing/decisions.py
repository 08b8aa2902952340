"""Saving and undoing one person's decision on one item."""

import time
from dataclasses import dataclass

from django.http import Http404

from annotator.errors import ConflictError
from annotator.ledger.case import Case
from annotator.ledger.changing import changing, rewind_queues
from annotator.ledger.gold import OPEN, WITHDRAWN
from annotator.ledger.log import ANSWER, RULING, SKIP, UNDO, Row
from annotator.ledger.settling import suggesting_method
from annotator.models import Claim, Member, Project
from annotator.reviewing.queue import hold, let_go
from classifier.errors import FiguraError
from classifier.idioms.markers import without_marker
from classifier.items import Answer
from classifier.tasks import IDIOMS, UNUSABLE, same_answer
from classifier.text import Words, words_within
from classifier.translation import tr, tr_count


@dataclass(frozen=True)
class Said:
    """A decision as a person gives it. With no label it is a skip."""

    label: str = ""
    words: Words = ()
    sense: str = ""
    borderline: bool = False
    flagged: bool = False
    note: str = ""
    seconds: float | None = None
    assisted: bool | None = None
    """Whether a suggestion or another's answer was visible. By default, whether one would be."""
    ruling: bool | None = None
    """By default, whether a reviewer outside the queue is judging others' work."""
    guideline: int | None = None
    token: str = ""
    """The sender's name for this decision, which makes sending it twice harmless."""
    seen: str | None = None
    """From the card that it answers, so that a stale page cannot overwrite newer work."""


def decide(member: Member, number: int, said: Said) -> Row:
    """Use it inside `writing`."""
    project = member.project
    with changing(project, [existing_id(project, number)]) as (case,):
        ensure_present(case)
        if resent := _already_stored(case, member, said.token):
            return resent
        answer = checked_answer(project, case, said.label, said.words)
        was_queued = let_go(member, case.id)
        # The queue shows nobody's answers, and nobody rules on what they were not shown.
        ruling = False if said.ruling is None and was_queued else said.ruling
        kind = kind_of(member, case, answer, ruling)
        _ensure_current(case, member, said.seen, kind)
        would_be_assisted = shows_suggestion(project, case) and bool(
            suggesting_method(project, case)
        )
        row = case.record(
            Row(
                kind,
                member.pk,
                answer.label,
                answer.words,
                sense=said.sense,
                borderline=said.borderline,
                flagged=said.flagged,
                note=said.note,
                at=round(time.time(), 3),
                seconds=said.seconds,
                assisted=would_be_assisted if said.assisted is None else said.assisted,
                guideline=min(
                    said.guideline or project.guideline_version, project.guideline_version
                ),
                token=said.token,
            )
        )
    if was_queued and kind == SKIP:
        # Others passed over it while it was claimed.
        rewind_queues(project)
    return row


def undo(member: Member, number: int, token: str = "", seen: str | None = None) -> Row:
    """Take back the member's latest decision on the item. Use it inside `writing`."""
    project = member.project
    with changing(project, [existing_id(project, number)]) as (case,):
        ensure_present(case)
        if resent := _already_stored(case, member, token):
            return resent
        _ensure_current(case, member, seen, UNDO)
        own = [row for row in case.standing if row.member_id == member.pk]
        if not own:
            raise FiguraError(tr("You have no decision on this item to undo."))
        row = case.record(
            Row(UNDO, member.pk, at=round(time.time(), 3), token=token, undoes=own[-1].token)
        )
    if len(own) == 1 and case.status.wanted > Claim.objects.filter(item=case.id).count():
        hold(member, case.id)
    return row


def existing_id(project: Project, number: int) -> int:
    if not 1 <= number <= project.size:
        raise Http404(tr("“{project}” has no item {number}.", project=project, number=number))
    return project.item_id(number)


def ensure_present(case: Case) -> None:
    if case.verdict.state == WITHDRAWN:
        raise Http404(tr("Item {number} went when its import was withdrawn.", number=case.number))


def shows_suggestion(project: Project, case: Case) -> bool:
    return project.show_suggestions and not case.audit


def last_seen(case: Case) -> str:
    """Names the item's present state."""
    return f"{case.version}:{case.log[-1].token if case.log else ''}"


def checked_answer(project: Project, case: Case, label: str, spans: Words) -> Answer:
    if label and label not in project.task.labels:
        raise FiguraError(
            tr(
                "“{label}” is not a label here. Choose from: {names}.",
                label=label,
                names=", ".join(project.task.labels),
            )
        )
    for start, end in spans:
        if not 0 <= start < end <= len(case.text):
            raise FiguraError(
                tr_count(
                    "[{start}, {end}] is not a span of this item's {count} character.",
                    "[{start}, {end}] is not a span of this item's {count} characters.",
                    len(case.text),
                    start=start,
                    end=end,
                )
            )
    if label in ("", "none", "literal", UNUSABLE):
        return Answer(label)
    words = words_within(case.text, spans)
    if project.task is IDIOMS and case.marker and case.focus:
        words = without_marker(case.text, words, case.focus)
    if label == "idiom" and len(words) < 2:
        raise FiguraError(tr("An idiom has two or more words, not counting the marker."))
    return Answer(label, words)


def kind_of(member: Member, case: Case, answer: Answer, ruling: bool | None = None) -> str:
    if not answer.label:
        return SKIP
    if ruling and not member.is_reviewer:
        raise FiguraError(tr("Only a reviewer can rule."))
    rows = case.standing
    if ruling is None:
        ruling = member.is_reviewer and _judges_others(member, case, answer)
    # A plain answer could not revise their own ruling, which outranks it.
    has_ruled = any(row.kind == RULING and row.member_id == member.pk for row in rows)
    return RULING if ruling or (has_ruled and member.is_reviewer) else ANSWER


def is_open_to_reviewers(case: Case) -> bool:
    """Whether a reviewer's card shows the answers. Otherwise theirs is one more opinion."""
    return case.verdict.state != OPEN or case.status.flagged


def _judges_others(member: Member, case: Case, answer: Answer) -> bool:
    others = [row for row in case.standing if row.member_id != member.pk]
    if not is_open_to_reviewers(case):
        return False
    # Even confirming a person is a ruling. Were only corrections left out, agreement would be 1.
    if any(row.member_id and (row.kind != SKIP or row.flagged) for row in others):
        return True
    return any(
        not same_answer(answer, row.answer)
        or (answer.words and row.words not in ((), answer.words))
        for row in others
        if row.kind != SKIP
    )


def _already_stored(case: Case, member: Member, token: str) -> Row | None:
    for row in case.log if token else ():
        if row.token == token:
            if row.member_id != member.pk:
                raise ConflictError(tr("Another person's decision on this item has that token."))
            return row
    return None


def _ensure_current(case: Case, member: Member, seen: str | None, kind: str) -> None:
    if seen is None:
        return
    version, _, token = seen.partition(":")
    if version != str(case.version):
        raise ConflictError(tr("A reviewer has corrected this item's text since you opened it."))
    tokens = [row.token for row in case.log]
    since = case.log[tokens.index(token) + 1 :] if token in tokens else case.log
    if any(row.member_id == member.pk for row in since):
        raise ConflictError(tr("You have decided this item elsewhere since this page showed it."))
    if kind == RULING and any(row.kind != SKIP for row in since):
        raise ConflictError(tr("Someone else has answered this item since you opened it."))
