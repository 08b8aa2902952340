"""An item's decision log, and which of its rows still stand."""

from collections.abc import Sequence
from typing import NamedTuple

from classifier.items import Answer
from classifier.text import Words

ANSWER, RULING, SKIP, UNDO, FILE_LABEL = "answer", "ruling", "skip", "undo", "label"


class Row(NamedTuple):
    """A `Decision` without the ORM's weight. The fields are its columns."""

    kind: str
    member_id: int | None = None
    label: str = ""
    words: Words = ()
    origin: str = ""
    sense: str = ""
    borderline: bool = False
    flagged: bool = False
    note: str = ""
    at: float | None = None
    seconds: float | None = None
    assisted: bool | None = None
    guideline: int | None = None
    in_bulk: bool = False
    bulk_id: int | None = None
    source_id: int | None = None
    token: str = ""
    undoes: str = ""

    @property
    def answer(self) -> Answer:
        return Answer(self.label, self.words)


STANDING_SQL = f"""said.kind <> '{UNDO}' AND NOT EXISTS (
  SELECT 1 FROM annotator_decision undo
  WHERE undo.item_id = said.item_id AND undo.undoes = said.token)"""
"""`standing`, of a row of the log's table that is called `said`."""


def standing(log: Sequence[Row]) -> list[Row]:
    """The rows that nobody has undone, oldest first."""
    undone = {row.undoes for row in log if row.kind == UNDO}
    return [row for row in log if row.kind != UNDO and row.token not in undone]


def latest_answers(rows: Sequence[Row]) -> list[Row]:
    """Each person's last word among standing rows, rulings aside."""
    return list({row.member_id: row for row in rows if row.kind == ANSWER}.values())


def first_answers(rows: Sequence[Row]) -> list[Row]:
    """Each person's first own judgement among standing rows, which is what agreement compares."""
    own = (row for row in reversed(rows) if row.kind == ANSWER and not row.in_bulk)
    return list({row.member_id: row for row in own}.values())
