"""From the labels that files use to the task's own."""

import re
import unicodedata
from typing import Any

from classifier.errors import FiguraError
from classifier.files.records import ReadOptions, RowError
from classifier.files.values import shown, simplified
from classifier.tasks import METAPHORS, Task
from classifier.translation import tr

NORMAL = "normal"
"""The `paper` method's "dead or literal". Only a prediction may say it."""
REMEMBERED = 200
_JOINERS = re.compile(r"[-_.]")
"""Other punctuation counts: "live?" is not "live"."""

# 0 and 1 or yes and no are absent on purpose: only the user knows which way they point.
SYNONYMS = {
    "live": ("novel", "live metaphor", "novel metaphor"),
    "dead": ("conventional", "dead metaphor", "conventional metaphor"),
    "metaphor": ("metaphoric", "metaphorical", "figurative", "nonliteral", "non literal"),
    "idiom": ("idiomatic", "frazeologizm"),
    "colloquial": ("colloquialism", "kolokwializm"),
    "stereotype": ("stereotyp",),
    "proverb": ("przysłowie",),
    "none": ("not an idiom", "no idiom"),
}


class Labels:
    def __init__(self, task: Task, options: ReadOptions, *, predicted: bool = False) -> None:
        predicted = predicted or bool(options.predictions)
        self.allowed = task.file_labels + ((NORMAL,) if predicted and task is METAPHORS else ())
        self.seen: dict[str, str | None] = {}
        """What each value met so far became: a label, "" for no label, None if unknown."""
        self._known = {
            spelling: label
            for label in self.allowed
            for spelling in (label, *SYNONYMS.get(label, ()))
        }
        self._chosen = {}
        for value, label in options.labels.items():
            if label and simplified(label) not in self._known:
                raise FiguraError(
                    tr(
                        "{value} cannot be mapped to {label}. Choose from: {names}.",
                        value=shown(value),
                        label=shown(label),
                        names=", ".join(self.allowed),
                    )
                )
            self._chosen[_spelling(value)] = label and self._known[simplified(label)]

    def ours(self, value: Any) -> str | None:
        """The label that a file's value stands for, or None for no label."""
        if value is None:
            return None
        label = self.seen.get(value) if type(value) is str else None
        if label is None:
            label = self._look_up(value)
        return label or None

    def _look_up(self, value: Any) -> str:
        if isinstance(value, list | dict):
            raise RowError(tr("The label must be one word, not {value}.", value=shown(value)))
        value = str(value)
        if not value.strip():
            return ""
        spelling = _spelling(value)
        label = self._chosen.get(spelling, self._known.get(_JOINERS.sub(" ", spelling).strip()))
        if len(self.seen) < REMEMBERED:
            self.seen[value] = label
        if label is None and spelling == NORMAL:
            raise RowError(
                tr(
                    "“normal” is a method's answer, not a label. Import the file as predictions"
                    " (--predictions NAME), or map the value to a label."
                )
            )
        if label is None:
            raise RowError(
                tr(
                    "{value} is not a label. Use {names}, or map the value to one of them.",
                    value=shown(value),
                    names=", ".join(self.allowed),
                )
            )
        return label


def _spelling(value: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", value).casefold().split())
