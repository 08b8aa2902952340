"""Imports, corpora, count tables and exports."""

from typing import Any

import orjson
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import Input, ProjectView
from annotator.api.operations import Operation
from annotator.api.parsing import JsonParser
from annotator.corpora import count_tables, indexing
from annotator.corpora.mining import start_mining
from annotator.exporting import exports
from annotator.exporting.downloads import download_of
from annotator.importing.master_list import start_master_list
from annotator.importing.sampling import LARGEST_SAMPLE
from annotator.importing.uploads import Upload, preview_upload, start_import
from annotator.importing.withdrawal import start_withdrawal
from annotator.models import Corpus, Export, Import
from classifier.dictionary.writing import DICTIONARY_WRITERS
from classifier.files.native import to_native
from classifier.files.reading import READERS, Preview
from classifier.files.records import IMPORTED, MODEL_LABELLED, ReadOptions


class UploadView(ProjectView):
    parser_classes: list[type[BaseParser]] = [MultiPartParser]

    def upload(self, files: list[Any]) -> Upload:
        return Upload.create(self.project, [(file.name, file) for file in files])


class NameMap(serializers.CharField):
    """A JSON object of strings, as one part of a form."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        try:
            names = orjson.loads(super().run_validation(data) or "{}")
        except orjson.JSONDecodeError:
            names = None
        if not isinstance(names, dict) or not all(
            isinstance(value, str) and "\0" not in name + value for name, value in names.items()
        ):
            raise serializers.ValidationError('Give a JSON object of strings, such as {"a": "b"}.')
        return names


class FileToRead(Input):
    file = serializers.FileField(allow_empty_file=True)
    format = serializers.ChoiceField(list(READERS), allow_blank=True, required=False)
    encoding = serializers.CharField(allow_blank=True, required=False)
    sheet = serializers.CharField(allow_blank=True, required=False)
    columns = NameMap(
        allow_blank=True,
        required=False,
        help_text='The column for each role: `{"text": "Zdanie"}`.',
    )
    labels = NameMap(
        allow_blank=True, required=False, help_text='The label for each value: `{"1": "live"}`.'
    )
    origin = serializers.ChoiceField([IMPORTED, MODEL_LABELLED], allow_blank=True, required=False)
    predictions = serializers.CharField(
        max_length=150,
        allow_blank=True,
        required=False,
        help_text="Store the labels as predictions of a method of this name.",
    )


class NewImport(FileToRead):
    skip_bad_rows = serializers.BooleanField(default=False)
    sample = serializers.IntegerField(min_value=1, max_value=LARGEST_SAMPLE, required=False)


class ImportFields(serializers.ModelSerializer[Import]):
    class Meta:
        model = Import
        fields = ["id", "name", "added", "repeated", "skipped", "withdrawn", "created_at"]


class Imports(UploadView):
    @Operation("List the imports, newest first", reply=ImportFields, is_paged=True)
    def get(self, request: Request, project_id: int) -> Response:
        published = self.project.imports.filter(published=True)
        return self.page(published, ImportFields, newest_first=True)

    @Operation("Import a file", NewImport, is_job=True)
    def post(self, request: Request, project_id: int) -> Response:
        given = self.body(NewImport)
        upload, skip = self.upload([given.pop("file")]), given.pop("skip_bad_rows")
        sample = given.pop("sample", None)
        job = start_import(
            self.project, upload, ReadOptions(**given), skip_bad_rows=skip, sample=sample
        )
        return self.started(job, is_quick=upload.is_small)


class ImportPreview(UploadView):
    @Operation("See how a file would be read, storing nothing", FileToRead, reply=Preview)
    def post(self, request: Request, project_id: int) -> Response:
        given = self.body(FileToRead)
        upload = self.upload([given.pop("file")])
        try:
            preview = preview_upload(self.project, upload, ReadOptions(**given))
        finally:
            upload.delete()
        return Response(
            {
                **vars(preview),
                "records": [to_native(row, self.project.task) for row in preview.records],
            }
        )


class OneImport(ProjectView):
    @Operation("Withdraw an import", is_job=True)
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        source = get_object_or_404(self.project.imports, pk=pk, published=True)
        return self.started(start_withdrawal(source), is_quick=self.project.is_small)


class MasterListOptions(Input):
    file = serializers.FileField(required=False)
    model_labels = serializers.BooleanField(default=False)
    sample = serializers.IntegerField(min_value=1, max_value=LARGEST_SAMPLE, required=False)


class MasterList(UploadView):
    # The file is optional, so JSON will do.
    parser_classes = [MultiPartParser, JsonParser]

    @Operation("Import the Master Metaphor List", MasterListOptions, is_job=True)
    def post(self, request: Request, project_id: int) -> Response:
        given = self.body(MasterListOptions)
        upload = self.upload([given["file"]]) if "file" in given else None
        job = start_master_list(
            self.project, upload, model_labels=given["model_labels"], sample=given.get("sample")
        )
        return self.started(job, is_quick=bool(upload))


class CorpusFields(serializers.ModelSerializer[Corpus]):
    class Meta:
        model = Corpus
        fields = ["id", "name", "ready", "words", "created_at"]


class Files(Input):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)


class NewCorpus(Files):
    name = serializers.CharField(max_length=255, allow_blank=True, default="")
    index_only = serializers.BooleanField(default=False)


class Corpora(UploadView):
    @Operation("List the corpora", reply=CorpusFields, is_paged=True)
    def get(self, request: Request, project_id: int) -> Response:
        return self.page(self.project.corpora.all(), CorpusFields)

    @Operation("Index a corpus and mine it for snippets", NewCorpus, is_job=True)
    def post(self, request: Request, project_id: int) -> Response:
        new = self.body(NewCorpus)
        return self.started(
            indexing.add_corpus(
                self.project, self.upload(new["files"]), new["name"], mine=not new["index_only"]
            )
        )


class OneCorpus(ProjectView):
    @Operation("Remove a corpus, keeping its snippets")
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        indexing.remove_corpus(get_object_or_404(self.project.corpora, pk=pk))
        return Response(status=204)


class Mining(ProjectView):
    @Operation("Mine a corpus with the present markers", is_job=True)
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        return self.started(start_mining(get_object_or_404(self.project.corpora, pk=pk)))


class NewCounts(Files):
    kind = serializers.ChoiceField(list(count_tables.BUILDERS))


class Counts(UploadView):
    @Operation("Give the project its own verb and adjective table", NewCounts, is_job=True)
    def post(self, request: Request, project_id: int) -> Response:
        new = self.body(NewCounts)
        return self.started(
            count_tables.start_table(self.project, self.upload(new["files"]), new["kind"])
        )

    @Operation("Go back to the default table")
    def delete(self, request: Request, project_id: int) -> Response:
        count_tables.use_table(self.project, "")
        return Response(status=204)


class ExportFields(serializers.ModelSerializer[Export]):
    class Meta:
        model = Export
        fields = [
            "id",
            "file_name",
            "format",
            "options",
            "items",
            "size",
            "sha256",
            "notes",
            "created_at",
        ]


class NewExport(Input):
    format = serializers.CharField(
        required=False, help_text=f"Such as {', '.join(exports.FORMATS)}."
    )
    filters = serializers.CharField(
        allow_blank=True, required=False, help_text="A query string, as `items` takes."
    )
    gold_only = serializers.BooleanField(required=False)
    pseudonyms = serializers.BooleanField(required=False)


class Exports(ProjectView):
    @Operation("List the kept exports, newest first", reply=ExportFields, is_paged=True)
    def get(self, request: Request, project_id: int) -> Response:
        return self.page(self.project.exports.all(), ExportFields, newest_first=True)

    @Operation("Make an export, whose id is the job's `result.export`", NewExport, is_job=True)
    def post(self, request: Request, project_id: int) -> Response:
        options = exports.ExportOptions(**self.body(NewExport))
        job = exports.start_export(self.project, options)
        return self.started(
            job,
            is_quick=exports.is_quick(self.project, options),
            loads_model=options.format in DICTIONARY_WRITERS,
        )


class OneExport(ProjectView):
    @Operation("Download an export", reply=bytes)
    def get(self, request: Request, project_id: int, pk: int) -> FileResponse:
        return download_of(get_object_or_404(self.project.exports, pk=pk))

    @Operation("Delete an export")
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        exports.delete_export(get_object_or_404(self.project.exports, pk=pk))
        return Response(status=204)
