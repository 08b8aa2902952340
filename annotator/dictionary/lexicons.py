"""Importing existing lexicons, which say what is not new and inform the learned method."""

from dataclasses import asdict

from annotator.database import batches
from annotator.dictionary.due import ask_for_update
from annotator.dictionary.editing import LISTS, TEXTS
from annotator.dictionary.standing import Status
from annotator.importing.uploads import Upload
from annotator.jobs.kinds import Outcome
from annotator.jobs.queueing import add_job
from annotator.jobs.running import ensure_ours
from annotator.ledger.changing import BATCH, writing
from annotator.models import Entry, Form, Headword, Job, Lexicon, Project
from annotator.predicting.runs import follow_inputs
from classifier.dictionary.articles import Article
from classifier.errors import FiguraError
from classifier.progress import Progress
from classifier.tasks import IDIOMS
from classifier.translation import tr


def start_lexicon(
    project: Project, upload: Upload, *, as_entries: bool = False, encoding: str = ""
) -> Job:
    if project.task is not IDIOMS:
        raise FiguraError(
            tr("A lexicon serves an idiom project, and “{project}” is not one.", project=project)
        )
    arguments = {"upload": upload.token, "as_entries": as_entries, "encoding": encoding}
    title = tr("Import the lexicon {name}", name=upload.files[0].name)
    return add_job(project, "lexicon", title, lock="lexicon", priority=0, **arguments)


def import_lexicon(job: Job, progress: Progress) -> Outcome:
    # Imported here, as the web process has no use for the analyser.
    from classifier.dictionary.grouping import group_key
    from classifier.dictionary.lexicons import read_lexicon

    project, upload = job.project, Upload.find(job.project, job.arguments["upload"])
    path = upload.files[0]
    read = read_lexicon(path, project.language, job.arguments["encoding"])
    keys = {
        phrase: group_key(phrase, project.language)
        for article in read.articles
        for phrase in (article.headword, *article.variants)
    }
    lexicon = project.lexicons.filter(job_id=job.pk, ready=True).first()
    if lexicon is None:
        lexicon = _store(job, path.name, keys, len(read.articles), progress)
    if job.arguments["as_entries"]:
        for done, batch in enumerate(batches(read.articles, BATCH // 4)):
            progress(tr("Making entries"), done * BATCH // 4, len(read.articles))
            with writing(project):
                for article in batch:
                    _adopt(project, article, keys[article.headword])
    ask_for_update(project)
    lines = [tr("Idioms imported: {count:,}.", count=lexicon.size)]
    if read.left_out:
        lines.append(
            tr("Headwords left out as single words or too long: {count:,}.", count=read.left_out)
        )
    return Outcome(" ".join(lines), {"lexicon": lexicon.pk, "idioms": lexicon.size}, upload.delete)


def _store(job: Job, name: str, keys: dict[str, str], size: int, progress: Progress) -> Lexicon:
    project = job.project
    with writing(project):
        project.lexicons.filter(ready=False).delete()
        lexicon = project.lexicons.create(name=name, job_id=job.pk, size=size)
    for done, batch in enumerate(batches(keys.items(), 5 * BATCH)):
        progress(tr("Storing"), done * 5 * BATCH, len(keys))
        with writing(project):
            Headword.objects.bulk_create(
                Headword(lexicon=lexicon, phrase=p, key=k) for p, k in batch
            )
    with writing(project):
        ensure_ours(job)
        lexicon.ready = True
        lexicon.save()
        _follow(project)
    return lexicon


def _adopt(project: Project, article: Article, key: str) -> None:
    """An entry that is already there gains only what it lacks."""
    entry = project.entries.filter(forms__key=key).first()
    if entry is None:
        entry = Entry.objects.create(project=project, citation_form=article.headword)
        Form.objects.create(project=project, key=key, entry=entry, phrase=article.headword)
    given = asdict(article)
    for name in (*TEXTS, *LISTS):
        setattr(entry, name, getattr(entry, name) or given[name])
    entry.variants, entry.translations, entry.citations = (list(getattr(entry, n)) for n in LISTS)
    entry.chosen_form = entry.chosen_form or article.headword
    # A trip through a file confirms nothing.
    if not article.is_model_labelled:
        entry.chosen_status = entry.chosen_status or Status.ACCEPTED
    entry.version, entry.is_due, entry.is_bare = entry.version + 1, True, False
    entry.save()


def remove_lexicon(lexicon: Lexicon) -> None:
    """Entries that were made from it stay."""
    project = lexicon.project
    with writing(project):
        lexicon.delete()
        _follow(project)
        ask_for_update(project)


def _follow(project: Project) -> None:
    project.entries.filter(is_bare=False).update(is_due=True)
    follow_inputs(project)
