"""One worker against two, and what a decision costs: the rates that docs/deployment.md uses.

On PostgreSQL and Redis where they are installed, and otherwise on the defaults.

python -m tests.benchmarks.workers [--items 2000]
"""

import argparse
import json
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from importlib.resources import files
from itertools import cycle, islice

import psutil
from rich.console import Console
from rich.table import Table

from tests import services
from tests.faults.stream import Stream, new_project
from tests.server import Site, eventually


@contextmanager
def team_server():
    """The site, its admin, and the processes of the web server and the database."""
    with ExitStack() as stack:
        settings, servers = {}, []
        if services.are_installed():
            database = stack.enter_context(services.PostgreSQL())
            broker = stack.enter_context(services.Redis())
            settings = {"DATABASE_URL": database.url, "CELERY_BROKER_URL": broker.url}
            servers.append(database.process)
        home = stack.enter_context(tempfile.TemporaryDirectory())
        site = stack.enter_context(Site(home, **settings)).start("--workers", "0")
        yield site, site.admin(), [*servers, site.process]


def cpu_seconds(processes):
    total = 0
    for parent in (psutil.Process(process.pid) for process in processes):
        for process in parent, *parent.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def write_demo_texts(path, task, count):
    demo = (files("annotator.demo") / f"{task}.jsonl").read_text(encoding="utf-8").splitlines()
    texts = islice(cycle(json.loads(line)["text"] for line in demo), count)
    path.write_text("".join(json.dumps({"text": f"{t} ({n})"}) + "\n" for n, t in enumerate(texts)))
    return path


def predicting(task, workers, items):
    """Every method on every item, from workers that have yet to load their models."""
    with team_server() as (site, admin, _):
        project = admin.api("POST", "projects", {"name": "Study", "task": task})["id"]
        processes = [site.worker() for _ in range(workers)]
        eventually(lambda: admin.api("GET", f"projects/{project}/jobs")["workers"] == workers)
        path = write_demo_texts(site.home / "items.jsonl", task, items)
        cpu = cpu_seconds(processes)
        site.command("import", path, "--project", "Study")
        began = time.monotonic()
        admin.wait_for_jobs(project, 3600)
        seconds, cpu = time.monotonic() - began, cpu_seconds(processes) - cpu
        memory = max(psutil.Process(process.pid).memory_info().rss for process in processes)
    return f"{items / seconds:,.0f}", f"{1000 * cpu / items:.1f}", f"{memory / 1e9:.1f} GB"


def deciding(people=50, decisions=3000):
    with team_server() as (site, admin, servers):
        project = new_project(site, admin, 20_000)
        team = [admin.invite(project, f"a{number}") for number in range(people)]
        with Stream(team, project, patient=False) as stream:
            stream.flows(10 * people)
            before, cpu, began = len(stream.acknowledged), cpu_seconds(servers), time.monotonic()
            stream.flows(decisions)
            seconds, cpu = time.monotonic() - began, cpu_seconds(servers) - cpu
            made = len(stream.acknowledged) - before
    return f"{made / seconds:,.0f}", f"{1000 * cpu / made:.1f}", ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=2000)
    items = parser.parse_args().items
    title = "PostgreSQL and Redis" if services.are_installed() else "SQLite and the embedded broker"
    table = Table("Work", "A second", "CPU ms each", "A worker's memory", title=title)
    for task in "metaphors", "idioms":
        for workers in 1, 2:
            table.add_row(
                f"Predicting {task}, {workers} at work", *predicting(task, workers, items)
            )
    table.add_row("Decisions by 50 people", *deciding())
    Console().print(table)


if __name__ == "__main__":
    main()
