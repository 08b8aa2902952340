"""Projects, their guideline and their people."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import Input, ProjectView, View
from annotator.api.operations import Operation
from annotator.jobs.running import start
from annotator.models import Guideline, Member, Project, Role
from annotator.team import deleting, links, members, projects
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
    language = serializers.CharField(
        allow_blank=True, default="", help_text="By default, the task's first."
    )


class Projects(View):
    @Operation("List your projects", reply=ProjectFields, is_paged=True)
    def get(self, request: Request) -> Response:
        return self.page(projects_of(self.user), ProjectFields)

    @Operation("Create a project", NewProject, reply=ProjectFields, status=201)
    def post(self, request: Request) -> Response:
        if not may_create_projects(self.user):
            raise PermissionDenied("Only admins can create projects.")
        new = self.body(NewProject)
        project = projects.create_project(
            new["name"], TASKS[new["task"]], new["language"], self.user
        )
        return Response(ProjectFields(project).data, 201)


class SettingsChange(ProjectFields):
    name = serializers.CharField(max_length=100, required=False)


class Confirmation(Input):
    name = serializers.CharField()


class OneProject(ProjectView):
    role_to_read = Role.ANNOTATOR

    @Operation("Read the settings", reply=ProjectFields)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(ProjectFields(self.project).data)

    @Operation("Change some settings", SettingsChange, reply=ProjectFields)
    def patch(self, request: Request, project_id: int) -> Response:
        if job := projects.configure(self.project, self.body(SettingsChange, partial=True)):
            start(job, is_quick=self.project.is_small)
        return Response(ProjectFields(self.project).data)

    @Operation("Delete the project, confirming with its name", query=(Confirmation,))
    def delete(self, request: Request, project_id: int) -> Response:
        deleting.delete_project(self.project, self.query(Confirmation)["name"])
        return Response(status=204)


class GuidelineFields(serializers.ModelSerializer[Guideline], Input):
    class Meta:
        model = Guideline
        fields = ["version", "text"]
        read_only_fields = ["version"]


class ProjectGuideline(ProjectView):
    role_to_read = Role.ANNOTATOR

    @Operation("Read the guideline", reply=GuidelineFields)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(GuidelineFields(projects.guideline_of(self.project)).data)

    @Operation("Write a new version of the guideline", GuidelineFields, reply=GuidelineFields)
    def put(self, request: Request, project_id: int) -> Response:
        revised = projects.revise_guideline(self.project, self.body(GuidelineFields)["text"])
        return Response(GuidelineFields(revised).data)


class MemberFields(serializers.ModelSerializer[Member]):
    role = serializers.CharField(help_text="Empty for someone removed, or only named in a file.")

    class Meta:
        model = Member
        fields = ["id", "name", "role"]


class RoleChoice(Input):
    role = serializers.ChoiceField(Role.choices)


class NewMember(RoleChoice):
    name = serializers.CharField(max_length=150)


class Members(ProjectView):
    @Operation("List the people", reply=MemberFields, is_paged=True)
    def get(self, request: Request, project_id: int) -> Response:
        return self.page(self.project.members.all(), MemberFields)

    @Operation(
        "Admit someone who has an account or is named in a file",
        NewMember,
        reply=members.Admission,
        status=201,
    )
    def post(self, request: Request, project_id: int) -> Response:
        new = self.body(NewMember)
        return Response(members.admit_by_name(self.project, new["name"], new["role"]), 201)


class OneMember(ProjectView):
    @Operation("Change someone's role", RoleChoice, reply=MemberFields)
    def patch(self, request: Request, project_id: int, pk: int) -> Response:
        member = get_object_or_404(self.project.members, pk=pk)
        members.set_role(member, self.body(RoleChoice)["role"])
        return Response(MemberFields(member).data)

    @Operation("Remove someone, keeping their decisions")
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        members.set_role(get_object_or_404(self.project.members, pk=pk), "")
        return Response(status=204)


@dataclass(frozen=True)
class OneTimeLink:
    url: str


class PasswordReset(ProjectView):
    @Operation("Make a link that resets a password", reply=OneTimeLink, status=201)
    def post(self, request: Request, project_id: int, pk: int) -> Response:
        path = links.reset_link_for(get_object_or_404(self.project.members, pk=pk), self.user)
        return Response(OneTimeLink(request.build_absolute_uri(path)), 201)


class Invitations(ProjectView):
    @Operation("Make an invitation link", RoleChoice, reply=OneTimeLink, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        path = links.invitation_link(self.project, self.body(RoleChoice)["role"], self.user)
        return Response(OneTimeLink(request.build_absolute_uri(path)), 201)
