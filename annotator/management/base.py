"""What the commands share: plain errors, and progress on standard error."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand
from django.db import OperationalError

from annotator.backup.preparing import prepare
from annotator.jobs.running import run_here
from annotator.models import Job
from classifier.errors import FiguraError
from classifier.progress import Progress, silent

SECONDS_BETWEEN_LINES = 3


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


def _in_lines() -> Progress:
    """A line for each step, and more for one that lasts."""
    told_at: dict[str, float] = {}

    def tell(step: str, done: int, total: int) -> None:
        now = time.monotonic()
        if step not in told_at:
            print(step, file=sys.stderr)
        elif total and now - told_at[step] >= SECONDS_BETWEEN_LINES:
            print(f"{step}: {done / total:.0%}", file=sys.stderr)
        else:
            return
        told_at[step] = now

    return tell


@contextmanager
def progress_bar(*, always: bool = False) -> Iterator[Progress]:
    """Off a terminal it is silent, unless it must `always` tell how far it has got."""
    if not sys.stderr.isatty():
        yield _in_lines() if always else silent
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
        tasks = {"Starting": bar.add_task("Starting", total=None)}

        def show(step: str, done: int, total: int) -> None:
            # A task of its own for each step, as rich cannot take a task's total away again.
            if step not in tasks:
                bar.remove_task(tasks.popitem()[1])
                tasks[step] = bar.add_task(step, total=None)
            bar.update(tasks[step], completed=done, total=total or None)

        yield show
