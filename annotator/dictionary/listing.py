"""The lists: candidates by rank, entries by alphabet, and the by-catch."""

from collections import defaultdict
from dataclasses import dataclass, fields

from django.db.models import Avg, Count, Q, QuerySet, Value
from django.db.models.functions import NullIf
from django.http import Http404
from django.utils.translation import gettext_lazy

from annotator.dictionary.standing import IDIOM, WAITING, Status
from annotator.models import Entry, Occurrence, Project
from annotator.models.projects import ITEMS_PER_PROJECT
from classifier.dictionary.alphabet import sort_key
from classifier.tasks import IDIOMS
from classifier.translation import tr

ORDERS = {
    "count": ("waiting", "sources", "confidence"),
    "sources": ("sources", "waiting", "confidence"),
    "confidence": ("confidence", "waiting", "sources"),
}
KINDS = {
    "idioms": gettext_lazy("Suggested idioms"),
    "new": gettext_lazy("In no lexicon"),
    "bare": gettext_lazy("No idiom suggested"),
}
NUMBERS_LISTED = 100


@dataclass(frozen=True)
class Heading:
    id: int
    citation_form: str
    status: str
    is_new: bool
    is_model_labelled: bool
    twin: int | None
    """Another entry with the same lemmas."""
    waiting: int
    confirmed: int
    sources: int
    confidence: float
    usage: str
    definition: str


@dataclass(frozen=True)
class Catch:
    phrase: str
    count: int
    sources: int
    numbers: list[int]
    """Of its first items."""
    is_model_labelled: bool


def ensure_idioms(project: Project) -> None:
    if project.task is not IDIOMS:
        raise Http404(tr("Only a project for idioms has a dictionary."))


def candidates(
    project: Project, kind: str = "idioms", order: str = "count", marker: str = ""
) -> QuerySet[Entry]:
    """With a marker, they are counted and ranked by its lines alone."""
    found = project.entries.filter(waiting__gt=0, is_bare=kind == "bare")
    if marker:
        is_waiting = Q(occurrences__state=WAITING)
        counted = found.filter(occurrences__marker=marker, occurrences__state__in=[WAITING, IDIOM])
        found = counted.annotate(
            marker_waiting=Count("occurrences", filter=is_waiting),
            marker_sources=Count(NullIf("occurrences__source", Value("")), distinct=True),
            marker_confidence=Avg("occurrences__score", filter=is_waiting),
        ).filter(marker_waiting__gt=0)
    found = found.order_by(*(f"-{_column(found, name)}" for name in ORDERS[order]), "id")
    return found.filter(is_new=True) if kind == "new" else found


def _column(found: QuerySet[Entry], name: str) -> str:
    return own if (own := f"marker_{name}") in found.query.annotations else name


def entries(
    project: Project, status: str = Status.ACCEPTED, q: str = "", letter: str = ""
) -> QuerySet[Entry]:
    """With no status, all of them."""
    found = project.entries.filter(merged_into=None, is_bare=False).order_by("sort_key", "id")
    found = found.filter(status=status) if status else found
    if status != Status.ACCEPTED:
        # A candidate whose lines all went to another boundary is kept only for its history.
        found = found.exclude(Q(waiting=0, confirmed=0, version=1, chosen_form=""))
    if q.strip():
        found = found.filter(searchable__contains=" ".join(q.lower().split()))
    return (
        found.filter(sort_key__startswith=sort_key(letter, project.language)) if letter else found
    )


def headings(found: QuerySet[Entry], after: int, limit: int) -> tuple[list[Heading], int | None]:
    """A page, and where the next one starts."""
    columns = [_column(found, field.name) for field in fields(Heading)]
    rows = list(found.values_list(*columns)[after : after + limit + 1])
    return [Heading(*row) for row in rows[:limit]], after + limit if rows[limit:] else None


def by_catch(
    project: Project, label: str, after: int, limit: int
) -> tuple[list[Catch], int | None]:
    groups = defaultdict(list)
    caught = Occurrence.objects.filter(project=project, state=label).order_by("id")
    rows = caught.values_list("id", "key", "phrase", "source", "is_model_labelled")
    for item_id, key, *details in rows:
        groups[key].append((item_id % ITEMS_PER_PROJECT, *details))
    catches = []
    for group in groups.values():
        numbers, phrases, sources, by_model = zip(*group, strict=True)
        phrase = max(sorted(set(phrases)), key=phrases.count)
        catches.append(
            Catch(
                phrase,
                len(group),
                len(set(sources) - {""}),
                list(numbers[:NUMBERS_LISTED]),
                all(by_model),
            )
        )
    catches.sort(key=lambda catch: sort_key(catch.phrase, project.language))
    return catches[after : after + limit], after + limit if catches[after + limit :] else None
