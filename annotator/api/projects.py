"""Projects, their guideline and their people."""

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import Input, ProjectView, View
from annotator.jobs.running import start
from annotator.models import Guideline, Member, Project, Role
from annotator.team import links, members, projects
from annotator.team.access import may_create_projects, projects_of
from classifier.tasks import TASKS


class ProjectFields(serializers.ModelSerializer[Project], Input):
    task = serializers.CharField(source="task_name", read_only=True)
    markers = serializers.ListField(child=serializers.CharField(), max_length=50, required=False)

    class Meta:
        model = Project
        fields = ["id", "task", "language", *projects.SETTINGS, "markers", "guideline_version"]
        read_only_fields = ["language", "guideline_version"]
        # The service checks that the name is free, and says so better.
        extra_kwargs: dict[str, dict[str, list[object]]] = {"name": {"validators": []}}
        validators: list[object] = []


class NewProject(Input):
    name = serializers.CharField(max_length=100)
    task = serializers.ChoiceField(list(TASKS))
    language = serializers.CharField(default="")


class Projects(View):
    def get(self, request: Request) -> Response:
        return Response({"results": ProjectFields(projects_of(self.user), many=True).data})

    def post(self, request: Request) -> Response:
        if not may_create_projects(self.user):
            raise PermissionDenied("Only admins can create projects.")
        new = self.body(NewProject)
        project = projects.create_project(
            new["name"], TASKS[new["task"]], new["language"], self.user
        )
        return Response(ProjectFields(project).data, 201)


class Confirmation(Input):
    name = serializers.CharField()


class OneProject(ProjectView):
    role_to_read = Role.ANNOTATOR

    def get(self, request: Request, project_id: int) -> Response:
        return Response(ProjectFields(self.project).data)

    def patch(self, request: Request, project_id: int) -> Response:
        if job := projects.configure(self.project, self.body(ProjectFields, partial=True)):
            start(job, is_quick=self.project.is_small)
        return Response(ProjectFields(self.project).data)

    def delete(self, request: Request, project_id: int) -> Response:
        projects.delete_project(self.project, self.query(Confirmation)["name"])
        return Response(status=204)


class GuidelineFields(serializers.ModelSerializer[Guideline], Input):
    class Meta:
        model = Guideline
        fields = ["version", "text"]
        read_only_fields = ["version"]


class ProjectGuideline(ProjectView):
    role_to_read = Role.ANNOTATOR

    def get(self, request: Request, project_id: int) -> Response:
        return Response(GuidelineFields(projects.guideline_of(self.project)).data)

    def put(self, request: Request, project_id: int) -> Response:
        revised = projects.revise_guideline(self.project, self.body(GuidelineFields)["text"])
        return Response(GuidelineFields(revised).data)


class MemberFields(serializers.ModelSerializer[Member]):
    class Meta:
        model = Member
        fields = ["id", "name", "role"]


class RoleChoice(Input):
    role = serializers.ChoiceField(Role.choices)


class NewMember(RoleChoice):
    name = serializers.CharField(max_length=150)


class Members(ProjectView):
    def get(self, request: Request, project_id: int) -> Response:
        return Response(
            {"results": MemberFields(self.project.members.order_by("name"), many=True).data}
        )

    def post(self, request: Request, project_id: int) -> Response:
        new = self.body(NewMember)
        return Response(
            MemberFields(members.admit_by_name(self.project, new["name"], new["role"])).data, 201
        )


class OneMember(ProjectView):
    def patch(self, request: Request, project_id: int, pk: int) -> Response:
        member = get_object_or_404(self.project.members, pk=pk)
        members.set_role(member, self.body(RoleChoice)["role"])
        return Response(MemberFields(member).data)

    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        members.set_role(get_object_or_404(self.project.members, pk=pk), "")
        return Response(status=204)


class PasswordReset(ProjectView):
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        path = links.reset_link_for(get_object_or_404(self.project.members, pk=pk), self.user)
        return Response({"url": request.build_absolute_uri(path)}, 201)


class Invitations(ProjectView):
    def post(self, request: Request, project_id: int) -> Response:
        path = links.invitation_link(self.project, self.body(RoleChoice)["role"], self.user)
        return Response({"url": request.build_absolute_uri(path)}, 201)
