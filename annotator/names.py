"""Values that are stored, filtered and exported in English, and only shown translated."""

from django.utils.translation import pgettext

from annotator.language import remembered_by_language

CONTEXT = "name"
NAMES = {
    "tasks": ("metaphors", "idioms"),
    "metaphor labels": ("live", "dead", "literal", "metaphor", "normal"),
    "idiom labels": ("idiom", "colloquial", "stereotype", "proverb", "none"),
    "other answers": ("unusable", "skip", "abstains", "abstained", "always live", "yes", "no"),
    "states of items": ("open", "gold", "disputed", "skipped", "withdrawn"),
    "origins of gold": ("adjudicated", "agreed", "imported", "model-labelled", "import"),
    "states of entries": ("candidate", "accepted", "rejected", "new", "waiting"),
    "fields of entries": (
        *("citation form", "status", "definition", "usage", "slots", "variants"),
        *("translations", "notes", "citations"),
    ),
    "markers that are no words": ("quotation marks", "other"),
    "roles": ("annotator", "reviewer", "admin"),
    "states of jobs": ("queued", "running", "done", "failed", "cancelled"),
    "what a column holds": ("text", "label", "target", "marker", "words", "id", "score"),
    "kinds of error": ("missed", "spurious", "wrong age", "inside"),
    "wrong boundaries": ("left boundary", "right boundary", "both boundaries"),
    "relations": ("Type I", "Type II", "Type III"),
    "subjects": ("Type I, pronoun subject", "Type I, other subject"),
    "parts of speech": ("noun", "verb", "adjective", "adverb"),
    "headings of evidence": (
        *("Corpus", "Filter", "In context", "Known idiom", "New phrase", "No evidence"),
        *("No idiom", "Not an idiom", "Novelty", "Quotation marks", "Recurrence"),
        *("Rejected entry", "Runner-up", "Too short", "Variant", "Left boundary", "Right boundary"),
    ),
}


@remembered_by_language
def name_of(value: str) -> str:
    """Anything that is not listed above, such as a method's own name, comes back as it is."""
    return pgettext(CONTEXT, str(value))
