"""How well `learned` does on real sentences that it was not trained on.

python -m tests.benchmarks.idiom_accuracy [FILE] [--language pl|en] [--corpus FOLDER]
"""

import argparse
import json
import random
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.table import Table

from classifier.corpus.building import cached_index
from classifier.idioms.learned.gold import label
from classifier.idioms.learned.method import LearnedMethod
from classifier.idioms.learned.options import Reader
from classifier.idioms.learned.training import own_lines
from classifier.idioms.learned.words import data_lines
from classifier.items import Answer, Example, Item
from classifier.methods import Setup
from classifier.scoring import EXACT_IDIOMS, Score, count_outcomes
from classifier.text import words_within

DATA = Path(__file__).parents[3] / "shared" / "data" / "idioms"
BANDS = ((0, 0.1), (0.1, 0.35), (0.35, 0.6), (0.6, 0.85), (0.85, 1.01))


def read_examples(path):
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        focus = tuple(row["marker"]) if row.get("marker") else None
        words = words_within(row["text"], row.get("words") or ())
        yield Example(Item(row["text"], focus), Answer(row["label"], words))


def figures(pairs):
    """Table 4's columns, and a 95% bootstrap interval for F."""
    scores = [EXACT_IDIOMS.score(count_outcomes([pair])) for pair in pairs]
    total, rng = sum(scores, Score()), random.Random(0)
    draws = sorted(sum(rng.choices(scores, k=len(scores)), Score()).f or 0 for _ in range(1000))
    counts = (len(scores), total.tp + total.fn, total.tp, total.tp + total.fp)
    ratios = ("–" if x is None else f"{x:.2f}" for x in (total.precision, total.recall, total.f))
    return *map(str, counts), *ratios, f"{draws[25]:.2f}–{draws[974]:.2f}"


def conditions(examples, setup):
    method = LearnedMethod(setup)
    items = label(examples, Reader(setup))
    golds = [example.gold for example in examples]
    everything = frozenset(
        line
        for name in ("idioms.txt", "not-idioms.txt")
        for line in data_lines(setup.language, name)
    )

    def pairs(said):
        return list(zip(golds, said, strict=True))

    usual = pairs(method.predict([example.item for example in examples]))
    yield "All", usual
    yield "Even rows", usual[0::2]
    yield "Odd rows", usual[1::2]
    listed = [item.phrase and _is_listed(item) for item in items]
    yield "Without rows of listed idioms", [p for p, x in zip(usual, listed, strict=True) if not x]
    yield "Each row's own lines hidden", pairs(method.judge(i.reading, own_lines(i)) for i in items)
    yield "Lists switched off", pairs(method.judge(i.reading, everything) for i in items)


def _is_listed(item):
    lines = own_lines(item)
    return any(match.line in lines and not match.missing for match in item.reading.matches)


def calibration(examples, setup):
    """With next to no threshold the best candidate always shows, so its score can be checked."""
    said = LearnedMethod(replace(setup, parameters={"threshold": 1e-9})).predict(
        [example.item for example in examples]
    )
    results = [
        (guess.score, bool(guess.words) and guess.words == example.gold.words)
        for guess, example in zip(said, examples, strict=True)
    ]
    brier = sum((score - right) ** 2 for score, right in results) / len(results)
    table = Table("Score", "Rows", "Mean score", "Exactly right", title=f"Brier score {brier:.3f}")
    for low, high in BANDS:
        if band := [result for result in results if low <= result[0] < high]:
            means = (f"{sum(column) / len(band):.2f}" for column in zip(*band, strict=True))
            table.add_row(f"{low}–{min(high, 1)}", str(len(band)), *means)
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=DATA / "przyslowiowy.jsonl")
    parser.add_argument("--language", default="pl")
    parser.add_argument("--corpus", type=Path)
    options = parser.parse_args()
    console = Console(width=110)
    if not options.file.exists():
        console.print(f"Skipped: there is no {options.file.name}. Name a file of labelled rows.")
        return
    examples = list(read_examples(options.file))
    plain = Setup(options.language, neighbours=lambda: [example.item for example in examples])
    setups = {"no corpus": plain}
    corpus = options.corpus or (DATA / "corpus" if options.language == "pl" else None)
    if corpus and corpus.exists():
        setups["corpus"] = replace(plain, corpora=(cached_index([corpus], options.language),))
    for name, setup in setups.items():
        columns = ("Rows", "Idioms", "C", "T", "P", "R", "F", "95% interval")
        table = Table("", *columns, title=f"{options.file.name}, {name}")
        for condition, pairs in conditions(examples, setup):
            table.add_row(condition, *figures(pairs))
        console.print(table, calibration(examples, setup))


if __name__ == "__main__":
    main()
