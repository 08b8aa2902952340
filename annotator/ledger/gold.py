"""The one function that says what an item's truth is."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from annotator.ledger.log import FILE_LABEL, RULING, Row, latest_answers
from classifier.files.records import ADJUDICATED, AGREED, IMPORTED, MODEL_LABELLED
from classifier.items import Answer
from classifier.tasks import UNUSABLE, same_answer
from classifier.text import Words

OPEN, GOLD, DISPUTED, WITHDRAWN = "open", "gold", "disputed", "withdrawn"


class Verdict(NamedTuple):
    state: str = OPEN
    label: str = ""
    words: Words = ()
    origin: str = ""

    @property
    def gold(self) -> Answer | None:
        """What methods are scored against. Unusable items have none."""
        return Answer(self.label, self.words) if self.state == GOLD else None


_UNDECIDED = Verdict()


def derive_gold(rows: Sequence[Row], people_required: int) -> Verdict:
    """From an item's standing rows. The first rule that fits applies."""
    if not rows:
        return _UNDECIDED
    if rulings := [row for row in rows if row.kind == RULING]:
        return _settled(rulings[-1:], ADJUDICATED)
    people = latest_answers(rows)
    from_files = [row for row in rows if row.kind == FILE_LABEL]
    answers = {row.answer for row in people + from_files}
    if not all(same_answer(first, second) for first, second in combinations(answers, 2)):
        return Verdict(DISPUTED)
    if len(people) >= people_required:
        return _settled(people + from_files, AGREED)
    if from_files:
        by_people = [row for row in from_files if row.origin == IMPORTED]
        trusted = by_people or from_files
        return _settled(trusted, trusted[0].origin)
    return _UNDECIDED


def teaches(state: str, origin: str, audit: bool) -> bool:
    """Methods learn from people's gold alone, and never from the audit sample."""
    return state == GOLD and origin != MODEL_LABELLED and not audit


def _settled(agreeing: Sequence[Row], origin: str) -> Verdict:
    """The most specific of answers that agree: one with an age, and one that marks a word."""
    label = next((row.label for row in agreeing if row.label != "metaphor"), "metaphor")
    words = next((row.words for row in agreeing if row.words), ())
    return Verdict(UNUSABLE if label == UNUSABLE else GOLD, label, words, origin)
