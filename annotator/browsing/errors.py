"""The ways in which a stored prediction can differ from its gold, in SQL."""

from classifier.scoring import BOUNDARY_ERRORS

_NOT_IDIOM = "'colloquial', 'stereotype', 'proverb', 'none'"
IDIOM_ERRORS = {
    "missed": f"gold = 'idiom' AND label IN ('', {_NOT_IDIOM})",
    "spurious": f"gold IN ({_NOT_IDIOM}) AND label = 'idiom'",
    **{name: f"boundary = '{side}'" for side, name in BOUNDARY_ERRORS.items()},
}
METAPHOR_ERRORS = {
    "missed": (
        "gold IN ('live', 'metaphor') AND label IN ('', 'normal', 'literal')"
        " OR gold = 'dead' AND label IN ('', 'literal')"
    ),
    "spurious": "gold = 'literal' AND label IN ('live', 'dead', 'metaphor')",
    "wrong age": "gold = 'live' AND label = 'dead' OR gold = 'dead' AND label = 'live'",
}
