"""Figura alone, in projects of several sizes that people have worked in."""

import html
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from operator import methodcaller

import psutil

from tests.benchmarks.annotation.figura import Figura
from tests.benchmarks.annotation.items import RARE_WORD, json_lines, make_items, worked_rows
from tests.benchmarks.annotation.measuring import MIB, p95, seconds_of, tell
from tests.benchmarks.annotation.tool import poll
from tests.server import FIGURA, Site

TARGET_SIZE = 100_000
DECIDED_SHARE = 5
"""One item in this many has been decided."""
REQUESTS = 100
SAVES = 200
# Longer than the lull that background work waits for, so that each decision meets it under way.
PAUSE_SECONDS = 0.05
IDLE = "with nothing else running"

API_LISTS = """
items items/1 selection recent report breakdown jobs runs imports exports members bulks
corpora
""".split()  # noqa: SIM905
FILTERS = {
    "common": [
        "q=the",
        'q="the market"',
        "q=statio",
        "state=open",
        "state=gold",
        "origin=agreed",
        "error=missed",
        "person=person-1",
        "column.genre=news",
        "q=the&state=open",
        "q=the&state=gold&column.genre=news",
    ],
    "rare": [
        f"q={RARE_WORD}",
        "q=absent",
        "state=disputed",
        "state=skipped",
        "state=unusable",
        "label=unusable",
        "origin=adjudicated",
        "marker=absent",
        "flagged=yes",
        "audit=yes",
        "predicted=abstained",
        "skipped_by=person-1",
        "column.genre=absent",
    ],
    "common and rare together": [
        "q=the&flagged=yes",
        f"q={RARE_WORD}&state=open",
        "q=the&person=person-1&predicted=abstained",
    ],
    "several that rarely meet": ["q=the&state=disputed&column.genre=news"],
    "a rare phrase of common words": ['q="the the the the"'],
}


@dataclass
class Measured:
    commands: dict[str, float] = field(default_factory=dict)
    latencies: dict[str, dict[str, float]] = field(default_factory=dict)
    """By group and then by request."""
    loaded: dict[str, float] = field(default_factory=dict)


def measure(folder, task, sizes):
    """By size."""
    sites = {size: Site(folder / str(size)) for size in sizes}
    measured = {size: Measured(_commands(site, task, size)) for size, site in sites.items()}
    # A small project's prediction run would end before the measurement did.
    large = [size for size in sizes if size >= TARGET_SIZE]
    tell(f"Figura, {task}: requests")
    with ExitStack() as servers:
        # With no worker the import's prediction jobs stay queued, as pages must then bear.
        admins = {
            size: Figura(servers.enter_context(site.start("--workers", "0")).admin().http, 1, task)
            for size, site in sites.items()
        }
        for admin in admins.values():
            admin.open_item()
        for group, name, count, request in _requests(admins[sizes[0]]):
            for size, milliseconds in _in_turns(admins, request, count).items():
                measured[size].latencies.setdefault(group, {})[name] = milliseconds
        for size in large:
            measured[size].loaded[IDLE] = _review_while(admins[size], lambda saves: saves < SAVES)
    for size in large:
        # As if the model had already learned from this gold, so that predicting is what comes next.
        sites[size].command("shell", "--command", "Project.objects.update(untaught=0)")
        with sites[size].start():
            measured[size].loaded["during a prediction run"] = _during_predictions(admins[size])
            measured[size].loaded["during an import"] = _during_import(admins[size])
    return measured


def _commands(site, task, size):
    tell(f"Figura, {task}: a project of {size:,} items")
    path, figures = site.home / "items.jsonl", {}
    with path.open("wb") as file:
        file.writelines(
            json_lines(worked_rows(task, make_items(size), range(size // DECIDED_SHARE)))
        )
    site.command("migrate")
    for name, *arguments in (
        ("import", path.name, "--task", task, "--language", "en"),
        ("export", "--output", path.name),
        ("report",),
    ):
        seconds, peak = _run_command(site, name, *arguments, "--project", "bench")
        figures[f"`figura {name}`, s"] = seconds
        figures[f"`figura {name}`, peak MiB"] = peak
    path.unlink()
    return figures


def _run_command(site, *arguments):
    """Its seconds, start-up included, and its peak memory."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [*FIGURA, *arguments],
        env=site.environment,
        cwd=site.home,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    assert not process.returncode, process.stderr.read()
    return time.perf_counter() - began, peak / MIB


def _requests(admin):
    """Each one's group and name, how often to make it, and a function of the admin that does."""
    navigation = re.search('<nav aria-label="Project">.*?</nav>', admin.page("").text, re.DOTALL)
    pages = [html.unescape(link) for link in re.findall('href="(.*?)"', navigation[0])]
    pages += [f"{admin.pages}/{path}" for path in ("?tab=agreement", "?tab=columns", "items/1")]
    groups = {
        "Dashboard": [f"{admin.pages}/"],
        "Slowest other page": ["/", "/account", *(p for p in pages if p != f"{admin.pages}/")],
        "Slowest API list": ["/api/projects", *(f"{admin.api}/{path}" for path in API_LISTS)],
    }
    for kind, queries in FILTERS.items():
        groups[f"Slowest search or filter: {kind}"] = [f"{admin.pages}/browse?{q}" for q in queries]
    yield "Save and get next", "", SAVES, Figura.decide
    for group, paths in groups.items():
        for path in paths:
            yield group, path.removeprefix(admin.pages), REQUESTS, methodcaller("call", "GET", path)


def _in_turns(admins, request, count):
    """Each size's p95. They take turns, since a shared machine's speed drifts by the second."""
    rounds = [
        {size: seconds_of(partial(request, admin)) for size, admin in admins.items()}
        for _ in range(1 + count)
    ]
    return {size: p95([each[size] for each in rounds[1:]]) for size in admins}


def _review_while(admin, goes_on):
    admin.open_item()
    seconds = []
    while goes_on(len(seconds)):
        time.sleep(PAUSE_SECONDS)
        seconds.append(seconds_of(admin.decide))
    return p95(seconds)


def _during_predictions(admin):
    def predictions():
        return [job for job in admin.active_jobs() if job["kind"] == "predict"]

    poll(lambda: any(job["state"] == "running" for job in predictions()))
    loaded = _review_while(admin, lambda saves: saves < 2 * SAVES)
    assert predictions(), "The run ended before the measurement did."
    return loaded


def _during_import(admin):
    """Into another project, from its upload until it is published."""
    content = admin.encode(make_items(TARGET_SIZE, seed=1))
    importer = admin.new_project("another")
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(importer.import_file, content)
        loaded = _review_while(admin, lambda saves: not importing.done())
        importing.result()
    return loaded
