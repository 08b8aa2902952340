"""What the dictionary gives the learned method."""

from typing import cast

from annotator.models import Entry, Headword, Run
from classifier.methods import Learner, Method, find_method


def headwords_of(lexicon_ids: list[int]) -> tuple[str, ...]:
    """Imported lexicons owe nothing to the project's gold, so they serve for every item."""
    headwords = Headword.objects.filter(lexicon__in=lexicon_ids).order_by("id")
    return tuple(headwords.values_list("phrase", flat=True))


def with_entries(run: Run, method: Method) -> Method:
    """For unanswered items only: an answered one may be what an entry was made from."""
    project = run.project
    if not find_method(project.task, run.method).learns:
        return method
    forms = list(project.forms.exclude(lesson="").values_list("lesson", "phrase", "key"))
    if not forms:
        return method
    # Imported here, as it loads the analyser.
    from classifier.dictionary.feedback import Informed

    accepted = sorted(phrase for lesson, phrase, _ in forms if lesson == Entry.Status.ACCEPTED)
    rejected = {key for lesson, _, key in forms if lesson == Entry.Status.REJECTED}
    return Informed(cast(Learner, method), project.language, accepted, rejected)
