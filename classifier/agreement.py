"""Agreement between people on nominal labels, from counts. None means undefined."""

from collections import Counter, defaultdict
from collections.abc import Mapping

Ratings = Mapping[tuple[str, ...], int]
"""How many items got each combination of two or more labels."""


def cohen_kappa(pairs: Mapping[tuple[str, str], int]) -> float | None:
    """For two people, from how often each pair of their labels met on an item."""
    items = sum(pairs.values())
    first: Counter[str] = Counter()
    second: Counter[str] = Counter()
    for (one, other), count in pairs.items():
        first[one] += count
        second[other] += count
    if not items:
        return None
    observed = sum(count for (one, other), count in pairs.items() if one == other) / items
    return _beyond_chance(observed, sum(first[label] * second[label] for label in first) / items**2)


def fleiss_kappa(ratings: Ratings) -> float | None:
    """Each item weighs the same, however many people saw it."""
    items = sum(ratings.values())
    if not items:
        return None
    shares: defaultdict[str, float] = defaultdict(float)
    for labels, count in ratings.items():
        for label in labels:
            shares[label] += count / len(labels) / items
    observed = sum(count * _agreeing_share(labels) for labels, count in ratings.items()) / items
    return _beyond_chance(observed, sum(share**2 for share in shares.values()))


def krippendorff_alpha(ratings: Ratings) -> float | None:
    totals: Counter[str] = Counter()
    for labels, count in ratings.items():
        for label in labels:
            totals[label] += count
    values = totals.total()
    if not values:
        return None
    agreeing = sum(
        count * len(labels) * _agreeing_share(labels) for labels, count in ratings.items()
    )
    expected = sum(total * (total - 1) for total in totals.values()) / (values * (values - 1))
    return _beyond_chance(agreeing / values, expected)


def _agreeing_share(labels: tuple[str, ...]) -> float:
    agreeing = sum(count * (count - 1) for count in Counter(labels).values())
    return agreeing / (len(labels) * (len(labels) - 1))


def _beyond_chance(observed: float, expected: float) -> float | None:
    return None if expected > 1 - 1e-12 else (observed - expected) / (1 - expected)
