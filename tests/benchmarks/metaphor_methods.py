"""Each metaphor method against bare spaCy parsing: speed, start-up and peak memory.

Everything runs in a fresh process on distinct sentences, so no cache is warm. Times are CPU time,
and a method and the bare parser take turns batch by batch, so a busy machine slows both alike.
"""

import csv
import random
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from time import process_time

from classifier.items import Item
from classifier.metaphors.parsing import BATCH_SIZE, load_parser
from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.methods import Setup, find_method, methods_of
from classifier.resources.catalogue import fetch_missing
from classifier.tasks import METAPHORS

SENTENCES = 4_000
BATCH = 200
PROSE = Path(__file__).parents[3] / "shared/data/metaphors/train/vua-words.csv"
TARGETS = {"paper": "80%", "learned": "25%"}


@dataclass
class Timing:
    start_up: float
    seconds: float = 0
    bare_seconds: float = 0
    peak_megabytes: float = 0


def samples() -> dict[str, list[str]]:
    lines = (line for gloss in load_lexicon().glosses() for line in gloss.splitlines())
    found = {"short": {line for line in lines if line[:1].isupper() and line.count(" ") >= 5}}
    if PROSE.exists():
        with PROSE.open(encoding="utf-8", errors="replace", newline="") as file:
            found["prose"] = {row["sentence"] for row in csv.DictReader(file)}
    return {
        name: random.Random(0).sample(sorted(texts), SENTENCES) for name, texts in found.items()
    }


def time_method(name: str, texts: list[str]) -> Timing:
    method = find_method(METAPHORS, name).load(Setup("en"))
    method.predict([Item("The first sentence loads the models.")])
    timing = Timing(start_up=process_time())

    def run_method(batch: list[str]) -> None:
        began = process_time()
        method.predict([Item(text) for text in batch])
        timing.seconds += process_time() - began

    def run_parser(batch: list[str]) -> None:
        began = process_time()
        list(load_parser().pipe(batch, batch_size=BATCH_SIZE))
        timing.bare_seconds += process_time() - began

    for turn, start in enumerate(range(0, len(texts), BATCH)):
        # Whichever goes first pays for the batch's new words in the parser's vocabulary.
        for run in (run_method, run_parser) if turn % 2 else (run_parser, run_method):
            run(texts[start : start + BATCH])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    timing.peak_megabytes = peak / (1024**2 if sys.platform == "darwin" else 1024)
    return timing


def main() -> None:
    fetch_missing()
    print("method    text    words  sentences/s  bare spaCy  share  target  start-up  peak memory")
    for sample, texts in samples().items():
        words = sum(len(text.split()) for text in texts) / len(texts)
        for method in methods_of(METAPHORS):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                timing = process.submit(time_method, method.name, texts).result()
            print(
                f"{method.name:9} {sample:6} {words:6.0f} {len(texts) / timing.seconds:12.0f} "
                f"{len(texts) / timing.bare_seconds:11.0f} "
                f"{timing.bare_seconds / timing.seconds:6.0%} {TARGETS.get(method.name, ''):>7} "
                f"{timing.start_up:7.1f} s {timing.peak_megabytes:9.0f} MB"
            )


if __name__ == "__main__":
    main()
