import hashlib
import io
import zipfile
from threading import Thread

from django.db import connection

from annotator.exporting.exports import ExportOptions, make_export
from tests.annotator.cast import sentences


def test_an_export_holds_every_item_in_order_and_is_kept_with_its_checksum(metaphors):
    metaphors.ada.upload(sentences(2) + sentences(1, 3, id="x", year=1999))
    metaphors.ann.decide(2, "dead")
    assert [(row["id"], row["label"]) for row in metaphors.ada.export()] == [
        (1, None),
        (2, "dead"),
        ("x", None),
    ]
    content = metaphors.ada.download(format="csv")
    assert (
        metaphors.ada.get("exports")["results"][0]["sha256"] == hashlib.sha256(content).hexdigest()
    )


def test_gold_only_leaves_out_open_items_and_people(metaphors):
    metaphors.ada.upload(sentences(2))
    metaphors.ann.decide(2, "dead")
    assert metaphors.ada.export(gold_only=True) == [
        {"id": 2, **sentences(1, 2)[0], "label": "dead", "words": [], "origin": "agreed"}
    ]


def test_the_data_set_folder_has_a_card_with_figures_and_no_names(metaphors):
    metaphors.ada.upload(
        sentences(
            30, decisions=[{"by": "Zofia", "label": "live"}, {"by": "Yusuf", "label": "live"}]
        )
    )
    with zipfile.ZipFile(io.BytesIO(metaphors.ada.download(format="huggingface"))) as folder:
        everything = b"".join(map(folder.read, folder.namelist())).decode()
    assert all(
        part in everything
        for part in ("Krippendorff", "always live", "Judge the underlined word", "annotator-")
    )
    assert "Zofia" not in everything
    assert metaphors.ada.export()[0]["decisions"][0]["by"] == "Zofia"
    assert metaphors.ada.export(pseudonyms=True)[0]["decisions"][0]["by"].startswith("annotator-")


def test_an_export_is_one_snapshot_and_blocks_no_decision(metaphors):
    metaphors.ada.upload(sentences(4500))

    def decide():
        metaphors.ann.decide(4500, "live")
        connection.close()

    def meanwhile(*_):
        other = Thread(target=decide)
        other.start()
        other.join()

    kept = make_export(metaphors.project, ExportOptions(), meanwhile)
    assert b'"live"' not in kept.path.read_bytes()
    assert metaphors.ada.gold(4500) == ("live", "agreed")
