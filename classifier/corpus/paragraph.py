"""The unit in which corpora are read, stored and mined."""

from typing import NamedTuple


class Paragraph(NamedTuple):
    text: str
    source: str
    """Such as "novels/lalka.txt:120". Never an absolute path, since annotators see it."""
