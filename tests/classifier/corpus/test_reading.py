import gzip
import io
import lzma
import os
import zipfile

import pytest

from classifier.corpus.formats import PIECE
from classifier.corpus.reading import FREE_EXPANSION, paragraphs
from classifier.errors import FiguraError

TEXT = "Zażółć gęślą.\n\n  Drugi akapit.\n".encode()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def tei(body, prologue=""):
    header = "<teiHeader><p>Licencja</p></teiHeader>"
    return f'{prologue}<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text>{body}</text></TEI>'


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(paragraphs(tmp_path / name))

    return read


@pytest.mark.parametrize(
    ("name", "content", "source"),
    [
        ("a.txt", TEXT, "a.txt"),
        ("windows", b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"), "windows"),
        ("mac.txt", TEXT.replace(b"\n", b"\r").replace("ó".encode(), b"o\xcc\x81"), "mac.txt"),
        ("a.TXT.GZ", gzip.compress(TEXT), "a.TXT.GZ"),
        ("a.xz", lzma.compress(TEXT), "a.xz"),
        ("a.zip", zipped({"d/": "", "d/b.txt": TEXT, "__MACOSX/d/b.txt": b"\0"}), "a.zip/d/b.txt"),
        ("a.zip", zipped({"/../b.txt.gz": gzip.compress(TEXT)}), "a.zip/b.txt.gz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_line_of_text_is_a_paragraph_however_it_is_packed(read, name, content, source):
    assert read(name, content) == [
        ("Zażółć gęślą.", f"{source}:1"),
        ("Drugi akapit.", f"{source}:3"),
    ]


def test_a_folder_is_read_in_order_without_its_hidden_files(tmp_path):
    for name in ["b.txt", "a/z.txt", ".git/config", ".DS_Store"]:
        (path := tmp_path / "prasa" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Tekst.")
    sources = [paragraph.source for paragraph in paragraphs(tmp_path / "prasa")]
    assert sources == ["prasa/a/z.txt:1", "prasa/b.txt:1"]


@pytest.mark.parametrize("unit", ["Jedno zdanie. ", "słowo "])
def test_one_endless_line_is_split_between_words(read, unit):
    text = unit * (3 * PIECE // len(unit))
    pieces = read("a.txt", text)
    assert max(len(piece.text) for piece in pieces) < 2 * PIECE
    assert " ".join(piece.text for piece in pieces) == text.strip()
    assert {piece.source for piece in pieces} == {"a.txt:1"}


def test_json_lines_give_their_text(read):
    content = '{"id": 1, "text": "Raz.\\nDwa."}\n\n{"text": "Trzy."}'
    assert read("a.jsonl.gz", gzip.compress(content.encode())) == [
        ("Raz.", "a.jsonl.gz:1"),
        ("Dwa.", "a.jsonl.gz:1"),
        ("Trzy.", "a.jsonl.gz:3"),
    ]


def test_conllu_gives_each_sentence_as_it_was_written(read):
    def row(number, form, misc="_"):
        return "\t".join([number, form, *"_" * 7, misc])

    lines = ["# text = Ma kota.", "# text_en = Has a cat.", row("1", "Ma"), ""]
    lines += [row("1-2", "Miałem"), row("1", "Miał"), row("2", "em"), row("2.1", "ja")]
    lines += [row("3", "psa", "SpaceAfter=No"), row("4", ".")]
    assert read("a.conllu", "\n".join(lines)) == [
        ("Ma kota.", "a.conllu:1"),
        ("Miałem psa.", "a.conllu:5"),
    ]


def test_tei_gives_its_running_text_without_the_header(read):
    body = """<div><head>Tytuł</head>
        <p>Bułka <hi>z</hi><note>Przypis.</note> ma<lb break="no"/>
        słem<pb/>i <choice><sic>serm</sic><corr>serem</corr></choice>.<!-- uwaga --></p>
        <u><seg>Raz.</seg> <seg>Dwa.</seg></u><s><w>Ala</w><w>ma</w><pc>.</pc></s></div>"""
    assert read("a.xml", tei(body)) == [
        ("Tytuł", "a.xml:1"),
        ("Przypis.", "a.xml:2"),
        ("Bułka z masłem i serem.", "a.xml:2"),
        ("Raz. Dwa.", "a.xml:4"),
        ("Ala ma.", "a.xml:4"),
    ]


def test_tei_may_declare_its_encoding_and_its_own_entities(read):
    prologue = '<?xml version="1.0" encoding="ISO-8859-2"?><!DOCTYPE TEI [<!ENTITY k "kość">]>'
    [paragraph] = read("a.xml", tei("<p>Tę &k;</p>", prologue).encode("iso8859-2"))
    assert paragraph.text == "Tę kość"


def test_xml_cannot_bring_in_another_file(read, tmp_path):
    (other := tmp_path / "other.txt").write_text("prywatne")
    prologue = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{other.as_uri()}">]>'
    with pytest.raises(FiguraError, match="not usable XML"):
        read("a.xml", tei("<p>&x;</p>", prologue))


def test_xml_cannot_expand_without_bound(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(FiguraError, match="not usable XML"):
        read("a.xml", tei("<p>&e9;</p>", f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]>'))


def test_an_archive_cannot_expand_without_bound_even_in_several_members(read):
    half = b" " * (FREE_EXPANSION // 2 + 1)
    with pytest.raises(FiguraError, match=r"a\.zip/2\.txt: The archive expands"):
        read("a.zip", zipped({"1.txt": half, "2.txt": half}))


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n\0", "not UTF-8 text: line 1"),
        (
            "a.txt",
            b"ok\n" + "gęś".encode("cp1250"),
            "not UTF-8 text: line 2 has bytes of another encoding",
        ),
        ("a.txt", "ok".encode("utf-16-le"), "line 1 has a zero byte"),
        ("a.gz", gzip.compress(TEXT)[:-9], "damaged or cut short"),
        ("a.gz", TEXT, "damaged or cut short"),
        ("a.xz", lzma.compress(TEXT)[:40], "damaged or cut short"),
        ("a.zip", zipped({"b.txt": TEXT})[:-30], "damaged or cut short"),
        ("a.zip", zipped({"b": "kot"}, zipfile.ZIP_STORED).replace(b"kot", b"kit"), "damaged"),
        ("a.zip", zipped({"b.txt": TEXT}, zipfile.ZIP_BZIP2), "unusual compression"),
        ("a.zip", zipped({"b.zip": zipped({})}), "Unpack it"),
        ("a.tar.gz", gzip.compress(TEXT), "Unpack it"),
        ("a.jsonl", '{"text": "a"}\n{"text"', "Line 2 is not JSON"),
        ("a.jsonl", '{"tekst": "a"}', "Line 1 has no “text”"),
        ("a.conllu", "1 Ala _", "line 1 is not CoNLL-U"),
        ("a.conllu", ("1\tAla" + "\t_" * 8 + "\n") * 2, "numbers start again"),
        ("a.xml", "<TEI>\n<p>Ala</TEI>", "line 2"),
        ("a.xml", "<rss><p>Ala</p></rss>", "not TEI"),
        ("a.html", "<p>Ala</p>", "plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_with_its_reason(read, tmp_path, name, content, reason):
    with pytest.raises(FiguraError) as error:
        read(name, content)
    assert str(error.value).startswith(name)
    assert reason in str(error.value)
    assert str(tmp_path) not in str(error.value)


def test_a_pipe_in_a_folder_is_refused_rather_than_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(FiguraError, match="pipe: It is a broken link or a device"):
        list(paragraphs(tmp_path))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FiguraError, match=r"no file or folder .*absent"):
        list(paragraphs(tmp_path / "absent"))
