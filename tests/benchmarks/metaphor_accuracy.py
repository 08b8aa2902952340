"""Both metaphor methods on the check sets and the Master Metaphor List, with 95% intervals.

An interval is a bootstrap over sentences, so that several targets in one sentence count together.
"""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import quantiles

from classifier.items import Item, Prediction
from classifier.metaphors.learned.training.report import spearman
from classifier.metaphors.master_list import TEXT_COLUMN, model_label
from classifier.methods import Setup, methods_of
from classifier.scoring import ALWAYS_LIVE, LIVE_DEAD, METAPHOR_LITERAL, Outcome, View
from classifier.tasks import METAPHORS
from classifier.text import clean

DATA = Path(__file__).parents[3] / "shared/data/metaphors"
RESAMPLES = 1_000


@dataclass(frozen=True)
class Case:
    item: Item
    gold: str
    novelty: float = 0


Results = Sequence[tuple[Case, Prediction]]
Measure = Callable[[Results], float]


def check_set(name: str) -> list[Case]:
    with (DATA / "check" / f"{name}.jsonl").open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    return [
        Case(
            Item(row["text"], tuple(row["target"]) if row.get("target") else None),
            row["label"],
            row.get("novelty", 0),
        )
        for row in rows
    ]


def master_list() -> list[Case]:
    with (DATA / "master-metaphor-list.csv").open(encoding="utf-8", newline="") as file:
        texts = {clean(row[TEXT_COLUMN]) for row in csv.DictReader(file, delimiter=";")}
    labels = {text: model_label(text) for text in sorted(texts)}
    return [Case(Item(text), label) for text, label in labels.items() if label in ("live", "dead")]


def scored(view: View, name: str) -> Measure:
    def measure(results: Results) -> float:
        outcomes = Counter(Outcome(case.gold, said.label or "") for case, said in results)
        return getattr(view.score(outcomes), name) or 0

    return measure


def correlation(results: Results) -> float:
    return spearman([c.novelty for c, _ in results], [said.novelty or 0 for _, said in results])


def with_interval(measure: Measure, results: Results) -> str:
    by_text = defaultdict(list)
    for case, said in results:
        by_text[case.item.text].append((case, said))
    groups, random = list(by_text.values()), Random(0)
    resampled = (
        measure([result for group in random.choices(groups, k=len(groups)) for result in group])
        for _ in range(RESAMPLES)
    )
    low, *_, high = quantiles(resampled, n=40)
    return f"{measure(results):.3f} ({low:.2f}–{high:.2f})"


def main() -> None:
    if not DATA.is_dir():
        print(f"Metaphor accuracy is not measured: {DATA} is absent.")
        return
    methods = {method.name: method.load(Setup("en")) for method in methods_of(METAPHORS)}
    live = {f"live {name}": scored(LIVE_DEAD, name) for name in ("f", "precision", "recall")}
    checks = {
        "cardillo-a-is-b": {"accuracy": scored(METAPHOR_LITERAL, "accuracy")},
        "vua-verbs": {"f": scored(METAPHOR_LITERAL, "f")},
        "vua-novelty": {"Spearman": correlation, **live},
    }
    sets = [(name, check_set(name), measures) for name, measures in checks.items()]
    sets.append(("master list", master_list(), live))
    print(f"{'set':17}{'items':>6}  {'measure':16}", *(f"{n:19}" for n in [*methods, ALWAYS_LIVE]))
    for name, cases, measures in sets:
        answers = [method.predict([case.item for case in cases]) for method in methods.values()]
        answers.append([Prediction("live")] * len(cases))
        for title, measure in measures.items():
            cells = (
                with_interval(measure, list(zip(cases, said, strict=True)))
                if measure is not correlation or any(one.novelty for one in said)
                else "none"
                for said in answers
            )
            print(f"{name:17}{len(cases):6}  {title:16}", *(f"{cell:19}" for cell in cells))


if __name__ == "__main__":
    main()
