from classifier.corpus.reading import Paragraph
from classifier.idioms.markers import MarkerSet
from classifier.idioms.snippets import mine, snippet_span

MARKERS = MarkerSet("pl", ["przysłowiowy", "tzw."])


def snippet_of(text):
    return text[slice(*snippet_span(text, MARKERS.principal(text).span, "pl"))]


def mined(*texts):
    return list(mine((Paragraph(text, f"a.txt:{n}") for n, text in enumerate(texts, 1)), MARKERS))


def test_a_snippet_has_eight_tokens_each_side_counting_punctuation():
    snippet = "c, d e f g h i przysłowiowy j k l, m n o p"
    assert snippet_of(f"a b {snippet} q r") == snippet


def test_a_snippet_stops_at_sentence_ends_but_not_at_its_markers_period():
    assert snippet_of("Koniec. To tzw. Wielki Piątek! Dalej.") == "To tzw. Wielki Piątek!"


def test_mining_keeps_the_whole_sentence_with_the_marker_and_source():
    sentence = "Raz dwa trzy cztery pięć sześć siedem osiem dziewięć to przysłowiowy pikuś."
    [snippet] = mined("Nic tu nie ma.", f"Wstęp. {sentence} Koniec.")
    assert (snippet.text, snippet.name, snippet.source) == (sentence, "przysłowiowy", "a.txt:2")
    assert snippet.text[slice(*snippet.marker)] == "przysłowiowy"
    assert len(snippet.key) == 16


def test_a_repeated_snippet_is_mined_once_whatever_lies_beyond_it():
    same = "a b c d e f g h przysłowiowy pikuś."
    snippets = mined(f"Raz {same}", f"Dwa  {same.upper()}", "Inny przysłowiowy pikuś.")
    assert [snippet.source for snippet in snippets] == ["a.txt:1", "a.txt:3"]


def test_two_markers_in_one_short_sentence_are_two_snippets():
    assert len(mined("Przysłowiowy kij i przysłowiowa marchewka.")) == 2
