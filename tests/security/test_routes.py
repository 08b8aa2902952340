"""Every route in the URL map, tried by everyone."""

import pytest
from django.utils import timezone

from annotator.models import Project
from classifier.tasks import IDIOMS
from tests.security.rules import ADMIN, ANYONE, RULES, SIGNED_IN
from tests.security.world import PEOPLE, Things, Visitor, keep_files, routes

METHODS = "get", "post", "put", "patch", "delete"


def body_for(route, ours):
    """Some routes would refuse an empty request before they looked at its ids."""
    return {
        "api:senses": {"start": 0, "end": 2},
        "api:entry": {"version": 1},
        "api:group": {"label": "none"},
        "api:boundary": {"number": 2},
        "api:merge": {"version": 1, "other": ours.entry},
        "reshape-entry": {"version": 1},
    }.get(route)


@pytest.fixture
def ours(site):
    return Things(IDIOMS, "Ours")


def is_sent_to_sign_in(reply):
    return reply.status == 401 or reply.headers.get("Location", "").startswith("/sign-in?next=")


def is_as_ruled(reply, rank, least, method, hides_project):
    if least is not None and rank >= least:
        # With no body, a write may well be invalid: but it got past the door.
        statuses = (200,) if method == "get" else (200, 201, 202, 204, 302, 400, 415)
        return reply.status in statuses and not is_sent_to_sign_in(reply)
    if least is None and reply.status == 405:
        return True
    if rank == ANYONE:
        return is_sent_to_sign_in(reply)
    return reply.status == (404 if hides_project else 403)


def test_every_route_has_a_rule_and_every_rule_a_route():
    assert sorted(name for name, _ in routes()) == sorted(RULES)


def test_every_route_admits_only_whom_its_rule_names(ours, tmp_path):
    put_files_back, wrong = keep_files(tmp_path / "kept"), []
    visitors = {rank: Visitor(name) for rank, name in PEOPLE.items()}
    for route, parameters in routes():
        is_restoring = route == "restore"
        Project.objects.update(deleted_at=timezone.now() if is_restoring else None)
        for method in METHODS:
            least = RULES[route].least.get(method)
            for rank, visitor in visitors.items():
                reply = visitor.tries(
                    method, ours.url(route, parameters, visitor.name), body_for(route, ours)
                )
                hides = "project_id" in parameters and (rank == SIGNED_IN or is_restoring)
                if not is_as_ruled(reply, rank, least, method, hides):
                    wrong.append(f"{method} {route} as {visitor.name}: {reply.status}")
            if least is not None and method != "get":
                put_files_back()
    assert wrong == []


def test_no_route_reaches_another_projects_things(ours):
    theirs = Things(IDIOMS, "Theirs")
    theirs.project.members.update(role="")
    wrong = []
    for visitor in map(Visitor, filter(None, PEOPLE.values())):
        for route, parameters in routes():
            if "project_id" not in parameters:
                continue
            for method in RULES[route].least:
                statuses = {"project": {404}}
                if "pk" in parameters or "token" in parameters:
                    # An upload that is not there gets advice rather than a bare 404.
                    missing = 400 if "token" in parameters else 404
                    statuses["id"] = {missing} if visitor.name == PEOPLE[ADMIN] else {403, 404}
                    # A group that is not there leads on to the next of one's own.
                    statuses["id"] |= {302} if route == "group" else set()
                for what, expected in statuses.items():
                    project = theirs.project if what == "project" else ours.project
                    url = theirs.url(route, parameters, visitor.name, project)
                    if (
                        status := visitor.tries(method, url, body_for(route, ours)).status
                    ) not in expected:
                        wrong.append(f"{method} {route}, their {what}, {visitor.name}: {status}")
    assert wrong == []


def test_nobody_revokes_anothers_token(ours):
    url = f"/account/tokens/{ours.api_token['ann']}/revoke"
    assert Visitor("ada").tries("post", url).status == 404


def test_every_reply_has_a_strict_content_security_policy(ours):
    admin = Visitor("ada")
    for route, parameters in routes():
        reply = admin.tries("get", ours.url(route, parameters, "ada"))
        policy = reply.headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy, route
        assert "frame-ancestors 'none'" in policy, route
        assert not any(loose in policy for loose in ("unsafe-", "*", "http")), route


def test_no_write_is_accepted_from_a_session_without_its_csrf_token(ours):
    admin = Visitor("ada")
    admin.client.handler.enforce_csrf_checks = True
    accepted = [
        f"{method} {route}"
        for route, parameters in routes()
        for method in RULES[route].least.keys() - {"get"}
        if admin.tries(method, ours.url(route, parameters, "ada")).status != 403
    ]
    assert accepted == []
