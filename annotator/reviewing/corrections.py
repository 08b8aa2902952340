"""Correcting an item's text, which makes a new version of it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from annotator.errors import ConflictError
from annotator.ledger.case import Case
from annotator.ledger.changing import changing, writing
from annotator.ledger.identity import find_items, identity_of
from annotator.ledger.log import RULING, SKIP, Row
from annotator.models import EarlierText, Member, Prediction
from annotator.models.projects import ITEMS_PER_PROJECT
from annotator.predicting.runs import predict_items
from annotator.reviewing.decisions import ensure_present, existing_id
from classifier.errors import FiguraError
from classifier.files.limits import TEXT_CHARACTERS
from classifier.tasks import UNUSABLE
from classifier.text import Span, clean, words_within
from classifier.translation import tr

COMPARED_BY_LETTER = 1000
"""Characters. The time grows with their square, and the project's other writers are waiting."""
Change = tuple[str, int, int, int, int]
"""Its kind, and its start and end in the old text and in the new."""


def correct_text(member: Member, number: int, text: str, version: int) -> None:
    """Answers follow their words into the new text. Skips and `unusable` end with the old one."""
    project, text = member.project, clean(text)
    if not 0 < len(text) <= TEXT_CHARACTERS:
        raise FiguraError(
            tr("The text must have from 1 to {limit:,} characters.", limit=TEXT_CHARACTERS)
        )
    with writing(project):
        with changing(project, [existing_id(project, number)]) as (case,):
            ensure_present(case)
            if case.version != version:
                raise ConflictError(tr("Someone else has corrected this text since you opened it."))
            if text == case.text:
                return
            EarlierText.objects.create(
                item_id=case.id,
                version=case.version,
                text=case.text,
                identity=case.identity,
                corrected_by=member,
            )
            _rewrite(member, case, text)
        Prediction.objects.filter(item=case.id).delete()
        predict_items(project, range(number, number + 1))


def _rewrite(member: Member, case: Case, text: str) -> None:
    changes = list(_changes(case.text, text))

    def follow(span: Span) -> Span | None:
        parts = [
            (new + max(span[0] - old, 0), new + min(span[1], old_end) - old)
            if kind == "equal"
            else (new, new_end)
            for kind, old, old_end, new, new_end in changes
            if old < span[1] and span[0] < old_end and kind != "delete"
        ]
        return (parts[0][0], parts[-1][1]) if parts else None

    focus = case.focus and follow(case.focus)
    if case.focus and not focus:
        raise FiguraError(
            tr(
                "The correction removes “{text}”, which the item is about.",
                text=case.text[slice(*case.focus)],
            )
        )
    if focus and text[focus[0]].isalnum():
        whole = words_within(text, [focus])
        focus = min(focus[0], whole[0][0]), max(focus[1], whole[-1][1])
    if (markers := member.project.marker_set) and not focus and (hit := markers.principal(text)):
        focus, case.marker = hit

    identity = identity_of(text, focus)
    if (twin := find_items(member.project, [identity]).get(identity, case.id)) != case.id:
        raise FiguraError(
            tr("Item {number} already has this text.", number=twin % ITEMS_PER_PROJECT)
        )
    case.log = _still_valid(
        [
            row._replace(words=words_within(text, filter(None, map(follow, row.words))))
            for row in case.standing
            if row.kind != SKIP
        ]
    )
    case.text, case.focus, case.identity, case.guesses = text, focus, identity, {}
    case.version += 1


def _changes(old: str, new: str) -> Iterator[Change]:
    """Long texts are compared word by word, and then by letter where they differ."""
    if max(len(old), len(new)) <= COMPARED_BY_LETTER:
        yield from _compared(old, new)
        return
    words = [re.findall(r"\w+\W*|\W+", text) for text in (old, new)]
    in_old, in_new = ([0, *accumulate(map(len, each))] for each in words)
    for kind, *places in _compared(*words):
        start, end = (in_old[place] for place in places[:2])
        new_start, new_end = (in_new[place] for place in places[2:])
        if kind == "replace" and max(end - start, new_end - new_start) <= COMPARED_BY_LETTER:
            for finer, a, b, c, d in _compared(old[start:end], new[new_start:new_end]):
                yield finer, start + a, start + b, new_start + c, new_start + d
        else:
            yield kind, start, end, new_start, new_end


def _compared(old: Sequence[str], new: Sequence[str]) -> Sequence[Change]:
    return SequenceMatcher(None, old, new, autojunk=False).get_opcodes()


def _still_valid(rows: list[Row]) -> list[Row]:
    """Where an answer lapses, those that it had replaced or overruled must not come back."""
    kept: list[Row] = []
    for row in rows:
        if row.label != UNUSABLE and (row.label != "idiom" or len(row.words) > 1):
            kept.append(row)
        elif row.kind == RULING:
            kept = []
        elif row.member_id:
            kept = [earlier for earlier in kept if earlier.member_id != row.member_id]
    return kept
