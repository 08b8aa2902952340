"""doccano and Label Studio, each in an environment of its own, on its default SQLite."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import platformdirs

from tests.benchmarks.annotation.measuring import tell
from tests.benchmarks.annotation.tool import LONGEST_SECONDS, poll

FOLDER = Path(os.environ.get("PEERS_FOLDER") or platformdirs.user_cache_path("figura") / "peers")


def installed(name, *requirements):
    """The tool's environment, made if it is not there. Its command has the tool's name."""
    environment = FOLDER.resolve() / name
    if not (environment / "bin" / name).exists():
        tell(f"Installing {name} in {environment}")
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "-p", sys.executable, environment], check=True)
        subprocess.run([*uv, "pip", "install", "-p", environment, *requirements], check=True)
    return environment


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def client(url):
    return httpx.Client(base_url=url, timeout=LONGEST_SECONDS, trust_env=False)


class Processes:
    """A peer's commands, which share a folder, a log and their environment variables."""

    def __init__(self, home, **variables):
        home.mkdir()
        inherited = {k: v for k, v in os.environ.items() if not k.endswith(("_URL", "_MODULE"))}
        self.home, self.variables, self.started = home, {**inherited, **variables}, []

    def _start(self, command, **variables):
        with (self.home / "log").open("a") as log:
            return subprocess.Popen(
                command,
                env={**self.variables, **variables},
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
            )

    def run(self, *command):
        assert not self._start(command).wait(), (self.home / "log").read_text()

    @contextmanager
    def running(self, *command, **variables):
        process = self._start(command, **variables)
        self.started.append(process)
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def connect(self, port):
        http = client(f"http://127.0.0.1:{port}")

        def is_up():
            assert all(p.poll() is None for p in self.started), (self.home / "log").read_text()
            with suppress(httpx.TransportError):
                return http.get("/")

        poll(is_up)
        return http
