"""Each kind of job, in a process that gets `kill -9` part-way and again just before its end."""

import pytest

from annotator.browsing.bulk import start_bulk, start_bulk_undo
from annotator.browsing.filters import Filters
from annotator.corpora.count_tables import start_table
from annotator.corpora.indexing import add_corpus
from annotator.corpora.mining import start_mining
from annotator.dictionary.due import ask_for_update
from annotator.dictionary.lexicons import start_lexicon
from annotator.exporting.exports import ExportOptions, start_export
from annotator.importing import storing
from annotator.importing.master_list import start_master_list
from annotator.importing.tidying import tidy_where_due
from annotator.importing.withdrawal import start_withdrawal
from annotator.jobs import queueing, running
from annotator.jobs.kinds import HANDLERS
from annotator.jobs.pacing import BatchSize
from annotator.models import Bulk, Decision, Item, Job, Prediction, Repeat
from annotator.predicting.learning import start_learning
from annotator.predicting.loading import method_of
from annotator.reviewing.trying import start_trying
from annotator.team.projects import configure
from classifier.metaphors import master_list
from classifier.tasks import IDIOMS, METAPHORS
from tests.annotator.cast import Team, sentences, work
from tests.faults.jobs import (
    FORKS,
    ITEMS,
    die,
    import_job,
    in_a_process,
    kill_during,
    miss,
    uploaded,
)

SNIPPETS = "".join(f"To przysłowiowa bułka z masłem numer {n}.\n" for n in range(ITEMS))
pytestmark = FORKS


def filled(**fields):
    team = Team(METAPHORS)
    team.ada.upload(sentences(ITEMS, **fields))
    team.project.refresh_from_db()
    team.rui.member.refresh_from_db()
    return team


def with_snippets(count=30):
    team = Team(IDIOMS)
    team.ada.upload([{"text": text} for text in SNIPPETS.splitlines()[:count]])
    return team


def everything(team):
    return Filters.parse_exactly(team.project, "")


# Each scenario yields its job, and then checks that the work was done, once.


def importing():
    team = filled()
    yield import_job(team, sentences(2 * ITEMS, label="dead"))
    assert team.ada.get("report")["gold"] == Item.objects.count() == 2 * ITEMS
    assert Decision.objects.count() == 2 * ITEMS
    assert not list(team.project.folder.glob("uploads/*"))


def importing_the_master_list():
    team = Team(METAPHORS)
    rows = [master_list.TEXT_COLUMN, *(row["text"] for row in sentences(ITEMS))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(master_list, "verify", lambda _: None)
        upload = uploaded(team, "list.csv", "\n".join(rows))
        yield start_master_list(team.project, upload, model_labels=False)
    assert team.ada.get("report")["items"] == Item.objects.count() == ITEMS


def tidying():
    team = filled()
    kill_during(stopped := import_job(team, sentences(2 * ITEMS)), commits=4)
    queueing.cancel(stopped)
    assert Item.objects.count() > ITEMS
    tidy_where_due()
    yield Job.objects.get(kind="tidy")
    assert (Item.objects.count(), Repeat.objects.count()) == (ITEMS, 0)


def indexing():
    team = Team(IDIOMS)
    yield add_corpus(team.project, uploaded(team, "a.txt", SNIPPETS))
    assert team.project.corpora.get().ready
    assert Job.objects.filter(kind="mine").count() == 1


def helping_to_index():
    team = Team(IDIOMS)
    main = add_corpus(team.project, uploaded(team, "a.txt", SNIPPETS))
    yield queueing.add_job(team.project, "index-help", "Help", job=main.pk, **main.arguments)
    assert list(team.project.corpora.get().folder.glob("*.*"))
    assert running.run_here(main).result["words"] > ITEMS


def mining():
    team = Team(IDIOMS)
    running.run_here(add_corpus(team.project, uploaded(team, "a.txt", SNIPPETS), mine=False))
    yield start_mining(team.project.corpora.get())
    assert team.ada.get("report")["items"] == Item.objects.count() == ITEMS
    assert team.project.imports.count() == 1


def withdrawing():
    team = filled(label="dead")
    yield start_withdrawal(team.project.imports.get())
    assert team.ada.get("report")["items"] == 0
    assert Decision.objects.filter(kind="undo").count() == ITEMS


def counting():
    team = Team(METAPHORS)
    yield start_table(team.project, uploaded(team, "a.txt", "drink water\t50\n"), "bigrams")
    team.project.refresh_from_db()
    assert [path.name for path in team.project.folder.glob("counts*")] == [team.project.counts_file]


def predicting():
    with_snippets(ITEMS)
    yield Job.objects.get(run__method="baseline")
    assert Prediction.objects.count() == ITEMS


def with_gold():
    team = with_snippets()
    for number in range(1, 31):
        team.ann.decide(number, "idiom" if number % 3 else "none", words=[[16, 30]])
    return team


def predicting_taught_items():
    team = with_gold()
    running.run_here(start_learning(team.project, "learned"))
    run = team.ada.post("runs", method="learned", threshold=1)["id"]
    yield Job.objects.get(kind="held-out")
    assert Prediction.objects.filter(run=run, label="none").count() == 30


def learning():
    team = with_gold()
    yield start_learning(team.project, "learned")
    assert team.project.runs.filter(method="learned", current=True).count() == 1
    assert team.project.trainings.count() == 1


def resettling():
    team = filled(decisions=[{"by": "a1", "label": "dead"}])
    assert team.ada.get("report")["gold"] == ITEMS
    yield configure(team.project, {"people_per_item": 2})
    assert team.ada.get("report")["gold"] == 0


def labelling_in_bulk():
    team = filled()
    yield start_bulk(team.rui.member, everything(team), "dead")
    assert Bulk.objects.get().count == Decision.objects.count() == ITEMS


def undoing_in_bulk():
    team = filled()
    running.run_here(start_bulk(team.rui.member, everything(team), "dead"))
    yield start_bulk_undo(Bulk.objects.get())
    assert Decision.objects.filter(kind="undo").count() == ITEMS


def exporting():
    team = filled()
    yield start_export(team.project, ExportOptions())
    kept = team.project.exports.get()
    assert list(kept.path.parent.iterdir()) == [kept.path]
    assert len(kept.path.read_bytes().splitlines()) == ITEMS


def trying():
    job = start_trying(Team(IDIOMS).project, SNIPPETS.splitlines()[0])
    yield job
    job.refresh_from_db()
    assert job.result["verdicts"]


def updating_the_dictionary():
    team = with_snippets(ITEMS)
    work("predict")
    ask_for_update(team.project)
    yield Job.objects.get(kind="dictionary")
    assert sum(entry.waiting for entry in team.project.entries.all()) == ITEMS


def importing_a_lexicon():
    team = Team(IDIOMS)
    upload = uploaded(team, "a.txt", "bułka z masłem\nbiały kruk\n")
    yield start_lexicon(team.project, upload, as_entries=True)
    assert team.project.lexicons.get().headwords.count() == team.project.entries.count() == 2


SCENARIOS = {
    "dictionary": updating_the_dictionary,
    "lexicon": importing_a_lexicon,
    "try": trying,
    "import": importing,
    "master-list": importing_the_master_list,
    "tidy": tidying,
    "index": indexing,
    "index-help": helping_to_index,
    "mine": mining,
    "withdraw": withdrawing,
    "counts": counting,
    "predict": predicting,
    "learn": learning,
    "held-out": predicting_taught_items,
    "resettle": resettling,
    "bulk": labelling_in_bulk,
    "bulk-undo": undoing_in_bulk,
    "export": exporting,
}


@pytest.fixture(autouse=True)
def short_batches(monkeypatch):
    """So that a small import has a middle to be killed in."""
    monkeypatch.setattr(storing, "STORED_AT_ONCE", BatchSize(25, storing.BATCH))


@pytest.mark.parametrize("kind", HANDLERS)
def test_a_job_that_is_killed_twice_resumes_and_doubles_nothing(site, kind):
    scenario = SCENARIOS[kind]()
    job = next(scenario)
    assert job.kind == kind
    for commits in 2, None:
        kill_during(job, commits)
        assert miss(job) == "queued"
    running.run(job.pk)
    assert not Job.objects.filter(pk=job.pk).exclude(state="done").values_list("message")
    next(scenario, None)


def test_a_job_that_keeps_killing_its_worker_fails_and_can_be_retried(metaphors):
    job = import_job(metaphors, sentences(ITEMS))
    states = [kill_during(job, commits=2) or miss(job) for _ in range(3)]
    assert states == ["queued", "queued", "failed"]
    assert "stopped 3 times" in metaphors.ada.page("data")
    metaphors.ada.post(f"jobs/{job.pk}/retry")
    work("import")
    assert metaphors.ada.get("report")["items"] == Item.objects.count() == ITEMS


def test_repeats_are_merged_even_if_their_import_is_cancelled_once_published(site):
    team = filled()
    job = import_job(team, sentences(ITEMS, label="dead"))

    def doomed():
        storing.merge_repeats = die
        running.run(job.pk)

    in_a_process(doomed).join()
    queueing.cancel(job)
    assert team.ada.get("report")["gold"] == 0
    for _ in range(2):
        tidy_where_due()
        work("tidy")
    assert team.ada.get("report")["gold"] == ITEMS
    assert Job.objects.filter(kind="tidy").count() == 1


def test_an_item_that_makes_a_method_raise_fails_alone(site, monkeypatch):
    team = with_snippets()
    method = type(method_of(team.project.runs.get(method="baseline")))
    predict = method.predict

    def fragile(self, items):
        assert not any(item.text.endswith(" 7.") for item in items)
        return predict(self, items)

    monkeypatch.setattr(method, "predict", fragile)
    running.run(Job.objects.get(run__method="baseline").pk)
    assert team.ada.found(method="baseline", predicted="abstained") == [8]
    assert Prediction.objects.count() == 30
    assert "failed on this item" in team.ada.page("items/8")
