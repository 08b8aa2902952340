"""Reviewing by group."""

from dataclasses import dataclass
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import Input
from annotator.api.dictionary import DictionaryView, number_field
from annotator.api.operations import Operation
from annotator.dictionary import groups, listing
from annotator.dictionary.reading import Event
from classifier.tasks import IDIOMS


class MarkerQuery(Input):
    marker = serializers.CharField(default="", help_text="Only the lines with this marker.")


class CandidateQuery(MarkerQuery):
    kind = serializers.ChoiceField(list(listing.KINDS), default="idioms")
    order = serializers.ChoiceField(list(listing.ORDERS), default="count")


class Candidates(DictionaryView):
    @Operation(
        "List the candidates by rank", query=(CandidateQuery,), reply=listing.Heading, is_paged=True
    )
    def get(self, request: Request, project_id: int) -> Response:
        found = listing.candidates(self.project, **self.query(CandidateQuery))
        return self.page_reply(*listing.headings(found, *self.cursor()))


class MarkedLine(Input):
    number = number_field()
    words = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        max_length=100,
        default=list,
        help_text="Spans. By default, as suggested.",
    )
    version = number_field(required=False, help_text="Of the item's text, as you read it.")


def _marking(given: dict[str, Any]) -> groups.Marking:
    words = tuple((start, end) for start, end in given["words"])
    return groups.Marking(given["number"], words, given.get("version"))


class GroupVerdict(Input):
    label = serializers.ChoiceField(IDIOMS.labels)  # type: ignore[assignment]
    lines = serializers.ListField(
        child=MarkedLine(),
        max_length=groups.MOST_LINES,
        required=False,
        help_text="The lines to decide. By default, all that the group shows.",
    )


@dataclass(frozen=True)
class Concordance:
    lines: list[groups.Line]


class Group(DictionaryView):
    @Operation("Read a candidate's waiting lines", query=(MarkerQuery,), reply=Concordance)
    def get(self, request: Request, project_id: int, pk: int) -> Response:
        lines = groups.group_of(self.member, self.entry(pk), **self.query(MarkerQuery))
        return Response(Concordance(lines))

    @Operation(
        "Give one verdict on a candidate's lines", GroupVerdict, query=(MarkerQuery,), reply=Event
    )
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        given = self.body(GroupVerdict)
        lines = list(map(_marking, given["lines"])) if "lines" in given else None
        revision = groups.decide_group(
            self.member, self.entry(pk), given["label"], lines, **self.query(MarkerQuery)
        )
        return Response(Event.of(revision))


@dataclass(frozen=True)
class Fitted:
    lines: list[groups.Marking]


class Boundary(DictionaryView):
    @Operation(
        "Find one line's boundary in the others, saving nothing",
        MarkedLine,
        query=(MarkerQuery,),
        reply=Fitted,
    )
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        example = _marking(self.body(MarkedLine))
        lines = groups.fit_boundary(self.member, self.entry(pk), example, **self.query(MarkerQuery))
        return Response(Fitted(lines))
