"""Merging two entries, splitting one, and taking either back."""

from collections.abc import Sequence
from typing import Any

from annotator.database import batches
from annotator.dictionary.due import ask_for_update
from annotator.dictionary.editing import LISTS, TEXTS, apply, ensure_version, record
from annotator.dictionary.groups import live, undo_verdict
from annotator.dictionary.standing import save_recounted
from annotator.errors import ConflictError
from annotator.ledger.changing import BATCH, writing
from annotator.models import Entry, Member, Occurrence, Revision
from classifier.errors import FiguraError
from classifier.translation import tr

Kind = Revision.Kind


def merge(member: Member, entry: Entry, version: int, other: Entry) -> Revision:
    """The entry takes the other's forms, occurrences and text. The other is kept for an undo."""
    with writing(member.project):
        entry, other = live(entry), live(other)
        ensure_version(entry, version)
        if entry == other or entry.is_bare or other.is_bare:
            raise FiguraError(tr("Choose two different idioms to merge."))
        keys, pins = _everything_of(other)
        changes = apply(entry, _combined(entry, other))
        if other.chosen_status == Entry.Status.ACCEPTED and entry.status == Entry.Status.CANDIDATE:
            changes |= apply(entry, {"status": other.status})
        revision = record(
            member, entry, Kind.MERGE, other=other, keys=keys, pins=pins, changes=changes
        )
        other.merged_into = entry
        _move(other, entry, keys, pins)
    return revision


def _combined(entry: Entry, other: Entry) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name in TEXTS:
        texts = dict.fromkeys(filter(None, [getattr(entry, name), getattr(other, name)]))
        values[name] = "; ".join(texts)
    for name in LISTS:
        own = getattr(entry, name)
        theirs = [other.citation_form] * (name == "variants") + getattr(other, name)
        values[name] = own + [x for x in theirs if x not in own and x != entry.citation_form]
    return values


def split(
    member: Member,
    entry: Entry,
    version: int,
    numbers: Sequence[int] = (),
    forms: Sequence[int] = (),
) -> Revision:
    """Make a new entry of these forms and these single occurrences."""
    project = member.project
    with writing(project):
        entry = live(entry)
        ensure_version(entry, version)
        held = dict(entry.occurrences.values_list("id", "key"))
        owned = {form.pk: form for form in entry.forms.all()}
        ids = set(map(project.item_id, numbers))
        if not (ids <= held.keys() and set(forms) <= owned.keys()):
            raise ConflictError(tr("Some of these are no longer in this entry. Reload the page."))
        keys = {owned[form].key for form in forms}
        staying = {key for item_id, key in held.items() if item_id not in ids} - keys
        # A form goes along when all of its occurrences do, so that later ones follow them.
        keys |= {held[item_id] for item_id in ids} - staying
        keys &= {form.key for form in owned.values()}
        if not (ids or keys) or not (staying or len(keys) < len(owned)):
            raise FiguraError(
                tr("Choose some of the entry's forms or lines to split off, not all.")
            )
        pins = sorted(item_id for item_id in ids if held[item_id] not in keys)
        phrases = [form.phrase for form in owned.values() if form.key in keys]
        new = Entry.objects.create(
            project=project, citation_form=next(iter(phrases), ""), version=2
        )
        changes = apply(entry, {"variants": [v for v in entry.variants if v not in phrases]})
        revision = record(
            member, entry, Kind.SPLIT, other=new, keys=sorted(keys), pins=pins, changes=changes
        )
        _move(entry, new, revision.keys, pins)
    return revision


def undo(member: Member, revision: Revision) -> None:
    if revision.kind == Kind.VERDICT:
        return undo_verdict(member, revision)
    with writing(member.project):
        revision.refresh_from_db()
        if revision.other is None or revision.undone:
            raise FiguraError(tr("This is not a merge or a split that is still in force."))
        entry = live(revision.entry)
        # A later merge or split holds this one's text in what it would restore.
        later = entry.revisions.filter(pk__gt=revision.pk, other__isnull=False, undone=False)
        if later.exists():
            raise FiguraError(tr("Undo this entry's later merges and splits first."))
        # What someone has edited since then stays as they left it.
        restored = {
            n: old for n, (old, new) in revision.changes.items() if getattr(entry, n) == new
        }
        if revision.kind == Kind.MERGE:
            other = Entry.objects.get(pk=revision.other.pk)
            apply(entry, restored)
            other.merged_into = None
            moved = entry, other, revision.keys, revision.pins
        else:
            other = live(revision.other)
            apply(entry, restored)
            if other.revisions.filter(kind=Kind.EDIT).exists():
                apply(entry, _combined(entry, other))
            other.merged_into = entry
            moved = other, entry, *_everything_of(other)
        entry.version += 1
        _move(*moved)
        revision.undone = True
        revision.save()
    return None


def _everything_of(entry: Entry) -> tuple[list[str], list[int]]:
    pinned = entry.occurrences.filter(is_pinned=True).values_list("id", flat=True)
    return list(entry.forms.values_list("key", flat=True)), list(pinned)


def _move(source: Entry, target: Entry, keys: list[str], pins: list[int]) -> None:
    project = source.project
    source.forms.filter(key__in=keys).update(entry=target)
    source.occurrences.filter(key__in=keys).exclude(is_pinned=True).update(entry=target)
    for batch in batches(pins, BATCH):
        Occurrence.objects.filter(pk__in=batch, entry=source).update(entry=target, is_pinned=True)
    save_recounted(project, source, target)
    ask_for_update(project)
