"""The job that keeps a dictionary up to date, and carries its lessons to undecided items."""

from collections import defaultdict
from dataclasses import asdict

from annotator.database import batches
from annotator.dictionary.due import KIND, grouping_of
from annotator.dictionary.placing import place_items
from annotator.dictionary.settling import settle_entries
from annotator.jobs.kinds import Outcome
from annotator.jobs.pacing import ITEMS_PER_JOB
from annotator.jobs.running import give_way
from annotator.ledger.changing import writing
from annotator.ledger.storage import load_cases
from annotator.models import Job, Occurrence, Project
from annotator.predicting.batches import held_out_predictions, store_predictions
from annotator.predicting.runs import current_run, usable_methods
from classifier.corpus.index import Corpus
from classifier.dictionary.evidence import find_evidence
from classifier.dictionary.fitting import Lemmatised
from classifier.progress import Progress, silent
from classifier.translation import tr

# The rest wait for the next update, so that a long list holds up no other work.
EVIDENCE_AT_ONCE = 100
NEW_ITEMS_AT_ONCE = 10_000


def update(job: Job, progress: Progress) -> Outcome:
    project = job.project
    project.jobs.filter(kind=KIND).exclude(state__in=Job.ACTIVE).delete()

    def unless_wanted_elsewhere(step: str, done: int, total: int) -> None:
        progress(step, done, total)
        give_way(job)

    regroup(project, unless_wanted_elsewhere, NEW_ITEMS_AT_ONCE)
    if _tell_method(project, unless_wanted_elsewhere):
        regroup(project, unless_wanted_elsewhere, 0)
    gather_evidence(project, progress, EVIDENCE_AT_ONCE)
    return Outcome()


def regroup(project: Project, progress: Progress = silent, most_new: int | None = None) -> None:
    """Safe beside a worker that is doing the same."""
    place_items(project, progress, most_new)
    settle_entries(project, progress)


def _tell_method(project: Project, progress: Progress) -> bool:
    """Predict again the unanswered items that a changed lesson may concern, and only those."""
    keys = grouping_of(project).untold
    if not keys:
        return False
    ids = _concerned(project, set(keys))
    runs = (current_run(project, each.name) for each in usable_methods(project) if each.learns)
    for run in filter(None, runs):
        for done, batch in enumerate(batches(ids, ITEMS_PER_JOB)):
            progress(tr("Improving suggestions"), done * ITEMS_PER_JOB, len(ids))
            # An item with no prediction yet is still in the run's own queue.
            cases = [c for c in load_cases(batch) if run.method in c.guesses and c.is_unanswered]
            if cases:
                store_predictions(run, cases, held_out_predictions(run, cases))
    with writing(project):
        grouping = grouping_of(project)
        del grouping.untold[: len(keys)]
        grouping.save()
    return True


def _concerned(project: Project, keys: set[str]) -> list[int]:
    """The items that have a key's lemmas. One of three may lack: a verb has other aspects."""
    by_lemma = defaultdict(list)
    for lemmas in (set(key.split()) for key in keys):
        for lemma in sorted(lemmas, key=len)[-2:]:
            by_lemma[lemma].append(lemmas)
    unanswered = Occurrence.objects.filter(id__range=project.id_range, is_unanswered=True)
    ids, telling = [], set(by_lemma)
    for item_id, stored in unanswered.order_by("id").values_list("id", "lemmas"):
        bag = Lemmatised(stored, 0).bag
        near = (wanted for lemma in bag & telling for wanted in by_lemma[lemma])
        if any(len(wanted - bag) <= (len(wanted) > 2) for wanted in near):
            ids.append(item_id)
    return ids


def gather_evidence(project: Project, progress: Progress, limit: int | None = None) -> None:
    wanting = project.entries.filter(wants_evidence=True)
    # Someone has the page of an entry that is not accepted open, and is waiting.
    entries = list(wanting.order_by("-status", "id")[:limit])
    folders = [corpus.folder for corpus in project.corpora.filter(ready=True)]
    markers = project.marker_set
    corpus = Corpus(folders, project.language) if entries and folders else None
    for done, entry in enumerate(entries):
        progress(tr("Searching the corpus"), done, len(entries))
        forms = entry.searchable.splitlines()
        found = asdict(find_evidence(corpus, forms, markers)) if corpus and markers else None
        with writing(project):
            # Its forms may have been edited meanwhile.
            unchanged = wanting.filter(pk=entry.pk, searchable=entry.searchable)
            unchanged.update(evidence=found, wants_evidence=False)
