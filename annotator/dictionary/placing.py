"""Putting each item that has changed under the entry that its lemmas lead to."""

from collections.abc import Sequence
from functools import lru_cache

from django.utils import timezone

from annotator.dictionary.due import grouping_of, ungrouped
from annotator.dictionary.standing import IDIOM, WAITING, source_of, standing_of, words_of
from annotator.jobs.pacing import BatchSize
from annotator.ledger.case import Case
from annotator.ledger.changing import BATCH, audited_texts, writing
from annotator.ledger.storage import load_cases
from annotator.models import Entry, Form, Grouping, Occurrence, Project, Ungrouped
from classifier.dictionary.grouping import citation_form, group_key, lemmatise
from classifier.files.records import MODEL_LABELLED
from classifier.progress import Progress
from classifier.translation import tr

PLACED_AT_ONCE = BatchSize(10, BATCH)

_lemmatise = lru_cache(2 * BATCH)(lemmatise)


def place_items(project: Project, progress: Progress, most_new: int | None) -> None:
    """Those that are due now. What changes meanwhile waits for the next update."""
    with writing(project):
        grouping = grouping_of(project)
        if grouping.method != project.method:
            grouping.method, grouping.size = project.method, 0
        grouping.save()
    audited, size = audited_texts(project), project.size
    goal = size if most_new is None else min(size, grouping.size + most_new)
    for done, last in PLACED_AT_ONCE.steps(grouping.size, goal):
        progress(tr("Grouping"), done, size)
        _place(project, range(project.item_id(done + 1), project.item_id(last + 1)), audited, last)
    ids = list(ungrouped(project).order_by("id").values_list("id", flat=True))
    for done, last in PLACED_AT_ONCE.steps(0, len(ids)):
        progress(tr("Regrouping"), done, len(ids))
        _place(project, ids[done:last], audited)


def _place(project: Project, ids: Sequence[int], audited: set[str], reached: int = 0) -> None:
    # A first reading fills the analyser's caches, so that nobody waits for it under the lock.
    _read(project, ids, audited)
    with writing(project):
        pairs = _read(project, ids, audited)
        changed = [(old, new) for old, new in pairs if old is None or _differs(old, new)]
        _find_entries(project, [new for _, new in changed])
        Occurrence.objects.filter(pk__in=[new.pk for old, new in changed if old]).delete()
        Occurrence.objects.bulk_create(new for _, new in changed)
        touched = {each.entry_id for pair in changed for each in pair if each and each.entry_id}
        Entry.objects.filter(pk__in=touched).update(is_due=True)
        Ungrouped.objects.filter(pk__in=ids).delete()
        if any(new.state == WAITING and (not old or old.key != new.key) for old, new in changed):
            Grouping.objects.filter(project=project).update(changed_at=timezone.now())
        if reached:
            grouping = grouping_of(project)
            grouping.size = max(grouping.size, reached)
            grouping.save()


def _read(
    project: Project, ids: Sequence[int], audited: set[str]
) -> list[tuple[Occurrence | None, Occurrence]]:
    stored = Occurrence.objects.in_bulk(ids)
    return [
        (stored.get(case.id), _occurrence(project, case, stored.get(case.id), audited))
        for case in load_cases(ids)
    ]


def _occurrence(
    project: Project, case: Case, old: Occurrence | None, audited: set[str]
) -> Occurrence:
    language = project.language
    lemmatised = _lemmatise(case.text, case.focus, language)
    is_same_text = old is not None and old.lemmas == lemmatised.stored and case.version == 1
    state, words, score = standing_of(project, case, words_of(old) if old and is_same_text else ())
    phrase = citation_form(case.text, words, language) if words else ""
    key = group_key(phrase, language) if phrase else ""
    stays = old if old and old.key == key else None
    # An undone verdict hands it back with no key, and the form that led to its entry may be gone.
    home = old if old and not old.key and old.state == WAITING else stays
    return Occurrence(
        id=case.id,
        project=project,
        entry_id=home.entry_id if home else None,
        is_pinned=bool(stays and stays.is_pinned),
        key=key,
        phrase=phrase,
        words=[list(word) for word in words],
        state=state,
        score=score,
        source=source_of(case),
        marker=case.marker,
        is_model_labelled=case.verdict.origin == MODEL_LABELLED,
        is_audit=case.audit,
        is_teachable=case.is_teachable and case.text not in audited,
        is_unanswered=case.is_unanswered,
        lemmas=lemmatised.stored,
        anchor=lemmatised.anchor,
    )


def _differs(old: Occurrence, new: Occurrence) -> bool:
    is_homeless = new.entry_id is None and _makes_an_entry(new)
    names = (field.attname for field in Occurrence._meta.fields)
    return is_homeless or any(getattr(old, name) != getattr(new, name) for name in names)


def _makes_an_entry(occurrence: Occurrence) -> bool:
    return bool(occurrence.key) and occurrence.state in (WAITING, IDIOM)


def _find_entries(project: Project, occurrences: list[Occurrence]) -> None:
    loose = [each for each in occurrences if not each.is_pinned]
    owners = dict(project.forms.filter(key__in={o.key for o in loose}).values_list("key", "entry"))
    founders = {o.key: o for o in loose if o.key not in owners and _makes_an_entry(o)}
    homeless = [each for each in founders.values() if each.entry_id is None]
    entries = Entry.objects.bulk_create(
        Entry(project=project, citation_form=each.phrase, is_bare=len(each.words) < 2)
        for each in homeless
    )
    for each, entry in zip(homeless, entries, strict=True):
        each.entry_id = entry.pk
    forms = [
        Form(project=project, key=key, entry_id=each.entry_id, phrase=each.phrase)
        for key, each in founders.items()
    ]
    add_forms(project, forms)
    owners |= {form.key: form.entry_id for form in forms}
    for each in loose:
        each.entry_id = owners.get(each.key)


def add_forms(project: Project, forms: list[Form]) -> None:
    """They take in the refused and disputed occurrences that had no entry to go to."""
    Form.objects.bulk_create(forms)
    owners = {form.key: form.entry_id for form in forms}
    strays = Occurrence.objects.filter(project=project, key__in=owners)
    for key in {key for key, entry in strays.values_list("key", "entry") if entry is None}:
        strays.filter(key=key, is_pinned=False).update(entry=owners[key])
