"""The two tasks: their labels and their rule for "same answer"."""

from dataclasses import dataclass

from classifier.errors import FiguraError
from classifier.items import Answer

UNUSABLE = "unusable"


@dataclass(frozen=True, slots=True)
class Task:
    name: str
    focus: str
    """What files call the span that the question is about."""
    labels: tuple[str, ...]
    """What a person may answer."""
    languages: tuple[str, ...]
    """The first is the default."""
    import_only_labels: tuple[str, ...] = ()

    @property
    def file_labels(self) -> tuple[str, ...]:
        return self.labels + self.import_only_labels


METAPHORS = Task(
    "metaphors", "target", ("live", "dead", "literal", UNUSABLE), ("en",), ("metaphor",)
)
IDIOMS = Task(
    "idioms",
    "marker",
    ("idiom", "colloquial", "stereotype", "proverb", "none", UNUSABLE),
    ("pl", "en"),
)
TASKS = {task.name: task for task in (METAPHORS, IDIOMS)}


def checked_language(task: Task, language: str) -> str:
    if language and language not in task.languages:
        raise FiguraError(
            f"Figura finds {task.name} in {' or '.join(task.languages)}, not in “{language}”."
        )
    return language or task.languages[0]


def same_answer(first: Answer, second: Answer) -> bool:
    """`metaphor` agrees with either age; two idioms agree only if their words do."""
    if first.label == second.label:
        return first.label != "idiom" or first.words == second.words
    return {first.label, second.label} in ({"metaphor", "live"}, {"metaphor", "dead"})
