"""An entry as its page and the API show it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from functools import reduce
from itertools import combinations
from operator import or_
from typing import Any, Self

from django.db.models import Q

from annotator.database import write_transaction
from annotator.dictionary.due import ask_for_update
from annotator.dictionary.groups import Line, lines_of
from annotator.dictionary.listing import Heading
from annotator.dictionary.standing import IDIOM
from annotator.models import Entry, Revision
from classifier.dictionary.articles import Quotation, Translation
from classifier.dictionary.evidence import Evidence

LINES_SHOWN = 20
HISTORY_SHOWN = 50
_ITEM = "item-"


@dataclass(frozen=True)
class Variant:
    """A set of lemmas that leads to the entry."""

    id: int
    phrase: str
    confirmed: int


@dataclass(frozen=True)
class Change:
    field: str
    old: str
    new: str

    @property
    def name(self) -> str:
        return self.field.replace("_", " ")


@dataclass(frozen=True)
class Event:
    id: int
    kind: str
    by: str
    at: datetime
    version: int
    changes: list[Change]
    other: int | None
    """The entry that was merged in or split off."""
    other_form: str
    label: str
    lines: int
    undone: bool

    @classmethod
    def of(cls, revision: Revision) -> Self:
        bulk = revision.bulk
        return cls(
            revision.pk,
            revision.kind,
            revision.member.name,
            revision.created_at,
            revision.version,
            [Change(name, *map(as_text, pair)) for name, pair in revision.changes.items()],
            revision.other_id,
            str(revision.other or ""),
            bulk.label if bulk else "",
            bulk.count if bulk else 0,
            bulk.undone if bulk else revision.undone,
        )


@dataclass(frozen=True)
class FullEntry(Heading):
    version: int
    merged_into: int | None
    variants: list[str]
    slots: str
    notes: str
    translations: list[Translation]
    citations: list[Quotation]
    forms: list[Variant]
    evidence: Evidence | None
    """None with no corpus, and until a worker has searched it."""
    history: list[Event]


def full_entry(entry: Entry) -> FullEntry:
    forms = entry.forms.order_by("-confirmed", "id").values_list("id", "phrase", "confirmed")
    revisions = entry.revisions.select_related("member", "other", "bulk").order_by("-id")
    return FullEntry(
        **{field.name: entry.serializable_value(field.name) for field in fields(Heading)},
        version=entry.version,
        merged_into=entry.merged_into_id,
        variants=entry.variants,
        slots=entry.slots,
        notes=entry.notes,
        translations=[Translation(**each) for each in entry.translations],
        citations=[Quotation.from_json(each) for each in entry.citations],
        forms=[Variant(*row) for row in forms],
        evidence=_evidence(entry.evidence) if entry.evidence else None,
        history=[Event.of(revision) for revision in revisions[:HISTORY_SHOWN]],
    )


def ask_for_evidence(entry: Entry) -> None:
    """Most candidates are never opened, so the corpus is searched only for those that are."""
    project = entry.project
    is_lacking = entry.evidence is None and not entry.wants_evidence
    if is_lacking and project.corpora.filter(ready=True).exists():
        entry.wants_evidence = True
        with write_transaction():
            project.entries.filter(pk=entry.pk).update(wants_evidence=True)
            ask_for_update(project)


def occurrences_of(entry: Entry, after: int, limit: int) -> tuple[list[Line], int | None]:
    """A page of the decided ones, and the number that the next page follows."""
    decided = entry.occurrences.exclude(state__in=["", "waiting"]).order_by("id")
    found = lines_of(list(decided.filter(id__gt=entry.project.item_id(after))[: limit + 1]))
    return found[:limit], found[limit - 1].number if found[limit:] else None


def kin_of(entry: Entry, limit: int) -> list[Entry]:
    """Entries that share two of its lemmas, and so may be its variants."""
    lemmas = {lemma for key in entry.forms.values_list("key", flat=True) for lemma in key.split()}
    telling = sorted((lemma for lemma in lemmas if len(lemma) > 2), key=lambda x: (-len(x), x))[:4]
    pairs = [Q(key__contains=a) & Q(key__contains=b) for a, b in combinations(telling, 2)]
    forms = entry.project.forms.filter(reduce(or_, pairs, Q(pk=0))).exclude(entry=entry)
    alike = entry.project.entries.filter(pk__in=forms.values("entry"), is_bare=False)
    return list(alike.order_by("-confirmed", "-waiting", "id")[:limit])


def quotation_of(line: Line) -> Quotation:
    return Quotation(f"{_ITEM}{line.number}", line.text, line.words, line.source)


def offered_citations(entry: Entry, ids: Sequence[str]) -> dict[str, Quotation]:
    """By id: its present citations, its corpus lines, and those of its items that `ids` names."""
    numbers = (each.removeprefix(_ITEM) for each in ids if each.startswith(_ITEM))
    items = [entry.project.item_id(int(n)) for n in numbers if n.isdecimal() and len(n) < 10]
    offered = [
        *map(quotation_of, lines_of(list(entry.occurrences.filter(pk__in=items, state=IDIOM)))),
        *(_evidence(entry.evidence).concordance if entry.evidence else ()),
        *map(Quotation.from_json, entry.citations),
    ]
    return {quotation.id: quotation for quotation in offered}


def _evidence(stored: Mapping[str, Any]) -> Evidence:
    lines = [Quotation.from_json(each) for each in stored["concordance"]]
    return Evidence(stored["frequency"], stored["per_million"], stored["association"], lines)


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return " | ".join(map(as_text, value))
    return str(value["text"] if isinstance(value, dict) else value)
