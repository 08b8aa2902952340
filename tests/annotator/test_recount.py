"""After any sequence of changes, gold and the live figures equal a recomputation from scratch."""

import json
from collections import Counter
from random import Random

import pytest

from annotator.ledger.changing import writing
from annotator.ledger.counting import count
from annotator.ledger.storage import all_cases
from annotator.models import Decision, Item, Prediction, Tally
from annotator.models.projects import ITEMS_PER_PROJECT
from annotator.predicting.batches import store_predictions
from annotator.predicting.runs import AS_SHIPPED, start_run
from classifier import items
from classifier.tasks import IDIOMS, METAPHORS
from tests.annotator.cast import Team, work

ITEMS = 8
PHRASES = [[[15, 18], [19, 22]], [[15, 18], [19, 22], [23, 28]]]


class Story:
    """Random things that people and workers do to a project."""

    def __init__(self, task, seed):
        self.team, self.random, self.task = Team(task, audit_percent=25), Random(seed), task
        self.imports, self.bulks = [], []

    def answer(self, labels):
        label = self.random.choice([*labels[:2], *labels])
        return {"label": label, "words": self.random.choice(PHRASES) if label == "idiom" else []}

    def number(self):
        return self.random.choice(self.team.rui.found() or [None])

    def person(self):
        return getattr(self.team, self.random.choice(["ann", "bob", "rui"]))

    def upload(self):
        rows = []
        for n in self.random.choices(range(ITEMS), k=4):
            row = {"text": f"{n} przysłowiowa one two three.", "genre": self.random.choice("ab")}
            if self.random.random() < 0.3:
                row |= self.answer(self.task.file_labels)
            if self.random.random() < 0.3:
                row["decisions"] = [
                    {"by": self.random.choice(["a1", "ann"]), **self.answer(self.task.labels)}
                ]
            if self.random.random() < 0.5:
                row["predictions"] = {"rival": self.answer(self.task.labels[:3])}
            rows.append(row)
        self.imports.append(self.team.ada.upload(rows)["result"]["import"])

    def withdraw(self):
        if len(self.imports) > 1:
            self.team.ada.call("delete", f"imports/{self.imports.pop(self.random.randrange(2))}")

    def decide(self):
        said = self.answer([*self.task.labels, "skip"])
        self.person().decide(
            self.number(), **said, seconds=1, flagged=self.random.random() < 0.2, count=2
        )

    def undo(self):
        path = f"/api/projects/{self.team.project.pk}/items/{self.number()}/undo"
        assert self.person().client.post(path, {}, format="json").status_code in (200, 400)

    def bulk(self):
        reply = self.team.rui.post("bulks", label=self.task.labels[2], filters="column.genre=a")
        self.bulks.append(reply["result"]["bulk"])

    def undo_bulk(self):
        if self.bulks:
            self.team.rui.call("delete", f"bulks/{self.bulks.pop()}")

    def correct(self):
        item = self.team.rui.get(f"items/{(number := self.number())}")["item"]
        self.team.rui.call(
            "patch", f"items/{number}", {"text": item["text"] + "!", "version": item["version"]}
        )

    def configure(self):
        self.team.set(
            people_per_item=self.random.choice([1, 2]), recheck_imported=self.random.random() < 0.5
        )

    def new_run(self):
        project = self.team.project
        with writing(project):
            run = start_run(project, "learned", AS_SHIPPED)
        cases = list(all_cases(project))
        answers = [self.answer(self.task.labels[:3]) for _ in cases]
        said = [
            items.Prediction(a["label"], self.random.random(), tuple(map(tuple, a["words"])))
            for a in answers
        ]
        store_predictions(run, cases, said)

    def tell(self, length):
        self.upload()
        steps = [self.decide] * 8 + [self.undo, self.upload, self.new_run] * 2
        steps += [self.withdraw, self.bulk, self.undo_bulk, self.correct, self.configure]
        for step in self.random.choices(steps, k=length):
            step()
        work("resettle")


def gold_from_scratch(item, required):
    """The rules of gold, written a second time and read straight from the tables."""
    log = list(Decision.objects.filter(item=item, version=item.version).order_by("id"))
    log = [row for row in log if row.token not in {other.undoes for other in log}]
    rulings, labels = ([row for row in log if row.kind == kind] for kind in ("ruling", "label"))
    people = {row.member_id: row for row in log if row.kind == "answer"}
    answers = {(row.label, row.words) for row in [*people.values(), *labels]}
    if answers & {("live", ""), ("dead", "")}:
        answers.discard(("metaphor", ""))
    if rulings:
        return rulings[-1].label, rulings[-1].words, "adjudicated"
    if len(answers) == 1 and (len(people) >= required or labels):
        return *answers.pop(), "agreed" if len(people) >= required else "imported"
    return "disputed" if len(answers) > 1 else "open"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("task", [METAPHORS, IDIOMS], ids=lambda task: task.name)
def test_gold_and_figures_equal_a_recomputation(site, task, seed):
    story = Story(task, seed)
    story.tell(70)
    project, confusion = story.team.project, Counter()
    project.refresh_from_db()
    for item in Item.objects.exclude(state="withdrawn"):
        gold = gold_from_scratch(item, project.people_per_item)
        assert ((item.label, item.words, item.origin) if item.label else item.state) == gold, (
            item.id % ITEMS_PER_PROJECT
        )
        for said in Prediction.objects.filter(item=item):
            assert said.gold == (item.label if item.state == "gold" else "")
            if item.state == "gold":
                confusion[said.method, item.label, said.label] += 1

    methods = story.team.ada.get("report")["methods"]
    shown = {
        (name, c["gold"], c["predicted"]): c["count"]
        for name in methods
        for c in methods[name]["all"]["confusion"]
    }
    assert shown == confusion
    stored = {
        (row.kind, *json.loads(row.cell)): row.total for row in Tally.objects.exclude(total=0)
    }
    assert stored == +count(all_cases(project))
