"""Seeded items: 15 words each, with a marker and one suggested span of two words."""

import random
from dataclasses import dataclass

import orjson

from classifier.methods import methods_of
from classifier.tasks import TASKS

RARE_WORD = "zeppelin"
"""One item in a hundred has it."""
OUTSIDE_METHOD = "outside"
LABELS = {"idioms": ["idiom", "none", "proverb"], "metaphors": ["live", "literal", "dead"]}

_NAMES = ["Anna Nowak", "John Smith", "Maria Garcia", "Wei Chen", "Omar Haddad"]
_WORDS = """
the a report market river city opened closed after before during meeting council said new old plan
bridge school budget morning evening visited with from about quickly local public train station
museum project team
""".split()  # noqa: SIM905
_GENRES = ["news", "fiction", "sport", "essay", "business"]


@dataclass(frozen=True)
class Item:
    text: str
    start: int
    end: int

    @property
    def words(self):
        space = self.text.index(" ", self.start)
        return [[self.start, space], [space + 1, self.end]]


def make_items(count, seed=0):
    draw = random.Random(seed)
    for index in range(count):
        words, name = draw.choices(_WORDS, k=12), draw.choice(_NAMES)
        if index % 100 == 50:
            words[-1] = RARE_WORD
        words.insert(draw.randrange(1, 11), f"proverbial {name}")
        text = " ".join(words) + "."
        yield Item(text, text.index(name), text.index(name) + len(name))


def fresh_rows(task, items):
    """What the peers are given too: a text and a suggestion."""
    for item in items:
        suggestion = {"label": LABELS[task][0], "words": item.words}
        yield {"text": item.text, "predictions": {OUTSIDE_METHOD: suggestion}}


def worked_rows(task, items, decided):
    """Items whose index is among the `decided` have a decision and every method's prediction.

    A tenth of them have a second opinion, which may differ. The others have only a suggestion.
    """
    draw = random.Random(1)
    methods = [method.name for method in methods_of(TASKS[task])]

    def answer(item):
        label = draw.choices(LABELS[task], [5, 4, 1])[0]
        return {"label": label, "words": item.words if label == LABELS[task][0] else []}

    for index, item in enumerate(items):
        people = draw.sample(range(8), 1 + (draw.random() < 0.1)) if index in decided else []
        yield {
            "text": item.text,
            "genre": draw.choice(_GENRES),
            "predictions": {
                name: {**answer(item), "score": round(draw.random(), 3)}
                for name in (methods if people else methods[:1])
            },
            "decisions": [{"by": f"person-{person}", **answer(item)} for person in people],
        }


def json_lines(rows):
    return (orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
