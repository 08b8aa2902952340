"""The Master Metaphor List: fetching the pinned file, and a model's labels for its sentences.

The list states no terms, so none of it ships: the labels are keyed by a hash of each sentence.
"""

import hashlib
from functools import cache
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from classifier.errors import FiguraError
from classifier.text import clean
from classifier.translation import tr, translatable

SOURCE_URL = (
    "https://raw.githubusercontent.com/lwachowiak/Metaphor-Extraction-With-GPT-3/"
    "efc1f5609f1c7ee5bf9ff8dcc791f3167ab54049/Data/crawled_metaphors_all.csv"
)
SHA256 = "ea792f4913e8dc7ebc9e027b5344613a949892ae834ca9a91c444f950b56279b"
MAX_BYTES = 1_000_000  # The file has 224,413.
TIMEOUT_SECONDS = 30

TEXT_COLUMN = "Example"
# The column headed "Metaphor" holds the narrower mappings that are listed under each title.
CONCEPTUAL_METAPHOR_COLUMN = "Title"
SOURCE_DOMAIN_COLUMN = "Source Domain"
TARGET_DOMAIN_COLUMN = "Target Domain"
FILTER_COLUMNS = (CONCEPTUAL_METAPHOR_COLUMN, SOURCE_DOMAIN_COLUMN, TARGET_DOMAIN_COLUMN)

LABELS_FILE = Path(__file__).with_name("master_list_labels.tsv")

_BY_HAND = translatable(
    "Save {url} unchanged, with a browser for example, "
    "and run `figura master-list --project NAME --file FILE`."
)


def download(destination: Path, url: str = SOURCE_URL) -> None:
    """Save the list. The destination changes only once the whole file has passed its check."""
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content = response.read(MAX_BYTES)
    except (OSError, HTTPException) as error:
        raise FiguraError(
            tr(
                "The Master Metaphor List could not be downloaded ({error}). {by_hand}",
                error=error,
                by_hand=tr(_BY_HAND, url=SOURCE_URL),
            )
        ) from error
    _check(content, tr("The download"))
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=destination.parent) as folder:
            staged = Path(folder, destination.name)
            staged.write_bytes(content)
            staged.replace(destination)
    except OSError as error:
        raise FiguraError(
            tr(
                "The Master Metaphor List could not be saved as {destination} ({cause}). Check that"
                " the folder is writable and the disk has room.",
                destination=destination,
                cause=error.strerror,
            )
        ) from error


def verify(path: Path) -> None:
    """Refuse any file but the pinned one, byte for byte."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES)
    except OSError as error:
        raise FiguraError(
            tr(
                "{path} could not be read ({cause}). Check its name and permissions.",
                path=path,
                cause=error.strerror,
            )
        ) from error
    _check(content, str(path))


def model_label(text: str) -> str | None:
    """The model's label for a sentence of the list, or None for any other. Never train on it."""
    return _labels().get(sentence_key(text))


def sentence_key(text: str) -> str:
    """Only letters and digits count, so a label survives the tidying of spaces and punctuation."""
    letters = "".join(filter(str.isalnum, clean(text).casefold()))
    return hashlib.sha256(letters.encode()).hexdigest()[:16]


def _check(content: bytes, name: str) -> None:
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise FiguraError(
            tr(
                "{name} does not match the Master Metaphor List's checksum: it is incomplete,"
                " altered or another file. {by_hand}",
                name=name,
                by_hand=tr(_BY_HAND, url=SOURCE_URL),
            )
        )


@cache
def _labels() -> dict[str, str]:
    lines = LABELS_FILE.read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))
