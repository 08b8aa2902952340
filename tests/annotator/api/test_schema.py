import json
import os
import subprocess
import sys

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.http import QueryDict
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.specs.openapi import checks

from annotator.api.filters import MEANINGS
from annotator.api.schema import openapi
from annotator.browsing.filters import Filters
from annotator.team.links import new_api_token
from tests.annotator.cast import sentences, work

# Whether a well-formed request is accepted depends on the project's state, so that is not asked.
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]


def operations():
    return [one for path in openapi()["paths"].values() for one in path.values()]


@pytest.fixture
def api(site, settings):
    settings.ALLOWED_HOSTS = ["localhost", "testserver"]
    # Its own made-up tokens would be replaced by ours, and then count as wrongly accepted.
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    return schemathesis.openapi.from_wsgi("/api/schema", WSGIHandler(), config=config)


@pytest.fixture
def busy(metaphors):
    """A project in which every kind of reply has something to show."""
    ada, ann, bob = metaphors.ada, metaphors.ann, metaphors.bob
    metaphors.set(people_per_item=2)
    ada.upload([*sentences(3, genre="news"), *sentences(3, 4, label="live", genre="verse")])
    metaphors.project.jobs.filter(run__method="learned").delete()
    work("predict")
    for number in 1, 2:
        ann.decide(number, "live", note="Fresh.")
    bob.decide(1, "dead")
    bob.decide(2, "live")
    ada.post("bulks?wait=true", label="literal", filters="numbers=3")
    ada.decide(4, "live")
    ada.download()
    return metaphors


def test_the_schema_is_valid_and_describes_every_route(api, capsys):
    api.validate()
    assert all(one.get("summary") for one in operations())
    assert len({one["operationId"] for one in operations()}) == len(operations())
    openapi.cache_clear()
    openapi()
    assert not capsys.readouterr().err


def test_the_schema_names_every_filter(metaphors):
    assert set(MEANINGS) == set(Filters(metaphors.project, QueryDict()).fields)


def test_generated_requests_get_the_replies_that_the_schema_promises(busy, api):
    project = busy.project
    headers = {"Authorization": f"Bearer {new_api_token(busy.ada.user, 'Tests')}"}
    own = {"jobs": project.jobs, "exports": project.exports, "imports": project.imports}
    own |= {"bulks": busy.ada.member.bulks, "members": project.members.filter(name="bob")}
    succeeded = set()
    found = [result.ok() for result in api.get_all_operations()]
    # What deletes goes last, and the project's own deletion needs a name that is never guessed.
    for operation in sorted(found, key=lambda one: (one.method != "get", one.method == "delete")):
        rows = next((rows for name, rows in own.items() if f"/{name}/" in operation.path), None)
        real = {"project_id": project.pk, "number": 1, "id": rows.first().pk if rows else 1}
        real = {name: value for name, value in real.items() if f"{{{name}}}" in operation.path}
        sound, faulty = (
            operation.as_strategy(mode, path_parameters=real, headers=headers)
            for mode in schemathesis.GenerationMode
        )

        @seed(1)
        @settings(
            max_examples=6,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(sound | faulty)
        def ask(case):
            reply = case.call(headers=headers)
            case.validate_response(reply, checks=CHECKS)
            if reply.status_code < 300:
                succeeded.add(case.operation.label)

        ask()
    assert len(succeeded) > len(found) / 2


def test_replies_that_chance_would_not_reach_fit_the_schema_too(busy, idioms, api):
    idioms.ada.upload([{"text": "To przysłowiowa bułka z masłem.", "genre": "news"}])
    idioms.ann.decide(1, "idiom", words=[[16, 21], [22, 23], [24, 30]])
    headers = {"Authorization": f"Bearer {new_api_token(busy.ada.user, 'Tests')}"}
    for team, method, route, options in [
        (busy, "POST", "queue", {"body": {"count": 2}}),
        (busy, "POST", "items/{number}/decisions", {"body": {"label": "dead"}}),
        (busy, "POST", "items/{number}/undo", {"body": {}}),
        (busy, "GET", "items/{number}/senses", {"query": {"start": 16, "end": 21}}),
        (busy, "POST", "runs", {"body": {"method": "paper", "threshold": 0.5}}),
        (busy, "POST", "imports/preview", {"body": {"file": b'{"text": "A."}\n{"text": ""}\n'}}),
        (idioms, "GET", "report", {}),
        (idioms, "GET", "items/{number}/card", {}),
    ]:
        path = {"project_id": team.project.pk, **({"number": 1} if "{" in route else {})}
        operation = api[f"/api/projects/{{project_id}}/{route}"][method]
        case = operation.Case(path_parameters=path, **options)
        reply = case.call(headers=headers)
        assert reply.status_code < 300, json.loads(reply.content)
        case.validate_response(reply, checks=CHECKS)


def test_neither_commands_nor_other_requests_load_the_schemas_libraries():
    code = (
        "import django, sys; django.setup(); from annotator.cli import overview; overview();"
        " from django.urls import reverse; reverse('api:schema'); print(*sys.modules)"
    )
    environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "annotator.settings"}
    loaded = subprocess.check_output(
        [sys.executable, "-c", code], env=environment, text=True
    ).split()
    assert "annotator.api.review" in loaded
    assert not {"drf_spectacular", "pydantic"}.intersection(loaded)
