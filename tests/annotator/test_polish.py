"""The interface in Polish: its catalogues, its plurals and its pages."""

import ast
import html
import json
import re
import textwrap
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from itertools import chain

import pytest
from django.template import engines
from django.test import Client
from django.utils import translation

from annotator.browsing.errors import IDIOM_ERRORS, METAPHOR_ERRORS
from annotator.demo.loading import load_demo
from annotator.jobs.activity import activity
from annotator.jobs.queueing import CRASHED, MOST_CRASHES
from annotator.models import Entry, Item, Job, Project, Role
from annotator.models import Prediction as Stored
from annotator.names import NAMES, name_of
from annotator.predicting.learning import start_learning
from annotator.team.projects import guideline_of, revise_guideline
from classifier.corpus import sharing
from classifier.corpus.building import build_index
from classifier.files.records import ORIGINS
from classifier.items import Item as Text
from classifier.items import Reason
from classifier.methods import Setup, methods_of
from classifier.tasks import IDIOMS, METAPHORS
from classifier.translation import number, tr
from classifier.wording import in_english, say, worded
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


def test_a_default_guideline_follows_the_reader_until_it_is_rewritten(idioms):
    assert "Oceniaj tylko" in in_polish(idioms.ann).page("review")
    assert "Oceniaj tylko" not in idioms.bob.page("review")
    revise_guideline(idioms.project, "Our own rules.")
    assert "Our own rules." in idioms.ann.page("review")


def test_work_that_nobody_started_is_told_in_the_readers_language(site):
    load_demo()
    project = Project.objects.get(name="Demo: idioms")
    work("predict")
    job = start_learning(project, "learned", in_background=True)
    Item.objects.filter(state="gold").update(
        origin="imported"
    )  # Model-labelled gold teaches nothing.
    work("learn")

    def told():
        return [(job.title, job.message) for job in activity(project, ended=2).jobs[-2:]]

    job.refresh_from_db()
    assert told() == [
        ("Retrain learned", job.message),
        ("Import demo-idioms.jsonl", "Added 162 items."),
    ]
    with translation.override("pl"):
        (title, message), imported = told()
        run = project.runs.get(method="learned", current=True)
        assert run.summary == f"Model douczony na {len(run.taught)} przykładach"
    assert imported == ("Import: demo-idioms.jsonl", "Dodano 162 przykłady.")
    assert title == "Douczanie metody learned"
    assert re.fullmatch(
        r"Miara F na \d+ przykładach: obecnie \d,\d{3}, .* dotychczasowy\.", message
    )


@pytest.mark.parametrize("task", [METAPHORS, IDIOMS], ids=lambda task: task.name)
def test_every_method_gives_its_evidence_in_polish(task, tmp_path):
    lines = (files("annotator.demo") / f"{task.name}.jsonl").read_text("utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    (tmp_path / "a.txt").write_text("\n".join(texts * 2), "utf-8")
    build_index([tmp_path / "a.txt"], tmp_path / "index", task.languages[0])
    setup = Setup(task.languages[0], corpora=(tmp_path / "index",))
    items = [Text(text) for text in [*texts, "123", "Nie ma tu nic.", "word " * 401]]
    for method in methods_of(task):
        for reason in chain(*(said.evidence for said in method.load(setup).predict(items))):
            english = worded(reason.wording)
            stored = Reason.from_json(json.loads(json.dumps(reason.as_json())))
            assert stored.text == english.text
            with translation.override("pl"):
                polish = worded(stored.wording)
            assert polish.is_translated, english.text
            assert sorted(polish.pieces[1::2]) == sorted(english.pieces[1::2])


@pytest.mark.parametrize(
    ("count", "polish"), [(2, "2 znaczenia"), (5, "5 znaczeń"), (22, "22 znaczenia")]
)
def test_stored_sentences_take_polish_plurals(count, polish):
    message = "WordNet gives the verb “{word}” {count} senses, the commonest: {gloss}."
    with translation.override("pl"):
        text = worded(say(message, word="run", count=count, gloss="move {fast}")).text
    assert text == f"WordNet notuje {polish} czasownika „run”; najczęstsze to: move {{fast}}."


def test_a_wording_that_the_catalogue_lacks_in_part_is_all_in_english():
    known = say("The phrase has a corpus frequency of {frequency:,}.", frequency=12345)
    with translation.override("pl"):
        assert re.search(r"wynosi 12\s345\.$", worded(known).text)
        mixed = worded(known + say("Since reworded: {figure:.1f}.", figure=None))
    assert not mixed.is_translated
    assert mixed.text == f"{in_english(known)} Since reworded: undefined."
    assert "12,345" in mixed.text


def test_evidence_follows_the_reader_on_cards_and_pages(idioms):
    text = "To przysłowiowa kropla wody i, tak"
    idioms.ada.upload([{"text": text}])
    work("predict")
    idioms.set(method="baseline+filter")
    idioms.rui.submit("try", text=text)
    work("try")
    job = Job.objects.get(kind="try")
    dropped = {
        "en": 'lang="en">Dropped “<span lang="pl">i</span>”: no idiom',
        "pl": 'lang="pl">Odrzucono „<span lang="pl">i</span>”: idiom nie',
    }
    for language, caller in ("en", idioms.rui), ("pl", in_polish(idioms.ada)):
        assert dropped[language] in caller.page("items/1")
        assert dropped[language] in caller.page("try", job=job.pk)
        reason = caller.get("items/1/card")["suggestion"]["evidence"][-1]
        assert (reason["kind"], reason["language"]) == ("Filter", language)
        assert "".join(reason["pieces"]) == reason["text"]
        assert re.sub("<.*?>", "", f"<{dropped[language]}") in reason["text"]


def test_evidence_stored_as_finished_text_stays_english(metaphors):
    metaphors.ada.upload(sentences(1))
    work("predict")
    old = {"kind": "Type I", "text": "A {b}.", "words": [[0, 1]], "figurative": True, "details": {}}
    Stored.objects.update(evidence=json.dumps([old]))
    ada = in_polish(metaphors.ada)
    (reason,) = ada.get("items/1/card")["suggestion"]["evidence"]
    assert reason == {**old, "language": "en", "pieces": ["A {b}."]}
    assert '<dd lang="en">A {b}.</dd>' in ada.page("items/1")


def test_a_warning_from_an_indexing_process_is_in_the_readers_language(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "WORTH_A_PROCESS", 0)
    (tmp_path / "a.txt").write_text(textwrap.fill("zdanie bez końca i bez żadnej kropki " * 200))
    with translation.override("pl"):
        (remark,) = build_index([tmp_path / "a.txt"], tmp_path / "index", "pl").remarks
    assert "Część tekstu może mieć łamane wiersze" in remark


def test_quotation_marks_are_named_in_polish_as_a_marker(idioms):
    idioms.set(markers=["przysłowiowy", "quotation marks"])
    idioms.ada.upload([{"text": "To „sezon ogórkowy”."}])
    for path in "settings", "data", "browse", "candidates":
        words = re.sub("<[^>]*>", "", in_polish(idioms.ada).page(path))
        assert ("cudzysłów" in words, "quotation marks" in words) == (True, False), path


def test_no_message_hides_from_the_catalogue_inside_an_f_string():
    """Before Python 3.12, extraction does not look there."""
    hidden = [
        f"{path.name}:{call.lineno}"
        for package in ("annotator", "classifier")
        for path in (messages.ROOT / package).rglob("*.py")
        for text in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(text, ast.JoinedStr)
        for call in ast.walk(text)
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", "") in messages.KEYWORDS
        and isinstance(call.args[0], ast.Constant)
    ]
    assert not hidden
