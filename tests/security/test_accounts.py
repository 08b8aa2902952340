from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core import serializers
from django.db.models import F
from django.test import Client
from django.utils import timezone

from annotator.models import ApiToken, Link, Project
from annotator.team import links
from annotator.team.deleting import KEPT_AFTER_DELETION, purge_deleted_projects
from annotator.team.members import admit, set_role
from annotator.team.projects import create_project
from classifier.tasks import METAPHORS
from tests.annotator.cast import sentences

PASSWORD = "a password for tests"


@pytest.fixture
def later(monkeypatch):
    now = timezone.now
    return lambda **span: monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**span))


def sign_in(password, name="eve", **headers):
    return Client().post("/sign-in", {"username": name, "password": password}, headers=headers)


def join(link, name):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    form |= {"new_password1": PASSWORD, "new_password2": PASSWORD}
    return Client().post(link, form).status_code


def test_ten_wrong_passwords_close_an_account_for_five_minutes(site):
    for name in "eve", "sam":
        User.objects.create_superuser(name, password=PASSWORD)
    # Another browser, or another spelling of the same name, starts no new count.
    statuses = [
        sign_in("wrong", "ｅve" + " " * n, user_agent=f"Browser {n}").status_code for n in range(10)
    ]
    assert statuses == [200] * 9 + [429]
    refused = sign_in(PASSWORD)
    assert refused.status_code == 429
    assert "Try again in five minutes" in refused.text
    assert sign_in(PASSWORD, "sam").status_code == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=5))
    assert sign_in(PASSWORD).status_code == 302


def test_an_unknown_name_is_throttled_like_a_real_one(site):
    assert [sign_in("wrong").status_code for _ in range(10)][-1] == 429


def test_a_reset_link_lets_a_locked_out_person_in(site):
    user = User.objects.create_user("eve", password="forgotten")
    for _ in range(10):
        sign_in("wrong")
    assert join(links.reset_link(user, None), "eve") == 302
    assert sign_in(PASSWORD).status_code == 302


@pytest.fixture(params=list(Link.Kind))
def link(request, metaphors):
    path = {
        Link.Kind.SETUP: links.setup_link,
        Link.Kind.INVITATION: lambda: links.invitation_link(metaphors.project, "annotator", None),
        Link.Kind.RESET: lambda: links.reset_link(metaphors.ann.user, None),
    }[request.param]()
    return path, links.LIFETIMES[request.param].total_seconds()


def test_a_link_works_once(link):
    assert [join(link[0], name) for name in ("first", "second")] == [302, 404]


def test_a_name_taken_while_its_form_is_being_saved_is_refused(metaphors, monkeypatch):
    hash_password = User.set_password

    def meanwhile(user, password):
        User.objects.create(username=user.username)
        hash_password(user, password)

    monkeypatch.setattr(User, "set_password", meanwhile)
    form = {"username": "zed", "password1": PASSWORD, "password2": PASSWORD}
    reply = Client().post(links.invitation_link(metaphors.project, "annotator", None), form)
    assert "A user with that username already exists." in reply.text
    assert not metaphors.project.members.filter(name="zed").exists()


def test_a_link_expires(link, later):
    path, lifetime = link
    later(seconds=lifetime - 60)
    assert Client().get(path).status_code == 200
    later(seconds=lifetime + 1)
    assert join(path, "late") == 404


def test_links_and_tokens_are_stored_only_as_hashes(metaphors):
    token = links.new_api_token(metaphors.ann.user, "A script")
    secret = links.setup_link().rpartition("/")[2]
    stored = serializers.serialize("json", [ApiToken.objects.get(), Link.objects.get()])
    assert token[7:] not in stored
    assert secret not in stored

    def status(given):
        return Client().get("/api/projects", headers={"Authorization": f"Bearer {given}"})

    assert status(token).status_code == 200
    assert status(ApiToken.objects.get().digest).status_code == 401


def test_an_admin_resets_the_password_of_someone_they_invited(metaphors):
    join(metaphors.ada.post("invitations", role="annotator")["url"], "eve")
    eve = metaphors.project.members.get(name="eve")
    assert join(metaphors.ada.post(f"members/{eve.pk}/reset")["url"], "eve") == 302


@pytest.mark.parametrize("past", ["no project", "another project", "removed from another"])
def test_adding_an_account_by_name_gives_no_say_over_its_password(metaphors, past):
    if past != "no project":
        elsewhere = admit(create_project("Other", METAPHORS), metaphors.out.user, "annotator")
        if past == "removed from another":
            set_role(elsewhere, "")
    added = metaphors.ada.post("members", name="out", role="annotator")
    metaphors.ada.post(f"members/{added['id']}/reset", status=403)
    metaphors.ada.submit(f"team/{added['id']}", status=403, reset="")
    assert not Link.objects.exists()


def test_a_reset_link_dies_when_its_account_gains_what_its_maker_lacks(metaphors):
    link = metaphors.ada.post(f"members/{metaphors.ann.member.pk}/reset")["url"]
    admit(create_project("Other", METAPHORS), metaphors.ann.user, "admin")
    assert join(link, "ann") == 404


def test_a_project_admin_cannot_reset_the_site_admin(metaphors):
    User.objects.filter(username="ann").update(is_superuser=True)
    metaphors.ada.post(f"members/{metaphors.ann.member.pk}/reset", status=403)


def test_an_invitation_dies_with_its_makers_role(metaphors):
    link = metaphors.ada.post("invitations", role="admin")["url"]
    set_role(metaphors.rui.member, "admin")
    set_role(metaphors.ada.member, "reviewer")
    assert join(link, "ada2") == 404


def test_deleting_a_project_needs_its_name_and_can_be_undone_for_thirty_days(metaphors, later):
    ada, folder = metaphors.ada, metaphors.project.folder
    ada.upload(sentences(2))
    assert f"{KEPT_AFTER_DELETION.days} days" in ada.page("settings")
    assert "type its name exactly" in ada.submit("delete", name="metaphors")
    ada.submit("delete", name="Metaphors")
    ada.page(status=404)
    later(days=KEPT_AFTER_DELETION.days - 1)
    purge_deleted_projects()
    ada.client.force_login(ada.user)
    ada.submit("restore")
    assert ada.found() == [1, 2]

    ada.submit("delete", name="Metaphors")
    later(days=2 * KEPT_AFTER_DELETION.days)
    purge_deleted_projects()
    assert not Project.objects.exists()
    assert not folder.exists()


@pytest.mark.parametrize(
    "end",
    [
        lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
        lambda: Session.objects.all().delete(),
        lambda: User.objects.update(is_active=False),
    ],
    ids=["expired", "deleted", "account switched off"],
)
def test_a_session_that_has_ended_opens_nothing(metaphors, end):
    metaphors.ada.get("report")
    end()
    metaphors.ada.get("report", status=401)
    metaphors.ada.page(status=302)


@pytest.fixture
def imported(metaphors):
    decisions = [{"by": "eve", "label": "dead"}, {"by": "out", "label": "dead"}]
    metaphors.ada.upload(sentences(2, decisions=decisions))
    return metaphors


def test_an_invitation_gives_nobody_the_decisions_of_a_person_in_a_file(imported):
    link = imported.ada.post("invitations", role="annotator")["url"]
    form = {"username": "eve", "password1": PASSWORD, "password2": PASSWORD}
    assert "has decisions by “eve”" in Client().post(link, form).text
    assert "has decisions by “out”" in imported.out.client.post(link, {"join": ""}).text
    assert not User.objects.filter(username="eve").exists()
    assert imported.project.members.filter(user=None).count() == 2
    assert join(link, "eve2") == 302


def test_an_admin_who_adds_an_account_is_told_what_it_takes_over(imported):
    page = imported.ada.submit("team/add", name="out", role="annotator")
    assert "take over the imported decisions under that name, on 2 items" in page
    imported.out.decide(1, "live")
    assert [said["by"] for said in imported.ada.export()[0]["decisions"]] == ["eve", "out", "out"]


def test_a_person_in_a_file_gets_an_account_from_an_admin(imported):
    imported.ada.post("members", status=400, name="nobody", role="annotator")
    added = imported.ada.post("members", name="eve", role="annotator")
    assert (added["taken_over"], added["is_new_account"]) == (2, True)
    assert sign_in(PASSWORD).status_code == 200
    assert join(imported.ada.post(f"members/{added['id']}/reset")["url"], "eve") == 302
    assert sign_in(PASSWORD).status_code == 302
