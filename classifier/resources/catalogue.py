"""Every resource that the methods need. Importing this loads no model."""

from collections.abc import Sequence

from classifier.errors import UnavailableError
from classifier.metaphors.learned.files import ENCODER, TUNED_ENCODER
from classifier.progress import Progress, silent
from classifier.resources.cache import Resource, cache_folder
from classifier.resources.sources import CondaPackage, Derived

PARSER = CondaPackage(
    name="en_core_web_sm",
    version="3.8.0",
    title="the English parser",
    setting="FIGURA_SPACY_MODEL",
    archive="spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
    sha256="27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    inside="site-packages/en_core_web_sm/en_core_web_sm-3.8.0",
)
# A derived resource's version ends in a number to raise whenever its builder's output changes.
WORDNET = Derived(
    name="wordnet",
    version="3.0-1",
    title="WordNet",
    builder="classifier.metaphors.wordnet.build",
)
COUNTS = Derived(
    name="counts",
    version="en-us-1",
    title="the verb and adjective table",
    builder="classifier.metaphors.counts.default",
)

CATALOGUE: tuple[Resource, ...] = (PARSER, WORDNET, COUNTS, ENCODER, TUNED_ENCODER)
_OF_METHODS: dict[tuple[str, str], tuple[Resource, ...]] = {
    ("metaphors", "paper"): (PARSER, WORDNET, COUNTS),
    ("metaphors", "learned"): (PARSER, WORDNET, COUNTS, TUNED_ENCODER),
}


def missing_resources() -> list[Resource]:
    return [resource for resource in CATALOGUE if resource.is_missing]


def missing_for(task: str, method: str) -> list[Resource]:
    missing = [each for each in _OF_METHODS.get((task, method), ()) if each.is_missing]
    sources = [source for each in missing if isinstance(each, Derived) for source in each.made_from]
    return [each for each in missing_resources() if each in missing or each in sources]


def fetch_missing(progress: Progress = silent, missing: Sequence[Resource] | None = None) -> None:
    """Every download is tried before anything is built: one quick message names all to get."""
    missing = missing_resources() if missing is None else missing
    failures: list[str] = []
    for done, resource in enumerate(sorted(missing, key=lambda each: isinstance(each, Derived))):
        if failures and isinstance(resource, Derived):
            break
        progress(f"Fetching {resource.title}", done, len(missing))
        try:
            resource.fetch()
        except UnavailableError as error:
            failures.append(str(error))
    if failures:
        lacking = ", ".join(each.title for each in missing if each.is_missing)
        advice = (
            f"Still missing: {lacking}. With no network, run `figura fetch` on another machine and"
            f" copy its cache folder to {cache_folder()}."
        )
        raise UnavailableError("\n".join([*failures, advice]))
    progress("Models are ready", len(missing), len(missing))
