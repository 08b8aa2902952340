from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy

from annotator.models import Member, Role
from annotator.names import name_of
from annotator.pages.base import cleaned, project_action, project_page, show
from annotator.team import links, members
from classifier.translation import tr


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=gettext_lazy("Role"), choices=Role.choices)


class NewMemberForm(RoleForm):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=150)


def _team_page(
    request: HttpRequest, member: Member, link: str = "", link_is_for: str = ""
) -> HttpResponse:
    people = member.project.members.order_by("name")
    url = link and request.build_absolute_uri(link)
    return show(
        request,
        member,
        "team",
        people=people,
        roles=Role.values,
        link=url,
        link_is_for=link_is_for,
        is_local=urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1"),
    )


@project_page(Role.ADMIN)
def team(request: HttpRequest, member: Member) -> HttpResponse:
    return _team_page(request, member)


@project_action(Role.ADMIN, "team")
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    role = cleaned(RoleForm(request.POST))["role"]
    link = links.invitation_link(member.project, role, member.user)
    return _team_page(
        request,
        member,
        link,
        tr("Send this to the new {role}. It works once, within seven days.", role=name_of(role)),
    )


@project_action(Role.ADMIN, "team")
def add_member(request: HttpRequest, member: Member) -> None:
    new = cleaned(NewMemberForm(request.POST))
    admission = members.admit_by_name(member.project, new["name"], new["role"])
    messages.success(request, admission.message)


@project_action(Role.ADMIN, "team")
def change_member(request: HttpRequest, member: Member, pk: int) -> HttpResponse | None:
    person = get_object_or_404(member.project.members, pk=pk)
    if "reset" in request.POST and member.user:
        link = links.reset_link_for(person, member.user)
        return _team_page(
            request,
            member,
            link,
            tr(
                "This sets a new password for {person}. It works once, within a day.", person=person
            ),
        )
    role = "" if "remove" in request.POST else cleaned(RoleForm(request.POST))["role"]
    members.set_role(person, role)
    messages.success(
        request,
        tr("{person}’s role is now {role}.", person=person, role=name_of(role))
        if role
        else tr("{person} is removed. Their decisions stay.", person=person),
    )
    return None
