"""How well a project's people agree."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from annotator.ledger.counting import BOUNDARIES, MODES, PAIRS, RATINGS, Cell, read_counts
from annotator.models import Project
from annotator.reviewing.cards import member_names
from classifier.agreement import cohen_kappa, fleiss_kappa, krippendorff_alpha


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    items: int
    agreed: int
    kappa: float | None


@dataclass(frozen=True)
class Boundaries:
    """Over the pairs of answers that both say `idiom`."""

    pairs: int
    exact: float | None
    word_f: float | None


@dataclass(frozen=True)
class Coefficients:
    items: int
    alpha: float | None
    fleiss: float | None
    boundaries: Boundaries
    pairs: list[Pair]


@dataclass(frozen=True)
class Agreement(Coefficients):
    """On every first decision, and on those made without and with a suggestion."""

    blind: Coefficients
    assisted: Coefficients


def agreement_of(project: Project, *, with_pairs: bool) -> Agreement:
    counts = read_counts(project, RATINGS, BOUNDARIES, *[PAIRS] * with_pairs)
    names = member_names(project) if with_pairs else {}
    by_mode = {mode: _coefficients(mode, counts, names) for mode in MODES}
    return Agreement(**vars(by_mode["all"]), blind=by_mode["blind"], assisted=by_mode["assisted"])


def _coefficients(
    mode: str, counts: Mapping[str, Mapping[Cell, int]], names: Mapping[int, str]
) -> Coefficients:
    ratings = {cell[1:]: total for cell, total in counts[RATINGS].items() if cell[0] == mode}
    tables: defaultdict[tuple[str, str], dict[tuple[str, str], int]] = defaultdict(dict)
    for (own_mode, first, second, one, other), total in counts.get(PAIRS, {}).items():
        if own_mode == mode:
            tables[names[first], names[second]][one, other] = total
    pairs = [
        Pair(
            *people,
            sum(table.values()),
            sum(n for (a, b), n in table.items() if a == b),
            cohen_kappa(table),
        )
        for people, table in sorted(tables.items())
    ]
    compared, same, words, shared = (
        counts[BOUNDARIES].get((mode, n), 0) for n in ("pairs", "same", "words", "shared")
    )
    boundaries = Boundaries(
        compared, same / compared if compared else None, 2 * shared / words if words else None
    )
    return Coefficients(
        sum(ratings.values()), krippendorff_alpha(ratings), fleiss_kappa(ratings), boundaries, pairs
    )
