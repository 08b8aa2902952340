import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.errors import FiguraError
from classifier.items import Answer, Example, Item, Reason
from classifier.metaphors import paper
from classifier.metaphors.counts.bigrams import table_from_bigrams
from classifier.metaphors.paper import PaperMethod
from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.methods import Setup
from classifier.text import spelled

BIGRAMS = {
    "planted trees": 50,
    "planted wheat": 30,
    "planted bombs": 20,
    "dogs barked": 10,
    "fertile soil": 60,
    "fertile eggs": 40,
    "idiot boy": 10,
}


def table(folder, bigrams):
    file = folder / "bigrams.txt"
    file.write_text("".join(f"{pair}\t{count}\n" for pair, count in bigrams.items()))
    table_from_bigrams([file], folder / "table")
    return folder / "table"


@pytest.fixture(scope="module")
def default():
    return PaperMethod(Setup("en"))


@pytest.fixture(scope="module")
def setup(tmp_path_factory):
    return Setup("en", counts=table(tmp_path_factory.mktemp("counts"), BIGRAMS))


@pytest.fixture
def small(setup):
    return PaperMethod(setup)


def judge(method, text, word=None, threshold=None):
    focus = word and (text.index(word), text.index(word) + len(word))
    if threshold:
        method = method.with_parameters({"threshold": threshold})
    return method.predict([Item(text, focus)])[0]


@pytest.mark.parametrize(
    ("text", "metaphoric"),
    [
        ("A lion is a wild animal.", False),
        ("He is a scientist.", False),
        ("He is a budding artist.", False),
        ("He is the child of evil.", False),
        ("It was a tornado.", False),
        ("He is a brave lion.", False),
        ("He is a Gandhi.", False),
        ("All the world's a stage.", True),
        ("Men are April when they woo.", True),
        ("Lawyers are real sharks.", True),
        ("Smog pollution is an environmental malaise.", True),
        ("The customer is a scientist.", True),
    ],
)
def test_type_i_gives_the_papers_verdicts(default, text, metaphoric):
    [reason] = [reason for reason in judge(default, text).evidence if reason.kind == "Type I"]
    assert reason.figurative is metaphoric
    assert reason.details["pronoun_subject"] is text.startswith(("He ", "It "))


def test_type_i_shows_the_hypernym_path(default):
    [reason] = judge(default, "He is an artist.").evidence
    assert "artist → creator → person" in reason.text


def test_the_default_table_tells_soil_from_imagination(default):
    assert judge(default, "He has a fertile imagination.", "fertile").label == "live"
    assert judge(default, "They planted trees in fertile soil.").label == "normal"


@pytest.mark.parametrize(
    ("text", "score", "word"),
    [
        ("He planted trees.", 0, ""),
        ("He planted oaks.", 0, ""),
        ("He planted cereals.", 0.5, ""),
        ("He planted bombs.", 0.8, "planted"),
        ("He planted doubts.", 1, "planted"),
        ("The puppy barked.", 0, ""),
        ("The engine barked.", 1, "barked"),
        ("fertile eggs", 0.6, ""),
        ("The imagination is fertile.", 1, "fertile"),
        ("He owns an idiot box.", 1, "idiot"),
        ("Love is a journey.", 1, "journey"),
    ],
)
def test_the_score_is_the_mass_before_the_first_related_noun(small, text, score, word):
    said = judge(small, text, threshold=0.7)
    assert (said.score, spelled(text, said.words)) == (score, word)
    assert said.label == ("live" if word else "normal")


def test_evidence_names_the_usual_nouns(small):
    [reason] = judge(small, "Cereals were planted.").evidence
    assert (reason.kind, reason.words) == ("Type II", ((0, 7), (13, 20)))
    assert reason.text == (
        "Usual objects of “plant”: tree, wheat, bomb. "
        "“wheat”, related to “cereal”, comes after 50% of its uses."
    )


def test_one_mass_gives_what_the_pseudocode_gives_for_every_threshold(tmp_path):
    nouns = ["tree", "oak", "wheat", "bomb", "weapon", "doubt", "animal", "puppy", "soil", "idea"]
    counts = dict(zip(nouns[::2], random.Random(1).sample(range(1, 99), 5), strict=True))
    bigrams = {f"fertile_ADJ {noun}_NOUN": count for noun, count in counts.items()}
    method, path = (
        PaperMethod(Setup("en", counts=table(tmp_path, bigrams))),
        load_lexicon().hypernym_path,
    )
    for percent in range(1, 101):
        top = []
        while 100 * sum(counts[noun] for noun in top) < percent * sum(counts.values()):
            top.append(max(counts.keys() - top, key=counts.get))
        for noun in nouns:
            normal = any(path(noun, other) or path(other, noun) for other in top)
            said = judge(method, f"fertile {noun}", threshold=percent / 100)
            assert (said.label == "normal") == normal == (said.score < percent / 100)


def test_a_target_is_judged_by_its_own_relations(small):
    text = "He planted doubts in fertile soil."
    assert judge(small, text).label == "live"
    assert judge(small, text, "fertile").label == "normal"
    assert spelled(text, judge(small, text, "doubts").words) == "doubts"
    assert "The word is in no" in judge(small, text, "in").evidence[0].text


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Her inbox is a swamp.", "WordNet has no noun “inbox”"),
        ("Prices fell.", "no subjects of “fall”"),
        ("Oh, well.", "has no “A is B”"),
        ("", "no words"),
        ("Czas to pieniądz.", "English"),
        ("Time flies. " * 1000, "limit"),
    ],
)
def test_no_evidence_is_an_abstention_that_says_why(small, text, why):
    said = judge(small, text)
    assert (said.label, said.score) == (None, None)
    assert why in said.evidence[0].text


def test_stored_evidence_is_tuned_on_and_judged_again_with_no_parse(setup, monkeypatch):
    gold = {"He planted trees.": "dead", "He planted bombs.": "dead", "He planted doubts.": "live"}
    gold |= {"The imagination is fertile.": "live", "Oh, well.": "dead"}
    items = [Item(text) for text in gold]
    first = PaperMethod(setup).predict(items)
    for place, said in enumerate(first):
        stored = json.loads(json.dumps([reason.as_json() for reason in said.evidence]))
        earlier = replace(said, evidence=tuple(map(Reason.from_json, stored)))
        items[place] = replace(items[place], earlier=earlier)
    monkeypatch.delattr(paper, "parse")
    method = PaperMethod(setup)
    assert method.predict(items) == first
    tuned = method.fit([Example(item, Answer(gold[item.text])) for item in items])
    assert tuned == {"threshold": 0.81}
    labels = [said.label for said in method.with_parameters(tuned).predict(items)]
    assert labels == ["normal", "normal", "live", "live", None]


def test_gold_with_nothing_to_learn_from_leaves_the_default(small):
    one_class = [Example(Item("He planted cereals."), Answer("live"))]
    assert small.with_parameters({"threshold": 0.1}).fit(one_class) == small.parameters
    assert small.fit([]) == small.parameters


@pytest.mark.parametrize("threshold", [0, 1.5, "0.5", None, True, float("nan")])
def test_a_threshold_out_of_range_is_refused(threshold):
    with pytest.raises(FiguraError, match="above 0 and at most 1"):
        PaperMethod(Setup("en", {"threshold": threshold}))


def test_a_file_that_is_no_table_is_refused(tmp_path):
    (tmp_path / "notes").write_text("planted trees\t50\n" * 50)
    for name in ("notes", "absent"):
        with pytest.raises(FiguraError, match="build it again"):
            PaperMethod(Setup("en", counts=tmp_path / name))


def test_each_table_has_its_own_version(default, small):
    assert default.resources["counts"] != small.resources["counts"]


PIECES = st.sampled_from(
    ["the ", "is ", "world", "'s a ", "who ", "planted ", "and ", "ideas ", "by ", "bright ", "\n"]
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(PIECES | st.text(max_size=3), max_size=14).map("".join))
def test_any_text_gets_a_verdict_that_follows_from_its_evidence(default, text):
    said = judge(default, text)
    assert said.evidence
    assert (said.label == "live") == any(reason.figurative for reason in said.evidence)
    for reason in said.evidence:
        assert all(0 <= start < end <= len(text) for start, end in reason.words)
