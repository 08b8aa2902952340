"""When two rows are the same item."""

from collections.abc import Sequence
from hashlib import blake2b

from annotator import database
from annotator.models import Project
from annotator.models.projects import ITEMS_PER_PROJECT
from classifier.text import Span, move_span


def identity_of(text: str, focus: Span | None) -> int:
    """A 64-bit hash of clean text, however it is spaced, and of the focus's place in it."""
    # Of all white space, only the plain space is printable.
    spaced = text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())
    place = "{} {}".format(*move_span(focus, text, spaced)) if focus else ""
    return int.from_bytes(
        blake2b(f"{place}\n{spaced}".encode(), digest_size=8).digest(), signed=True
    )


def find_items(project: Project, identities: Sequence[int]) -> dict[int, int]:
    """The id of each item that has, or had before a correction, one of these identities."""
    if not identities:
        return {}
    wanted = database.slots(identities)
    earlier = database.select(
        f"SELECT identity, item_id FROM annotator_earliertext WHERE identity IN {wanted}",
        identities,
    )
    current = database.select(
        f"SELECT identity, id FROM annotator_item WHERE project_id = %s AND identity IN {wanted}",
        [project.pk, *identities],
    )
    return {key: item for key, item in earlier + current if item // ITEMS_PER_PROJECT == project.pk}
