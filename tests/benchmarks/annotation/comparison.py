"""One scenario, played on Figura and on its peers."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import httpx
import orjson

from tests.benchmarks.annotation import doccano, figura, label_studio
from tests.benchmarks.annotation.items import RARE_WORD, make_items
from tests.benchmarks.annotation.measuring import (
    against,
    figure,
    latency,
    print_table,
    resident_mib,
    seconds_of,
    tell,
)
from tests.benchmarks.annotation.tool import RefusedError

DOCCANO = f"doccano {doccano.VERSION}"
PEERS = {DOCCANO: doccano.serve, f"Label Studio {label_studio.VERSION}": label_studio.serve}
ANNOTATORS = 8
TOGETHER_SECONDS = 20
# For every process of a server to finish starting.
SETTLING_SECONDS = 5
# Only the faster peer sets the target, so the slower one's export is not waited for.
EXPORT_SECONDS = 60


@dataclass
class Figures:
    memory: float
    importing: float
    save: float
    search: float
    progress: float
    decisions: float
    failures: int
    exporting: float


# Each row's title and figure, and how many times better than the faster peer Figura should be.
TARGETS = (
    ("Save and get next, p95 ms", "save", 15),
    (f"{ANNOTATORS} annotators at once, decisions/s", "decisions", 25),
    ("Import, s", "importing", 10),
    ("Export, s", "exporting", 10),
    ("Dashboard or progress page, p95 ms", "progress", 10),
    ("Search, p95 ms", "search", 5),
    ("Idle memory, MiB (against doccano)", "memory", 2),
)


def compare(folder, size, tasks, *, with_peers):
    ours = {f"Figura, {task}": partial(figura.serve, task=task) for task in tasks}
    items, played = list(make_items(size)), {}
    for place, (name, serve) in enumerate({**ours, **(PEERS if with_peers else {})}.items()):
        tell(f"{name}: the scenario with {size:,} items")
        with serve(folder / f"tool-{place}") as (admin, processes):
            played[name] = play(admin, processes, items)
        tell(played[name])

    rows = []
    for title, field, target in TARGETS:
        values = {name: getattr(figures, field) for name, figures in played.items()}
        cells = [
            f"over {value}" if (field, value) == ("exporting", EXPORT_SECONDS) else figure(value)
            for value in values.values()
        ]
        if with_peers:
            costs = {k: 1 / max(v, 1e-9) if field == "decisions" else v for k, v in values.items()}
            best = costs[DOCCANO] if field == "memory" else min(costs[name] for name in PEERS)
            cells += [against(best / max(costs[name] for name in ours), target), f"{target}×"]
        rows.append([title, *cells])
    failures = [figures.failures for figures in played.values()]
    rows.append([f"Failed saves among {ANNOTATORS} annotators", *failures, *["", ""] * with_peers])
    columns = ["", *played, *["Figura's lead", "Target"] * with_peers]
    print_table(f"The scenario, with {size:,} items:", columns, rows)


def play(admin, processes, items):
    time.sleep(SETTLING_SECONDS)
    memory = resident_mib(processes)
    importing = seconds_of(partial(admin.import_file, admin.encode(items)))
    admin.open_item(0)
    save = latency(admin.decide, min(100, len(items) // 10), 15)
    # Figura stops counting at a thousand.
    assert admin.search(RARE_WORD) >= min(1000, len(items) // 100)
    search = latency(partial(admin.search, RARE_WORD), 20)
    admin.add_gold(items)
    progress = latency(admin.progress, 20)
    decisions, failures = _review_together(admin, len(items))
    exporting = _export(admin, len(items))
    return Figures(memory, importing, save, search, progress, decisions, failures, exporting)


def _review_together(admin, size):
    """Separate accounts that never pause to think. After an error one reloads the item."""
    share = size // (ANNOTATORS + 3)
    annotators = {share * (n + 1): admin.new_annotator() for n in range(ANNOTATORS)}
    for position, annotator in annotators.items():
        annotator.open_item(position)
    began = time.monotonic()

    def review(start):
        outcomes = []
        while len(outcomes) < share and time.monotonic() - began < TOGETHER_SECONDS:
            try:
                if outcomes[-1:] == [False]:
                    annotators[start].open_item(start + len(outcomes))
                annotators[start].decide()
                outcomes.append(True)
            except (RefusedError, httpx.HTTPError):
                outcomes.append(False)
        return outcomes

    with ThreadPoolExecutor(ANNOTATORS) as pool:
        outcomes = [outcome for own in pool.map(review, annotators) for outcome in own]
    return outcomes.count(True) / (time.monotonic() - began), outcomes.count(False)


def _export(admin, size):
    began = time.perf_counter()
    try:
        content = admin.export(EXPORT_SECONDS)
    except TimeoutError:
        return EXPORT_SECONDS
    seconds = time.perf_counter() - began
    assert len(orjson.loads(content) if content.startswith(b"[") else content.splitlines()) == size
    return seconds
