"""Indexing speed and memory, query latency and mining, at 18M and 180M words.

python -m tests.benchmarks.corpus_index [--copies 1 10] [--corpus FOLDER]
"""

import argparse
import gc
import gzip
import random
import shutil
import statistics
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import psutil
from rich.console import Console
from rich.table import Table

from classifier.corpus.building import build_index
from classifier.corpus.index import Corpus
from classifier.corpus.reading import paragraphs
from classifier.idioms.markers import MarkerSet

REAL_CORPUS = Path(__file__).resolve().parents[3] / "shared/data/idioms/corpus"
PAPERS_WORDS = 732_000_000
QUERIES = 5_000


def corpus_option(parser):
    parser.add_argument("--corpus", type=Path, default=REAL_CORPUS, help="a folder of Polish text")


def real_or_generated(corpus, scratch):
    """The folder if it is there, or else 18M made-up words with a Zipf distribution."""
    if corpus.is_dir():
        return corpus
    print("No corpus folder: using generated words, whose figures are only a rough guide.")
    rng = np.random.default_rng(0)
    syllables = [c + v for c in "bcdfgkłmnprsśtwzż" for v in "aąeęioóuy"]
    drawn = rng.choice(syllables, (600_000, 4))
    forms = np.array(["".join(row[: len(str(n)) // 2 + 1]) for n, row in enumerate(drawn)], object)
    weights = 1 / np.arange(3, len(forms) + 3) ** 1.1
    folder = scratch / "generated"
    folder.mkdir()
    for part in range(18):
        lines = rng.choice(forms, (25_000, 40), p=weights / weights.sum())
        with gzip.open(folder / f"{part}.txt.gz", "wt", 1, encoding="utf-8") as file:
            file.writelines(f"{' '.join(line[:12])}, {' '.join(line[12:])}.\n" for line in lines)
    return folder


def sample_paragraphs(corpus, count):
    """The words of some paragraphs of ordinary length, from all over the corpus."""
    every = max(1, 200_000 // count)
    texts = [paragraph.text[:400] for paragraph in islice(paragraphs(corpus), 0, None, every)]
    usable = [text for text in texts if len(text.split()) >= 12]
    return (text.split() for text in random.Random(0).choices(usable, k=count))


def cpu_seconds():
    return sum(psutil.Process().cpu_times()[:4])


def measure_indexing(source, folder):
    """The report, seconds, CPU seconds, and the peak of all processes' summed resident memory."""
    # An earlier run's index stays mapped, and so would count, until it is collected.
    gc.collect()
    me, peak = psutil.Process(), 0

    def sample(step, done, total):
        nonlocal peak
        with suppress(psutil.NoSuchProcess):
            family = [me, *me.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))

    start, cpu = time.perf_counter(), cpu_seconds()
    report = build_index([source], folder, "pl", sample)
    return report, time.perf_counter() - start, cpu_seconds() - cpu, peak


def latency(corpus, queries):
    times = []
    for query in queries:
        start = time.perf_counter()
        corpus.frequency(query)
        times.append(1000 * (time.perf_counter() - start))
    return f"{statistics.median(times):.3f} / {statistics.quantiles(times, n=20)[-1]:.3f}"


def at_papers_size(folder, words):
    """The same shards many times over: the paper's number of searches, but in less memory."""
    links = [folder.with_name(f"link-{n}") for n in range(round(PAPERS_WORDS / words))]
    for link in links:
        link.symlink_to(folder)
    return Corpus(links or [folder])


def run(source, copies, phrases, scratch):
    for copy in range(copies):
        shutil.copytree(source, scratch / "text" / str(copy), copy_function=shutil.copyfile)
    index = scratch / "index"
    report, seconds, cpu, peak = measure_indexing(scratch / "text", index)
    corpus = Corpus([index])
    queries = [corpus.lemmas(phrase) for phrase in phrases]
    start = time.perf_counter()
    list(corpus.mine(MarkerSet("pl", ["przysłowiowy"])))
    mining = time.perf_counter() - start
    return {
        "Words": f"{report.words:,}",
        "Indexing, s": f"{seconds:.1f}",
        "M words/s (target 1)": f"{report.words / seconds / 1e6:.2f}",
        "CPU time of all processes, s": f"{cpu:.1f}",
        "Peak memory of all processes, GB (target 2)": f"{peak / 1e9:.2f}",
        "Index on disk, GB": f"{sum(f.stat().st_size for f in index.glob('shard-*')) / 1e9:.2f}",
        "Frequency query, ms, median / p95 (target 1)": latency(corpus, queries),
        "The same, shards repeated to 732M words": latency(
            at_papers_size(index, report.words), queries
        ),
        "Mining one marker, s": f"{mining:.1f}",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10], help="of the corpus")
    corpus_option(parser)
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as outer:
        source = real_or_generated(options.corpus, Path(outer))
        sample = sample_paragraphs(source, QUERIES)
        phrases = [" ".join(words[3 : 4 + n % 5]) for n, words in enumerate(sample)]
        for copies in options.copies:
            with tempfile.TemporaryDirectory() as scratch:
                results.append(run(source, copies, phrases, Path(scratch)))
    table = Table("Corpus index", *(f"× {copies}" for copies in options.copies))
    for measure in results[0]:
        table.add_row(measure, *(result[measure] for result in results))
    Console(width=100).print(table)


if __name__ == "__main__":
    main()
