"""The review page's requests."""

from typing import Any

from django.core.exceptions import PermissionDenied
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import Input, ProjectView
from annotator.browsing.filters import Filters
from annotator.figures.progress import standing_of
from annotator.ledger.changing import writing
from annotator.models import Role
from annotator.reviewing import cards, decisions, queue
from classifier.errors import FiguraError
from classifier.metaphors.senses import is_sense, senses_at


class ReviewView(ProjectView):
    role = Role.ANNOTATOR

    def what_comes_next(self, ids: list[int], **more: Any) -> Response:
        return Response(
            {
                **more,
                "next": cards.cards_for(self.member, ids),
                "progress": standing_of(self.project),
            }
        )


class Count(Input):
    count = serializers.IntegerField(min_value=1, max_value=queue.MOST_CLAIMS, default=1)


class Queue(ReviewView):
    def post(self, request: Request, project_id: int) -> Response:
        count = self.body(Count)["count"]
        with writing(self.project):
            ids = queue.claim_items(self.member, count)
        return self.what_comes_next(ids)

    def delete(self, request: Request, project_id: int) -> Response:
        queue.release_claims(self.member)
        return Response(status=204)


class Guarded(Input):
    token = serializers.RegexField(r"^[A-Za-z0-9_-]{8,64}\Z", required=False)
    seen = serializers.CharField(max_length=100, required=False)
    count = serializers.IntegerField(min_value=0, max_value=queue.MOST_CLAIMS, default=1)


class NewDecision(Guarded):
    label = serializers.CharField(max_length=20)  # type: ignore[assignment]
    words = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        max_length=100,
        required=False,
    )
    sense = serializers.CharField(max_length=200, allow_blank=True, required=False)
    borderline = serializers.BooleanField(required=False)
    flagged = serializers.BooleanField(required=False)
    note = serializers.CharField(max_length=2000, allow_blank=True, required=False)
    seconds = serializers.FloatField(min_value=0, max_value=10**9, required=False)
    assisted = serializers.BooleanField(required=False)
    ruling = serializers.BooleanField(required=False)
    guideline = serializers.IntegerField(min_value=1, required=False)

    def validate_sense(self, key: str) -> str:
        if key and not is_sense(key):
            raise serializers.ValidationError("WordNet has no such sense key.")
        return key


class Decisions(ReviewView):
    def post(self, request: Request, project_id: int, number: int) -> Response:
        given = self.body(NewDecision)
        count = given.pop("count")
        given["words"] = tuple(map(tuple, given.get("words", ())))
        given["label"] = "" if given["label"] == "skip" else given["label"]
        with writing(self.project):
            row = decisions.decide(self.member, number, decisions.Said(**given))
            ids = queue.claim_items(self.member, count) if count else []
        return self.what_comes_next(
            ids, decision=cards.Opinion.of(row, {self.member.pk: self.member.name})
        )


class Undo(ReviewView):
    def post(self, request: Request, project_id: int, number: int) -> Response:
        given = self.body(Guarded)
        count = given.pop("count")
        with writing(self.project):
            decisions.undo(self.member, number, **given)
            ids = queue.claim_items(self.member, count) if count else []
        return self.what_comes_next(ids)


class OneCard(ReviewView):
    def get(self, request: Request, project_id: int, number: int) -> Response:
        return Response(cards.card_of(self.member, number))


class Recent(ReviewView):
    def get(self, request: Request, project_id: int) -> Response:
        return Response({"results": cards.recent_cards(self.member, 50)})


class Cursor(Count):
    after = serializers.IntegerField(min_value=0, default=0)


class Selection(ReviewView):
    """A filtered selection as a queue. An annotator may select only what they skipped."""

    def get(self, request: Request, project_id: int) -> Response:
        cursor, filters = self.query(Cursor), Filters.parse(self.project, request.query_params)
        if not self.member.is_reviewer and filters.chosen != {"skipped_by": self.member.name}:
            raise PermissionDenied("Reviewing a selection needs the reviewer role.")
        ids = filters.ids(cursor["after"], cursor["count"])
        selected = cards.cards_for(self.member, ids, with_answers=True)
        return Response({"next": selected, "progress": standing_of(self.project)})


class WordSpan(Input):
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=1)


class Senses(ReviewView):
    def get(self, request: Request, project_id: int, number: int) -> Response:
        text, span = cards.card_of(self.member, number).text, self.query(WordSpan)
        if not span["start"] < span["end"] <= len(text):
            raise FiguraError(f"That is not a span of this item's {len(text)} characters.")
        return Response({"results": senses_at(text, (span["start"], span["end"]))})
