import errno
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings, strategies

from annotator.importing import storing
from annotator.ledger.identity import identity_of
from annotator.models import Decision, Import, Item, Member
from classifier.files.records import Record
from tests.annotator.cast import Team, sentences, spans, work

TEXT = "Her inbox is a swamp."


def test_a_bad_row_names_its_line_and_stores_nothing(metaphors):
    rows = sentences(700, decisions=[{"by": "a1", "label": "dead"}])
    rows.append({"text": "Odd.", "label": "lve"})
    error = metaphors.ada.upload(rows, status=400)["error"]["message"]
    assert "Line 701" in error
    assert "lve" in error
    assert not any(model.objects.exists() for model in (Item, Decision, Import))
    assert not Member.objects.filter(name="a1").exists()
    assert metaphors.ada.get("report")["items"] == 0


def test_bad_rows_can_be_skipped_and_are_listed(metaphors):
    job = metaphors.ada.upload([{"text": ""}, {"text": TEXT}], skip_bad_rows=True)
    assert (job["result"]["added"], job["result"]["skipped"]) == (1, 1)
    assert "Line 1" in job["message"]


def test_nobody_sees_an_import_until_all_of_it_is_written(metaphors):
    metaphors.ada.upload(sentences(1))
    job = metaphors.project.jobs.create(kind="import", state="running", lock=storing.LOCK)
    seen = []

    def rows():
        yield from (Record(row["text"]) for row in sentences(450, start=2))
        metaphors.ann.decide(1, "live")
        seen.extend(
            [Item.objects.count() > 1, metaphors.rui.found(q="river"), metaphors.bob.next()]
        )

    storing.store_records(job, "slow", rows())
    assert seen == [True, [1], []]
    assert (metaphors.ada.get("report")["items"], metaphors.bob.next()) == (451, [2])


def test_repeats_are_found_in_a_batch_that_is_still_being_stored(metaphors):
    rows = sentences(storing.BATCH + 3 * storing.STORED_AT_ONCE.otherwise, label="live")
    with_repeats = [row for n in range(0, len(rows), 500) for row in rows[max(0, n - 9) : n + 500]]
    result = metaphors.ada.upload(with_repeats)["result"]
    assert (result["added"], result["repeated"]) == (len(rows), len(with_repeats) - len(rows))
    assert [(row["text"], row["label"]) for row in metaphors.ada.export()] == [
        (row["text"], "live") for row in rows
    ]
    assert metaphors.ada.found(q='"sentence 4321"') == [4321]


def test_a_failure_on_the_storing_thread_fails_the_import_and_leaves_nothing(
    metaphors, monkeypatch
):
    def fill_the_disk(job):
        if threading.current_thread() is not threading.main_thread():
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(storing, "ensure_ours", fill_the_disk)
    rows = sentences(storing.BATCH + storing.STORED_AT_ONCE.otherwise)
    assert "disk is full" in metaphors.ada.upload(rows, status=400)["error"]["message"]
    assert not any(model.objects.exists() for model in (Item, Import))


def test_a_second_interrupt_leaves_no_batch_that_nobody_will_clear_up(metaphors, monkeypatch):
    job = metaphors.project.jobs.create(kind="import", state="running", lock=storing.LOCK)
    may_store, pools, store = threading.Event(), [], storing._Staging._store
    shutdown = ThreadPoolExecutor.shutdown

    def store_late(staging, insertions):
        assert threading.current_thread() is threading.main_thread() or may_store.wait(20)
        store(staging, insertions)

    def interrupt(pool=None):
        pools.append(pool)
        raise KeyboardInterrupt

    def rows():
        count = storing.BATCH + storing.STORED_AT_ONCE.otherwise
        yield from (Record(row["text"]) for row in sentences(count))
        interrupt()

    monkeypatch.setattr(storing._Staging, "_store", store_late)
    monkeypatch.setattr(ThreadPoolExecutor, "shutdown", interrupt)
    with pytest.raises(KeyboardInterrupt):
        storing.store_records(job, "interrupted", rows())
    may_store.set()
    shutdown(pools[-1])
    job.delete()
    assert metaphors.ada.upload(sentences(3, start=1000))["result"]["added"] == 3
    assert Item.objects.count() == 3


@settings(derandomize=True, deadline=None)
@given(strategies.text("ab \t\n\u00a0\u2009\x1f"))
def test_an_items_identity_ignores_how_its_text_is_spaced(text):
    assert identity_of(text, None) == identity_of("\n".join(text.split()), None)


def test_a_repeat_adds_its_columns_and_label_to_the_same_item(metaphors):
    metaphors.ada.upload([{"id": "a", "text": TEXT, "domain": "work"}])
    metaphors.ada.upload(
        [{"id": "b", "text": f" {TEXT.replace(' ', '  ')}", "domain": "land", "label": "live"}]
    )
    (row,) = metaphors.ada.export()
    assert (row["id"], row["text"], row["label"]) == ("a", TEXT, "live")
    assert (row["domain"], row["other_ids"]) == (["work", "land"], ["b"])


def test_the_same_text_with_another_target_is_another_item_and_an_id_is_no_identity(metaphors):
    rows = [{"id": 1, "text": TEXT, "target": word} for word in ("inbox", "swamp")]
    assert metaphors.ada.upload(rows)["result"]["added"] == 2


def test_a_repeats_words_follow_the_stored_spacing(idioms):
    text = "To przysłowiowa bułka z masłem."
    idioms.ada.upload([{"text": text}])
    idioms.ada.upload(
        [{"text": text.replace(" ", "   "), "label": "idiom", "words": "bułka z masłem"}]
    )
    assert idioms.ada.export()[0]["words"] == spans(text, "bułka z masłem")


def test_importing_an_export_again_changes_nothing_and_overwrites_no_one(metaphors):
    metaphors.ada.upload(
        sentences(2) + sentences(1, 3, label="dead", decisions=[{"by": "a1", "label": "live"}])
    )
    metaphors.ann.decide(1, "live")
    metaphors.ann.decide(2, "live")
    stale = metaphors.ada.download()
    metaphors.ann.decide(1, "literal")
    metaphors.ann.undo(2)
    before = metaphors.ada.export()
    assert metaphors.ada.upload(stale)["result"]["added"] == 0
    assert metaphors.ada.export() == before


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_export_import_export_gives_the_same_data(metaphors, format):
    metaphors.set(audit_percent=30)
    rows = [
        {"text": f"😀 Cafe\u0301 {n} is a =swamp.", "target": "swamp", "genre": "+news"}
        for n in range(6)
    ]
    rows[0] |= {"label": "dead"}
    rows[1] |= {"label": "metaphor", "origin": "model-labelled"}
    metaphors.ada.upload(rows)
    work("predict")
    metaphors.ann.decide(1, "live", note="hm", borderline=True, seconds=2.5)
    metaphors.ann.decide(3, "live", words=[[2, 6]])
    metaphors.bob.decide(3, "literal", flagged=True)
    metaphors.rui.decide(3, "dead")
    metaphors.bob.decide(4, "unusable")
    copy = Team(metaphors.project.task, "Copy")
    copy.ada.upload(metaphors.ada.download(format=format), f"export.{format}")
    # A table's cells do not say whether an id was a number.
    copied, original = (
        [row | {"id": str(row["id"])} for row in t.ada.export()] for t in (copy, metaphors)
    )
    assert copied == original
    assert copy.ada.get("report")["agreement"] == metaphors.ada.get("report")["agreement"]


def test_outside_predictions_are_scored_like_ours_and_are_no_progress(metaphors):
    metaphors.ada.upload(sentences(3))
    metaphors.ada.upload(
        sentences(2, label="live") + sentences(1, 3, label="literal"), predictions="rival"
    )
    assert metaphors.ada.get("report")["gold"] == 0
    for number, label in enumerate(["live", "dead", "live"], 1):
        metaphors.ann.decide(number, label)
    score = metaphors.ada.get("report")["methods"]["rival"]["all"]["scores"]["live-rest"]
    assert (score["tp"], score["fp"], score["fn"]) == (1, 1, 1)
    metaphors.ada.upload(sentences(1, label="live"), predictions="paper", status=400)


def test_predictions_that_match_no_item_are_counted_in_the_result(metaphors):
    metaphors.ada.upload(sentences(2))
    matching = metaphors.ada.upload(sentences(2, label="live"), predictions="rival")
    assert (matching["result"]["unmatched"], "no item" in matching["message"]) == (0, False)
    straying = metaphors.ada.upload(sentences(5, label="live"), predictions="rival")
    assert straying["result"]["unmatched"] == 3
    assert "became new items: 3." in straying["message"]


def test_withdrawing_an_import_keeps_peoples_work_and_other_imports_items(metaphors):
    ada = metaphors.ada
    ada.upload(sentences(1, genre="news"))
    mistake = ada.upload(sentences(4, label="dead", genre="wrong"))["result"]["import"]
    ada.upload(sentences(1, 2, label="dead"))
    metaphors.ann.decide(3, "live")
    assert ada.call("delete", f"imports/{mistake}")["result"] == {"removed": 1}
    assert [
        (row["label"], row["origin"]) if row["label"] else row["genre"] for row in ada.export()
    ] == [
        "news",
        ("dead", "imported"),
        ("live", "agreed"),
    ]
    ada.get("items/4", status=404)
    ada.upload(sentences(4))
    assert (ada.get("report")["items"], ada.gold(4)) == (4, "open")


def test_the_preview_page_lets_one_choose_columns_and_what_labels_mean(metaphors):
    ada, file = (
        metaphors.ada,
        SimpleUploadedFile("a.csv", "id;a;b\n1;Żal is a <b>well</b>.;M\n".encode("cp1250")),
    )
    reply = ada.client.post(f"/projects/{metaphors.project.pk}/uploads", {"file": file})
    path = reply.url.split("/", 3)[3]
    choices = {"encoding": "windows-1250", "role": ["text", "label"], "column": ["a", "b"]}
    assert "Some rows cannot be stored" in ada.submit(path, **choices)
    choices |= {"value": ["M"], "label": ["live"]}
    assert "Żal is a &lt;b&gt;well&lt;/b&gt;." in ada.submit(path, **choices)
    assert ada.get("report")["items"] == 0
    assert "Added 1 item." in ada.submit(path, **choices, **{"import": ""})
    assert ada.gold(1) == ("live", "imported")


def test_pasted_text_is_split_into_sentences(metaphors):
    reply = metaphors.ada.client.post(
        f"/projects/{metaphors.project.pk}/uploads",
        {"text": "Prices fell. Hope is a thief. Dr. Lee agreed."},
    )
    metaphors.ada.submit(reply.url.split("/", 3)[3], format="text", **{"import": ""})
    assert [row["text"] for row in metaphors.ada.export()] == [
        "Prices fell.",
        "Hope is a thief.",
        "Dr. Lee agreed.",
    ]


@pytest.mark.parametrize("options", [{"pseudonyms": True}, {"gold_only": True}])
def test_the_projects_own_shortened_export_doubles_no_ones_work(metaphors, options):
    metaphors.ada.upload(sentences(1))
    metaphors.ann.decide(1, "live")
    before = metaphors.ada.export()
    metaphors.ada.upload(metaphors.ada.download(**options))
    assert metaphors.ada.export() == before


def test_dated_files_can_return_a_person_to_an_earlier_answer(metaphors):
    for day, label in enumerate(["dead", "live", "dead"], 1):
        metaphors.ada.upload(
            sentences(1, decisions=[{"by": "a1", "label": label, "at": f"2026-01-0{day}"}])
        )
    assert metaphors.ada.gold(1) == ("dead", "agreed")


def test_rows_decided_with_a_suggestion_stay_out_of_the_audit_sample(metaphors):
    metaphors.set(audit_percent=50)
    assisted = sentences(8, decisions=[{"by": "a1", "label": "dead", "assisted": True}])
    metaphors.ada.upload(assisted + sentences(2, start=9))
    assert metaphors.rui.found(audit="yes") == [9, 10]


def test_a_target_may_be_given_in_its_dictionary_form(metaphors):
    metaphors.ada.upload([{"text": "Rumours flew.", "target": "fly"}])
    assert metaphors.ada.export()[0]["target"] == [8, 12]


def test_a_sample_is_spread_over_the_file_and_a_larger_one_adds_to_it(metaphors):
    rows = sentences(200) * 2
    assert metaphors.ada.upload(rows, sample=20)["result"]["added"] == 20
    taken = [int(row["text"].split()[1]) for row in metaphors.ada.export()]
    assert taken == sorted(taken)
    assert taken[0] < 50 < 150 < taken[-1]
    assert metaphors.ada.upload(rows, sample=30)["result"]["added"] == 10


def test_an_import_says_which_members_get_its_decisions(metaphors):
    def told(number, *names):
        decisions = [{"by": name, "label": "live"} for name in names]
        return metaphors.ada.upload(sentences(1, number, decisions=decisions))["message"]

    assert told(1, "eve") == "Added 1 item."
    assert told(2, "bob", "eve", "ann").endswith("count as their own: ann, bob.")
    assert told(1, "rui").endswith("count as their own: rui.")
