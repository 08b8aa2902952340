"""What holds for every route: tokens, pages and errors."""

import pytest
from rest_framework.test import APIClient

from annotator.api.schema import openapi
from annotator.models import ApiToken, Decision, Job
from annotator.team.links import new_api_token
from tests.annotator.cast import sentences


def refusal(reply, status, code):
    assert reply.status_code == status, reply.content
    assert set(reply.json()) == {"error"}
    error = reply.json()["error"]
    assert (set(error), error["code"]) == ({"code", "message", "fields"}, code)
    return error


def routes(project):
    for path, operations in openapi()["paths"].items():
        for method, operation in operations.items():
            url = path.format(project_id=project.pk, id=1, number=1)
            yield method, url, operation.get("description", "")


def test_a_token_acts_as_its_owner_until_it_is_revoked(metaphors):
    client = APIClient(enforce_csrf_checks=True)
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {new_api_token(metaphors.ann.user, 'Script')}")
    base = f"/api/projects/{metaphors.project.pk}"
    assert client.post(f"{base}/queue", {}, format="json").status_code == 200
    refusal(client.get(f"{base}/items"), 403, "forbidden")
    ApiToken.objects.all().delete()
    refusal(client.get("/api/projects"), 401, "unauthenticated")


def test_every_route_needs_a_token_membership_and_the_role_that_the_schema_states(metaphors):
    for method, url, needs in routes(metaphors.project):
        refusal(APIClient().generic(method, url), 401, "unauthenticated")
        if needs:
            refusal(metaphors.out.client.generic(method, url), 404, "not_found")
        if below := {"admin": metaphors.rui, "reviewer": metaphors.ann}.get(needs[10:-6]):
            refusal(below.client.generic(method, url), 403, "forbidden")


@pytest.mark.parametrize(
    ("route", "key", "order"),
    [
        ("items", "number", 1),
        ("members", "id", 1),
        *((r, "id", -1) for r in ("imports", "exports", "bulks")),
    ],
)
def test_following_next_gives_every_row_once(metaphors, route, key, order):
    ada = metaphors.ada
    for number in 1, 2, 3, 4:
        ada.upload(sentences(1, number))
        ada.post("exports")
        ada.post("bulks", label="live", filters=f"numbers={number}")
    pages = [ada.get(route, limit=2)]
    while pages[-1]["next"]:
        pages.append(ada.client.get(pages[-1]["next"]).json())
    assert [(set(page), len(page["results"])) for page in pages] == [({"results", "next"}, 2)] * 2
    keys = [row[key] for page in pages for row in page["results"]]
    assert keys == sorted(set(keys))[::order]


def test_a_page_keeps_its_filters_and_a_mistyped_filter_is_refused(metaphors):
    metaphors.ada.upload([*sentences(2, label="live"), *sentences(2, 3)])
    first = metaphors.ada.get("items", label="live", limit=1)
    second = metaphors.ada.client.get(first["next"]).json()
    assert ([item["number"] for item in second["results"]], second["next"]) == ([2], None)
    assert "no filter “lable”" in metaphors.ada.get("items", 400, lable="live")["error"]["message"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ('{"label": "live", "seconds": NaN}', None),
        ('{"label": "live", "seconds": 1e999}', None),
        ('{"label": "live", "\\ud800": 1}', None),
        ("[" * 100_000, None),
        ('{"label": "live", "seconds": "nan"}', "seconds"),
        ('{"label": "live", "note": "a\\u0000"}', "note"),
        ('{"label": "live", "guideline": 99999999999999999999}', "guideline"),
        ('{"label": "live", "words": [[0, "8"]]}', "words.0.1"),
        ('{"label": "live", "flaged": true}', "flaged"),
        ("null", ""),
        ("[]", ""),
    ],
    ids=lambda value: str(value)[:50],
)
def test_odd_json_is_refused_and_stores_nothing(metaphors, body, field):
    metaphors.ada.upload(sentences(1))
    url = f"/api/projects/{metaphors.project.pk}/items/1/decisions"
    error = refusal(
        metaphors.ada.client.post(url, body, content_type="application/json"), 400, "invalid"
    )
    assert list(error["fields"]) == ([] if field is None else [field])
    assert not Decision.objects.exists()


def test_whatever_goes_wrong_the_error_has_one_shape(metaphors):
    client, base = metaphors.ada.client, f"/api/projects/{metaphors.project.pk}"
    for url in "/api/nothing", f"/api/projects/{10**30}", f"{base}/jobs/{10**30}":
        refusal(client.get(url), 404, "not_found")
    for query in "q=%00", "limit=x", f"after={10**30}", "limit=0":
        refusal(client.get(f"{base}/items?{query}"), 400, "invalid")
    refusal(client.put(f"{base}/items"), 405, "method_not_allowed")
    refusal(client.post("/api/schema"), 405, "method_not_allowed")
    refusal(client.get(base, HTTP_ACCEPT="text/csv"), 406, "not_acceptable")
    refusal(
        client.post(f"{base}/queue", "a", content_type="text/plain"), 415, "unsupported_media_type"
    )


def test_a_mistyped_wait_starts_no_job(metaphors):
    assert "wait" in metaphors.ada.post("exports?wait=ture", 400)["error"]["fields"]
    assert not Job.objects.filter(kind="export").exists()
