"""Runs, jobs and figures."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import Input, ProjectView
from annotator.figures.accuracy import breakdown_of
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
    def get(self, request: Request, project_id: int) -> Response:
        return Response(
            {
                "results": RunFields(
                    self.project.runs.filter(current=True).order_by("id"), many=True
                ).data
            }
        )

    def post(self, request: Request, project_id: int) -> Response:
        return Response(RunFields(rerun(self.project, **self.body(NewRun))).data, 201)


class Trainings(ProjectView):
    def post(self, request: Request, project_id: int) -> Response:
        return self.started(start_learning(self.project, self.body(MethodChoice)["method"]))


class Jobs(ProjectView):
    def get(self, request: Request, project_id: int) -> Response:
        now = activity(self.project, ended=20)
        return Response({"results": now.jobs, "workers": now.workers})


class OneJob(ProjectView):
    def get(self, request: Request, project_id: int, pk: int) -> Response:
        return Response(JobStatus.of(get_object_or_404(self.project.jobs, pk=pk)))

    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        queueing.cancel(get_object_or_404(self.project.jobs, pk=pk))
        return Response(status=204)


class JobRetry(ProjectView):
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        queueing.retry(get_object_or_404(self.project.jobs, pk=pk))
        return Response(status=204)


class Scope(Input):
    origin = serializers.CharField(allow_blank=True, default="")
    view = serializers.CharField(allow_blank=True, default="")


class Report(ProjectView):
    role = Role.ANNOTATOR

    def get(self, request: Request, project_id: int) -> Response:
        return Response(
            report_of(self.project, **self.query(Scope), with_people=self.member.is_reviewer)
        )


class Breakdown(ProjectView):
    role = Role.ANNOTATOR

    def get(self, request: Request, project_id: int) -> Response:
        return Response(
            breakdown_of(self.project, report_of(self.project, **self.query(Scope)).view)
        )
