import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.idioms.paper import baseline, filtered_baseline
from classifier.items import Item
from classifier.methods import Setup
from classifier.text import spelled, word_spans


def predict(text, factory=baseline, language="pl", focus=None):
    [prediction] = factory(Setup(language)).predict([Item(text, focus)])
    return prediction


def idiom_in(text, *args, **kwargs):
    return spelled(text, predict(text, *args, **kwargs).words)


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("10 lutego to przysłowiowa musztarda po obiedzie", "musztarda po obiedzie"),
        ("Jak na sezon przysłowiowo ogórkowy, koresponduję dużo", ""),
        ("mam nadzieję, że przysłowiowa teściowa jest kochana", "teściowa jest kochana"),
        ('nie będą przysłowiową "kością niezgody" między nami', "kością niezgody"),
    ],
)
def test_the_baseline_gives_the_results_of_section_4_2(text, idiom):
    assert idiom_in(text) == idiom
    assert predict(text).label == ("idiom" if idiom else "none")


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("Zaczął się „sezon ogórkowy” w sejmie.", "sezon ogórkowy"),
        ("Kupił „raz na ruski rok coś” dla nas.", "raz na ruski rok coś"),
        ("Czytam „Lalkę” do snu.", ""),
        ("W polityce to tzw. sezon ogórkowy.", "sezon ogórkowy"),
        ("To tak zwany sezon ogórkowy.", "sezon ogórkowy"),
        ("Minęło jak z bicia strzelił, jak to mówią.", "jak z bicia strzelił"),
        ("No, bułka z masłem, jak to mówią, ale nie dla mnie.", "bułka z masłem"),
        ("No, bułka z masłem (jak to się mówi).", "bułka z masłem"),
        ("Trzeba, dosłownie, stawać na głowie, żeby wygrać.", "stawać na głowie"),
        ("Jak to mówią: „ręka rękę myje”.", "ręka rękę myje"),
        ("No, bułka z masłem dosłownie.", "bułka z masłem"),
        ("Zjadł to dosłownie wczoraj.", ""),
    ],
)
def test_each_kind_of_marker_has_its_candidate(text, idiom):
    assert idiom_in(text) == idiom


def test_the_baseline_takes_at_most_four_tokens():
    text = "A proverbial pain in the neck today."
    assert idiom_in(text, language="en") == "pain in the neck"


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("To przysłowiowa kropla wody i w niej", "kropla wody"),
        ("To przysłowiowe i ostatnie słowo.", "ostatnie słowo"),
        ("Przysłowiowo na ostatni guzik.", "na ostatni guzik"),
        ("To przysłowiowy pikuś dla.", ""),
    ],
)
def test_the_filter_strips_conjunctions_and_final_prepositions(text, idiom):
    assert idiom_in(text, filtered_baseline) == idiom


def test_the_evidence_says_why_each_boundary_stopped():
    evidence = predict("To przysłowiowa kropla wody i, tak", filtered_baseline).evidence
    assert [reason.kind for reason in evidence] == ["Left boundary", "Right boundary", "Filter"]
    assert "“To”: the limit" in evidence[0].text
    assert "“,”: it is punctuation" in evidence[1].text
    assert "Dropped “i”" in evidence[2].text


def test_the_items_own_marker_is_used_even_if_it_is_unknown():
    text = "Słynna kość niezgody, przysłowiowa bułka z masłem."
    assert idiom_in(text, focus=(0, 6)) == "kość niezgody"


@pytest.mark.parametrize(
    ("text", "focus"), [("Nic tu nie ma.", None), ("", None), ("a  b", (1, 2))]
)
def test_without_a_marker_the_method_abstains_and_says_why(text, focus):
    prediction = predict(text, focus=focus)
    assert prediction.label is None
    assert "no marker" in prediction.evidence[0].text


PIECES = ["przysłowiowy", "tzw.", "dosłownie", "kot", "i", "w", " ", " ", *'"„”,.-(🙂\n\u0301']


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_an_idiom_is_two_or_more_whole_words_in_order(text):
    prediction = predict(text, filtered_baseline)
    assert list(prediction.words) == sorted(set(prediction.words) & set(word_spans(text)))
    assert len(prediction.words) != 1
    assert (prediction.label == "idiom") == bool(prediction.words)
