"""Each branch of each template, in both languages, around text that looks like markup and formats.

A name that a template gets wrong is an error, so a branch that no test renders could be a fault.
"""

import html
import io
import re

import openpyxl
import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import translation

from annotator.jobs.queueing import NO_BROKER
from annotator.models import Job, Project, Worker
from annotator.pages.settings import SettingsForm
from annotator.team import links
from classifier.items import Prediction, Reason
from classifier.tasks import IDIOMS, METAPHORS
from tests.annotator.cast import Team, sentences, spans, work
from tests.annotator.dictionary.test_dictionary import (
    BONES,
    TOPS,
    add_lexicon,
    fill,
    gold,
    path,
    settle,
)
from tests.security.rules import RULES
from tests.security.world import Things, routes

ODD = "<blink>&\"'%(x)s{0}"
BARE = "Przysłowiowy jest tam każdy."
each_task = pytest.mark.parametrize("task", [METAPHORS, IDIOMS], ids=lambda task: task.name)


def read(reply):
    """The page's words, with no tags."""
    translation.deactivate()
    assert "<blink" not in reply.text
    assert "&amp;lt;" not in reply.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", reply.text)).split())


def visit(client, url, status=200, **query):
    polish, english = (client.get(url, query, HTTP_ACCEPT_LANGUAGE=code) for code in ("pl", "en"))
    assert polish.status_code == english.status_code == status
    assert read(polish).count(ODD) == read(english).count(ODD)
    return read(english)


def see(who, page="", /, **query):
    return visit(who.client, f"/projects/{who.project.pk}/{page}", **query)


def send(who, page, /, **form):
    return read(who.client.post(f"/projects/{who.project.pk}/{page}", form, follow=True))


def lacks(page, *phrases):
    return [phrase for phrase in phrases if phrase not in page]


@each_task
def test_every_page_escapes_the_projects_name_for_every_role(site, task):
    things, pages = Things(task, ODD), 0
    for who in things.team.ada, things.team.rui, things.team.ann, things.team.out:
        for route, parameters in routes():
            if "get" in RULES[route].least and route.partition(":")[2] in ("", "docs"):
                url = things.url(route, parameters, who.name)
                reply = who.client.get(url)
                if not reply.streaming and b"<html" in reply.content:
                    pages += ODD in visit(who.client, url, reply.status_code)
    assert pages >= 25


@each_task
def test_an_empty_projects_pages_say_what_to_do(site, task):
    team = Team(task)
    for page in "", "browse", "review":
        assert not lacks(see(team.ada, page), "no items yet.", "Import a file")
        assert "Import a file" not in see(team.rui, page)
    assert "Runs when the project has items." in see(team.ada, "methods")
    assert "Each item goes to one person." in see(team.ada, "team")
    if task is IDIOMS:
        assert "Add a corpus or a file" in see(team.ada, "candidates")
        assert "The dictionary is empty." in see(team.ada, "dictionary")
        assert "No entry matches." in see(team.ada, "dictionary", q=ODD, letter="A", after=1)


def test_browse_tells_of_long_lists_filters_and_bulk_labels(metaphors):
    ada, rival = metaphors.ada, {"rival": {"label": "dead", "words": [[0, 8]]}}
    ada.upload([{"text": f"Sentence {ODD}.", "genre": ODD, "predictions": rival}], f"{ODD}.jsonl")
    ada.upload([{"text": "An audited one.", "audit": True}, *sentences(1100)])
    ada.decide(3, "live", flagged=True)
    ada.upload([{"text": f"Sentence {ODD}."}, {"text": ""}], skip_bad_rows=True)
    assert not lacks(see(ada, "browse"), "More than 1,000 items", "flagged", "audit sample", ODD)
    assert "More than 1,000 items from here on" in see(ada, "browse", after=1)
    assert "2 items from here on" in see(ada, "browse", after=1100, kwic="yes", q="river")
    assert "Audit items are left out" in see(ada, "browse", method="rival", predicted="dead")
    assert "No item matches." in see(ada, "browse", q="nothing", **{"column.genre": ODD})
    send(ada, "selection", action="label", label="dead", number=[4, 5])
    assert "You labelled 2 items as dead." in see(ada, "browse")
    assert not lacks(see(ada, "data"), ODD, "1,101 added", "1 repeated", "1 skipped")
    assert "The selected items" in see(ada, "export", q=ODD)
    assert "That is the whole selection." in see(ada, "review", q=ODD)
    assert "No dispute is waiting" in see(ada, "review", state="disputed")


def test_an_items_page_tells_its_whole_history(metaphors):
    ada, text = metaphors.ada, f"Time {ODD} flies."
    said = {"by": ODD, "label": "dead", "note": ODD, "sense": "fly.v.01", "guideline": 1}
    said |= {"borderline": True, "flagged": True, "seconds": 100, "assisted": True}
    dated = {"by": "eve", "label": "live", "at": "2020-02-03T04:05:00+02:00", "bulk": True}
    rival = {"rival": {"label": "live", "score": 0.9, "novelty": 0.25}}
    row = {"id": ODD, "text": text, "label": "live", ODD: [ODD, 2], "predictions": rival}
    ada.upload([row | {"decisions": [said, dated]}, {"text": "Audited.", "audit": True}])
    metaphors.ann.decide(1, "skip")
    metaphors.bob.decide(1, "literal", assisted=False)
    metaphors.bob.undo(1)
    metaphors.rui.decide(1, "live", ruling=True, flagged=True, words=spans(text, "flies"))
    assert "This field is required." in send(ada, "items/1", text="", version=1)
    send(ada, "items/1", text="Time flies.", version=1)
    assert not lacks(
        see(ada, "items/1"),
        *("skipped it", "took one back", "ruled", "undone", "in bulk", "assisted", "blind"),
        *("from a file", "3 Feb 2020, 02:05 UTC", "2 min", "borderline", "sense fly.v.01"),
        *(f"Text 1: {text}", f"{ODD} · 2"),
    )
    assert not lacks(see(ada, "items/2"), "Nobody has decided", "predictions are hidden")
    ada.upload([{"text": "Prices fell.", "predictions": rival}])
    assert "score 0.90 · novelty 0.25" in see(ada, "items/3")
    assert "named in an imported file" in see(ada, "team")


def test_the_dashboard_draws_every_kind_of_figure(site):
    things = Things(METAPHORS, "Study")
    team, reason = things.team, Reason("Type II", ODD, figurative=True)
    rival = {ODD: {"label": "live"}}
    team.ada.upload(sentences(3, label="live", genre=ODD, predictions=rival))
    team.ada.upload(sentences(2, 4, label="dead"), origin="model-labelled")
    things.predict(5, Prediction("live", 0.8, evidence=(reason,)))
    for number, label in (1, "dead"), (2, "dead"), (3, "literal"):
        team.ann.decide(number, "dead", seconds=4)
        team.bob.decide(number, label, seconds=4)
    scores = {"examples": 30, "f_before": 0.5, "f_after": 0.6, "accepted": True}
    team.project.trainings.create(method="learned", **scores)
    page = see(team.ada, method="learned", view="metaphor-literal")
    assert not lacks(page, "F as decisions accumulate", "Threshold", "Apply", "4.0 s")
    assert "Apply" not in see(team.ann, method="learned")
    assert f"{ODD}: confusion" in see(team.ada, method=ODD, origin="imported")
    assert "Nothing to count yet." in see(team.ada, sample="audit")
    assert "ann and bob" in see(team.ada, tab="agreement")
    assert ODD in see(team.ada, tab="columns")
    for chart in "curve-learned", "learning-learned", "intervals-all":
        assert "0.25" in see(team.ada, f"figures/{chart}.svg", method="learned")
    assert ODD in see(team.ada, "items/5")
    assert "1 disputed" in visit(team.ada.client, "/")


def test_the_dashboard_says_what_its_figures_still_need(metaphors):
    metaphors.ada.upload(sentences(1))
    assert "Figures need gold." in see(metaphors.ada)
    assert "Agreement needs items" in see(metaphors.ada, tab="agreement")
    assert "Figures appear here" in see(metaphors.ada, tab="columns")


def test_a_jobs_own_words_are_shown_as_they_are(metaphors):
    ada, jobs = metaphors.ada, metaphors.project.jobs
    for state, message in ("failed", f"{ODD}\n{ODD}"), ("cancelled", ""):
        jobs.create(kind="import", title=ODD, state=state, message=message)
    jobs.create(kind="import", title=ODD, step=ODD, done=1, total=2, seconds_left=6000)
    page = see(ada, "data")
    assert page.count(ODD) == 6
    assert not lacks(page, "No worker is running", "about 1.7 h left", "Cancelled", "Try again")
    Worker.objects.create(name="one", beat_at=jobs.create(kind="export", step=NO_BROKER).created_at)
    assert "The broker cannot be reached" in see(ada, "data")


def test_trying_a_sentence_shows_the_verdicts_or_the_failure(metaphors):
    ada = metaphors.ada
    assert "This field is required." in send(ada, "try", text="")
    send(ada, "try", text=f"Prices {ODD} fell.")
    job = Job.objects.get(kind="try")
    assert "score" not in see(ada, "try", job=job.pk)
    work("try")
    assert not lacks(see(ada, "try", job=job.pk), "learned", "score 0.", f"Prices {ODD} fell.")
    Job.objects.update(state="failed", message=ODD, result={})
    assert ODD in see(ada, "try", job=job.pk)


def test_a_preview_shows_the_choices_made_and_what_is_wrong(metaphors):
    def previewed(name, content):
        url = f"/projects/{metaphors.project.pk}/uploads"
        reply = metaphors.ada.client.post(url, {"file": SimpleUploadedFile(name, content)})
        return "uploads/" + reply.url.rpartition("/")[2]

    ada, book = metaphors.ada, openpyxl.Workbook()
    for sheet in book.active, book.create_sheet("<blink>"):
        for row in ("text", "label", ODD), (ODD, ODD, 1), ("It fell.", "live", 2):
            sheet.append(row)
    book.save(content := io.BytesIO())
    page = previewed(f"{ODD}.xlsx", content.getvalue())
    assert "Sheet" in see(ada, page)
    assert not lacks(send(ada, page, sheet="Sheet"), f"“{ODD}” is", "choose…", "cannot be stored")
    chosen = {"role": ["text", "id"], "column": ["text", ""], "value": [ODD, "live"]}
    chosen |= {"label": ["dead", ""], "origin": "model-labelled", "skip_bad_rows": "on"}
    assert "as proposed" in send(ada, page, sheet="<blink>", format="xlsx", **chosen)
    row = b'{"text": "A.", "decisions": [{"by": "a", "label": "dead"}],'
    page = previewed("a.jsonl", row + b' "predictions": {"rival": {"label": "dead"}}}')
    assert not lacks(send(ada, page, encoding="utf-8"), "1 decision", "predicted by rival")
    assert "it again." in see(ada, previewed("broken.xlsx", b"PK\x03\x04"))


def test_the_admins_pages_show_what_is_stored(metaphors):
    ada, project = metaphors.ada, metaphors.project
    source = ada.upload(sentences(2, label="live"))["result"]["import"]
    ada.post("exports?wait=true")
    project.exports.update(notes=[ODD])
    assert not lacks(see(ada, "export"), "2 items", ODD)
    send(ada, f"imports/{source}/withdraw")
    assert "· withdrawn" in see(ada, "data")
    project.runs.update(resources={ODD: "1", "b": "2" * 50})
    Project.objects.update(counts_file="own")
    assert not lacks(see(ada, "methods"), f"{ODD} 1", "2…", "a table of its own")
    assert "Send this to the new reviewer." in send(ada, "team/invite", role="reviewer")
    assert "bob removed" in send(ada, f"team/{metaphors.bob.member.pk}", remove="")
    form = {"name": "A", "people_per_item": 1, "queue_order": project.queue_order}
    form |= {"overlap_percent": 100, "audit_percent": 0, "guideline": ODD}
    assert "The settings are saved." in send(ada, "settings", **form)
    assert ODD in see(ada, "review")
    Team(IDIOMS, "Taken")
    assert "already" in send(ada, "settings", **form | {"name": "Taken"})
    send(ada, "delete", name="A")
    assert "A deleted project can be restored for 30 days." in visit(ada.client, "/")


def test_links_and_accounts_name_their_people(metaphors):
    stranger, user = Client(), User.objects.create(username=ODD)
    assert "There is no account yet." in visit(stranger, "/sign-in")
    assert "Welcome to Figura" in visit(stranger, links.setup_link())
    reset = links.reset_link_for(metaphors.ann.member, metaphors.ada.user)
    assert "A new password for ann" in visit(stranger, reset)
    invitation = links.invitation_link(metaphors.project, "reviewer", None)
    assert "or sign in if you have an account" in visit(stranger, invitation)
    User.objects.create(username="root", is_superuser=True)
    wrong = {"username": "ann", "password": "wrong"}
    assert "Please enter a correct username" in read(stranger.post("/sign-in", wrong))
    stranger.force_login(user, "annotator.team.sessions.AccountBackend")
    assert f"Join as {ODD}" in visit(stranger, invitation)
    assert not lacks(read(stranger.post("/account", {"token_name": ODD})), "Copy it now.", "Revoke")
    stranger.force_login(User.objects.get(username="root"))
    Project.objects.update(deleted_at=metaphors.project.created_at)
    assert not lacks(visit(stranger, "/"), "New project", "Restore")


def test_candidates_and_groups_show_their_states(idioms, monkeypatch):
    ada = idioms.ada
    idioms.set(markers=["przysłowiowy", "jak to mówią"])
    ada.upload([{"text": text, "source": ODD} for text in [*BONES, BARE]])
    assert "Candidates will appear here." in see(ada, "candidates")
    settle()
    assert "All are new until you" in see(ada, "candidates", kind="new", order="sources")
    assert "No group is waiting here." in see(ada, "candidates", marker="jak to mówią")
    assert "grouped by the word after" in see(ada, "candidates", kind="bare", order="confidence")
    bare = idioms.project.entries.get(is_bare=True)
    assert "No idiom is suggested" in see(ada, f"candidates/{bare.pk}", kind="bare")
    add_lexicon(idioms, b"mieszane uczucia", f"{ODD}.txt")
    ada.upload([gold("Oto przysłowiowa kość niezgody.", "kość niezgody")], origin="model-labelled")
    settle()
    entry = path(idioms, "kość niezgody")
    group = entry.replace("entries", "candidates")
    for page in "candidates", group, "dictionary":
        assert not lacks(see(ada, page), "new", "model-labelled")
    ada.post(f"{entry}/group", label="idiom", lines=[{"number": 1}])
    monkeypatch.setattr("annotator.dictionary.groups.MOST_LINES", 1)
    assert not lacks(see(ada, group), "1 of 2 lines", "kość niezgody: 1 × idiom")
    assert not lacks(see(ada, entry), "1 × idiom", "Undo", "Review 2 waiting lines")
    assert not lacks(see(ada, "dictionary/files"), ODD, "1 phrase")


def test_the_dictionarys_lists_show_marks_and_differences(idioms, monkeypatch):
    rows = [gold(BONES[0], "kością niezgody"), gold(BONES[1], "kość niezgody")]
    rows += [gold(BONES[2], "szukajmy kości niezgody"), gold(TOPS[0], "czajnik", "colloquial")]
    rows += [gold("Oni szukają przysłowiowej kości niezgody.", "kości niezgody")]
    rows += [{"text": "Ta przysłowiowa kość niezgody.", "label": "none"}]
    idioms.ada.upload(rows, origin="model-labelled")
    assert "Entries will appear here." in see(idioms.ada, "dictionary")
    assert "still being grouped" in see(idioms.ada, "dictionary/files")
    settle()
    assert not lacks(
        see(idioms.rui, "dictionary/consistency"),
        *(", as in the entry", ", another boundary", ", another verdict", "model-labelled"),
    )
    assert "czajnik ×1 model-labelled" in see(idioms.rui, "dictionary/by-catch")
    assert "Errors by kind" in see(idioms.rui)
    entry = path(idioms, "kość niezgody")
    assert "I confirm this entry" in see(idioms.rui, entry)
    idioms.rui.call("patch", entry, {"version": 1, "usage": ODD, "definition": ODD})
    monkeypatch.setattr("annotator.pages.dictionary.PAGE", 1)
    assert not lacks(see(idioms.rui, "dictionary"), f"{ODD} {ODD} ×3", "Next page")
    assert "Back to the start" in see(idioms.rui, "dictionary", after=1)
    idioms.ada.download(format="tei")
    assert "2 entries" in see(idioms.ada, "export")


def test_an_entrys_page_shows_citations_evidence_and_history(idioms, tmp_path):
    rui, cut = idioms.rui, f"był {ODD} przysłowiową kością niezgody, o którą"
    rows = [gold(cut, "kością niezgody"), gold(BONES[1], "kość niezgody")]
    fill(idioms, [*rows, gold(BONES[2], "kości niezgody"), gold(TOPS[0], "fioletowy czajnik")])
    add_lexicon(idioms, b"mieszane uczucia")
    entry, other = path(idioms, "kość niezgody"), path(idioms, "fioletowy czajnik")
    (tmp_path / "c.txt").write_text(f"To była {ODD} kość niezgody.")
    call_command("corpus", str(tmp_path / "c.txt"), project="Idioms")
    assert "A worker is searching the corpus." in see(rui, entry)
    assert re.search(r"\d words Mine", see(idioms.ada, "data"))
    settle()
    assert not lacks(see(rui, entry), f"…{cut}…", f"To była {ODD}", "per million words")
    see(rui, other)
    settle()
    assert not lacks(see(rui, other, q=ODD), "has no occurrence", "No other entry matches.")
    change = {"version": 1, "definition": ODD, "status": "rejected", "citations": ["item-1"]}
    idioms.ada.call("patch", entry, change)
    form = {"version": 1, "citation_form": "kość niezgody", "status": "accepted", "cite": "item-2"}
    assert not lacks(send(rui, entry, **form), "Below are your changes", "Citations", ODD)
    rui.call("patch", entry, {"version": 2, "status": "accepted"})
    send(rui, f"{entry}/reshape", version=3, other=other.rpartition("/")[2])
    assert not lacks(see(rui, entry), "Merged in: fioletowy czajnik", "Forms")
    assert "Split off:" in send(rui, f"{entry}/reshape", version=4, numbers=[2])
    split = rui.get(entry)["history"][0]["id"]
    assert ", undone" in send(rui, f"revisions/{split}/undo")
    own = f"entries/{rui.post('entries', citation_form='własny zwrot')['id']}"
    assert "No snippet has been decided" in see(rui, own)
    idioms.project.entries.filter(citation_form="własny zwrot").update(twin=entry.split("/")[1])
    assert "Another entry has the same words." in see(rui, own)
    assert "duplicate" in see(rui, "dictionary")
    assert 'aria-label="Merge kość niezgody"' in rui.page(own, q="kość")


@pytest.mark.parametrize(
    ("back", "page"), [("data", "data"), ("team", "team"), ("home", "settings")]
)
def test_settings_lead_back_to_the_page_that_sent_the_admin(idioms, back, page):
    form = SettingsForm(None, idioms.project)
    given = {field.name: field.value() for field in form if field.value()} | {"audit_percent": 0}
    address = f"/projects/{idioms.project.pk}"
    assert (
        idioms.ada.client.post(f"{address}/settings?back={back}", given).url == f"{address}/{page}"
    )
    assert (f'href="settings?back={back}' in idioms.ada.page(page)) == (back == page)


@pytest.mark.parametrize(("host", "is_local"), [("127.0.0.1:8000", True), ("testserver", False)])
def test_an_invitation_that_only_this_computer_can_open_says_so(metaphors, host, is_local):
    address = reverse("invite", args=[metaphors.project.pk])
    page = read(metaphors.ada.client.post(address, {"role": "annotator"}, HTTP_HOST=host))
    assert ("works only on this computer" in page) == is_local


def test_browse_offers_to_undo_one_bulk_action_at_a_time_from_the_latest_back(metaphors):
    ada = metaphors.ada
    ada.upload(sentences(2))
    for number, label in (1, "live"), (2, "dead"):
        send(ada, "selection", action="label", label=label, number=[number])
    assert re.findall(r"You labelled 1 item as (\w+)", see(ada, "browse")) == ["dead"]
    ada.client.post(reverse("undo-bulk", args=[ada.project.pk, ada.member.bulks.latest("id").pk]))
    assert re.findall(r"You labelled 1 item as (\w+)", see(ada, "browse")) == ["live"]
