from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotator.models import Member, Role
from annotator.pages.base import cleaned, project_action, project_page, show
from annotator.team import links, members


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)


class NewMemberForm(RoleForm):
    name = forms.CharField(max_length=150)


def _team_page(
    request: HttpRequest, member: Member, link: str = "", link_is_for: str = ""
) -> HttpResponse:
    people = member.project.members.order_by("name")
    url = link and request.build_absolute_uri(link)
    return show(
        request, member, "team", people=people, roles=Role.values, link=url, link_is_for=link_is_for
    )


@project_page(Role.ADMIN)
def team(request: HttpRequest, member: Member) -> HttpResponse:
    return _team_page(request, member)


@project_action(Role.ADMIN, "team")
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    role = cleaned(RoleForm(request.POST))["role"]
    link = links.invitation_link(member.project, role, member.user)
    return _team_page(
        request, member, link, f"Send this to the new {role}. It works once, within seven days."
    )


@project_action(Role.ADMIN, "team")
def add_member(request: HttpRequest, member: Member) -> None:
    new = cleaned(NewMemberForm(request.POST))
    messages.success(
        request, f"{members.admit_by_name(member.project, new['name'], new['role'])} has joined."
    )


@project_action(Role.ADMIN, "team")
def change_member(request: HttpRequest, member: Member, pk: int) -> HttpResponse | None:
    person = get_object_or_404(member.project.members, pk=pk)
    if "reset" in request.POST and member.user:
        link = links.reset_link_for(person, member.user)
        return _team_page(
            request,
            member,
            link,
            f"This sets a new password for {person}. It works once, within a day.",
        )
    role = "" if "remove" in request.POST else cleaned(RoleForm(request.POST))["role"]
    members.set_role(person, role)
    messages.success(
        request,
        f"{person}’s role is now {role}."
        if role
        else f"{person} is removed. Their decisions stay.",
    )
    return None
