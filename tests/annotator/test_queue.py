from collections import Counter

import pytest

from annotator.models import Claim, Item
from tests.annotator.cast import sentences, work


def work_through(person, label="live"):
    cards, reply = [], person.post("queue")
    while reply["next"]:
        cards.append(reply["next"][0])
        reply = person.decide(cards[-1]["number"], label, count=1)
    return cards


def numbers(cards):
    return [card["number"] for card in cards]


def test_claims_never_exceed_the_people_required(metaphors):
    metaphors.set(people_per_item=2)
    metaphors.ada.upload(sentences(3))
    people = metaphors.ann, metaphors.bob, metaphors.rui, metaphors.ada
    assert [person.next(2) for person in people] == [[1, 2], [1, 2], [3], [3]]


def test_an_abandoned_claim_goes_to_someone_who_had_passed_it(metaphors):
    metaphors.ada.upload(sentences(3))
    assert (metaphors.ann.next(), metaphors.rui.next()) == ([1], [2])
    assert numbers(work_through(metaphors.bob)) == [3]
    metaphors.rui.call("delete", "queue")
    assert numbers(work_through(metaphors.bob)) == [2]
    Claim.objects.update(expires_at=0)
    assert metaphors.bob.next() == [1]


def test_nobody_gets_an_item_twice_and_a_skipped_one_goes_to_others(metaphors):
    metaphors.ada.upload(sentences(3))
    assert numbers(work_through(metaphors.ann, "skip")) == [1, 2, 3]
    assert metaphors.ada.get("report")["skipped"] == 3
    metaphors.ann.decide(2, "dead")
    assert numbers(metaphors.ann.get("selection", skipped_by="ann", count=5)["next"]) == [1, 3]
    assert numbers(work_through(metaphors.bob)) == [1, 3]


def test_an_undone_item_returns_to_its_owner(metaphors):
    metaphors.ada.upload(sentences(1))
    work_through(metaphors.ann)
    metaphors.ann.undo(1)
    assert (metaphors.bob.next(), metaphors.ann.next()) == ([], [1])
    metaphors.ann.undo(1, status=400)


def test_a_second_opinion_can_be_asked_on_a_share(metaphors):
    metaphors.ada.upload(sentences(1000))
    metaphors.set(people_per_item=2, overlap_percent=20)
    assert 1160 < metaphors.ada.get("report")["wanted"] < 1240


def test_imported_gold_is_queued_only_when_sent_for_re_review_and_is_not_shown(metaphors):
    metaphors.ada.upload(sentences(1, label="dead"))
    assert metaphors.ann.next() == []
    metaphors.set(recheck_imported=True)
    (card,) = metaphors.rui.post("queue")["next"]
    assert (card["gold"], card["answers"]) == (None, None)


@pytest.mark.parametrize(
    ("order", "expected"),
    [("imported", [1, 2, 3, 4]), ("likely", [3, 4, 2, 1]), ("uncertain", [2, 4, 1, 3])],
)
def test_the_queue_can_follow_a_methods_scores(metaphors, order, expected):
    scores = [0.1, 0.45, 0.99, 0.7]
    rows = [
        row | {"label": "live", "score": s} for row, s in zip(sentences(4), scores, strict=True)
    ]
    metaphors.ada.upload(rows, predictions="rival")
    metaphors.set(queue_order=order, method="rival")
    assert numbers(work_through(metaphors.ann)) == expected


def test_a_random_queue_holds_every_item_once(metaphors):
    metaphors.ada.upload(sentences(20))
    metaphors.set(queue_order="random")
    order = numbers(work_through(metaphors.ann))
    assert order != sorted(order) == list(range(1, 21))


def test_audit_items_come_at_a_steady_rate_in_random_order_without_a_suggestion(metaphors):
    metaphors.set(audit_percent=20)
    metaphors.ada.upload(sentences(40))
    work("predict")
    cards = work_through(metaphors.ann)
    assert [card["audit"] for card in cards] == [False, False, False, False, True] * 8
    assert all(card["audit"] == (card["suggestion"] is None) for card in cards)
    audited = numbers(cards[4::5])
    assert audited != sorted(audited)
    assert all(
        row.get("audit", False) != row["decisions"][0]["assisted"] for row in metaphors.ada.export()
    )


def test_suggestions_can_be_turned_off(metaphors):
    metaphors.ada.upload(sentences(1, label="live"), predictions="rival")
    metaphors.set(method="rival")
    assert metaphors.ann.post("queue")["next"][0]["suggestion"]["label"] == "live"
    metaphors.set(show_suggestions=False)
    assert metaphors.ann.post("queue")["next"][0]["suggestion"] is None


def test_each_import_gets_its_share_of_a_full_audit_sample(metaphors):
    metaphors.set(audit_percent=15)
    metaphors.ada.upload(sentences(6000))
    decided = metaphors.rui.found(audit="yes")[:5]
    for number in decided:
        metaphors.ann.decide(number, "live")
    metaphors.ada.upload(sentences(2000, start=6001))
    sample = metaphors.rui.found(audit="yes")
    assert Counter(number > 6000 for number in sample) == {False: 375, True: 125}
    assert set(decided) <= set(sample)


def test_small_imports_add_up_to_the_audit_share(metaphors):
    metaphors.set(audit_percent=15)
    for number in range(20):
        metaphors.ada.upload(sentences(1, start=number))
    assert Item.objects.filter(audit=True).count() == 3


def test_an_item_that_comes_to_want_another_person_reaches_one_who_had_passed_it(metaphors):
    metaphors.ada.upload(sentences(2))
    assert (metaphors.ann.next(), numbers(work_through(metaphors.bob))) == ([1], [2])
    metaphors.set(people_per_item=2)
    assert metaphors.bob.next() == [1]
