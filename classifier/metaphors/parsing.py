"""The English parser, and its repairs for what it is known to misread."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from classifier.errors import UnavailableError
from classifier.resources.catalogue import PARSER
from classifier.translation import tr

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

BATCH_SIZE = 64

# A possessive is never followed by an article, so this 's is a verb: "All the world's a stage".
_CONTRACTED_IS = re.compile(r"['’]s(?= +(?:(?:not|just|only|but|still) +)?(?:an?|the|no) )")
_OTHER_SPACE = re.compile(r"[^\S ]")


def parser_version() -> str:
    return PARSER.own_copy or f"{PARSER.name} {PARSER.version}"


def load_parser() -> "Language":
    """The process's one pipeline, which is fetched first if it is missing."""
    return _load(str(PARSER.fetch()))


@cache
def _load(name: str) -> "Language":
    import spacy  # It takes a second or two, which a run on stored evidence is spared.

    advice = tr(
        "Set {setting} to an installed English spaCy model or to the folder of one.",
        setting=PARSER.setting,
    )
    try:
        parser = spacy.load(name, exclude=["ner", "senter"])
    except (OSError, ValueError, AttributeError) as error:
        raise UnavailableError(
            tr("Could not load the parser “{name}”. {advice}", name=name, advice=advice)
        ) from error
    if parser.lang != "en" or not parser.has_pipe("parser"):
        raise UnavailableError(
            tr("“{name}” does not parse English. {advice}", name=name, advice=advice)
        )
    # The tokeniser would read "when they wed" as "when they we'd".
    tokeniser: Any = parser.tokenizer
    tokeniser.rules = {text: rule for text, rule in tokeniser.rules.items() if text != "wed"}
    return parser


def parse(texts: Iterable[str], *, lemmas: bool = True) -> Iterator["Doc"]:
    """A parse of each text. Its offsets are the text's, but a verb "'s" is spelled "is"."""
    parser = load_parser()
    docs = (_tokenise(parser, text) for text in texts)
    return parser.pipe(docs, batch_size=BATCH_SIZE, disable=[] if lemmas else ["lemmatizer"])


def _tokenise(parser: "Language", text: str) -> "Doc":
    doc = parser.make_doc(_OTHER_SPACE.sub(" ", text))
    verbs = {match.span() for match in _CONTRACTED_IS.finditer(text)}
    if not verbs:
        return doc
    words = ["is" if (word.idx, word.idx + len(word)) in verbs else word.text for word in doc]
    return type(doc)(doc.vocab, words, [bool(word.whitespace_) for word in doc])
