import pytest

from classifier.metaphors.screen import objection
from classifier.wording import in_english


@pytest.mark.parametrize(
    "text",
    [
        "bright idea",
        "quixotic blogosphere",
        "Ca n't fail to be entertaining .",
        "I don’t.",
        "Wałęsa met Gorbachev in Gdańsk.",
        "TIME IS MONEY",
        "Her inbox is a swamp 🐊",
    ],
)
def test_english_passes(text):
    assert objection(text) is None


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (" \n", "no words"),
        ("12 + 3 = 15", "no words"),
        ("word " * 401, "2,005 characters"),
        ("the \ud800 and it", "broken"),
        ("To przysłowiowa bułka z masłem.", "English"),
        ("Die Zeit ist ein Dieb.", "English"),
        ("Le temps est un voleur.", "English"),
        ("El tiempo es oro.", "English"),
        ("Время — деньги.", "English"),
        ("时间是小偷", "English"),
    ],
)
def test_other_text_gets_a_reason(text, why):
    assert why in in_english(objection(text))
