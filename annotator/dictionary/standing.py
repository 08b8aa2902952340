"""Where an item stands for the dictionary, and what follows for an entry. No model is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from annotator.ledger.case import Case
from annotator.ledger.columns import column_values
from annotator.ledger.gold import DISPUTED, GOLD, OPEN
from annotator.ledger.settling import suggesting_method
from annotator.models import Entry, Occurrence, Project
from classifier.dictionary.alphabet import sort_key
from classifier.idioms.markers import without_marker
from classifier.text import Words, word_spans

IDIOM, WAITING = "idiom", Occurrence.WAITING
BY_CATCH = ("colloquial", "stereotype", "proverb")
Status = Entry.Status


class Standing(NamedTuple):
    state: str = ""
    words: Words = ()
    score: float = 0


def standing_of(project: Project, case: Case, earlier: Words = ()) -> Standing:
    """An audit item is placed by its gold alone, never by a prediction."""
    verdict = case.verdict
    if verdict.state == GOLD and (verdict.words or verdict.label == IDIOM):
        return Standing(verdict.label, verdict.words)
    method = None if case.audit else suggesting_method(project, case)
    guess = case.guesses[method] if method else None
    suggested = guess.words if guess and guess.label == IDIOM else ()
    if verdict.state == OPEN and guess:
        return Standing(WAITING, suggested or _word_after_marker(case), guess.score or 0)
    if verdict.state == DISPUTED and not case.is_blind:
        marked = (row.words for row in case.standing if row.label == IDIOM)
        return Standing(DISPUTED, next(marked, suggested))
    if verdict.state == GOLD:
        # It stays with the candidate that it was refused under, whatever is predicted later.
        refused = () if case.audit else earlier or suggested
        return Standing(verdict.label, refused or _word_after_marker(case))
    return Standing()


def _word_after_marker(case: Case) -> Words:
    if case.focus is None:
        return ()
    words = without_marker(case.text, word_spans(case.text), case.focus)
    return tuple(span for span in words if span[0] >= case.focus[0])[:1]


def source_of(case: Case) -> str:
    return next((value for _, value in column_values(case.metadata, ["source"])), "")


def words_of(occurrence: Occurrence) -> Words:
    return tuple((start, end) for start, end in occurrence.words)


class Witness(NamedTuple):
    """An occurrence, less what counting has no use for."""

    key: str
    phrase: str
    state: str
    score: float
    source: str
    is_audit: bool
    is_teachable: bool
    is_model_labelled: bool


def witnesses_of(entries: Sequence[Entry]) -> dict[int, list[Witness]]:
    found = defaultdict(list)
    rows = Occurrence.objects.filter(entry__in=entries).values_list("entry", *Witness._fields)
    for entry_id, *fields in rows:
        found[entry_id].append(Witness._make(fields))
    return found


def commonest_phrase(witnesses: Iterable[Witness]) -> str:
    """People's boundaries outvote suggested ones."""
    votes = Counter((each.state == IDIOM, each.phrase) for each in witnesses if each.phrase)
    return max(votes, key=lambda v: (v[0], votes[v], -len(v[1]), v[1]), default=(False, ""))[1]


def recount(entry: Entry, witnesses: Sequence[Witness], language: str) -> None:
    """Derive the entry's counts, form and status, in memory."""
    if entry.chosen_by and entry.chosen_by.undone:
        entry.chosen_by, entry.chosen_status = None, ""
    waiting = [each for each in witnesses if each.state == WAITING]
    confirmed = [each for each in witnesses if each.state == IDIOM]
    entry.waiting, entry.confirmed = len(waiting), len(confirmed)
    entry.sources = len({each.source for each in waiting + confirmed} - {""})
    entry.confidence = round(fmean([each.score for each in waiting] or [0]), 4)
    entry.citation_form = entry.chosen_form or commonest_phrase(witnesses) or entry.citation_form
    entry.sort_key = sort_key(entry.citation_form, language)
    forms = [entry.citation_form, *entry.variants, *sorted({each.phrase for each in confirmed})]
    searchable = "\n".join(forms).lower()
    if searchable != entry.searchable:
        entry.searchable, entry.evidence = searchable, None
    is_vouched_for = entry.chosen_status or not all(each.is_model_labelled for each in confirmed)
    entry.is_model_labelled = bool(confirmed) and not is_vouched_for
    entry.status = entry.chosen_status or (Status.ACCEPTED if confirmed else Status.CANDIDATE)


def save_recounted(project: Project, *entries: Entry) -> None:
    """So that the next page shows a change. The update job does the rest. Use it in `writing`."""
    witnesses = witnesses_of(entries)
    for entry in entries:
        recount(entry, witnesses[entry.pk], project.language)
        entry.is_due = True
        entry.save()
