"""Things that may be true of an item, in SQL."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.ledger.log import ANSWER, RULING, SKIP, STANDING_SQL
from annotator.models import Project


@dataclass(frozen=True)
class Condition:
    """An item meets it if the table has a row with the item's id for which the SQL is true."""

    table: str
    id_column: str
    sql: str
    values: Sequence[object] = ()
    has_index: bool = True
    """Whether an index gives its matches in order."""
    for_one_item: "Condition | None" = None
    """Another spelling, if this one is slow to test on a single item."""


def of_item(sql: str, *values: object, has_index: bool = True) -> Condition:
    return Condition("annotator_item", "id", sql, values, has_index)


def of_prediction(method: str, sql: str, *values: object) -> Condition:
    return Condition("annotator_prediction", "item_id", f"method = %s AND {sql}", (method, *values))


_BY_PERSON = (
    "member_id = (SELECT id FROM annotator_member WHERE project_id = %s AND name = %s)"
    f" AND {STANDING_SQL}"
)
_ANSWERED = f"kind IN ('{ANSWER}', '{RULING}') AND {_BY_PERSON}"


def answered_by(project: Project, name: str) -> Condition:
    return Condition("annotator_decision said", "item_id", _ANSWERED, (project.pk, name))


def skipped_by(project: Project, name: str) -> Condition:
    """And still waiting. A correction of the text ends its skips."""
    return of_item(
        f"""wanted + 0 > 0
        AND id IN (
          SELECT item_id FROM annotator_decision said WHERE kind = '{SKIP}' AND {_BY_PERSON}
          AND version = (SELECT version FROM annotator_item WHERE id = said.item_id))
        AND NOT EXISTS (
          SELECT 1 FROM annotator_decision said
          WHERE item_id = annotator_item.id AND {_ANSWERED})""",
        *(project.pk, name) * 2,
    )
