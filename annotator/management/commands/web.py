from argparse import ArgumentParser
from typing import Any

from annotator.management.base import FiguraCommand
from annotator.serving.supervisor import end_with_supervisor


class Command(FiguraCommand):
    """The web server that `serve` starts. With no help text, it is not listed."""

    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("socket_descriptor", type=int)

    def handle(self, **options: Any) -> None:
        from annotator.serving.web import WebServer

        end_with_supervisor()
        WebServer(options["socket_descriptor"]).run()
