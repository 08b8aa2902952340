"""Deriving an entry's forms, counts and lessons, after its occurrences or its text changed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Model, Q

from annotator.dictionary.due import corpus_ids, grouping_of
from annotator.dictionary.placing import add_forms
from annotator.dictionary.standing import (
    IDIOM,
    WAITING,
    Status,
    Witness,
    commonest_phrase,
    recount,
    witnesses_of,
)
from annotator.jobs.pacing import BatchSize
from annotator.ledger.changing import writing
from annotator.models import Entry, Form, Headword, Project, Revision
from classifier.dictionary.grouping import group_key
from classifier.progress import Progress
from classifier.translation import tr

AT_ONCE = BatchSize(2, 50)


def settle_entries(project: Project, progress: Progress) -> None:
    with writing(project):
        project.entries.filter(chosen_by__undone=True).update(is_due=True)
        project.entries.filter(twin__is_due=True).update(is_due=True)
        grouping, corpora = grouping_of(project), corpus_ids(project)
        if grouping.corpora != corpora:
            grouping.corpora = corpora
            grouping.save()
            project.entries.filter(evidence__isnull=False).update(evidence=None)
            project.entries.filter(status=Status.ACCEPTED).update(wants_evidence=bool(corpora))
    due = project.entries.filter(is_due=True)
    ids = list(due.order_by("id").values_list("id", flat=True))
    if ids:
        # Load the analyser before taking the lock.
        group_key("a b", project.language)
    for done, last in AT_ONCE.steps(0, len(ids)):
        progress(tr("Counting"), done, len(ids))
        with writing(project):
            entries = due.filter(pk__in=ids[done:last]).select_related("chosen_by")
            _settle(project, list(entries), has_corpus=bool(corpora))


def _settle(project: Project, entries: list[Entry], *, has_corpus: bool) -> None:
    typed = {entry.pk: _typed_forms(entry, project.language) for entry in entries}
    _add_typed_forms(project, typed)
    witnesses, forms = witnesses_of(entries), defaultdict(list)
    for form in Form.objects.filter(entry__in=entries):
        forms[form.entry_id].append(form)
    keys = {form.key for group in forms.values() for form in group}
    keys |= {each.key for group in witnesses.values() for each in group}
    known = Headword.objects.filter(lexicon__project=project, lexicon__ready=True, key__in=keys)
    listed = set(known.values_list("key", flat=True))
    revisions = Revision.objects.filter(Q(entry__in=entries) | Q(other__in=entries))
    revised = {pk for pair in revisions.values_list("entry", "other") for pk in pair}
    untold, empty, twins = [], [], _twins(project, entries)
    for entry in entries:
        own, before = witnesses[entry.pk], _values(entry)
        recount(entry, own, project.language)
        entry.is_new = listed.isdisjoint([f.key for f in forms[entry.pk]] + [w.key for w in own])
        entry.twin_id = twins.get(entry.pk)
        if has_corpus and entry.evidence is None and entry.status == Status.ACCEPTED:
            entry.wants_evidence = True
        for form in forms[entry.pk]:
            untold += _settle_form(form, entry, own, typed[entry.pk].get(form.key, ""))
        is_work = entry.pk in revised or entry.version > 1 or entry.chosen_form
        if entry.waiting or entry.confirmed or is_work:
            entry.is_due = False
            _save_changes(entry, before)
        else:
            empty.append(entry.pk)
    Entry.objects.filter(pk__in=empty).delete()
    if untold:
        grouping = grouping_of(project)
        grouping.untold += untold
        grouping.save()


def _typed_forms(entry: Entry, language: str) -> dict[str, str]:
    """Once someone has worked on an entry, its form leads to it even with no occurrence left."""
    form = entry.chosen_form or (entry.citation_form if entry.version > 1 else "")
    phrases = () if entry.merged_into_id else filter(None, [*entry.variants, form])
    return {group_key(phrase, language): phrase for phrase in phrases}


def _add_typed_forms(project: Project, typed: dict[int, dict[str, str]]) -> None:
    """A key that another entry has stays with it. Merging is how two entries become one."""
    wanted = {
        key: Form(project=project, key=key, entry_id=entry_id, phrase=phrase)
        # Of two entries that want one key, the older comes last and has it.
        for entry_id, phrases in sorted(typed.items(), reverse=True)
        for key, phrase in phrases.items()
    }
    taken = set(project.forms.filter(key__in=wanted).values_list("key", flat=True))
    add_forms(project, [form for key, form in wanted.items() if key not in taken])


def _twins(project: Project, entries: list[Entry]) -> dict[int, int]:
    """By entry, the other one that its typed citation form leads to. A split is meant to differ."""
    splits = Revision.objects.filter(kind=Revision.Kind.SPLIT, undone=False, other__in=entries)
    apart = set(splits.values_list("other", flat=True))
    keys = {
        entry.pk: group_key(entry.chosen_form, project.language)
        for entry in entries
        if entry.chosen_form and not entry.merged_into_id and entry.pk not in apart
    }
    owners = dict(project.forms.filter(key__in=keys.values()).values_list("key", "entry"))
    return {pk: owners[key] for pk, key in keys.items() if owners.get(key, pk) != pk}


def _settle_form(form: Form, entry: Entry, witnesses: Sequence[Witness], typed: str) -> list[str]:
    """Returns its key if the method must hear of a change."""
    own, before = [each for each in witnesses if each.key == form.key], _values(form)
    unaudited = [each for each in own if not each.is_audit]
    form.phrase = typed or commonest_phrase(unaudited or own) or form.phrase
    form.confirmed = sum(each.state == IDIOM for each in own)
    form.lesson = _lesson(entry, witnesses) if (unaudited or typed) and not entry.is_bare else ""
    is_vouched_for = typed or any(each.state in (IDIOM, WAITING) for each in unaudited)
    if form.lesson == Status.ACCEPTED and not is_vouched_for:
        form.lesson = ""
    if own or typed:
        _save_changes(form, before)
    else:
        form.delete()
    is_news = (form.lesson, form.phrase) != (before["lesson"], before["phrase"])
    return [form.key] if is_news and (form.lesson or before["lesson"]) else []


def _lesson(entry: Entry, witnesses: Sequence[Witness]) -> str:
    """Only people teach, and nothing that rests on the audit sample alone."""
    gold = [each for each in witnesses if each.state == IDIOM]
    if entry.status == Status.ACCEPTED and any(each.is_teachable for each in gold):
        return Status.ACCEPTED
    basis = gold or witnesses
    rests_on_audit = bool(basis) and all(each.is_audit for each in basis)
    is_chosen = entry.chosen_status in (Status.ACCEPTED, Status.REJECTED)
    return entry.chosen_status if is_chosen and not rests_on_audit else ""


def _values(row: Model) -> dict[str, Any]:
    return {field.attname: getattr(row, field.attname) for field in row._meta.fields}


def _save_changes(row: Model, before: dict[str, Any]) -> None:
    row.save(update_fields=[name for name, now in _values(row).items() if now != before[name]])
