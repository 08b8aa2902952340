"""Runs, jobs and figures."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import Input, ProjectView
from annotator.api.operations import Operation
from annotator.figures import report
from annotator.figures.accuracy import ValueFigures, breakdown_of
from annotator.figures.report import report_of
from annotator.jobs import queueing
from annotator.jobs.activity import JobStatus, activity
from annotator.models import Role, Run
from annotator.predicting.learning import start_learning
from annotator.predicting.runs import rerun


class RunFields(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = [
            "id",
            "method",
            "description",
            "parameters",
            "threshold",
            "resources",
            "taught",
            "created_at",
        ]


class MethodChoice(Input):
    method = serializers.CharField()


class NewRun(MethodChoice):
    threshold = serializers.FloatField(required=False)
    reset = serializers.BooleanField(required=False)


class Runs(ProjectView):
    @Operation("List each method's current run", reply=RunFields, is_paged=True)
    def get(self, request: Request, project_id: int) -> Response:
        return self.page(self.project.runs.filter(current=True), RunFields)

    @Operation("Run a method again", NewRun, reply=RunFields, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        return Response(RunFields(rerun(self.project, **self.body(NewRun))).data, 201)


class Trainings(ProjectView):
    @Operation("Train or tune a method on the project's gold", MethodChoice, is_job=True)
    def post(self, request: Request, project_id: int) -> Response:
        return self.started(
            start_learning(self.project, self.body(MethodChoice)["method"]), loads_model=True
        )


@dataclass(frozen=True)
class Work:
    results: list[JobStatus]
    workers: int
    """How many are running."""


class Jobs(ProjectView):
    @Operation("See the unfinished jobs, and the last 20 that ended", reply=Work)
    def get(self, request: Request, project_id: int) -> Response:
        now = activity(self.project, ended=20)
        return Response(Work(now.jobs, now.workers))


class OneJob(ProjectView):
    @Operation("Read a job's progress or result", reply=JobStatus)
    def get(self, request: Request, project_id: int, pk: int) -> Response:
        return Response(JobStatus.of(get_object_or_404(self.project.jobs, pk=pk)))

    @Operation("Cancel a job")
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        queueing.cancel(get_object_or_404(self.project.jobs, pk=pk))
        return Response(status=204)


class JobRetry(ProjectView):
    @Operation("Try a failed or cancelled job again")
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        queueing.retry(get_object_or_404(self.project.jobs, pk=pk))
        return Response(status=204)


class Scope(Input):
    origin = serializers.CharField(
        allow_blank=True, default="", help_text="Score only on gold of this origin."
    )
    view = serializers.CharField(
        allow_blank=True, default="", help_text="The key of one of the report's `views`."
    )


class FiguresView(ProjectView):
    role = Role.ANNOTATOR

    def figures(self, *, with_people: bool = False, with_curves: bool = True) -> report.Report:
        """A page's old address falls back to the headline. A script must hear of its mistake."""
        scope = self.query(Scope)
        found = report_of(self.project, **scope, with_people=with_people, with_curves=with_curves)
        if scope["view"] not in ("", found.view.key):
            keys = ", ".join(view.key for view in found.views)
            raise serializers.ValidationError({"view": [f"Choose from: {keys}."]})
        return found


class Report(FiguresView):
    @Operation("Read the dashboard's figures", query=(Scope,), reply=report.Report)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(self.figures(with_people=self.member.is_reviewer))


class Breakdown(FiguresView):
    @Operation(
        "Read the figures by imported column", query=(Scope,), reply=dict[str, list[ValueFigures]]
    )
    def get(self, request: Request, project_id: int) -> Response:
        return Response(breakdown_of(self.project, self.figures(with_curves=False).view))
