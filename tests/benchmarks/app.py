"""The app's speed, on a real `figura serve`. docs/benchmarks.md has the method."""

import os
import shutil
import tempfile
from pathlib import Path

from tests.benchmarks.annotation import comparison, scale
from tests.benchmarks.annotation.measuring import against, figure, print_table, tell

SLOWEST_MILLISECONDS = 50
MOST_GROWTH = 1.5
MOST_UNDER_LOAD = 2


def chosen(variable, default):
    return (os.environ.get(variable) or default).split()


def main():
    parts, tasks = chosen("PARTS", "scenario scale"), chosen("TASKS", "idioms metaphors")
    sizes = sorted(map(int, chosen("SIZES", "10_000 100_000")))
    with tempfile.TemporaryDirectory(prefix="figura-bench-") as name:
        folder = Path(name)
        if "scenario" in parts:
            size = int(*chosen("ITEMS", "100_000"))
            comparison.compare(folder, size, tasks, with_peers=chosen("PEERS", "0") != ["0"])
        for task in tasks if "scale" in parts else ():
            by_size = scale.measure(folder / "scale", task, sizes)
            tell(by_size)
            shutil.rmtree(folder / "scale")
            print_scale(task, by_size)


def print_scale(task, by_size):
    """Past the size that the targets are set at, a last column says how each figure grew."""
    measured = list(by_size.values())
    base, largest = by_size.get(scale.TARGET_SIZE), measured[-1]
    has_growth = base is not None and base is not largest
    rows = []
    for name in largest.commands:
        rows.append([name, *(each.commands[name] for each in measured)])
        if has_growth:
            rows[-1].append(f"{figure(largest.commands[name] / base.commands[name])}×")
    for group in largest.latencies:
        rows.append([f"{group}, p95 ms", *(_slowest(each.latencies[group]) for each in measured)])
        if has_growth:
            grown, before = (max(each.latencies[group].values()) for each in (largest, base))
            rows[-1].append(against(grown / before, MOST_GROWTH, at_most=True))
    for load in largest.loaded:
        cells = [_under_load(each.loaded, load) for each in measured]
        rows.append([f"Paced review {load}, p95 ms", *cells, *[""] * has_growth])
    columns = ["", *(f"{size:,} items" for size in by_size), *["Growth"] * has_growth]
    print_table(f"Figura alone, {task}:", columns, rows)


def _slowest(latencies):
    path, milliseconds = max(latencies.items(), key=lambda pair: pair[1])
    missed = " **missed**" * (milliseconds > SLOWEST_MILLISECONDS)
    return figure(milliseconds) + f" `{path}`" * (len(latencies) > 1) + missed


def _under_load(loaded, load):
    if load == scale.IDLE or not loaded:
        return loaded.get(load)
    ratio = against(loaded[load] / loaded[scale.IDLE], MOST_UNDER_LOAD, at_most=True)
    return f"{figure(loaded[load])} ({ratio})"


if __name__ == "__main__":
    main()
