"""An item with its log and predictions, in memory."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from annotator.ledger.gold import OPEN, Verdict, teaches
from annotator.ledger.log import SKIP, Row, standing
from annotator.models.projects import ITEMS_PER_PROJECT
from classifier.items import Item, Prediction, Reason
from classifier.text import Span, Words


class Guess(NamedTuple):
    """A stored prediction, less its evidence."""

    run_id: int
    label: str
    score: float | None
    novelty: float | None
    words: Words
    relations: str

    @property
    def prediction(self) -> Prediction:
        return Prediction(self.label or None, self.score, self.words, (), self.novelty)


class Status(NamedTuple):
    """What the queue and the filters need to know."""

    skipped: bool = False
    flagged: bool = False
    wanted: int = 0
    place: int = 0


RELATION_TYPES = {"1": "Type I", "2": "Type II", "3": "Type III"}
PRONOUN_SUBJECT = "p"
BLIND_SQL = "audit AND (label = '' OR wanted > 0)"
"""`Case.is_blind`, of a row of the items' table."""


@dataclass(slots=True)
class Case:
    id: int
    identity: int
    text: str
    version: int = 1
    focus: Span | None = None
    marker: str = ""
    file_id: str | int | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    audit: bool = False
    verdict: Verdict = field(default=Verdict())
    status: Status = field(default=Status())
    log: list[Row] = field(default_factory=list)
    """The rows of the current version, oldest first."""
    guesses: dict[str, Guess] = field(default_factory=dict)
    fresh: dict[str, Prediction] = field(default_factory=dict)
    """Predictions that are not stored yet, with their evidence."""

    @property
    def number(self) -> int:
        return self.id % ITEMS_PER_PROJECT

    @property
    def item(self) -> Item:
        return Item(self.text, self.focus)

    @property
    def standing(self) -> list[Row]:
        return standing(self.log) if self.log else []

    @property
    def is_blind(self) -> bool:
        """An audit item that has yet to be decided: its predictions are shown to nobody."""
        is_decided = bool(self.verdict.label) and not self.status.wanted
        return self.audit and not is_decided

    @property
    def is_unanswered(self) -> bool:
        return self.verdict.state == OPEN and all(row.kind == SKIP for row in self.standing)

    @property
    def is_teachable(self) -> bool:
        return teaches(self.verdict.state, self.verdict.origin, self.audit)

    def record(self, row: Row) -> Row:
        # Clients' tokens hold no dot, so these cannot collide with theirs.
        row = row if row.token else row._replace(token=f"{self.version}.{len(self.log)}")
        self.log.append(row)
        return row

    def predicted(self, method: str, run_id: int, said: Prediction) -> None:
        relations = _relations(said.evidence) if said.evidence else ""
        label = said.label or ""
        self.guesses[method] = Guess(run_id, label, said.score, said.novelty, said.words, relations)
        self.fresh[method] = said


def _relations(evidence: tuple[Reason, ...]) -> str:
    kinds = {reason.kind for reason in evidence}
    digits = "".join(digit for digit, kind in RELATION_TYPES.items() if kind in kinds)
    has_pronoun = any(reason.details.get("pronoun_subject") for reason in evidence)
    return digits + PRONOUN_SUBJECT * has_pronoun
