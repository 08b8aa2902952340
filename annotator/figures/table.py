"""A table of figures, and its spellings as CSV, LaTeX and Markdown."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field

from django.utils.text import slugify

from classifier.files.formats.delimited import guard_formulas
from classifier.scoring import Interval
from classifier.translation import number, tr

ROWS_ON_A_PAGE = 35
LONGEST_UNWRAPPED = 28
_LATEX_WORDS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX_SIGNS = {"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "–": "--"}
_LATEX = str.maketrans(
    {**{sign: f"\\{sign}" for sign in "&%$#_{}"}, **_LATEX_WORDS, **_LATEX_SIGNS}
)


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Linked:
    """A cell that opens the items behind it."""

    value: str | int
    filters: dict[str, str] = field(default_factory=dict)
    shade: int = 0
    """From 0 to 4, for a matrix."""


Cell = str | int | float | Estimate | Linked | None


def spell(cell: Cell) -> str:
    match cell:
        case None:
            return tr("undefined")
        case Estimate(value, (low, high)):
            return tr("{value:.3f} [{low:.2f}, {high:.2f}]", value=value, low=low, high=high)
        case Estimate(value) | Linked(value):
            return spell(value)
        case float():
            return number(cell, ".3f")
        case int():
            return number(cell)
    return str(cell)


@dataclass(frozen=True)
class Table:
    """The first column names the row, and the others hold numbers."""

    key: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def as_csv(self) -> str:
        """An estimate takes three columns: its value and its interval's ends."""
        out = io.StringIO()
        first = self.rows[0] if self.rows else [None] * len(self.columns)
        ends = [("", " low", " high") if isinstance(cell, Estimate) else ("",) for cell in first]
        header = [name + end for name, own in zip(self.columns, ends, strict=True) for end in own]
        rows: list[Sequence[str | float]] = [
            [value for cell in row for value in _csv_values(cell)] for row in (header, *self.rows)
        ]
        guard_formulas(rows)
        csv.writer(out).writerows(rows)
        return out.getvalue()

    def as_latex(self) -> str:
        """Set to fit the text of an ordinary article. A long table runs over several pages."""
        wraps = any(len(spell(row[0])) > LONGEST_UNWRAPPED for row in self.rows)
        names = r"p{0.35\linewidth}" if wraps else "l"
        alignment = "{" + names + "r" * (len(self.columns) - 1) + "}"
        size = r"\footnotesize\setlength{\tabcolsep}{3pt}" if len(self.columns) > 6 else r"\small"
        words = f"{self.title}. {self.note}".strip().translate(_LATEX)
        caption = rf"\caption{{{words}}}\label{{tab:{slugify(self.key)}}}"
        head = [r"  \toprule", *_latex_lines(self.columns), r"  \midrule"]
        body = [*(line for row in self.rows for line in _latex_lines(row)), r"  \bottomrule"]
        if len(self.rows) > ROWS_ON_A_PAGE:
            packages = "booktabs,longtable"
            opening = ["{" + size, r"\begin{longtable}" + alignment, caption + r" \\"]
            lines = [*opening, *head, r"  \endfirsthead", *head, r"  \endhead", *body]
            lines += [r"\end{longtable}}"]
        else:
            packages = "booktabs"
            opening = [r"\begin{table}", r"\centering" + size, r"\begin{tabular}" + alignment]
            lines = [*opening, *head, *body, r"\end{tabular}", caption, r"\end{table}"]
        needs = rf"% Needs \usepackage[T1]{{fontenc}} and \usepackage{{{packages}}}"
        return "\n".join([needs, *lines, ""])

    def as_markdown(self) -> str:
        """Padded, so that it also reads well in a terminal."""
        lines = [
            [re.sub(r"([|<\\])", r"\\\1", " ".join(spell(c).split())) for c in row]
            for row in (self.columns, *self.rows)
        ]
        first, *others = (max(3, *map(len, column)) for column in zip(*lines, strict=True))
        lines.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
        body = (
            "| " + " | ".join([name.ljust(first), *map(str.rjust, cells, others)]) + " |"
            for name, *cells in lines
        )
        return "\n".join([f"### {self.title}", "", *body, *(["", self.note] if self.note else [])])


def _latex_lines(row: Sequence[Cell]) -> list[str]:
    """Intervals stand under their values, since beside them a row is wider than the page."""
    values, intervals = [], []
    for cell in row:
        value, interval = astuple(cell) if isinstance(cell, Estimate) else (cell, None)
        values.append(spell(value).translate(_LATEX))
        ends = "--".join(number(end, ".2f") for end in interval or ())
        intervals.append(ends and rf"{{\scriptsize {ends}}}")
    return [rf"  {' & '.join(line)} \\" for line in (values, intervals) if any(line)]


def _csv_values(cell: Cell) -> list[str | float]:
    match cell:
        case Estimate(value, interval):
            return [
                plain
                for part in (value, *(interval or (None, None)))
                for plain in _csv_values(part)
            ]
        case Linked(value):
            return _csv_values(value)
        case int() | float():
            return [round(cell, 4)]
    return [spell(cell)]
