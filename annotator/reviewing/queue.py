"""Who is given which item next."""

import time

from django.db.models import F
from django.db.models.functions import Greatest

from annotator import database
from annotator.ledger.changing import rewind_queues, writing
from annotator.ledger.log import STANDING_SQL
from annotator.models import Member

CLAIM_SECONDS = 15 * 60
MOST_CLAIMS = 10

# The literal `wanted > 0` is what lets the database use the queue's partial index.
_NEXT = f"""
SELECT item.id, item.place FROM annotator_item item
WHERE item.project_id = %s AND item.audit = %s AND item.wanted > 0 AND item.place > %s
  AND item.id + 0 <= %s
  AND item.wanted > (SELECT COUNT(*) FROM annotator_claim claim WHERE claim.item_id = item.id)
  AND NOT EXISTS (
    SELECT 1 FROM annotator_claim claim WHERE claim.item_id = item.id AND claim.member_id = %s)
  AND NOT EXISTS (
    SELECT 1 FROM annotator_decision said
    WHERE said.item_id = item.id AND said.member_id + 0 = %s AND said.version = item.version
      AND {STANDING_SQL})
ORDER BY item.place LIMIT 1
"""


def claim_items(member: Member, count: int) -> list[int]:
    """The ids of the items that the member holds, oldest claim first, topped up to `count`.

    Use it inside `writing`, which is what keeps two people from claiming the same place.
    """
    project, now = member.project, time.time()
    first, last = project.id_range
    if database.execute(
        "DELETE FROM annotator_claim WHERE item_id BETWEEN %s AND %s AND (expires_at < %s OR NOT"
        " EXISTS (SELECT 1 FROM annotator_item item WHERE item.id = item_id AND item.wanted + 0"
        " > 0))",
        [first, last, now],
    ):
        rewind_queues(project)
    held = [
        item_id
        for (item_id,) in database.select(
            "SELECT item_id FROM annotator_claim WHERE item_id BETWEEN %s AND %s AND member_id = %s"
            " ORDER BY id",
            [first, last, member.pk],
        )
    ]
    if len(held) >= count:
        return held[:count]

    [(place, served)] = database.select(
        "SELECT queue_place, served FROM annotator_member WHERE id = %s", [member.pk]
    )
    while len(held) < count:
        audit_first = is_audit_turn(served, project.audit_percent)
        for audit in audit_first, not audit_first:
            parameters = [project.pk, audit, 0 if audit else place, last, member.pk, member.pk]
            if found := database.select(_NEXT, parameters):
                break
        else:
            break
        [(item_id, item_place)] = found
        place, served = place if audit else item_place, served + 1
        hold(member, item_id)
        held.append(item_id)
    database.execute(
        "UPDATE annotator_member SET queue_place = %s, served = %s WHERE id = %s",
        [place, served, member.pk],
    )
    return held


def is_audit_turn(served: int, percent: int) -> bool:
    """True for `percent` of every hundred items, evenly spaced."""
    return (served + 1) * percent // 100 > served * percent // 100


def hold(member: Member, item_id: int) -> None:
    row = member.pk, item_id, time.time() + CLAIM_SECONDS
    database.insert(
        "annotator_claim", "member_id, item_id, expires_at", [row], "ON CONFLICT DO NOTHING"
    )


def let_go(member: Member, item_id: int) -> bool:
    sql = "DELETE FROM annotator_claim WHERE item_id = %s AND member_id = %s"
    return bool(database.execute(sql, [item_id, member.pk]))


def release_claims(member: Member) -> None:
    """For someone who leaves the review page, or the project."""
    with writing(member.project):
        if released := member.claims.all().delete()[0]:
            # They will be served again, and must not count twice towards the audit sample's turn.
            Member.objects.filter(pk=member.pk).update(served=Greatest(F("served") - released, 0))
            rewind_queues(member.project)
