from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User

from annotator.management.base import FiguraCommand
from annotator.models import Role
from annotator.team.links import invitation_link, reset_link
from annotator.team.projects import project_named
from classifier.errors import FiguraError


class Command(FiguraCommand):
    help = "Print a one-time link that resets a password or invites someone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        purpose = parser.add_mutually_exclusive_group(required=True)
        purpose.add_argument("--reset", metavar="USER")
        purpose.add_argument("--project", metavar="NAME")
        parser.add_argument("--role", choices=Role.values, default=Role.ANNOTATOR)

    def handle(self, **options: Any) -> None:
        if options["project"]:
            path = invitation_link(project_named(options["project"]), options["role"], None)
        elif user := User.objects.filter(username=options["reset"]).first():
            path = reset_link(user, None)
        else:
            names = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
            raise FiguraError(
                f"There is no account “{options['reset']}”. Accounts: {names or 'none yet'}."
            )
        self.stdout.write((settings.FIGURA_URL or "http://127.0.0.1:8000") + path)
