"""A real `figura serve`, for browser tests, fault tests and benchmarks."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx

PASSWORD = "a password for tests"
FIGURA = [sys.executable, "-P", "-m", "annotator"]
SHARED = Path(__file__).resolve().parents[2] / "shared"


def eventually(check, seconds=90):
    """The first true value that the check returns."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s."
        time.sleep(0.1)
    return value


class Site:
    """A data folder, the commands that work on it, and its server."""

    def __init__(self, home, **environment):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        inherited = {k: v for k, v in os.environ.items() if k != "DATABASE_URL"}
        self.environment = {**inherited, "FIGURA_HOME": str(home), **environment}
        self.process = self.url = self.setup_link = None
        self.workers = []

    def command(self, *arguments, check=True):
        done = subprocess.run(
            [*FIGURA, *map(str, arguments)],
            env=self.environment,
            cwd=self.home,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def start(self, *options):
        """On a free port, or on the one that it had before."""
        port = self.url.rpartition(":")[2] if self.url else "0"
        log = self.home / "serve.log"
        with log.open("w") as output:
            self.process = self._spawn(["serve", "--port", port, *options], output)

        def address():
            assert self.process.poll() is None, self.log
            return re.search(r"Figura is at (\S+)/", self.log)

        self.url = eventually(address, 300)[1]
        httpx.get(f"{self.url}/sign-in", timeout=60, trust_env=False).raise_for_status()
        link = re.search(r"http\S+/link/\S+", self.log)
        self.setup_link = link and link[0]
        return self

    def worker(self):
        """A `figura worker`, which `stop` kills."""
        with (self.home / "worker.log").open("a") as output:
            self.workers.append(self._spawn(["worker"], output))
        return self.workers[-1]

    def _spawn(self, arguments, output):
        return subprocess.Popen(
            [*FIGURA, *arguments], env=self.environment, cwd=self.home, stdout=output, stderr=output
        )

    @property
    def log(self):
        return (self.home / "serve.log").read_text()

    def stop(self):
        for worker in self.workers:
            worker.kill()
            worker.wait()
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def admin(self, name="ada"):
        return Person(self.url, name).join(self.setup_link)


class Person:
    """Someone signed in, making the requests that their browser would."""

    def __init__(self, url, name):
        self.name = name
        self.http = httpx.Client(base_url=url, timeout=600, trust_env=False)

    def join(self, link):
        self.http.get(link)
        form = {"username": self.name, "password1": PASSWORD, "password2": PASSWORD}
        assert self.send("POST", link, data=form).status_code == 302
        return self

    def send(self, method, path, **options):
        headers = {"X-CSRFToken": self.http.cookies.get("csrftoken", "")}
        return self.http.request(method, path, headers=headers, **options)

    def api(self, method, path, body=None, **options):
        reply = self.send(method, f"/api/{path}", json=body, **options)
        assert reply.is_success, f"{reply.status_code} {reply.text}"
        return reply.json() if reply.content else None

    def invite(self, project, name, role="annotator"):
        link = self.api("POST", f"projects/{project}/invitations", {"role": role})["url"]
        return Person(self.http.base_url, name).join(link)

    def wait_for_jobs(self, project, seconds=180):
        def is_idle():
            jobs = self.api("GET", f"projects/{project}/jobs")["results"]
            assert all(job["state"] != "failed" for job in jobs), jobs
            return all(job["state"] not in ("queued", "running") for job in jobs)

        eventually(is_idle, seconds)
