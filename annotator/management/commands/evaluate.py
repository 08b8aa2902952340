from argparse import ArgumentParser
from typing import Any

from annotator.figures.evaluation import Evaluation, evaluation_tables
from annotator.ledger.gold import derive_gold
from annotator.ledger.log import ANSWER, RULING, Row
from annotator.management.base import progress_bar
from annotator.management.detecting import DetectingCommand
from annotator.serialising import to_json
from classifier.errors import FiguraError, UnavailableError
from classifier.files.records import Record
from classifier.items import Answer
from classifier.methods import find_method, methods_of
from classifier.tasks import UNUSABLE


class Command(DetectingCommand):
    help = "Score every method, or one, against a file's labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        self.load(options, with_labels=True)
        for record in self.records:
            if record.decisions and not record.label:
                _take_gold_from_decisions(record)
        labelled = [record for record in self.records if record.label not in (None, UNUSABLE)]
        if not labelled:
            raise FiguraError(
                "The file has no labels to score against. Name their column with --column"
                " label=NAME."
            )
        chosen = (
            [find_method(self.task, options["method"])]
            if options["method"]
            else methods_of(self.task)
        )
        predictions, unavailable = {}, {}
        with progress_bar() as progress:
            for done, method in enumerate(chosen):
                progress(f"Running {method.name}", done, len(chosen))
                try:
                    predictions[method.name] = list(self.predict(method, labelled))
                except UnavailableError as error:
                    unavailable[method.name] = str(error)
        if not predictions:
            raise FiguraError("\n".join(unavailable.values()))
        golds = [Answer(record.label or "", record.words) for record in labelled]
        evaluation = Evaluation.of(
            self.task, golds, predictions, unavailable, len(self.records) - len(labelled)
        )
        if options["json"]:
            self.stdout.write(to_json(evaluation, indent=True).decode())
        else:
            self.stdout.write(
                "\n\n".join(
                    [
                        *(t.as_markdown() for t in evaluation_tables(evaluation)),
                        *unavailable.values(),
                    ]
                )
            )


def _take_gold_from_decisions(record: Record) -> None:
    people = [said.by for said in record.decisions]
    rows = [
        Row(RULING if said.ruling else ANSWER, people.index(said.by), said.label, said.words)
        for said in record.decisions
    ]
    gold = derive_gold(rows, people_required=1)
    record.label, record.words = gold.label or None, gold.words
