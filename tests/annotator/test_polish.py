"""The interface in Polish: its catalogues, its plurals and its pages."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest
from django.template import engines
from django.test import Client
from django.utils import translation

from annotator.browsing.errors import IDIOM_ERRORS, METAPHOR_ERRORS
from annotator.jobs.queueing import CRASHED, MOST_CRASHES
from annotator.models import Entry, Item, Job, Project, Role
from annotator.names import NAMES, name_of
from annotator.team.projects import guideline_of
from classifier.files.records import ORIGINS
from classifier.tasks import IDIOMS, METAPHORS
from classifier.translation import number, tr
from tests import messages
from tests.annotator.cast import sentences, work
from tests.security.rules import RULES
from tests.security.world import Things, routes

PLACEHOLDER = re.compile(r"%\(\w+\)s|\{\w+(?::[^{}]*)?\}|<[^<>]*>")
NAMED = {"Label Studio", "items.jsonl"}
each_catalogue = pytest.mark.parametrize("path", messages.catalogue_files(), ids=lambda p: p.stem)


@pytest.fixture(autouse=True)
def back_to_english():
    """A request leaves its language active in the thread."""
    yield
    translation.deactivate()


def in_polish(caller):
    caller.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "pl-PL,pl;q=0.9,en;q=0.8"
    return caller


def forms_of(value):
    return [value] if isinstance(value, str) else list(value)


@each_catalogue
def test_every_message_is_translated_with_the_same_placeholders_and_markup(path):
    catalogue, wrong = messages.read(path), []
    for message in filter(lambda message: message.id, messages.extracted(path.stem)):
        found = catalogue.get(message.id, message.context)
        forms = forms_of(found.string) if found and not found.fuzzy else []
        wanted = set(PLACEHOLDER.findall(forms_of(message.id)[-1]))
        is_whole = len(forms) == (catalogue.num_plurals if message.pluralizable else 1)
        if not (is_whole and all(f and set(PLACEHOLDER.findall(f)) == wanted for f in forms)):
            wrong.append(message.id)
    assert wrong == [], "Run `make messages`, and translate these."


@each_catalogue
def test_the_compiled_catalogue_is_current(path):
    assert path.with_suffix(".mo").read_bytes() == messages.compiled(messages.read(path))


def test_every_label_role_state_and_origin_has_a_name():
    values = [*METAPHORS.file_labels, *IDIOMS.file_labels, *ORIGINS, *IDIOM_ERRORS]
    values += [*METAPHOR_ERRORS, *Role, *Job.State, *Item.State, *Entry.Status]
    assert set(values) <= set(chain(*NAMES.values()))
    assert f" {MOST_CRASHES} times" in CRASHED


@pytest.mark.parametrize(
    ("count", "polish"),
    [(1, "1 przykład"), (2, "2 przykłady"), (5, "5 przykładów"), (22, "22 przykłady")],
)
def test_plurals_agree_with_their_number(metaphors, count, polish):
    ada = in_polish(metaphors.ada)
    assert ada.upload(sentences(count))["message"] == f"Dodano {polish}."
    assert f'id="matches">{polish}<' in ada.page("browse")
    assert f'id="matches">{count} item{"s" * (count > 1)}<' in metaphors.rui.page("browse")


def test_each_thread_and_each_override_has_its_own_language():
    def words():
        return tr("Browse"), name_of("live"), number(0.5)

    english, polish = ("Browse", "live", "0.5"), ("Przeglądaj", "żywa", "0,5")
    with translation.override("pl"), ThreadPoolExecutor() as other_thread:
        assert words() == polish
        assert other_thread.submit(words).result() == english
        with translation.override("en"):
            assert words() == english
        assert words() == polish


def test_a_constant_in_a_template_is_translated_at_each_render():
    template = engines["jinja2"].from_string('{{ "live"|chip }} {{ 0.5|number }}')
    assert template.render().endswith(">live</span> 0.5")
    with translation.override("pl"):
        assert template.render().endswith(">żywa</span> 0,5")


def phrases(page):
    shown = re.sub(r"(?s)<(script|textarea|dialog|code)\b.*?</\1>", "", page)
    found = re.findall(r'>([^<>]+)<|(?:aria-label|placeholder|data-confirm)="([^"]+)"', shown)
    return {html.unescape(phrase).strip() for phrase in chain(*found)}


@pytest.mark.parametrize("task", [METAPHORS, IDIOMS], ids=lambda task: task.name)
def test_every_page_is_in_polish(site, task):
    things = Things(task, "Badanie")
    for person in things.team.ann, things.team.bob:
        person.decide(2, task.labels[1])
    # These ended jobs were started in English, and rightly say so.
    Job.objects.filter(state="done").delete()
    urls = [
        things.url(route, parameters, "ada")
        for route, parameters in routes()
        if "get" in RULES[route].least and not route.startswith("api:")
    ]
    urls += [f"/projects/{things.project.pk}/?tab={tab}" for tab in ("agreement", "columns")]
    client, pages = things.team.ada.client, 0
    for url in [*urls, "/nowhere"]:
        english, polish = (client.get(url, headers={"Accept-Language": c}) for c in ("en", "pl"))
        assert polish.status_code == english.status_code
        if not english.streaming and b"<html" in english.content:
            pages += 1
            assert '<html lang="pl">' in polish.text
            assert not re.findall(r'(?:value|max|c?[xy])="\d+,\d', polish.text), url
            shared = phrases(english.text) & phrases(polish.text)
            english_words = r"(?i)\b(the|of|an?d|is|in|for|with|not?|items?|gold|labels?|review)\b"
            assert [p for p in shared if re.search(english_words, p) and p not in NAMED] == [], url
    assert pages >= 18


def test_a_threshold_keeps_its_point_in_a_form_and_gets_a_comma_in_a_sentence(metaphors):
    ada = in_polish(metaphors.ada)
    ada.upload(sentences(1))
    page = ada.submit("methods/run", method="paper", threshold="0.35")
    assert 'value="0.35"' in page
    assert "Próg ustawiony na 0,35" in page


def test_the_chosen_language_outlasts_the_browsers_wish(site):
    client = Client(headers={"Accept-Language": "en"})
    assert "Zaloguj się" in client.post("/language", {"language": "pl"}, follow=True).text
    assert "Zaloguj się" in client.get("/sign-in").text
    assert client.cookies["figura_language"]["max-age"] > 30 * 24 * 3600


def test_a_job_speaks_the_language_of_whoever_started_it(metaphors):
    metaphors.ada.upload(sentences(5))
    started = in_polish(metaphors.ada).post("exports")
    translation.deactivate()
    work("export")
    job = Job.objects.get(pk=started["id"])
    assert (job.title, job.message) == ("Eksport: JSON Lines", "Wyeksportowano 5 przykładów.")


def test_a_bad_row_is_explained_in_polish(metaphors):
    error = in_polish(metaphors.ada).upload([{"text": "One."}, {"text": ""}], status=400)["error"]
    assert error["code"] == "invalid"
    assert "Plik ma 1 błędny wiersz" in error["message"]
    assert "Wiersz 2: W kolumnie „text” nie ma tekstu." in error["message"]


def test_what_programs_read_is_the_same_in_either_language(metaphors):
    ada = metaphors.ada
    ada.upload(sentences(3, label="live", predictions={"rival": {"label": "dead"}}))

    def data():
        figure = ada.page("figures/confusion-rival.csv", method="rival")
        return ada.get("report"), ada.get("items"), ada.export(), figure

    english = data()
    in_polish(ada)
    assert data() == english


def test_a_project_created_in_polish_starts_with_a_polish_guideline(metaphors):
    in_polish(metaphors.ada).client.post("/", {"name": "Nowy", "kind": "idioms pl"})
    assert guideline_of(Project.objects.get(name="Nowy")).text.startswith("Oceniaj tylko")
    assert guideline_of(metaphors.project).text.startswith("Judge")
