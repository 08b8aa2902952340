import subprocess
import sys
from pathlib import Path

import pytest

from classifier.errors import FiguraError
from classifier.idioms.markers import MarkerSet, custom_marker, default_marker_names, markers_of


def all_of(language):
    return MarkerSet(language, [marker.name for marker in markers_of(language)])


def found(markers, text):
    return [(text[slice(*hit.span)], hit.name) for hit in markers.find(text)]


def span_of(part, text):
    return text.index(part), text.index(part) + len(part)


@pytest.mark.parametrize(
    ("language", "written", "name"),
    [
        ("pl", "PRZYSŁOWIOWĄ", "przysłowiowy"),
        ("pl", "przyslowiowo", "przysłowiowy"),
        ("pl", "tak\u00a0zwanych", "tak zwany"),
        ("pl", "Tzw.", "tzw."),
        ("pl", "tzw", "tzw."),
        ("pl", "jak to mowia", "jak to mówią"),
        ("pl", "jak to  się mówi", "jak to się mówi"),
        ("pl", "Doslownie", "dosłownie"),
        ("pl", '"sezon ogórkowy"', "quotation marks"),
        ("pl", "„sezon ogórkowy”", "quotation marks"),
        ("pl", "“sezon ogórkowy”", "quotation marks"),
        ("pl", "»sezon ogórkowy«", "quotation marks"),
        ("pl", ",,sezon ogórkowy''", "quotation marks"),
        ("en", "Proverbial", "proverbial"),
        ("en", "proverbially", "proverbially"),
        ("en", "so-called", "so-called"),
        ("en", "so called", "so-called"),
        ("en", "as they say", "as they say"),
        ("en", "literally", "literally"),
    ],
)
def test_each_marker_is_found_as_people_write_it(language, written, name):
    assert found(all_of(language), f"Aaa {written} bbb.") == [(written, name)]


@pytest.mark.parametrize(
    "text",
    [
        "To przysłowie, jak to mówiąc rzekł, niedosłownie.",
        f'"{"długi cytat " * 6}koniec" oraz "{"długi cytat " * 6}koniec"',
        'Puste "..." i 5" na 7".',
    ],
)
def test_what_only_resembles_a_marker_is_not_one(text):
    assert found(all_of("pl"), text) == []


def test_a_project_starts_with_the_proverbial_markers():
    assert default_marker_names("pl") == ["przysłowiowy"]
    assert default_marker_names("en") == ["proverbial", "proverbially"]


@pytest.mark.parametrize(
    "text", ["przysłowiową „kością niezgody”", "„kością niezgody”, dosłownie", '"tzw. kość"']
)
def test_a_quotation_beside_another_marker_is_not_a_second_hit(text):
    [(_, name)] = found(all_of("pl"), text)
    assert name != "quotation marks"


def test_hits_come_in_the_order_of_the_text():
    hits = found(all_of("pl"), "„Raz” i „dwa” to tzw. przysłowiowy pikuś")
    assert [written for written, _ in hits] == ["„Raz”", "„dwa”", "tzw.", "przysłowiowy"]


def test_the_principal_marker_is_the_most_telling_or_the_nearest_to_the_gold():
    text = "Ten tzw. sezon ogórkowy to dla nas przysłowiowy pikuś."
    assert all_of("pl").principal(text).name == "przysłowiowy"
    assert all_of("pl").principal(text, (span_of("sezon", text),)).name == "tzw."


def test_the_principal_marker_is_a_chosen_one_if_there_is_any():
    markers = MarkerSet("pl", ["tzw."])
    assert markers.principal("przysłowiowy pikuś i tzw. sezon").name == "tzw."
    assert markers.principal("przysłowiowy pikuś").name == "przysłowiowy"
    assert markers.principal("sam pikuś") is None


def test_a_span_is_named_after_the_marker_that_fits_it():
    text = "To „przysłowiowy pikuś”, tzw. nic."
    markers = MarkerSet("pl", ["przysłowiowy"])
    parts = ["przysłowiowy", "„przysłowiowy pikuś”", "tzw", "pikuś"]
    names = [markers.name_at(text, span_of(part, text)) for part in parts]
    assert names == ["przysłowiowy", "quotation marks", "tzw.", "other"]


def test_a_custom_marker_takes_any_ending_at_a_star_and_only_there():
    markers = MarkerSet("pl", ["słynn*", "że tak powiem"])
    text = "Słynną kość, że  tak powiem, niesłynna, że tak powiemy"
    assert found(markers, text) == [("Słynną", "słynn*"), ("że  tak powiem", "że tak powiem")]


def test_a_period_in_a_custom_marker_is_only_a_period():
    assert found(MarkerSet("en", ["a.k.a."]), "aXkXaX or a.k.a. Bob") == [("a.k.a.", "a.k.a.")]


def test_a_custom_marker_that_repeats_a_built_in_one_adds_no_hit():
    markers = MarkerSet("pl", ["przysłow*", "przysłowiowy"])
    assert found(markers, "przysłowiowy pikuś") == [("przysłowiowy", "przysłowiowy")]


@pytest.mark.parametrize("spec", ["", "  ", "*", "a*", "*ski", "ab*c", "(a+)+$", "a|b", "x" * 61])
def test_an_unusable_custom_marker_is_refused(spec):
    with pytest.raises(FiguraError, match="marker"):
        custom_marker(spec)


def test_finding_markers_loads_no_heavy_library():
    script = (
        "import sys; from classifier.idioms import markers, snippets; markers.markers_of('pl');"
        "print({'numpy', 'simplemma', 'spacy', 'lxml'} & set(sys.modules))"
    )
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"set()"
