"""The `figura` command."""

import gc
import os
import resource
import sys
from contextlib import suppress
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class


def main() -> None:
    # Not setdefault: another project's settings in the user's shell must not be picked up.
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    os.umask(0o077)
    _allow_many_open_files()
    # At the default of 700, the collector keeps walking the live rows of each batch.
    gc.set_threshold(100_000)
    arguments = sys.argv[1:]
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"Figura cannot start: {error}")
    if arguments in ([], ["-h"], ["--help"]):
        print(overview())
    elif arguments == ["--version"]:
        print(version("figura"))
    else:
        execute_from_command_line(["figura", arguments[0].replace("-", "_"), *arguments[1:]])


def _allow_many_open_files() -> None:
    """Each shard of a corpus stays open, and ten billion words pass the usual limit of 1,024."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS names a limit that it may then refuse.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def overview() -> str:
    commands = [
        load_command_class(app, name) for name, app in get_commands().items() if app == "annotator"
    ]
    lines = [
        f"  {command.__module__.rpartition('.')[2].replace('_', '-'):<13}{command.help}"
        for command in commands
        if command.help
    ]
    return "\n".join(
        [
            "Usage: figura COMMAND [OPTIONS]\n",
            *sorted(lines),
            "\n`figura COMMAND --help` explains one; `figura help` lists Django's own too.",
        ]
    )
