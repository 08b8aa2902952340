import sys
from typing import Any

from annotator.management.detecting import DetectingCommand
from annotator.serialising import to_json
from classifier.methods import available_methods, find_method
from classifier.tasks import METAPHORS


class Command(DetectingCommand):
    help = "Print a method's verdict on each row of a file, as JSON Lines."

    def handle(self, **options: Any) -> None:
        self.load(options, with_labels=False)
        best = available_methods(self.task, has_corpus=bool(self.setup.corpora))[0]
        method = find_method(self.task, options["method"] or best.name)
        predictions = self.predict(method, self.records)
        for number, (record, said) in enumerate(zip(self.records, predictions, strict=True), 1):
            line = {"id": number if record.id is None else record.id, "text": record.text}
            focus = {self.task.focus: record.focus} if record.focus else {}
            novelty = {"novelty": said.novelty} if self.task is METAPHORS else {}
            verdict = {"label": said.label, "score": said.score, **novelty, "words": said.words}
            evidence = [reason.written() for reason in said.evidence]
            sys.stdout.buffer.write(
                to_json({**line, **focus, **verdict, "evidence": evidence}) + b"\n"
            )
        sys.stdout.buffer.flush()
