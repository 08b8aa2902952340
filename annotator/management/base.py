"""What the commands share: plain errors, and progress on standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand
from django.db import OperationalError

from annotator.jobs.running import run_here
from annotator.models import Job
from annotator.serving.preparing import prepare
from classifier.errors import FiguraError
from classifier.progress import Progress


class FiguraCommand(BaseCommand):
    needs_database = True
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
        "--verbosity",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                prepare()
            return super().execute(*args, **options)
        except BrokenPipeError:
            # The reader, such as `head`, has all that it wants.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(130)
        except (FiguraError, OperationalError) as error:
            # Not CommandError, whose class name Django would print before the message.
            sys.exit(str(error))
        except OSError as error:
            sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))

    def tell(self, message: str) -> None:
        """To standard error, which is for everything but results."""
        self.stderr.write(message, style_func=str)

    def finish(self, job: Job) -> Job:
        with progress_bar() as progress:
            job = run_here(job, progress)
        self.stdout.write(job.message)
        return job


@contextmanager
def progress_bar(*, always: bool = False) -> Iterator[Progress]:
    """Off a terminal it is silent, unless it must `always` name its steps."""
    if not sys.stderr.isatty():
        told: set[str] = set()

        def name_step(step: str, done: int, total: int) -> None:
            if always and step not in told:
                told.add(step)
                print(step, file=sys.stderr)

        yield name_step
        return

    # Imported late: scripts never see a bar, and start quicker without it.
    from rich import progress
    from rich.console import Console

    columns = [
        progress.TextColumn("{task.description}", markup=False),
        *progress.Progress.get_default_columns()[1:],
    ]
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda step, done, total: bar.update(
            task, description=step, completed=done, total=total or None
        )
