import os
import socket
import subprocess
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from annotator.demo.loading import load_demo
from annotator.management.base import FiguraCommand
from annotator.serving.supervisor import FIGURA, open_socket, supervise
from annotator.team.links import setup_link
from classifier.errors import FiguraError
from classifier.resources.catalogue import missing_resources

EVERY_INTERFACE = ("0.0.0.0", "::")


class Command(FiguraCommand):
    help = "Start the web app and its workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--demo", action="store_true", help="add two small projects to look around in"
        )
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--workers", type=int, default=2, help="0 leaves the work to `figura worker`"
        )

    def handle(self, **options: Any) -> None:
        try:
            lock = FileLock(settings.FIGURA_HOME / "serve.lock").acquire(blocking=False)
        except Timeout as error:
            raise FiguraError(
                f"Figura is already serving {settings.FIGURA_HOME}. Stop it first, or set"
                " FIGURA_HOME to another folder."
            ) from error
        with lock, open_socket(options["host"], options["port"]) as listener:
            # In a process of its own, which takes the models' libraries with it when it ends.
            if options["workers"] and missing_resources() and subprocess.call([*FIGURA, "fetch"]):
                self.tell("Starting without those models. Methods that need them will say so.")
            if options["demo"]:
                load_demo()
            self._announce(options["host"], listener.getsockname()[1])
            supervise(listener, options["workers"])

    def _announce(self, host: str, port: int) -> None:
        name = (
            socket.gethostname()
            if host in EVERY_INTERFACE
            else f"[{host}]"
            if ":" in host
            else host
        )
        os.environ["FIGURA_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, name])
        address = settings.FIGURA_URL or f"http://{name}:{port}"
        self.tell(
            f"Using the {connection.display_name} database {connection.settings_dict['NAME']}."
        )
        self.stdout.write(f"Figura is at {address}/ and Ctrl-C stops it.")
        if path := setup_link():
            self.stdout.write(
                f"Create the admin's account with this one-time link:\n\n    {address}{path}\n"
            )
        self.stdout.flush()
