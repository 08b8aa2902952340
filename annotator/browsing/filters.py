"""A selection of a project's items, spelled as a query string."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

from django import forms
from django.http import QueryDict

from annotator.browsing.errors import IDIOM_ERRORS, METAPHOR_ERRORS
from annotator.browsing.selecting import select_ids
from annotator.database import slots
from annotator.ledger.case import BLIND_SQL, RELATION_TYPES
from annotator.ledger.conditions import Condition, answered_by, of_item, of_prediction, skipped_by
from annotator.ledger.search import Phrase, column_term, matching, parse_query
from annotator.models import Project
from annotator.models.projects import FEW_ITEMS, ITEMS_PER_PROJECT
from annotator.predicting.runs import method_names
from classifier.errors import FiguraError
from classifier.files.records import ORIGINS
from classifier.tasks import IDIOMS
from classifier.translation import tr

COLUMN_PREFIX = "column."
ABSTAINED = "abstained"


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
        conditions = [*self._by_state(), *self._by_people(), *self._by_prediction()]
        phrases = self.phrases + [
            Phrase((column_term(name.removeprefix(COLUMN_PREFIX), value),))
            for name, value in chosen.items()
            if name.startswith(COLUMN_PREFIX)
        ]
        return select_ids(conditions + ([matching(phrases)] if phrases else []), span, limit)

    def _by_state(self) -> Iterator[Condition]:
        for name, value in self.chosen.items():
            match name, value:
                case "label" | "origin" | "marker", _:
                    # Repeating a partial index's condition, here and below, lets SQLite use it.
                    yield of_item(f"{name} = %s AND {name} > ''", value)
                case "flagged" | "audit", "yes":
                    yield of_item(name)
                case "flagged" | "audit", "no":
                    yield of_item(f"NOT {name}", has_index=False)
                case "state", "skipped":
                    yield of_item("skipped")
                case "state", _:
                    yield of_item("state = %s", value)
                case "numbers", _:
                    ids = [self.project.item_id(int(number)) for number in value.split(",")]
                    yield of_item(f"id IN {slots(ids)}", *ids)

    def _by_people(self) -> Iterator[Condition]:
        if name := self.chosen.get("person"):
            yield answered_by(self.project, name)
        if name := self.chosen.get("skipped_by"):
            yield skipped_by(self.project, name)

    def _by_prediction(self) -> Iterator[Condition]:
        if not self.is_by_prediction:
            return
        chosen, method = self.chosen, self.shown_method
        if label := chosen.get("predicted"):
            yield of_prediction(method, "label = %s", "" if label == ABSTAINED else label)
        if error := chosen.get("error"):
            yield of_prediction(method, f"gold > '' AND ({self.error_kinds[error]})")
        if relation := chosen.get("relation"):
            yield of_prediction(method, "relations > '' AND relations LIKE %s", f"%{relation}%")
        # Matching a filter would give an audit item's prediction away.
        yield of_item(f"NOT ({BLIND_SQL})", has_index=False)
