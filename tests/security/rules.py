"""Who may use each route. A new route needs a line here, or the tests fail."""

from dataclasses import dataclass

RANKS = ANYONE, SIGNED_IN, ANNOTATOR, REVIEWER, ADMIN = range(5)


@dataclass(frozen=True)
class Rule:
    least: dict[str, int]
    """The lowest rank that may use each method. Other methods must be refused to everyone."""
    pk: str
    """Which of `world.Things` the route's `pk` names."""


def rule(pk="", **least):
    return Rule(least, pk)


RULES = {
    # Pages outside a project.
    "home": rule(get=SIGNED_IN, post=ADMIN),
    "sign-in": rule(get=ANYONE, post=ANYONE),
    "sign-out": rule(post=ANYONE),
    "link": rule(get=ANYONE, post=ANYONE),
    "language": rule(post=ANYONE),
    "account": rule(get=SIGNED_IN, post=SIGNED_IN),
    "revoke-token": rule("api_token", post=SIGNED_IN),
    # A project's pages. Live updates fetch these same addresses.
    "dashboard": rule(get=ANNOTATOR),
    "figure": rule(get=ANNOTATOR),
    "review": rule(get=ANNOTATOR),
    "browse": rule(get=REVIEWER),
    "selection": rule(post=REVIEWER),
    "undo-bulk": rule("bulk", post=REVIEWER),
    "item": rule(get=REVIEWER, post=REVIEWER),
    "candidates": rule(get=REVIEWER),
    "group": rule("entry", get=REVIEWER),
    "undo-revision": rule("revision", post=REVIEWER),
    "dictionary": rule(get=REVIEWER),
    "consistency": rule(get=REVIEWER),
    "by-catch": rule(get=REVIEWER),
    "dictionary-files": rule(get=REVIEWER),
    "download-dictionary": rule(get=REVIEWER),
    "add-entry": rule(post=REVIEWER),
    "entry": rule("entry", get=REVIEWER, post=REVIEWER),
    "reshape-entry": rule("entry", post=REVIEWER),
    "add-lexicon": rule(post=ADMIN),
    "delete-lexicon": rule("lexicon", post=ADMIN),
    "try": rule(get=REVIEWER, post=REVIEWER),
    "data": rule(get=ADMIN),
    "upload": rule(post=ADMIN),
    "preview": rule(get=ADMIN, post=ADMIN),
    "withdraw": rule("source", post=ADMIN),
    "master-list": rule(post=ADMIN),
    "add-corpus": rule(post=ADMIN),
    "mine-corpus": rule("corpus", post=ADMIN),
    "remove-corpus": rule("corpus", post=ADMIN),
    "methods": rule(get=ADMIN),
    "run-method": rule(post=ADMIN),
    "train-method": rule(post=ADMIN),
    "counts": rule(post=ADMIN),
    "cancel-job": rule("job", post=ADMIN),
    "retry-job": rule("job", post=ADMIN),
    "export": rule(get=ADMIN),
    "start-export": rule(post=ADMIN),
    "download": rule("export", get=ADMIN),
    "delete-export": rule("export", post=ADMIN),
    "team": rule(get=ADMIN),
    "invite": rule(post=ADMIN),
    "add-member": rule(post=ADMIN),
    "change-member": rule("member", post=ADMIN),
    "settings": rule(get=ADMIN, post=ADMIN),
    "delete": rule(post=ADMIN),
    "restore": rule(post=ADMIN),
    # The API.
    "api:schema": rule(get=ANYONE),
    "api:docs": rule(get=ANYONE),
    "api:projects": rule(get=SIGNED_IN, post=ADMIN),
    "api:project": rule(get=ANNOTATOR, patch=ADMIN, delete=ADMIN),
    "api:guideline": rule(get=ANNOTATOR, put=ADMIN),
    "api:members": rule(get=ADMIN, post=ADMIN),
    "api:member": rule("member", patch=ADMIN, delete=ADMIN),
    "api:reset": rule("member", post=ADMIN),
    "api:invitations": rule(post=ADMIN),
    "api:imports": rule(get=ADMIN, post=ADMIN),
    "api:preview": rule(post=ADMIN),
    "api:import": rule("source", delete=ADMIN),
    "api:master-list": rule(post=ADMIN),
    "api:corpora": rule(get=ADMIN, post=ADMIN),
    "api:corpus": rule("corpus", delete=ADMIN),
    "api:mine": rule("corpus", post=ADMIN),
    "api:counts": rule(post=ADMIN, delete=ADMIN),
    "api:runs": rule(get=ADMIN, post=ADMIN),
    "api:trainings": rule(post=ADMIN),
    "api:jobs": rule(get=ADMIN),
    "api:job": rule("job", get=ADMIN, delete=ADMIN),
    "api:retry": rule("job", post=ADMIN),
    "api:queue": rule(post=ANNOTATOR, delete=ANNOTATOR),
    # An annotator may select what they skipped, and nothing else.
    "api:selection": rule(get=REVIEWER),
    "api:recent": rule(get=ANNOTATOR),
    "api:items": rule(get=REVIEWER),
    "api:item": rule(get=REVIEWER, patch=REVIEWER),
    "api:card": rule(get=ANNOTATOR),
    "api:senses": rule(get=ANNOTATOR),
    "api:decisions": rule(post=ANNOTATOR),
    "api:undo": rule(post=ANNOTATOR),
    "api:bulks": rule(get=REVIEWER, post=REVIEWER),
    "api:bulk": rule("bulk", delete=REVIEWER),
    "api:candidates": rule(get=REVIEWER),
    "api:entries": rule(get=REVIEWER, post=REVIEWER),
    "api:entry": rule("entry", get=REVIEWER, patch=REVIEWER),
    "api:group": rule("entry", get=REVIEWER, post=REVIEWER),
    "api:boundary": rule("entry", post=REVIEWER),
    "api:occurrences": rule("entry", get=REVIEWER),
    "api:merge": rule("entry", post=REVIEWER),
    "api:split": rule("entry", post=REVIEWER),
    "api:revision": rule("revision", delete=REVIEWER),
    "api:consistency": rule(get=REVIEWER),
    "api:by-catch": rule(get=REVIEWER),
    "api:dictionary": rule(get=REVIEWER),
    "api:lexicons": rule(get=REVIEWER, post=ADMIN),
    "api:lexicon": rule("lexicon", delete=ADMIN),
    "api:report": rule(get=ANNOTATOR),
    "api:breakdown": rule(get=ANNOTATOR),
    "api:exports": rule(get=ADMIN, post=ADMIN),
    "api:export": rule("export", get=ADMIN, delete=ADMIN),
}
