"""Throw-away PostgreSQL and Redis servers on loopback.

`python -m tests.services COMMAND…` runs a command with FIGURA_TEST_DATABASE_URL set to one.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.server import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def postgresql_folder():
    """Debian keeps the server's programs off the path."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(program).parent for program in found if program), None)


def are_installed():
    return bool(postgresql_folder() and shutil.which("redis-server"))


class Service:
    stop_signal = signal.SIGTERM
    account = {}

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="figura-service-")), free_port()
        self.process = None

    def start(self):
        log = self.folder / "log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=output, stderr=output, **self.account
            )

        def is_ready():
            assert self.process.poll() is None, log.read_text()
            return "ready to accept connections" in log.read_text().lower()

        eventually(is_ready)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait(30)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class PostgreSQL(Service):
    # An immediate shutdown: the next start recovers as from a crash.
    stop_signal = signal.SIGQUIT

    def __init__(self, *, is_durable=True):
        super().__init__()
        self.is_durable = is_durable
        self.url = f"postgres://figura@127.0.0.1:{self.port}/postgres"
        if not os.geteuid():  # It refuses to run as root.
            self.account = {"user": "postgres", "group": "postgres", "extra_groups": []}
            shutil.chown(self.folder, "postgres")
        options = ["--username=figura", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        subprocess.run(
            [postgresql_folder() / "initdb", "--no-sync", *options, "data"],
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
            **self.account,
        )

    def command(self):
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        fsync = f"--fsync={'on' if self.is_durable else 'off'}"
        return [postgresql_folder() / "postgres", "-D", "data", *address, fsync]


class Redis(Service):
    """It keeps nothing on the disk, so it comes back empty."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with PostgreSQL(is_durable=False) as database:
        environment = {**os.environ, "FIGURA_TEST_DATABASE_URL": database.url}
        sys.exit(subprocess.call(sys.argv[1:], env=environment))
