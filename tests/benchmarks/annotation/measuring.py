"""Timing, memory and Markdown tables."""

import math
import sys
import time

import psutil

MIB = 2**20


def tell(message):
    print(f"{time.strftime('%X')} {message}", file=sys.stderr, flush=True)


def seconds_of(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def p95(seconds):
    """By nearest rank, in milliseconds."""
    return 1000 * sorted(seconds)[math.ceil(len(seconds) * 0.95) - 1]


def latency(action, count, most_seconds=5):
    """The p95 after one call to warm up, of `count` calls or as many as the time allows."""
    action()
    seconds, deadline = [], time.monotonic() + most_seconds
    while len(seconds) < count and time.monotonic() < deadline:
        seconds.append(seconds_of(action))
    return p95(seconds)


def resident_mib(processes):
    """With their descendants. Pages that they share count once for each, as in `ps`."""
    roots = [psutil.Process(process.pid) for process in processes]
    family = [member for root in roots for member in (root, *root.children(recursive=True))]
    return sum(member.memory_info().rss for member in family) / MIB


def figure(value):
    if value is None or isinstance(value, str):
        return value or ""
    return f"{value:,.0f}" if value >= 100 or isinstance(value, int) else f"{value:.3g}"


def against(ratio, target, *, at_most=False):
    is_met = ratio <= target if at_most else ratio >= target
    return f"{figure(ratio)}×" + ("" if is_met else " **missed**")


def print_table(title, columns, rows):
    print(f"\n{title}\n")
    for row in columns, ["---"] * len(columns), *rows:
        print(f"| {' | '.join(map(figure, row))} |", flush=True)
