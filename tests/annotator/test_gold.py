import pytest

from classifier.files.limits import TEXT_CHARACTERS
from tests.annotator.cast import sentences, spans

SNIPPET = "😀 Odesłała mnie z przysłowiowym kwitkiem."


@pytest.mark.parametrize(
    ("imported", "required", "answers", "gold"),
    [
        (None, 1, "", "open"),
        ("dead", 1, "", ("dead", "imported")),
        (None, 1, "ann:live", ("live", "agreed")),
        (None, 2, "ann:live", "open"),
        (None, 2, "ann:live bob:live", ("live", "agreed")),
        ("dead", 2, "ann:dead", ("dead", "imported")),
        ("metaphor", 1, "ann:live", ("live", "agreed")),
        ("metaphor", 1, "ann:live bob:dead", "disputed"),
        ("dead", 1, "ann:live bob:live", "disputed"),
        (None, 1, "ann:live ann:dead", ("dead", "agreed")),
        (None, 1, "ann:live ann:skip", ("live", "agreed")),
        (None, 1, "ann:live ann:dead ann:undo", ("live", "agreed")),
        (None, 1, "rui:live rui:dead", ("dead", "agreed")),
        ("dead", 1, "rui:dead", ("dead", "agreed")),
        ("dead", 1, "rui:live", ("live", "adjudicated")),
        (None, 1, "ann:live rui:live", ("live", "adjudicated")),
        (None, 1, "ann:live bob:dead rui:literal bob:live", ("literal", "adjudicated")),
        (None, 1, "ann:live rui:dead rui:live", ("live", "adjudicated")),
        (None, 1, "ann:live rui:dead ada:literal", ("literal", "adjudicated")),
        (None, 1, "ann:live bob:dead rui:dead rui:undo", "disputed"),
        (None, 1, "ann:unusable", ("unusable", "agreed")),
    ],
)
def test_gold_follows_the_first_rule_that_fits(metaphors, imported, required, answers, gold):
    metaphors.set(people_per_item=required)
    metaphors.ada.upload(sentences(1, label=imported))
    for name, label in (answer.split(":") for answer in answers.split()):
        person = getattr(metaphors, name)
        person.undo(1) if label == "undo" else person.decide(1, label)
    assert metaphors.ada.gold(1) == gold


def test_two_idioms_agree_only_if_their_words_do(idioms):
    idioms.ada.upload([{"text": SNIPPET}])
    idioms.ann.decide(1, "idiom", words=spans(SNIPPET, "z kwitkiem"))
    idioms.bob.decide(1, "idiom", words=spans(SNIPPET, "Odesłała z kwitkiem"))
    assert idioms.ada.gold(1) == "disputed"
    # One span across the marker is the same words, since the marker is no part of an idiom.
    idioms.bob.decide(1, "idiom", words=[[16, 40]])
    assert idioms.ada.gold(1) == ("idiom", "agreed")


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ({"label": "live"}, "not a label here"),
        ({"label": "idiom", "words": [[18, 40]]}, "two or more words"),
        ({"label": "idiom", "words": [[0, 99]]}, "not a span"),
        ({"label": "none", "ruling": True}, "Only a reviewer"),
        ({"label": "none", "lable": "x"}, "no such field"),
    ],
)
def test_a_bad_decision_names_its_cause_and_leaves_the_last_one(idioms, said, cause):
    idioms.ada.upload([{"text": SNIPPET}])
    idioms.ann.decide(1, "proverb")
    assert cause in idioms.ann.decide(1, status=400, **said)["error"]["message"]
    assert idioms.ada.gold(1) == ("proverb", "agreed")


def test_a_decision_sent_twice_is_stored_once(metaphors):
    metaphors.ada.upload(sentences(1))
    seen = metaphors.ann.post("queue")["next"][0]["seen"]
    for _ in range(2):
        metaphors.ann.decide(1, "live", token="first-try", seen=seen)
    for _ in range(2):
        metaphors.ann.undo(1, token="second-try", seen="1:first-try")
    assert [event["said"]["kind"] for event in metaphors.ada.get("items/1")["history"]] == [
        "answer",
        "undo",
    ]


def test_a_stale_tab_gets_a_conflict_but_anothers_answer_is_none(metaphors):
    metaphors.ada.upload(sentences(1))
    seen = metaphors.ann.post("queue")["next"][0]["seen"]
    metaphors.bob.decide(1, "live")
    metaphors.ann.decide(1, "live", seen=seen)
    assert metaphors.ann.decide(1, "dead", seen=seen, status=409)["error"]["code"] == "conflict"
    # A ruling made without seeing the latest answers is stale too.
    metaphors.rui.decide(1, "dead", seen=seen, status=409)
    assert metaphors.ada.gold(1) == ("live", "agreed")


def test_a_decision_records_its_guideline_version_and_a_removed_member_keeps_it(metaphors):
    metaphors.ada.upload(sentences(2))
    metaphors.ann.decide(1, "live")
    metaphors.ada.call("put", "guideline", {"text": "Stricter."})
    metaphors.ann.decide(2, "dead")
    metaphors.ada.call("delete", f"members/{metaphors.ann.member.pk}")
    decisions = [row["decisions"][0] for row in metaphors.ada.export()]
    assert [(each["by"], each["guideline"]) for each in decisions] == [("ann", 1), ("ann", 2)]
    metaphors.ann.get("report", status=404)


def test_a_corrected_text_keeps_answers_on_their_words_and_its_identity(idioms):
    broken, mended = "Dostał przysłowiwą figę z makem.", "On dostał przysłowiową figę z makiem."
    rows = [{"text": broken, "marker": [7, 18]}]
    idioms.ada.upload(rows)
    idioms.ann.decide(1, "idiom", words=spans(broken, "figę z makem"))
    idioms.bob.decide(1, "unusable")
    seen = idioms.bob.get("items/1/card")["seen"]
    story = idioms.rui.call("patch", "items/1", {"text": mended, "version": 1})
    assert story["earlier_texts"] == [broken]
    (row,) = idioms.ada.export()
    assert (row["words"], [row["marker"]]) == (
        spans(mended, "figę z makiem"),
        spans(mended, "przysłowiową"),
    )
    assert (idioms.rui.found(q="makiem"), idioms.rui.found(q="makem")) == ([1], [])
    idioms.bob.decide(1, "none", seen=seen, status=409)
    idioms.rui.call("patch", "items/1", {"text": "Again.", "version": 1}, status=409)
    assert idioms.ada.upload(rows)["result"]["added"] == 0


def test_a_reviewer_who_checks_answers_adds_nothing_to_agreement(metaphors):
    metaphors.ada.upload(sentences(2))
    for number, label in (1, "live"), (2, "dead"):
        metaphors.ann.decide(number, "live")
        metaphors.rui.decide(number, label)
    assert metaphors.ada.get("report")["agreement"]["items"] == 0


def test_a_reviewers_answer_from_the_queue_is_one_more_opinion(metaphors):
    metaphors.set(recheck_imported=True)
    metaphors.ada.upload(sentences(1, label="dead"))
    metaphors.rui.decide(metaphors.rui.next()[0], "live")
    assert metaphors.ada.gold(1) == "disputed"


@pytest.mark.parametrize("varied", [True, False])
def test_a_text_as_long_as_an_import_allows_can_be_corrected_all_through(metaphors, varied):
    half = " ".join(f"Word{n * varied} is here." for n in range(2000))[: TEXT_CHARACTERS // 2 - 10]
    text = f"A {half} swomp {half} end"
    metaphors.ada.upload([{"text": text, "target": spans(text, "swomp")[0]}])
    mended = f"The {half} swamp {half} close.".ljust(TEXT_CHARACTERS, ".")
    metaphors.rui.call("patch", "items/1", {"text": mended + ".", "version": 1}, status=400)
    item = metaphors.rui.call("patch", "items/1", {"text": mended, "version": 1})["item"]
    assert (item["text"], item["focus"]) == (mended, spans(mended, "swamp")[0])


def test_a_reviewer_can_correct_the_words_alone(metaphors):
    metaphors.ada.upload(sentences(1, label="live", words="Sentence"))
    metaphors.rui.decide(1, "live", words=[[16, 21]])
    assert metaphors.ada.export()[0]["words"] == [[16, 21]]


def test_a_reviewer_sees_the_question_on_a_flagged_skip_and_settles_it(metaphors):
    metaphors.ada.upload(sentences(1))
    metaphors.ann.decide(1, "skip", flagged=True, note="Is a river a thing?")
    assert metaphors.rui.get("items/1/card")["answers"][0]["note"] == "Is a river a thing?"
    assert "a note or a flag: 1" in metaphors.ada.post("exports")["message"]
    metaphors.rui.decide(1, "live")
    assert metaphors.rui.found(flagged="yes") == []


@pytest.mark.parametrize("name", ["ann", "rui"])
def test_correcting_unusable_text_revives_no_earlier_answer(metaphors, name):
    metaphors.ada.upload(sentences(1))
    metaphors.ann.decide(1, "live")
    getattr(metaphors, name).decide(1, "unusable")
    metaphors.rui.call("patch", "items/1", {"text": "Time is a river.", "version": 1})
    assert (metaphors.ada.gold(1), metaphors.ann.next()) == ("open", [1])
