"""Candidates, entries and lexicons."""

from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import LARGEST_NUMBER, Cursor, Input, ProjectView
from annotator.api.files import UploadView
from annotator.api.operations import Operation
from annotator.database import LARGEST_ID
from annotator.dictionary import editing, listing, reading, reshaping
from annotator.dictionary.consistency import Discrepancy, discrepancies
from annotator.dictionary.groups import Line
from annotator.dictionary.lexicons import remove_lexicon, start_lexicon
from annotator.dictionary.reading import FullEntry
from annotator.dictionary.standing import BY_CATCH
from annotator.dictionary.volume import download_volume
from annotator.models import Entry, Lexicon, Revision, Role
from classifier.dictionary.writing import DICTIONARY_WRITERS


class DictionaryView(ProjectView):
    role = Role.REVIEWER

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        listing.ensure_idioms(self.project)

    def entry(self, pk: int) -> Entry:
        return get_object_or_404(self.project.entries, pk=pk)

    def cursor(self) -> tuple[int, int]:
        cursor = self.query(Cursor)
        return min(cursor["after"], LARGEST_NUMBER), cursor["limit"]


def number_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_NUMBER, **options)


class EntryQuery(Input):
    status = serializers.ChoiceField(Entry.Status.values, default="", help_text="By default, any.")
    q = serializers.CharField(default="", allow_blank=True, help_text="A part of any of its forms.")


class NewEntry(Input):
    citation_form = serializers.CharField()


class Entries(DictionaryView):
    @Operation(
        "List entries in alphabetical order",
        query=(EntryQuery,),
        reply=listing.Heading,
        is_paged=True,
    )
    def get(self, request: Request, project_id: int) -> Response:
        found = listing.entries(self.project, **self.query(EntryQuery))
        return self.page_reply(*listing.headings(found, *self.cursor()))

    @Operation("Add an entry for an idiom that no item has", NewEntry, reply=FullEntry, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        entry = editing.create_entry(self.member, **self.body(NewEntry))
        return Response(reading.full_entry(entry), 201)


class Versioned(Input):
    version = number_field(help_text="The entry's version as you read it.")


class NewTranslation(Input):
    language = serializers.CharField(help_text="A code such as `en`.")
    text = serializers.CharField()


class EntryChange(Versioned):
    citation_form = serializers.CharField(required=False)
    status = serializers.ChoiceField(Entry.Status.values, required=False)
    variants = serializers.ListField(child=serializers.CharField(), required=False)
    slots = serializers.CharField(allow_blank=True, required=False)
    definition = serializers.CharField(allow_blank=True, required=False)
    usage = serializers.CharField(allow_blank=True, required=False)
    notes = serializers.CharField(allow_blank=True, required=False)
    translations = serializers.ListField(child=NewTranslation(), required=False)
    citations = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Ids: `item-12` for a confirmed item, or one from the evidence's concordance.",
    )
    confirm = serializers.BooleanField(default=False, help_text="Vouch for a model-labelled entry.")


class OneEntry(DictionaryView):
    @Operation("Read an entry with its evidence and history", reply=FullEntry)
    def get(self, request: Request, project_id: int, pk: int) -> Response:
        entry = self.entry(pk)
        reading.ask_for_evidence(entry)
        return Response(reading.full_entry(entry))

    @Operation("Edit an entry. A stale version is a conflict", EntryChange, reply=FullEntry)
    def patch(self, request: Request, project_id: int, pk: int) -> Response:
        given = self.body(EntryChange)
        version, confirm = given.pop("version"), given.pop("confirm")
        entry = editing.edit_entry(self.member, self.entry(pk), version, given, confirm=confirm)
        return Response(reading.full_entry(entry))


class Occurrences(DictionaryView):
    @Operation("List an entry's decided occurrences", reply=Line, is_paged=True)
    def get(self, request: Request, project_id: int, pk: int) -> Response:
        return self.page_reply(*reading.occurrences_of(self.entry(pk), *self.cursor()))


class NewMerge(Versioned):
    other = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, help_text="Its id.")


class Merge(DictionaryView):
    @Operation("Merge another entry into this one", NewMerge, reply=reading.Event)
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        given = self.body(NewMerge)
        entry, other = self.entry(pk), self.entry(given["other"])
        revision = reshaping.merge(self.member, entry, given["version"], other)
        return Response(reading.Event.of(revision))


class NewSplit(Versioned):
    numbers = serializers.ListField(child=number_field(), required=False, help_text="Of items.")
    forms = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="Ids from the entry's `forms`."
    )


class Split(DictionaryView):
    @Operation("Split forms or occurrences off as a new entry", NewSplit, reply=reading.Event)
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        revision = reshaping.split(self.member, self.entry(pk), **self.body(NewSplit))
        return Response(reading.Event.of(revision))


class OneRevision(DictionaryView):
    @Operation("Undo a merge, a split or your verdict on a group")
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        revision = get_object_or_404(Revision, pk=pk, entry__project=self.project)
        reshaping.undo(self.member, revision)
        return Response(status=204)


class Consistency(DictionaryView):
    @Operation(
        "List idioms with differing boundaries or verdicts", reply=Discrepancy, is_paged=True
    )
    def get(self, request: Request, project_id: int) -> Response:
        return self.page_reply(*discrepancies(self.project, *self.cursor()))


class CatchQuery(Input):
    label = serializers.ChoiceField(BY_CATCH, default=BY_CATCH[0])  # type: ignore[assignment]


class ByCatch(DictionaryView):
    @Operation(
        "List colloquialisms, stereotypes or proverbs",
        query=(CatchQuery,),
        reply=listing.Catch,
        is_paged=True,
    )
    def get(self, request: Request, project_id: int) -> Response:
        label = self.query(CatchQuery)["label"]
        return self.page_reply(*listing.by_catch(self.project, label, *self.cursor()))


class VolumeQuery(Input):
    form = serializers.ChoiceField(list(DICTIONARY_WRITERS), default="tei")


class Volume(DictionaryView):
    @Operation("Download the dictionary as it stands", query=(VolumeQuery,), reply=bytes)
    def get(self, request: Request, project_id: int) -> FileResponse:
        return download_volume(self.project, self.query(VolumeQuery)["form"])


class LexiconFields(serializers.ModelSerializer[Lexicon]):
    class Meta:
        model = Lexicon
        fields = ["id", "name", "size", "created_at"]


class NewLexicon(Input):
    file = serializers.FileField(allow_empty_file=True)
    encoding = serializers.CharField(required=False)
    as_entries = serializers.BooleanField(default=False)


class Lexicons(UploadView):
    role_to_read = Role.REVIEWER

    @Operation("List the imported lexicons", reply=LexiconFields, is_paged=True)
    def get(self, request: Request, project_id: int) -> Response:
        return self.page(self.project.lexicons.filter(ready=True), LexiconFields)

    @Operation("Import a lexicon: a plain list, CSV or TEI Lex-0", NewLexicon, is_job=True)
    def post(self, request: Request, project_id: int) -> Response:
        given = self.body(NewLexicon)
        job = start_lexicon(self.project, self.upload([given.pop("file")]), **given)
        return self.started(job, loads_model=True)


class OneLexicon(ProjectView):
    @Operation("Remove a lexicon")
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        remove_lexicon(get_object_or_404(self.project.lexicons, pk=pk, ready=True))
        return Response(status=204)
