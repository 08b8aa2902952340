"""What each method says of a sentence that someone has typed. Nothing is added to the project."""

from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.ledger.search import terms
from annotator.ledger.storage import load_cases
from annotator.models import Item, Job, Project, Run
from annotator.predicting.loading import method_of
from annotator.predicting.runs import current_run, inputs_of, usable_methods
from annotator.reviewing.cards import Reason, Suggestion
from classifier import items
from classifier.errors import FiguraError, UnavailableError
from classifier.progress import Progress
from classifier.text import clean
from classifier.translation import tr

KEPT = timedelta(hours=1)


def start_trying(project: Project, text: str) -> Job:
    sample = Item.objects.filter(id__range=project.id_range, audit=True)
    words = terms(text)
    alike = [item for item, own in sample.values_list("id", "text") if terms(own) == words]
    if any(case.is_blind for case in load_cases(alike)):
        raise FiguraError(
            tr("That sentence is in the audit sample, which is judged without suggestions.")
        )
    project.jobs.filter(kind="try", created_at__lt=timezone.now() - KEPT).delete()
    return add_job(project, "try", tr("Try a sentence"), text=clean(text))


def try_sentence(job: Job, progress: Progress) -> Outcome:
    project, text = job.project, job.arguments["text"]
    markers = project.marker_set
    hit = markers.principal(text) if markers else None
    item, verdicts = items.Item(text, hit.span if hit else None), []
    for method in usable_methods(project):
        progress(tr("Asking {name}", name=method.name), 0, 0)
        shipped = Run(project=project, method=method.name, inputs=inputs_of(project))
        try:
            (said,) = method_of(current_run(project, method.name) or shipped).predict([item])
        except UnavailableError as error:
            said = items.Prediction.abstention(str(error))
        evidence = [reason.as_json() for reason in said.evidence]
        verdicts.append({"method": method.name, **asdict(said), "evidence": evidence})
    return Outcome(result={"focus": item.focus, "verdicts": verdicts})


def verdicts_of(job: Job) -> list[Suggestion]:
    """In the reader's language. Only why a method is unavailable stays in the job's."""
    verdicts = []
    for said in job.result.get("verdicts", []):
        stored = map(items.Reason.from_json, said["evidence"])
        evidence = tuple(
            Reason.of(reason, job.language if isinstance(reason.wording, str) else "en")
            for reason in stored
        )
        verdicts.append(Suggestion(**{**said, "evidence": evidence}))
    return verdicts
