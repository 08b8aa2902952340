"""A table from a parsed corpus, which section 3.2 calls ideal."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from classifier.corpus.reading import paragraphs
from classifier.errors import FiguraError
from classifier.languages.sentences import sentence_span
from classifier.metaphors.counts.tally import (
    Counted,
    Pair,
    TableReport,
    UnreadableFileError,
    write_table,
)
from classifier.metaphors.counts.treebank import parses_in
from classifier.metaphors.parsing import parse
from classifier.metaphors.relations import Role, relations_in
from classifier.metaphors.screen import MAX_CHARACTERS, objection
from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.progress import Progress, silent
from classifier.translation import tr

PARSED_SUFFIXES = frozenset({".conllu", ".cupt"})


def table_from_corpus(
    files: Sequence[Path], destination: Path, progress: Progress = silent
) -> TableReport:
    """CoNLL-U files keep their own parses. Others are parsed, as far as they are English."""
    lexicon = load_lexicon()

    def read(file: Path) -> Counted:
        is_parsed = PARSED_SUFFIXES.intersection(suffix.lower() for suffix in file.suffixes)
        for doc in parses_in(file) if is_parsed else parse(_english_passages(file), lemmas=False):
            for relation in relations_in(doc, lexicon):
                noun = lexicon.noun_id(relation.noun.lemma)
                # "It" stands for "entity", which is related to every noun and would clear them all.
                is_vague = relation.noun.pronoun and relation.noun.lemma == "entity"
                if relation.role is not Role.IS_A and noun is not None and not is_vague:
                    yield Pair(relation.word.lemma, relation.role, noun), 1

    return write_table(files, read, destination, progress)


def _english_passages(file: Path) -> Iterator[str]:
    found = False
    for text in _texts(file):
        for passage in _passages(text):
            if objection(passage) is None:
                found = True
                yield passage
    if not found:
        raise UnreadableFileError(tr("It holds no English text."))


def _texts(file: Path) -> Iterator[str]:
    try:
        yield from (paragraph.text for paragraph in paragraphs(file))
    except FiguraError as error:
        raise UnreadableFileError(str(error).removeprefix(f"{file.name}: ")) from error


def _passages(text: str) -> Iterator[str]:
    """The paragraph, with sentences taken off its front for as long as it is too long."""
    start = 0
    while len(text) - start > MAX_CHARACTERS:
        _, end = sentence_span(text, (start + 1, start + 2), "en")
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()
