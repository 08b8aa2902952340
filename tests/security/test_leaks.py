"""A secret is planted, everything is fetched, the secret is changed, and all is fetched again.

A reply that differs has given something away, even if it spells out no part of the secret.
"""

import re

import pytest

from annotator.figures.dashboard import TABS
from annotator.ledger.changing import changing, writing
from classifier.items import Prediction, Reason
from classifier.tasks import IDIOMS, METAPHORS
from tests.security.rules import RULES
from tests.security.world import PEOPLE, WORDS, Things, Visitor, routes

# What changes from one request to the next by itself.
NOISE = re.compile(rb'\b[A-Za-z0-9]{64}\b|data-stamp="[^"]*"')
WRITES_THAT_SHOW_ITEMS = {
    "api:queue": {"count": 10},
    "api:decisions": {"label": "skip", "count": 10},
}
# The times and tokens of new decisions.
NOISE_OF_WRITES = re.compile(rb'"(at|seen)":"[^"]*"')


def queries(route, labels):
    yield {}
    if route in ("browse", "api:items", "api:selection", "export", "review"):
        yield from ({"predicted": label} for label in labels)
        yield from ({"error": "missed"}, {"audit": "yes"}, {"numbers": "1"}, {"q": "telltale"})
        yield from ({"person": "bob"}, {"skipped_by": "ann"}, {"flagged": "yes"})
    if route.endswith("candidates"):
        yield {"kind": "bare"}
    if route in ("dashboard", "figure"):
        yield from ({"tab": tab, "sample": sample} for tab in TABS for sample in ("all", "audit"))


def everything(things, visitors, labels):
    replies = {}
    for visitor in visitors:
        for route, parameters in routes():
            url = things.url(route, parameters, visitor.name)
            for query in queries(route, labels) if "get" in RULES[route].least else ():
                replies[visitor.name, route, str(query)] = visitor.tries("get", url, query).body
            if body := WRITES_THAT_SHOW_ITEMS.get(route):
                reply = visitor.tries("post", url, body).body
                replies[visitor.name, route, "post"] = NOISE_OF_WRITES.sub(b"", reply)
    return {request: NOISE.sub(b"", body) for request, body in replies.items()}


def telling(before, after):
    return [key for key in before if before[key] != after[key] or b"TELLTALE" in before[key]]


@pytest.mark.parametrize(
    ("task", "labels"), [(METAPHORS, ("live", "literal")), (IDIOMS, ("idiom", "none"))]
)
def test_only_an_admins_export_holds_an_undecided_audit_items_prediction(site, task, labels):
    things = Things(task, "Study")
    project, visitors = things.project, list(map(Visitor, PEOPLE.values()))

    def set_audit(audit):
        with writing(project), changing(project, [project.item_id(1)]) as (case,):
            case.audit = audit

    set_audit(True)
    # One of the two people that it needs has answered, which does not decide it.
    things.team.bob.decide(1, labels[1])
    secret = Prediction(labels[0], 0.987654, WORDS, (Reason("Type I", "TELLTALE"),))
    things.predict(1, secret)
    before = everything(things, visitors, labels)
    things.predict(1, Prediction(labels[1], 0.012345))
    assert telling(before, everything(things, visitors, labels)) == []

    things.predict(1, secret)
    assert b"0.987654" in things.team.ada.download()
    # The search would have found it on an ordinary item.
    set_audit(False)
    assert ("ann", "api:card", "{}") in telling(everything(things, visitors[2:3], labels), before)


def test_an_annotator_sees_nothing_of_anothers_answer_before_their_own(site):
    things, labels = Things(METAPHORS, "Study"), ("live", "dead")
    bob, below_reviewer = things.team.bob, list(map(Visitor, (None, "out", "ann")))
    bob.decide(1, "live", note="TELLTALE", words=[[16, 21]], borderline=True, token="the-token")
    before = everything(things, below_reviewer, labels)
    assert b"TELLTALE" in Visitor("rui").tries("get", f"/projects/{things.project.pk}/items/1").body

    bob.undo(1)
    bob.decide(1, "dead", token="another-token")
    after = everything(things, below_reviewer, labels)
    # A card names the last row of its item's log, by a token that says nothing of the answer.
    before, after = (
        {key: re.sub(rb"(the|another)-token", b"", body) for key, body in replies.items()}
        for replies in (before, after)
    )
    assert telling(before, after) == []
