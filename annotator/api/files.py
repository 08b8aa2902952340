"""Imports, corpora, count tables and exports."""

from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import Input, ProjectView
from annotator.exporting import exports
from annotator.exporting.downloads import download_of
from annotator.importing.master_list import start_master_list
from annotator.importing.mining import start_mining
from annotator.importing.uploads import Upload, preview_upload, start_import
from annotator.importing.withdrawal import start_withdrawal
from annotator.models import Corpus, Export, Import
from annotator.predicting import corpora, count_tables
from classifier.files.native import to_native
from classifier.files.reading import READERS
from classifier.files.records import IMPORTED, MODEL_LABELLED, ReadOptions


class UploadView(ProjectView):
    parser_classes = [MultiPartParser, JSONParser]

    def upload(self, files: list[Any]) -> Upload:
        return Upload.create(self.project, [(file.name, file) for file in files])


class NameMap(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        names = serializers.DictField(
            child=serializers.CharField(allow_blank=True, trim_whitespace=False)
        )
        return names.run_validation(super().to_internal_value(data))


class FileToRead(Input):
    file = serializers.FileField(allow_empty_file=True)
    format = serializers.ChoiceField(list(READERS), required=False)
    encoding = serializers.CharField(required=False)
    sheet = serializers.CharField(required=False)
    columns = NameMap(required=False)
    labels = NameMap(required=False)
    origin = serializers.ChoiceField([IMPORTED, MODEL_LABELLED], required=False)
    predictions = serializers.CharField(max_length=150, required=False)


class NewImport(FileToRead):
    skip_bad_rows = serializers.BooleanField(default=False)


class ImportFields(serializers.ModelSerializer[Import]):
    class Meta:
        model = Import
        fields = ["id", "name", "added", "repeated", "skipped", "withdrawn", "created_at"]


class Imports(UploadView):
    def get(self, request: Request, project_id: int) -> Response:
        published = self.project.imports.filter(published=True).order_by("-id")
        return Response({"results": ImportFields(published, many=True).data})

    def post(self, request: Request, project_id: int) -> Response:
        given = self.body(NewImport)
        upload, skip = self.upload([given.pop("file")]), given.pop("skip_bad_rows")
        job = start_import(self.project, upload, ReadOptions(**given), skip_bad_rows=skip)
        return self.started(job, is_quick=upload.is_small)


class ImportPreview(UploadView):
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
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        source = get_object_or_404(self.project.imports, pk=pk, published=True)
        return self.started(start_withdrawal(source), is_quick=self.project.is_small)


class MasterListOptions(Input):
    file = serializers.FileField(required=False)
    model_labels = serializers.BooleanField(default=False)


class MasterList(UploadView):
    def post(self, request: Request, project_id: int) -> Response:
        given = self.body(MasterListOptions)
        upload = self.upload([given["file"]]) if "file" in given else None
        job = start_master_list(self.project, upload, model_labels=given["model_labels"])
        return self.started(job, is_quick=bool(upload))


class CorpusFields(serializers.ModelSerializer[Corpus]):
    class Meta:
        model = Corpus
        fields = ["id", "name", "ready", "words", "created_at"]


class Files(Input):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)


class NewCorpus(Files):
    name = serializers.CharField(max_length=255, default="")
    index_only = serializers.BooleanField(default=False)


class Corpora(UploadView):
    def get(self, request: Request, project_id: int) -> Response:
        return Response(
            {"results": CorpusFields(self.project.corpora.order_by("id"), many=True).data}
        )

    def post(self, request: Request, project_id: int) -> Response:
        new = self.body(NewCorpus)
        return self.started(
            corpora.add_corpus(
                self.project, self.upload(new["files"]), new["name"], mine=not new["index_only"]
            )
        )


class OneCorpus(ProjectView):
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        corpora.remove_corpus(get_object_or_404(self.project.corpora, pk=pk))
        return Response(status=204)


class Mining(ProjectView):
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        return self.started(start_mining(get_object_or_404(self.project.corpora, pk=pk)))


class NewCounts(Files):
    kind = serializers.ChoiceField(list(count_tables.BUILDERS))


class Counts(UploadView):
    def post(self, request: Request, project_id: int) -> Response:
        new = self.body(NewCounts)
        return self.started(
            count_tables.start_table(self.project, self.upload(new["files"]), new["kind"])
        )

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
    format = serializers.CharField(required=False)
    filters = serializers.CharField(allow_blank=True, required=False)
    gold_only = serializers.BooleanField(required=False)
    pseudonyms = serializers.BooleanField(required=False)


class Exports(ProjectView):
    def get(self, request: Request, project_id: int) -> Response:
        return Response(
            {"results": ExportFields(self.project.exports.order_by("-id"), many=True).data}
        )

    def post(self, request: Request, project_id: int) -> Response:
        job = exports.start_export(self.project, exports.ExportOptions(**self.body(NewExport)))
        return self.started(job, is_quick=self.project.is_small)


class OneExport(ProjectView):
    def get(self, request: Request, project_id: int, pk: int) -> FileResponse:
        return download_of(get_object_or_404(self.project.exports, pk=pk))

    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        exports.delete_export(get_object_or_404(self.project.exports, pk=pk))
        return Response(status=204)
