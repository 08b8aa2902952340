"""`kill -9` of the web server, a hundred times, while four people decide as fast as they can.

python -m tests.benchmarks.crashes [--kills 100]
"""

import argparse
import random
import statistics
import sys
import tempfile
import time

from rich.console import Console
from rich.table import Table

from tests.faults.stream import Stream, children, kill, new_project
from tests.server import Site


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    kills, outages = parser.parse_args().kills, []
    with tempfile.TemporaryDirectory() as home, Site(home).start("--workers", "0") as site:
        admin = site.admin()
        project = new_project(site, admin, 1000 * kills)
        people = [admin.invite(project, f"a{number}") for number in range(4)]
        with Stream(people, project) as stream:
            stream.flows()
            for _ in range(kills):
                time.sleep(random.uniform(0, 0.2))
                kill(children(site, "web"))
                began = time.monotonic()
                stream.flows()
                outages.append(time.monotonic() - began)
        lost, doubled = stream.faults(site)

    table = Table("Kills", "Acknowledged", "Resent", "Lost", "Doubled", "Median outage")
    counts = kills, len(stream.acknowledged), stream.resent, lost, doubled
    table.add_row(*(f"{count:,}" for count in counts), f"{statistics.median(outages):.1f} s")
    Console().print(table)
    sys.exit(bool(lost or doubled))


if __name__ == "__main__":
    main()
