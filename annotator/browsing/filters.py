"""A selection of a project's items, spelled as a query string."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.http import QueryDict

from annotator.ledger.case import RELATION_TYPES
from annotator.ledger.log import ANSWER, RULING, SKIP
from annotator.ledger.search import Phrase, column_term, matching, parse_query
from annotator.models import Decision, Item, Project
from annotator.models.projects import FEW_ITEMS, ITEMS_PER_PROJECT
from annotator.predicting.runs import method_names
from classifier.errors import FiguraError
from classifier.files.records import ORIGINS
from classifier.tasks import IDIOMS
from classifier.translation import tr

COLUMN_PREFIX = "column."
ABSTAINED = "abstained"


def _predicted(**conditions: Any) -> Q:
    return Q(**{f"predictions__{name}": value for name, value in conditions.items()})


_NOT_IDIOM = ["colloquial", "stereotype", "proverb", "none"]
IDIOM_ERRORS = {
    "missed": _predicted(gold="idiom", label__in=["", *_NOT_IDIOM]),
    "spurious": _predicted(gold__in=_NOT_IDIOM, label="idiom"),
    **{f"{side} boundary": _predicted(boundary=side) for side in ("left", "right")},
    "both boundaries": _predicted(boundary="both"),
    "inside": _predicted(boundary="inside"),
}
METAPHOR_ERRORS = {
    "missed": _predicted(gold__in=["live", "metaphor"], label__in=["", "normal", "literal"])
    | _predicted(gold="dead", label__in=["", "literal"]),
    "spurious": _predicted(gold="literal", label__in=["live", "dead", "metaphor"]),
    "wrong age": _predicted(gold="live", label="dead") | _predicted(gold="dead", label="live"),
}


def _same(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


class Filters(forms.Form):
    q = forms.CharField(max_length=200, required=False)
    marker = forms.CharField(max_length=100, required=False)
    person = forms.CharField(max_length=150, required=False)
    skipped_by = forms.CharField(max_length=150, required=False)
    column = forms.CharField(max_length=200, required=False)
    value = forms.CharField(max_length=200, required=False)
    numbers = forms.RegexField(r"^\d{1,9}(,\d{1,9}){0,999}$", required=False)

    def __init__(self, project: Project, query: QueryDict) -> None:
        super().__init__(query)
        self.project, task = project, project.task
        self.error_kinds = IDIOM_ERRORS if task is IDIOMS else METAPHOR_ERRORS
        predicted = [*task.file_labels, *["normal"] * (task is not IDIOMS), ABSTAINED]
        self.choices = {
            "state": (tr("State"), _same(["open", "gold", "disputed", "skipped", "unusable"])),
            "label": (tr("Gold label"), _same(task.file_labels)),
            "origin": (tr("Gold origin"), _same(ORIGINS)),
            "method": (tr("Method"), _same(self.methods)),
            "predicted": (tr("Prediction"), _same(predicted)),
            "error": (tr("Error"), _same(self.error_kinds)),
            "relation": (tr("Relation"), {} if task is IDIOMS else RELATION_TYPES),
            "flagged": (tr("Flagged"), _same(["yes", "no"])),
            "audit": (tr("Audit sample"), _same(["yes", "no"])),
        }
        for name, (_, options) in self.choices.items():
            self.fields[name] = forms.ChoiceField(choices=options, required=False)

    @classmethod
    def parse(cls, project: Project, query: QueryDict) -> Self:
        filters = cls(project, query)
        if not filters.is_valid():
            name, errors = next(iter(filters.errors.items()))
            raise FiguraError(
                tr("The filter “{name}” is not valid. {error}", name=name, error=errors[0])
            )
        return filters

    @classmethod
    def parse_exactly(cls, project: Project, query_string: str) -> Self:
        """For what changes or exports items, where a mistyped name must not select them all."""
        query = QueryDict(query_string)
        filters = cls.parse(project, query)
        for name in query:
            if name not in filters.fields and not name.startswith(COLUMN_PREFIX):
                raise FiguraError(
                    tr(
                        "There is no filter “{name}”. Choose from: {names}.",
                        name=name,
                        names=", ".join(filters.fields),
                    )
                )
        return filters

    @cached_property
    def methods(self) -> list[str]:
        return method_names(self.project)

    @cached_property
    def chosen(self) -> dict[str, str]:
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        chosen |= {
            name: self.data[name]
            for name in self.data
            if name.startswith(COLUMN_PREFIX) and self.data[name]
        }
        column, value = chosen.pop("column", ""), chosen.pop("value", "")
        return chosen | ({COLUMN_PREFIX + column: value} if column and value else {})

    @property
    def query_string(self) -> str:
        query = QueryDict(mutable=True)
        query.update(self.chosen)
        return query.urlencode()

    @property
    def shown_method(self) -> str:
        return self.chosen.get("method") or self.project.method or next(iter(self.methods), "")

    @property
    def is_by_prediction(self) -> bool:
        return not self.chosen.keys().isdisjoint({"predicted", "error", "relation"})

    @cached_property
    def phrases(self) -> list[Phrase]:
        return parse_query(self.chosen.get("q", ""))

    @property
    def is_small(self) -> bool:
        return len(self.ids(0, FEW_ITEMS + 1)) <= FEW_ITEMS

    def ids(self, after: int, limit: int) -> list[int]:
        """The selected items' ids, in import order, from the one after this number."""
        project, chosen = self.project, self.chosen
        if "q" in chosen and not self.phrases:
            return []
        span = project.item_id(min(after, ITEMS_PER_PROJECT - 2) + 1), project.id_range[1]
        items = self._by_state(Item.objects.filter(id__range=span))
        if name := chosen.get("skipped_by"):
            # A correction of the text ends them.
            current = self._standing(name).filter(version=F("item__version"))
            skips = current.filter(kind=SKIP).values("item")
            items = items.filter(~self._has_answered(name), id__in=skips, wanted__gt=0)
        phrases = self.phrases + [
            Phrase((column_term(name.removeprefix(COLUMN_PREFIX), value),))
            for name, value in chosen.items()
            if name.startswith(COLUMN_PREFIX)
        ]
        # Ordering by the table whose index holds the condition lets the database stop at the limit.
        order = "annotator_item.id"
        if (name := chosen.get("person")) and (phrases or self.is_by_prediction):
            items = items.filter(id__in=self._answers(name).values("item"))
        elif name:
            own = Q(decisions__member__project=project, decisions__member__name=name)
            items = items.filter(own, self._has_answered(name)).distinct()
            order = "annotator_decision.item_id"
        if self.is_by_prediction:
            items, order = self._by_prediction(items), "annotator_prediction.item_id"
        if phrases:
            items, order = matching(items, phrases, span), "annotator_search.rowid"
        return list(items.order_by(RawSQL(order, []).asc()).values_list("id", flat=True)[:limit])

    def _by_state(self, items: QuerySet[Item]) -> QuerySet[Item]:
        chosen = self.chosen
        for name in chosen.keys() & {"label", "origin", "marker"}:
            # Repeating a partial index's condition, here and below, is what lets SQLite use it.
            items = items.filter(**{name: chosen[name], f"{name}__gt": ""})
        items = items.filter(
            **{name: chosen[name] == "yes" for name in ("flagged", "audit") if name in chosen}
        )
        if "numbers" in chosen:
            items = items.filter(
                id__in=[self.project.item_id(int(n)) for n in re.findall(r"\d+", chosen["numbers"])]
            )
        if state := chosen.get("state"):
            return items.filter(skipped=True) if state == "skipped" else items.filter(state=state)
        return items.exclude(state=Item.State.WITHDRAWN)

    def _has_answered(self, name: str) -> Exists:
        return Exists(self._answers(name).filter(item=OuterRef("id")))

    def _answers(self, name: str) -> QuerySet[Decision]:
        return self._standing(name).filter(kind__in=[ANSWER, RULING])

    def _standing(self, name: str) -> QuerySet[Decision]:
        undone = Decision.objects.filter(item=OuterRef("item"), undoes=OuterRef("token"))
        own = Decision.objects.filter(member__project=self.project, member__name=name)
        return own.exclude(Exists(undone))

    def _by_prediction(self, items: QuerySet[Item]) -> QuerySet[Item]:
        chosen, condition = self.chosen, _predicted(method=self.shown_method)
        if label := chosen.get("predicted"):
            condition &= _predicted(label="" if label == ABSTAINED else label)
        if "error" in chosen:
            condition &= self.error_kinds[chosen["error"]] & _predicted(gold__gt="")
        if "relation" in chosen:
            condition &= _predicted(relations__contains=chosen["relation"], relations__gt="")
        # `Case.is_blind` in SQL: matching a filter would give an audit item's prediction away.
        return items.filter(condition, Q(audit=False) | Q(label__gt="", wanted=0))
