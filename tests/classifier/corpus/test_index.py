import json
import random

import pytest

from classifier.corpus.building import build_index
from classifier.corpus.index import Citation, Corpus
from classifier.corpus.reading import paragraphs
from classifier.errors import FiguraError, UnavailableError
from classifier.idioms.markers import MarkerSet, markers_of
from classifier.idioms.snippets import mine
from classifier.text import word_spans

WORDS = ["kot", "Kota", "psy", "PSA", "i", "tzw.", "przysłowiowy", "İ", "e-mail", "7", "tak zwany"]
GLUE = [" "] * 8 + [", ", ". ", "... ", " „", "” ", ",,", "\t", "\u00a0", "\u2028", "🙂", "\n"]


@pytest.fixture
def index(tmp_path):
    def index(name, text, language="pl", **options):
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
        build_index([tmp_path / f"{name}.txt"], tmp_path / name, language, **options)
        return tmp_path / name

    return index


def random_text(rng, words):
    # Enough rare words that lemma numbers need more than one byte.
    rare = [f"x{number}" for number in range(600)]
    return "".join(rng.choice(rng.choice([WORDS, rare])) + rng.choice(GLUE) for _ in range(words))


@pytest.mark.parametrize("shard_bytes", [5_000, 10**6])
def test_the_index_answers_as_a_plain_search_of_the_text_would(index, tmp_path, shard_bytes):
    rng = random.Random(shard_bytes)
    corpus = Corpus([index("a", text := random_text(rng, 2000), shard_bytes=shard_bytes)])
    read = list(paragraphs(tmp_path / "a.txt"))
    lines = [corpus.lemmas(paragraph.text) for paragraph in read]
    assert corpus.words == len(word_spans(text))
    for _ in range(150):
        line = rng.choice(lines)
        start = rng.randrange(len(line))
        query = line[start : start + rng.randint(1, 5)]
        query = query[::-1] if rng.random() < 0.3 else query
        sources = [
            paragraph.source
            for paragraph, line in zip(read, lines, strict=True)
            for i in range(len(line))
            if line[i : i + len(query)] == query
        ]
        assert corpus.frequency(query) == len(sources)
        citations = corpus.concordance(query, limit=len(sources))
        assert sorted(citation.source for citation in citations) == sorted(sources)
        assert all(corpus.lemmas(cited.text[slice(*cited.span)]) == query for cited in citations)
    markers = MarkerSet("pl", [marker.name for marker in markers_of("pl")])
    assert list(corpus.mine(markers)) == list(mine(read, markers)) != []


def test_a_citation_is_the_sentence_as_written_with_its_source(index):
    corpus = Corpus([index("a", "Nic.\nWstęp. Była „Kością” niezgody! Koniec.")])
    assert corpus.concordance(["kość", "niezgoda"]) == [
        Citation("Była „Kością” niezgody!", (6, 22), "a.txt:2")
    ]


def test_a_phrase_runs_across_neither_paragraphs_nor_punctuation(index):
    corpus = Corpus([index("a", "kość\nniezgody kość, niezgody")])
    queries = [["kość", "niezgoda"], ["kość", "\n", "niezgoda"], ["nieznany"], []]
    assert [corpus.frequency(query) for query in queries] == [0, 0, 0, 0]
    assert corpus.concordance([]) == []
    assert corpus.frequency(["kość", ",", "niezgoda"]) == 1


def test_several_indexes_answer_as_one(index):
    first, second = index("a", "Biały kruk.\n" * 10), index("b", "Białe kruki lecą.\n" * 10)
    corpus = Corpus([first, second])
    assert (corpus.words, corpus.frequency(["biały", "kruk"])) == (50, 20)
    citations = corpus.concordance(["biały", "kruk"], limit=4)
    assert [citation.source[0] for citation in citations] == ["a", "a", "b", "b"]


def test_mining_reports_its_progress_to_the_end(index):
    corpus, calls = Corpus([index("a", "To tzw. kot.\n" * 50, shard_bytes=300)]), []
    assert len(list(corpus.mine(MarkerSet("pl", ["tzw."]), lambda *call: calls.append(call)))) == 1
    assert calls[0][1] < calls[-1][1] == calls[-1][2]


def test_a_corpus_in_another_language_is_refused(index):
    with pytest.raises(FiguraError, match="is in English"):
        Corpus([index("a", "A cat.", "en")], "pl")


def test_an_index_in_another_format_is_refused(index):
    manifest = index("a", "Kot.") / "index.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format": 0}))
    with pytest.raises(UnavailableError, match="another version"):
        Corpus([manifest.parent])


def test_a_shard_that_was_cut_short_is_noticed(index):
    [shard] = index("a", "Kot.").glob("shard-*")
    shard.write_bytes(shard.read_bytes()[:-8])
    with pytest.raises(UnavailableError, match="damaged"):
        Corpus([shard.parent])
