"""People who decide as fast as they can and resend what got no reply, as the review page does."""

import json
import secrets
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil

from tests.server import eventually


def write_items(path, count, start=0):
    texts = (f"Sentence {number} is a river." for number in range(start, start + count))
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def new_project(site, admin, items):
    """Its id."""
    site.command("import", write_items(site.home / "items.jsonl", items), "--project", "Study")
    return admin.api("GET", "projects")["results"][0]["id"]


def children(site, command):
    """The processes that this site's `figura serve` started for `web` or `worker`."""
    found = []
    for process in psutil.Process(site.process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [process] * (command in process.cmdline())
    return found


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Stream:
    def __init__(self, people, project, *, label="dead", patient=True):
        """Unless they are `patient`, any failed request ends the stream with an error."""
        self.people, self.project, self.patient = people, project, patient
        self.acknowledged, self.refusals = [], []
        self.label, self.resent = label, 0
        self.stop = threading.Event()

    def __enter__(self):
        self.pool = ThreadPoolExecutor(len(self.people))
        self.running = [self.pool.submit(self._decide, person) for person in self.people]
        return self

    def __exit__(self, *_):
        self.stop.set()
        self.pool.shutdown()
        for future in self.running:
            future.result()

    def flows(self, decisions=10):
        """Wait for this many more."""
        goal = len(self.acknowledged) + decisions
        eventually(lambda: len(self.acknowledged) >= goal or any(f.done() for f in self.running))

    def _decide(self, person):
        cards = self._post(person, "queue", {})
        while cards and not self.stop.is_set():
            number, note = cards[0]["number"], secrets.token_hex(8)
            decision = {"label": self.label, "token": note, "note": note, "seen": cards[0]["seen"]}
            cards = self._post(person, f"items/{number}/decisions", decision)
            self.acknowledged.append((number, person.name, note))

    def _post(self, person, path, body):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            try:
                reply = person.send("POST", f"/api/projects/{self.project}/{path}", json=body)
                if reply.is_success:
                    return reply.json()["next"]
                assert self.patient and reply.status_code == 503, reply.text  # noqa: PT018
                self.refusals.append(reply.json()["error"]["message"])
            except httpx.TransportError:
                assert self.patient
            self.resent += 1
            time.sleep(0.1)
        raise AssertionError("The server did not come back.")

    def faults(self, site):
        """Acknowledged decisions that the export lacks, and decisions that it has in excess."""
        exported = site.command("export", "--project", "Study").stdout.splitlines()
        stored = Counter(
            (number, said["by"], said["note"])
            for number, line in enumerate(exported, 1)
            for said in json.loads(line).get("decisions", [])
        )
        acknowledged = Counter(self.acknowledged)
        return (acknowledged - stored).total(), (stored - acknowledged).total()
