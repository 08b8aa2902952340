import pytest

from classifier.errors import UnavailableError
from classifier.metaphors.parsing import load_parser, parse
from classifier.metaphors.relations import MOST_CONJUNCTS, relations_in
from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.resources.catalogue import PARSER


def relations(text):
    [doc] = parse([text], lemmas=False)
    return {f"{r.role} {r.word.lemma} {r.noun.lemma}" for r in relations_in(doc, load_lexicon())}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He planted good ideas.", "subject plant person, object plant idea, modified good idea"),
        ("It was a tornado.", "is-a tornado entity"),
        ("They’re sharks.", "is-a shark person"),
        ("Time isn't money.", "is-a money time"),
        ("All the world's a stage.", "is-a stage world"),
        ("All the world’s a stage.", "is-a stage world"),
        ("All the world 's a stage .", "is-a stage world"),
        ("The world's stage collapsed.", "subject collapse stage"),
        ("Is time a thief?", "is-a thief time"),
        ("There is a dog.", ""),
        ("TV is an idiot box.", "is-a box tv, modified idiot box"),
        ("John Smith smiled.", "subject smile smith"),
        ("bright idea", "modified bright idea"),
        ("abandoned building", "modified abandoned building"),
        ("The idea is bright and warm.", "modified bright idea, modified warm idea"),
        ("Ideas were planted by the teacher.", "object plant idea, subject plant teacher"),
        ("Ideas were planted and watered.", "object plant idea, object water idea"),
        ("Ideas planted in spring are seeds.", "object plant idea, is-a seed idea"),
        ("The lawyer, who is a shark, smiled.", "is-a shark lawyer, subject smile lawyer"),
        (
            "The ideas that he planted grew.",
            "object plant idea, subject plant person, subject grow idea",
        ),
        (
            "The ideas he planted grew.",
            "object plant idea, subject plant person, subject grow idea",
        ),
        ("That is the house he lived in.", "is-a house entity, subject live person"),
        ("Lawyers and bankers are sharks.", "is-a shark lawyer, is-a shark banker"),
        (
            "She planted and watered ideas.",
            "subject plant person, subject water person, object plant idea, object water idea",
        ),
        ("The wind began to whisper.", "subject begin wind, subject whisper wind"),
        ("We saw\nthe leaves.", "subject see person, object see leaf"),
    ],
)
def test_relations_are_read_from_the_parse(text, expected):
    assert relations(text) == set(filter(None, expected.split(", ")))


def test_both_of_shakespeares_relations_are_found():
    found = relations(
        "Men are April when they woo, December when they wed. "
        "Maids are May when they are maids, but the sky changes when they are wives."
    )
    assert {"is-a april man", "is-a may maid"} <= found


def test_long_lists_give_a_bounded_number_of_relations():
    [doc] = parse([f"The {'dogs and ' * 40}cats are {'lions and ' * 40}tigers."])
    assert 0 < len(relations_in(doc, load_lexicon())) <= MOST_CONJUNCTS**2


def test_the_setting_can_name_a_models_folder(monkeypatch, tmp_path):
    (tmp_path / "mine").symlink_to(PARSER.fetch())
    monkeypatch.setenv("FIGURA_SPACY_MODEL", str(tmp_path / "mine"))
    assert load_parser().path == tmp_path / "mine"


@pytest.mark.parametrize("name", ["no_such_model", "json", "blank:en"])
def test_a_setting_that_names_no_english_parser_is_explained(monkeypatch, name):
    monkeypatch.setenv("FIGURA_SPACY_MODEL", name)
    with pytest.raises(UnavailableError, match="FIGURA_SPACY_MODEL"):
        load_parser()
