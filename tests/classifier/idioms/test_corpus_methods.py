import json

import pytest

from classifier.corpus.building import build_index
from classifier.errors import FiguraError, UnavailableError
from classifier.items import Answer, Example, Item
from classifier.methods import Setup, find_method
from classifier.tasks import IDIOMS
from classifier.text import spelled, words_within

POLISH = [
    "Został odesłany. Ona odesłała z kwitkiem gościa.",
    "Urzędnik odesłał z kwitkiem petenta.",
    "Ta kość niezgody jest stara.",
    "Były kością niezgody.",
    "Mam tu przysłowiowy złoty środek.",
    "Zobaczył czarną owcę.",
    "Bułka z masłem i dżem. Bułki z masłem i ser.",
    "Jak z bicia strzelił. Jak z bicia strzelił.",
    *["To jest dom, a to jest kot."] * 50,
]
ENGLISH = ["He is a real pain in the neck.", "Such pains in the neck, those two."]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    for language, lines in [("pl", POLISH), ("en", ENGLISH)]:
        (folder / "text.txt").write_text("\n".join(lines), encoding="utf-8")
        build_index([folder / "text.txt"], folder / language, language)

    def load(name, language="pl", **parameters):
        return find_method(IDIOMS, name).load(Setup(language, parameters, (folder / language,)))

    return load


def idiom_in(text, method):
    return spelled(text, method.predict([Item(text)])[0].words)


def example(text, idiom):
    words = words_within(text, [(text.index(idiom), text.index(idiom) + len(idiom))])
    return Example(Item(text), Answer("idiom", words))


@pytest.mark.parametrize("name", ["frequency", "pmi", "frequency+filter", "pmi+filter"])
@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("Wtedy odesłali z przysłowiowym kwitkiem nas.", "odesłali z kwitkiem"),
        ("Stał się przysłowiową „kością niezgody” jest.", "kością niezgody"),
        ("Znów ta przysłowiowa teściowa gotuje.", ""),
        ("Minęło jak z bicia strzelił, jak to mówią.", "jak z bicia strzelił"),
        ("Wnet odesłali, jak to mówią, z kwitkiem nas.", "odesłali z kwitkiem"),
        ("O „kości niezgody” mowa.", "kości niezgody"),
        ("O „kości niezgody psów” mowa.", ""),
    ],
)
def test_a_phrase_grows_while_the_corpus_has_it_in_any_inflection(load, name, text, idiom):
    assert idiom_in(text, load(name)) == idiom


def test_an_english_idiom_is_found_around_its_marker(load):
    text = "One pain in the proverbial neck again."
    assert idiom_in(text, load("pmi+filter", "en")) == "pain in the neck"


def test_a_quotation_mark_stops_the_left_boundary(load):
    assert idiom_in("Odesłali „z przysłowiowym kwitkiem”.", load("frequency")) == "z kwitkiem"


def test_a_snippet_from_elsewhere_counts_itself_once(load):
    [prediction] = load("frequency").predict([Item("Oto przysłowiowa czarna owca.")])
    assert prediction.evidence[-1].details == {"frequency": 2}
    assert prediction.score == pytest.approx(2 / 3)


def test_a_snippet_from_the_corpus_is_not_counted_twice(load):
    assert idiom_in("Mam tu przysłowiowy złoty środek.", load("frequency")) == ""
    assert idiom_in("Znam przysłowiowy złoty środek.", load("frequency")) == "złoty środek"


def test_the_filter_drops_a_conjunction_that_the_corpus_attests(load):
    text = "Oto przysłowiowa bułka z masłem i już."
    assert idiom_in(text, load("pmi")) == "bułka z masłem i"
    assert idiom_in(text, load("pmi+filter")) == "bułka z masłem"


def test_association_must_exceed_its_threshold(load):
    # With the snippet: "kość niezgoda być" 2 times, "kość niezgoda" 3 times, "być" 103 times.
    text, ratio = "Owa przysłowiowa kość niezgody jest nowa.", 2 / (3 * 103)
    assert idiom_in(text, load("pmi", min_association=ratio * 0.999)) == "kość niezgody jest"
    assert idiom_in(text, load("pmi", min_association=ratio)) == "kość niezgody"


def test_association_is_not_asked_of_the_first_word(load):
    [said] = load("pmi", min_association=1).predict([Item("Przysłowiowa kość niezgody.")])
    assert "“niezgody”: its association" in said.evidence[1].text


def test_the_defaults_are_the_papers(load):
    assert load("pmi").parameters == {"min_frequency": 2, "min_association": 1.3e-8}
    assert load("frequency+filter").parameters == {"min_frequency": 2}


def test_tuning_finds_thresholds_that_fit_the_gold_and_leaves_the_original_alone(load):
    gold = example("Oto przysłowiowa kość niezgody jest nowa.", "kość niezgody")
    method = load("pmi+filter")
    tuned = method.with_parameters(json.loads(json.dumps(method.fit([gold]))))
    assert idiom_in(gold.item.text, tuned) == "kość niezgody"
    assert idiom_in(gold.item.text, method) == "kość niezgody jest"


def test_tuning_keeps_the_papers_thresholds_unless_others_are_better(load):
    method = load("pmi", min_frequency=9)
    right = example("Oto przysłowiowa kość niezgody.", "kość niezgody")
    unmarked = example("Sama kość niezgody.", "kość niezgody")
    assert method.fit([right, unmarked]) == method.fit([]) == load("pmi").parameters


@pytest.mark.parametrize("value", [0, "2", None, True, float("nan"), float("inf")])
def test_a_threshold_that_makes_no_sense_is_refused(load, value):
    with pytest.raises(FiguraError, match="min_frequency"):
        load("pmi", min_frequency=value)


def test_a_run_can_record_which_corpus_it_used(load):
    assert load("pmi").resources["corpus"] != load("pmi", "en").resources["corpus"]


def test_without_a_corpus_the_method_says_that_it_needs_one(tmp_path):
    with pytest.raises(UnavailableError, match="needs a corpus"):
        find_method(IDIOMS, "pmi").load(Setup("pl"))
    with pytest.raises(UnavailableError, match="no complete corpus index"):
        find_method(IDIOMS, "pmi").load(Setup("pl", corpora=(tmp_path,)))
