"""The review page's requests."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import LARGEST_NUMBER, Input, ProjectView
from annotator.api.filters import FilterQuery
from annotator.api.operations import Operation
from annotator.browsing.filters import Filters
from annotator.database import LARGEST_ID
from annotator.figures.progress import Standing, standing_of
from annotator.ledger.changing import writing
from annotator.models import Role
from annotator.reviewing import cards, decisions, queue
from classifier.errors import FiguraError
from classifier.metaphors.senses import Sense, is_sense, senses_at


@dataclass(frozen=True)
class Upcoming:
    next: list[cards.Card]
    progress: Standing


@dataclass(frozen=True)
class Saved(Upcoming):
    decision: cards.Opinion


@dataclass(frozen=True)
class RecentCards:
    results: list[cards.Card]


@dataclass(frozen=True)
class WordSenses:
    results: list[Sense]


class ReviewView(ProjectView):
    role = Role.ANNOTATOR

    def upcoming(self, ids: list[int]) -> Upcoming:
        return Upcoming(cards.cards_for(self.member, ids), standing_of(self.project))


class Count(Input):
    count = serializers.IntegerField(min_value=1, max_value=queue.MOST_CLAIMS, default=1)


class Queue(ReviewView):
    @Operation("Take the next items of your queue", Count, reply=Upcoming)
    def post(self, request: Request, project_id: int) -> Response:
        count = self.body(Count)["count"]
        with writing(self.project):
            ids = queue.claim_items(self.member, count)
        return Response(self.upcoming(ids))

    @Operation("Give back the items that you hold")
    def delete(self, request: Request, project_id: int) -> Response:
        queue.release_claims(self.member)
        return Response(status=204)


class Guarded(Input):
    token = serializers.RegexField(
        r"^[A-Za-z0-9_-]{8,64}$",
        required=False,
        help_text="Of your choosing. A request sent twice with one token counts once.",
    )
    seen = serializers.CharField(
        max_length=100,
        required=False,
        help_text="The card's `seen`, to be refused if it is out of date.",
    )
    count = serializers.IntegerField(
        min_value=0, max_value=queue.MOST_CLAIMS, default=1, help_text="How many cards to get next."
    )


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
    guideline = serializers.IntegerField(min_value=1, max_value=LARGEST_NUMBER, required=False)

    def validate_sense(self, key: str) -> str:
        if key and not is_sense(key):
            raise serializers.ValidationError("WordNet has no such sense key.")
        return key


class Decisions(ReviewView):
    @Operation("Label or `skip` an item, and take the next", NewDecision, reply=Saved)
    def post(self, request: Request, project_id: int, number: int) -> Response:
        given = self.body(NewDecision)
        count = given.pop("count")
        given["words"] = tuple(map(tuple, given.get("words", ())))
        given["label"] = "" if given["label"] == "skip" else given["label"]
        with writing(self.project):
            row = decisions.decide(self.member, number, decisions.Said(**given))
            ids = queue.claim_items(self.member, count) if count else []
        decision = cards.Opinion.of(row, {self.member.pk: self.member.name})
        return Response(Saved(**vars(self.upcoming(ids)), decision=decision))


class Undo(ReviewView):
    @Operation("Undo your last decision on an item", Guarded, reply=Upcoming)
    def post(self, request: Request, project_id: int, number: int) -> Response:
        given = self.body(Guarded)
        count = given.pop("count")
        with writing(self.project):
            decisions.undo(self.member, number, **given)
            ids = queue.claim_items(self.member, count) if count else []
        return Response(self.upcoming(ids))


class OneCard(ReviewView):
    @Operation("Read an item as the review page shows it", reply=cards.Card)
    def get(self, request: Request, project_id: int, number: int) -> Response:
        return Response(cards.card_of(self.member, number))


class Recent(ReviewView):
    @Operation("See the last 50 items that you decided", reply=RecentCards)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(RecentCards(cards.recent_cards(self.member, 50)))


class Position(Count):
    after = serializers.IntegerField(min_value=0, max_value=LARGEST_ID, default=0)


class Selection(ReviewView):
    """A filtered selection as a queue. An annotator may select only what they skipped."""

    @Operation("Review a filtered selection", query=(Position, FilterQuery), reply=Upcoming)
    def get(self, request: Request, project_id: int) -> Response:
        cursor, filters = self.query(Position), Filters.parse(self.project, request.query_params)
        if not self.member.is_reviewer and filters.chosen != {"skipped_by": self.member.name}:
            raise PermissionDenied("Reviewing a selection needs the reviewer role.")
        ids = filters.ids(cursor["after"], cursor["count"])
        selected = cards.cards_for(self.member, ids, with_answers=True)
        return Response(Upcoming(selected, standing_of(self.project)))


class WordSpan(Input):
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=1)


class Senses(ReviewView):
    @Operation("List the WordNet senses of a word in an item", query=(WordSpan,), reply=WordSenses)
    def get(self, request: Request, project_id: int, number: int) -> Response:
        text, span = cards.card_of(self.member, number).text, self.query(WordSpan)
        if not span["start"] < span["end"] <= len(text):
            raise FiguraError(f"That is not a span of this item's {len(text)} characters.")
        return Response(WordSenses(senses_at(text, (span["start"], span["end"]))))
