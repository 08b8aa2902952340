"""Every idiom method on as many distinct snippets as the paper had, loading included.

python -m tests.benchmarks.idiom_methods [--method NAME...] [--corpus FOLDER]
"""

import argparse
import multiprocessing
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from rich.console import Console
from rich.table import Table

from classifier.corpus.building import build_index
from classifier.corpus.reading import Paragraph
from classifier.idioms.markers import MarkerSet
from classifier.idioms.snippets import mine
from classifier.items import Item
from classifier.methods import Setup, find_method, methods_of
from classifier.tasks import IDIOMS
from tests.benchmarks.corpus_index import corpus_option, real_or_generated, sample_paragraphs

SNIPPETS = 27_160
BATCH = 500
TARGETS = {"pmi+filter": "60", "learned": "180"}


def planted_snippets(source):
    """A marker put into the corpus's own sentences, so that phrases grow as far as they can."""
    rng = random.Random(0)

    def planted(words):
        place = rng.randrange(len(words))
        return Paragraph(" ".join([*words[:place], "przysłowiowy", *words[place:]]), "")

    marked = map(planted, sample_paragraphs(source, 2 * SNIPPETS))
    mined = islice(mine(marked, MarkerSet("pl", ["przysłowiowy"])), SNIPPETS)
    return [Item(snippet.text, snippet.marker) for snippet in mined]


def measure(name, index, items):
    start, cpu = time.perf_counter(), time.process_time()
    setup = Setup("pl", corpora=(index,), neighbours=lambda: items)
    method = find_method(IDIOMS, name).load(setup)
    idioms = 0
    for first in range(0, len(items), BATCH):
        idioms += sum(
            said.label == "idiom" for said in method.predict(items[first : first + BATCH])
        )
    return f"{time.perf_counter() - start:.1f}", f"{time.process_time() - cpu:.1f}", f"{idioms:,}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", nargs="+", default=[m.name for m in methods_of(IDIOMS)])
    corpus_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        source, index = real_or_generated(options.corpus, Path(scratch)), Path(scratch) / "index"
        words = build_index([source], index, "pl").words
        items = planted_snippets(source)
        title = f"{len(items):,} snippets, {words:,} words of corpus"
        table = Table("Method", "Seconds", "CPU seconds", "Idioms", "Target, s", title=title)
        for name in options.method:
            # A new process each, so that no method gains from what another has loaded.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                figures = process.submit(measure, name, index, items).result()
            table.add_row(name, *figures, TARGETS.get(name, ""))
    Console(width=100).print(table)


if __name__ == "__main__":
    main()
