"""The links at the head of a project's pages."""

from annotator.models import Member, Role
from classifier.tasks import IDIOMS
from classifier.translation import tr, translatable

_DICTIONARY_LINKS = (
    (translatable("Candidates"), "candidates", Role.REVIEWER),
    (translatable("Dictionary"), "dictionary", Role.REVIEWER),
)


def navigation(member: Member, current: str) -> list[tuple[str, str, bool, bool]]:
    """The pages that this member may open: path, name, whether it is open, and for admins."""
    return [
        (path, tr(name), name.lower() == current, role == Role.ADMIN)
        for name, path, role in (
            (translatable("Review"), "review", Role.ANNOTATOR),
            (translatable("Disputes"), "review?state=disputed", Role.REVIEWER),
            *(_DICTIONARY_LINKS if member.project.task is IDIOMS else ()),
            (translatable("Browse"), "browse", Role.REVIEWER),
            (translatable("Dashboard"), "", Role.ANNOTATOR),
            (translatable("Try"), "try", Role.REVIEWER),
            (translatable("Data"), "data", Role.ADMIN),
            (translatable("Methods"), "methods", Role.ADMIN),
            (translatable("Export"), "export", Role.ADMIN),
            (translatable("Team"), "team", Role.ADMIN),
            (translatable("Settings"), "settings", Role.ADMIN),
        )
        if member.has(role)
    ]
