import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.corpus.building import build_index
from classifier.errors import FiguraError
from classifier.idioms.learned.gold import label
from classifier.idioms.learned.method import LearnedMethod, shipped_weights
from classifier.idioms.learned.options import REMEMBERED_ITEMS, Reader
from classifier.idioms.learned.recurrence import MOST_NEIGHBOURS
from classifier.idioms.learned.training import bracketed
from classifier.items import Answer, Example, Item
from classifier.methods import Setup, available_methods
from classifier.scoring import EXACT_IDIOMS, count_outcomes
from classifier.tasks import IDIOMS
from classifier.text import spelled, word_spans, words_within

REAL = Path(__file__).parents[5] / "shared" / "data" / "idioms" / "przyslowiowy.jsonl"
INVENTED = "Znowu ktoś maluje przysłowiową drukarkę w kratkę."


@pytest.fixture(scope="module")
def polish():
    return LearnedMethod(Setup("pl"))


def verdict(method, text):
    return method.predict([Item(text)])[0]


def suggestion(method, text):
    return spelled(text, verdict(method, text).words)


def reason(prediction, kind):
    return next((reason for reason in prediction.evidence if reason.kind == kind), None)


@pytest.mark.parametrize("has_corpus", [False, True])
def test_it_is_the_default_method_and_learns(has_corpus):
    default = available_methods(IDIOMS, has_corpus=has_corpus)[0]
    assert default.learns
    assert isinstance(default.load(Setup("pl")), LearnedMethod)


@pytest.mark.parametrize(
    "line",
    [
        "Te buciki nie będą przysłowiową „[kością niezgody]” między nami.",
        "Rzucił przysłowiową [kość niezgody] między braci.",
        "Urzędniczka [odprawiła] nas wczoraj [z przysłowiowym kwitkiem] do domu.",
        "Przysłowiową [oliwy do ognia doleje] zaraz prasa.",
        "Chłopcy [klną jak przysłowiowi szewcy] na każdej przerwie.",
        "znowu [wylali] przyslowiowe [dziecko z kapiela] i tyle",
        "Ta pora roku to w polityce tzw. [sezon ogórkowy].",
        "[Minęło jak z bicza strzelił], jak to mówią.",
        "A dziś trzeba, dosłownie, [stawać na głowie], żeby coś wygrać.",
        'Dla nich już zaczął się "[sezon ogórkowy]".',
        "Mam nadzieję, że przysłowiowa teściowa jest kochana.",
        "Ile dopłaci przysłowiowy Kowalski z bloku?",
        "Jej upór był przysłowiowy w całej rodzinie.",
        "Jak to mówią, kłamstwo ma krótkie nogi.",
    ],
)
def test_polish_idioms_get_their_exact_words_and_other_uses_get_none(polish, line):
    example = bracketed(line, "pl")
    said = verdict(polish, example.item.text)
    assert Answer(said.label, said.words) == example.gold


@pytest.mark.parametrize(
    "line",
    [
        "Taxes are a [pain in the proverbial neck] for us.",
        "They [swept] the report [under the proverbial carpet].",
        "We are, as they say, [barking up the wrong tree].",
        "His modesty was proverbial.",
    ],
)
def test_english_is_a_second_language(line):
    example = bracketed(line, "en")
    said = verdict(LearnedMethod(Setup("en")), example.item.text)
    assert Answer(said.label, said.words) == example.gold


def test_a_comparison_in_no_list_is_found_by_its_form(polish):
    text = "Szef skacze jak przysłowiowa żaba w deszczu."
    assert suggestion(polish, text) == "skacze jak żaba w deszczu"
    assert "comparison" in reason(verdict(polish, text), "New phrase").text


def test_the_focus_chooses_between_two_markers(polish):
    text = "Przysłowiowy Kowalski uzna, że to przysłowiowa bułka z masłem."
    second = text.index("przysłowiowa")
    first, other = polish.predict([Item(text, (0, 12)), Item(text, (second, second + 12))])
    assert (first.label, spelled(text, other.words)) == ("none", "bułka z masłem")


def test_text_without_a_marker_gets_an_abstention_that_says_why(polish):
    said = verdict(polish, "To bułka z masłem.")
    assert said.label is None
    assert "no marker" in said.evidence[0].text


def test_the_evidence_names_the_citation_form_and_its_source(polish):
    known = reason(verdict(polish, "Był przysłowiowym kozłem ofiarnym."), "Known idiom")
    assert known.details == {"citation": "kozioł ofiarny", "source": "starter"}
    assert "model-written" in known.text


def test_an_imported_idiom_is_found_in_any_inflection(polish):
    method = LearnedMethod(Setup("pl", lexicon=("ktoś pomalował komuś drukarkę w kratkę",)))
    assert suggestion(method, INVENTED) == "maluje drukarkę w kratkę"
    assert verdict(method, INVENTED).score > verdict(polish, INVENTED).score
    assert method.resources["lexicon"] != polish.resources["lexicon"]


def test_an_imported_term_counts_for_less_than_an_imported_phrase_with_a_verb():
    method = LearnedMethod(Setup("pl", lexicon=("drukarka laserowa", "malować drukarkę w kratkę")))
    term = verdict(method, "Kupił przysłowiową drukarkę laserową.")
    assert term.score < verdict(method, INVENTED).score


def test_other_snippets_count_as_recurrence_but_the_item_and_its_repeats_do_not():
    own = Item("To przysłowiowa bułka z masłem.")
    others = [Item("Była przysłowiową bułką z masłem dla nas."), Item("Zwykły tekst.")]
    alone = LearnedMethod(Setup("pl", neighbours=lambda: [own, own]))
    among = LearnedMethod(Setup("pl", neighbours=lambda: [own, *others, *others]))
    assert reason(alone.predict([own])[0], "Recurrence") is None
    assert reason(among.predict([own])[0], "Recurrence").details == {"snippets": 1}


def test_only_so_many_neighbours_are_read():
    neighbours = iter([Item("")] * (MOST_NEIGHBOURS + 5))
    verdict(LearnedMethod(Setup("pl", neighbours=lambda: neighbours)), INVENTED)
    assert len(list(neighbours)) == 5


def test_the_corpus_counts_a_phrase_but_not_the_snippet_itself(tmp_path):
    text = "Dla nas to przysłowiowa bułka z masłem."
    (tmp_path / "corpus.txt").write_text(f"{text}\nZjadł bułkę z masłem.\n", encoding="utf-8")
    build_index([tmp_path / "corpus.txt"], tmp_path / "index", "pl")
    method = LearnedMethod(Setup("pl", corpora=(tmp_path / "index",)))
    elsewhere = verdict(method, "Test był przysłowiową bułką z masłem.")
    assert reason(verdict(method, text), "Corpus").details == {"frequency": 1}
    assert reason(elsewhere, "Corpus").details == {"frequency": 2}
    assert "corpus" in method.resources


def test_a_tiny_corpus_does_not_move_the_weights():
    assert shipped_weights(5_000) == shipped_weights(0) != shipped_weights(18_000_000)


def test_gold_teaches_a_new_idiom_and_leaves_the_original_alone(polish):
    before = verdict(polish, INVENTED)
    taught = [bracketed("Szef [pomalował] przysłowiową [drukarkę w kratkę].", "pl")]
    parameters = json.loads(json.dumps(polish.fit(taught)))
    for method in (polish.with_parameters(parameters), LearnedMethod(Setup("pl", parameters))):
        assert suggestion(method, INVENTED) == "maluje drukarkę w kratkę"
        assert reason(verdict(method, INVENTED), "Known idiom").details["source"] == "gold"
    assert verdict(polish, INVENTED) == before


def test_gold_can_overrule_the_starter_list(polish):
    places = ["Test", "Egzamin", "Montaż", "Start", "Dojazd", "Remont", "Poród", "Finał"]
    texts = [f"{who} {verb} przysłowiowa bułka z masłem." for who in places for verb in ("to", "–")]
    rejected = [Example(Item(text), Answer("colloquial")) for text in texts]
    method = polish.with_parameters(polish.fit(rejected))
    assert verdict(method, "Obsługa to przysłowiowa bułka z masłem.").label == "none"
    assert suggestion(method, "Ktoś wbił mi przysłowiowy nóż w plecy.") == "wbił nóż w plecy"


def test_fitting_forgets_what_was_fitted_before(polish):
    first = [bracketed("Szef [pomalował] przysłowiową [drukarkę w kratkę].", "pl")]
    second = [bracketed("To przysłowiowa [bułka z masłem].", "pl")]
    assert polish.with_parameters(polish.fit(first)).fit(second) == polish.fit(second)


def test_unusable_and_unmarked_examples_teach_nothing(polish):
    examples = [Example(Item(INVENTED), Answer("unusable")), Example(Item("Nic."), Answer("none"))]
    assert polish.fit(examples) == polish.parameters


def test_an_example_knows_its_idiom_only_from_other_examples():
    once = bracketed("Szef [pomalował] przysłowiową [drukarkę w kratkę].", "pl")
    again = bracketed("Oni [malują] przysłowiowe [drukarki w kratkę].", "pl")
    reader = Reader(Setup("pl"))
    assert [item.others for item in label([once, once], reader)] == [[], []]
    lines = [{match.line for match in item.others} for item in label([once, again], reader)]
    assert lines == [{"malują drukarki w kratkę"}, {"pomalował drukarkę w kratkę"}]


def test_readings_are_reused_up_to_a_bound():
    reader, item = Reader(Setup("pl")), Item(INVENTED)
    [first] = reader.read([item])
    assert next(reader.read([item])) is first
    list(reader.read([Item(str(number)) for number in range(REMEMBERED_ITEMS)]))
    assert next(reader.read([item])) is not first


@pytest.mark.parametrize(
    "parameters",
    [{"threshold": 2}, {"threshold": "high"}, {"weights": {"known": None}}, {"idioms": "abc"}],
)
def test_bad_parameters_are_refused(parameters):
    with pytest.raises(FiguraError, match=r"A threshold is above 0|are damaged"):
        LearnedMethod(Setup("pl", parameters))


def test_an_unknown_language_is_refused():
    with pytest.raises(FiguraError, match="“xx”"):
        LearnedMethod(Setup("xx"))


WORDS = "przysłowiowy przysłowiowo proverbial tzw. dosłownie literally jak się z w the wbił gwóźdź"
MORE = 'do trumny bułka masłem kicked bucket , . " „ ” ( – \x00 \ud800 😀 é́ İ 5'
PIECES = st.sampled_from([*WORDS.split(), *MORE.split()])


@pytest.mark.parametrize("language", ["pl", "en"])
@settings(max_examples=150, derandomize=True, deadline=None)
@given(pieces=st.lists(PIECES | st.text(max_size=4), max_size=14), data=st.data())
def test_any_text_gets_whole_words_and_a_score_that_fits_its_label(language, pieces, data):
    text = " ".join(pieces)
    offsets = st.integers(0, len(text))
    focus = data.draw(st.none() | st.tuples(offsets, offsets).map(lambda ends: tuple(sorted(ends))))
    method = LearnedMethod(Setup(language, lexicon=(text,)))
    [said] = method.predict([Item(text, focus)])
    assert said.evidence
    assert list(said.words) == [word for word in word_spans(text) if word in said.words]
    assert len(said.words) > 1 if said.label == "idiom" else not said.words
    if said.label:
        assert 0 <= said.score <= 1
        assert (said.label == "idiom") == (said.score >= method.parameters["threshold"])


@pytest.mark.skipif(not REAL.exists(), reason="The real labelled sentences are not here.")
def test_real_sentences_meet_the_target_without_a_corpus(polish):
    rows = [json.loads(line) for line in REAL.read_text(encoding="utf-8").splitlines()]
    gold = [Answer(row["label"], words_within(row["text"], row.get("words", ()))) for row in rows]
    said = polish.predict([Item(row["text"]) for row in rows])
    assert EXACT_IDIOMS.score(count_outcomes(zip(gold, said, strict=True))).f >= 0.66


def test_a_term_that_recurs_by_so_called_is_not_taken_for_an_idiom():
    frames = ["Wprowadzono tzw. {}.", "Pytam o tzw. {}.", "Czy znacie tzw. {}?", "To tzw. {}."]
    items = [Item(frame.format("zielony podatek")) for frame in frames]
    said = LearnedMethod(Setup("pl", neighbours=lambda: items)).predict(items)
    assert max(prediction.score for prediction in said) < 0.2


def test_an_unlisted_phrase_scores_by_how_often_its_marker_points_to_idioms(polish):
    aside, literally = (
        verdict(polish, f"Szef siedział, {marker}, na gwoździu.").score
        for marker in ("jak to mówią", "dosłownie")
    )
    assert aside > 3 * literally


def test_an_imported_preposition_and_noun_near_the_marker_is_not_enough():
    method = LearnedMethod(Setup("pl", lexicon=("w głosie",)))
    assert verdict(method, "Miał w głosie coś, jak to mówią, aktorskiego.").label == "none"
