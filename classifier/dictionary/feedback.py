"""The `learned` method, told which entries a dictionary has accepted and rejected."""

from collections.abc import Collection, Sequence

from classifier.dictionary.grouping import citation_form, group_key
from classifier.items import Item, Prediction, Reason
from classifier.methods import Learner
from classifier.wording import say


class Informed:
    """Entries join the idioms that the method has from gold, which needs no reloading."""

    def __init__(
        self, method: Learner, language: str, accepted: Sequence[str], rejected: Collection[str]
    ) -> None:
        """`accepted` holds citation forms, and `rejected` group keys."""
        idioms = [*method.parameters["idioms"], *accepted]
        self._method = method.with_parameters({**method.parameters, "idioms": idioms})
        self._language, self._rejected = language, rejected
        self.parameters, self.resources = method.parameters, method.resources

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        return list(map(self._unless_rejected, items, self._method.predict(items)))

    def _unless_rejected(self, item: Item, said: Prediction) -> Prediction:
        if said.label == "idiom" and self._rejected:
            form = citation_form(item.text, said.words, self._language)
            if group_key(form, self._language) in self._rejected:
                text = say("“{form}” was rejected in this project's dictionary.", form=form)
                reason = Reason("Rejected entry", text, said.words, figurative=False)
                return Prediction("none", 0.0, evidence=(reason,))
        return said
