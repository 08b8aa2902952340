import pytest

from classifier.dictionary.alphabet import sort_key
from classifier.dictionary.grouping import citation_form, group_key
from classifier.dictionary.lexicons import read_lexicon
from classifier.errors import FiguraError
from classifier.text import word_spans


def cited(text, language="pl"):
    words = tuple(span for span in word_spans(text) if "przysłow" not in text[slice(*span)])
    return citation_form(text, words, language)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("kością niezgody", "kość niezgody"),
        ("białym koniu", "biały koń"),
        ("na przysłowiowym białym koniu", "na białym koniu"),
        ("owijania w bawełnę", "owijać w bawełnę"),
        ("wiązanie przysłowiowego końca z końcem", "wiązać koniec z końcem"),
        ("z przysłowiową świecą szukać", "szukać ze świecą"),
        ("przysłowiowe wróble ćwierkały", "wróble ćwierkały"),
        ("mają pod górkę", "mieć pod górkę"),
        ("warta grzechu", "warta grzechu"),
        ("pozapadały klamki", "pozapadały klamki"),
    ],
)
def test_a_polish_citation_form_is_grammatical(text, form):
    assert cited(text) == form


def test_an_english_citation_form_has_a_bare_verb():
    assert cited("biting his tongue", "en") == "bite one's tongue"


def test_inflection_order_and_open_slots_do_not_divide_a_group():
    forms = [cited("postawiła kropkę nad i"), cited("kropkę nad i postawią")]
    assert len({group_key(form, "pl") for form in [*forms, "postawić komuś kropkę nad i"]}) == 1


def test_entries_sort_by_the_polish_alphabet_word_by_word():
    ordered = [
        "lwia część",
        "Łut szczęścia",
        "na raz",
        "nabić guza",
        "zły duch",
        "źle się",
        "żaba w",
    ]
    assert sorted(set(ordered), key=lambda form: sort_key(form, "pl")) == ordered


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# notes\r\nkość niezgody\r\npies\r\n".encode("utf-16")),
        ("a.csv", "id;hasło\n1;kość niezgody\n".encode("utf-8-sig")),
        ("a.csv", "My own list\n\nnr,headword\n1,kość niezgody\n".encode()),
        ("a.csv", "kość niezgody,spór\n".encode()),
    ],
)
def test_a_lexicon_is_read_as_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert [a.headword for a in read_lexicon(tmp_path / name, "pl").articles] == ["kość niezgody"]


@pytest.mark.parametrize(("name", "content"), [("a.xml", b"<TEI><entry>"), ("a.txt", b"")])
def test_a_bad_lexicon_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FiguraError):
        read_lexicon(tmp_path / name, "pl")
