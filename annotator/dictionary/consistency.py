"""Occurrences of one idiom that people gave different boundaries or verdicts."""

from collections import defaultdict
from dataclasses import dataclass

from annotator.dictionary.groups import Line, lines_of
from annotator.dictionary.standing import IDIOM, WAITING
from annotator.models import Occurrence, Project
from classifier.dictionary.fitting import Lemmatised, pattern_of

LINES_SHOWN = 8


@dataclass(frozen=True)
class Discrepancy:
    entry: int
    citation_form: str
    is_model_labelled: bool
    confirmed: int
    example: Line | None
    """One of its confirmed occurrences, to compare with."""
    other_boundaries: list[Line]
    other_verdicts: list[Line]
    count: int
    """Of the lines that differ. Only the first few are listed."""


def discrepancies(project: Project, after: int, limit: int) -> tuple[list[Discrepancy], int | None]:
    """A page of them, those with the most lines first, and where the next one starts."""
    odd = _odd_items(project)
    chosen = sorted(odd, key=lambda entry: (-len(odd[entry]), entry))[after : after + limit]
    entries, found = project.entries.in_bulk(chosen), []
    for entry in (entries[pk] for pk in chosen if pk in entries):
        shown = Occurrence.objects.filter(pk__in=odd[entry.pk][:LINES_SHOWN]).order_by("id")
        usual = entry.occurrences.filter(state=IDIOM).exclude(pk__in=shown).order_by("id")[:1]
        lines = lines_of(list(shown))
        found.append(
            Discrepancy(
                entry.pk,
                entry.citation_form,
                entry.is_model_labelled,
                entry.confirmed,
                next(iter(lines_of(list(usual))), None),
                [line for line in lines if line.state == IDIOM],
                [line for line in lines if line.state != IDIOM],
                len(odd[entry.pk]),
            )
        )
    return found, after + limit if len(odd) > after + limit else None


def _odd_items(project: Project) -> dict[int, list[int]]:
    """By entry: the decided items that hold all the words of a confirmed form, but not as it."""
    by_lemma = defaultdict(list)
    confirmed = set()
    for key, entry in project.forms.filter(confirmed__gt=0).values_list("key", "entry"):
        by_lemma[max(key.split(), key=len)].append((key, set(key.split()), entry))
        confirmed.add(entry)
    decided = Occurrence.objects.filter(id__range=project.id_range).exclude(state__in=["", WAITING])
    odd, telling = defaultdict(list), set(by_lemma)
    rows = decided.order_by("id").values_list("id", "entry", "state", "key", "lemmas", "anchor")
    for item_id, own_entry, state, own_key, stored, anchor in rows:
        lemmatised = Lemmatised(stored, anchor)
        bag, own = lemmatised.bag, set(own_key.split())
        entries = {own_entry} if state != IDIOM and own_entry in confirmed else set()
        for key, lemmas, entry in (form for lemma in bag & telling for form in by_lemma[lemma]):
            # A longer idiom may hold a shorter one. The shorter boundary is the one listed.
            differs = state != IDIOM or (not lemmas <= own and len(lemmas & own) > 1)
            if differs and lemmas <= bag and lemmatised.fit(pattern_of(key)):
                entries.add(entry)
        for entry in entries:
            odd[entry].append(item_id)
    return odd
