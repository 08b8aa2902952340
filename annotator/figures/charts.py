"""Charts, as the numbers that the SVG templates draw."""

from dataclasses import dataclass, field
from textwrap import wrap
from typing import Any

import orjson
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from annotator.figures import captions
from annotator.figures.accuracy import SAMPLES, Curve
from annotator.figures.report import Report
from annotator.figures.tables import scores_of
from annotator.names import name_of
from classifier.translation import number, tr

# The plot's box inside a line chart of 440 by 270.
LEFT, TOP, WIDTH, HEIGHT = 48, 12, 376, 212
QUARTERS = (0, 0.25, 0.5, 0.75, 1)


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    template: str
    shapes: dict[str, Any] = field(default_factory=dict)
    note: str = ""

    def svg(self, *, is_alone: bool = False) -> str:
        """Alone, as a download, it carries the title and note that the page puts around it."""
        caption = [self.title, *wrap(self.note, 72)] if is_alone else []
        top = -16 * (len(caption) + is_alone)
        lines = [(top + 16 * place, line) for place, line in enumerate(caption, 1)]
        size = {"top": top, "full_height": self.shapes["height"] - top, "caption": lines}
        context = {"title": self.title, **size, **self.shapes}
        return SafeString(render_to_string(f"charts/{self.template}.svg", context))


def interval_chart(report: Report, sample: str) -> Chart:
    """A row for each method, and a panel each for precision, recall and F."""
    scores, left, width, gap, row = scores_of(report, sample, report.view.key), 130, 240, 40, 26
    measures = {"precision": tr("Precision"), "recall": tr("Recall"), "f": "F"}
    panels, marks = [], []
    for place, (measure, name) in enumerate(measures.items()):
        start = left + place * (width + gap)
        ticks = [(start + round(t * width), number(t, "g")) for t in QUARTERS]
        panels.append((start, name, ticks))
        for line, score in enumerate(scores.values()):
            value, interval = getattr(score, measure), getattr(score, f"{measure}_interval")
            if interval:
                x, low, high = (start + round(share * width) for share in (value, *interval))
                marks.append((x, 42 + line * row, low, high, number(value, ".3f")))
    bottom = 32 + len(scores) * row
    rows = [(46 + line * row, name_of(name)[:18]) for line, name in enumerate(scores)]
    shapes = {
        "panels": panels,
        "marks": marks,
        "rows": rows,
        "bottom": bottom,
        "height": bottom + 22,
    }
    return Chart(
        f"intervals-{sample}",
        f"{tr(report.view.title)}: {tr(SAMPLES[sample]).lower()}",
        "intervals",
        shapes,
        captions.size_of(scores) + " " + tr("Bars are 95% Wilson intervals."),
    )


def curve_chart(curve: Curve) -> Chart:
    points = [
        [*_at(recall, precision), t, round(precision, 3), round(recall, 3), round(f, 3)]
        for t, precision, recall, f in curve.points
    ]
    now = min(points, key=lambda point: abs(point[2] - (curve.threshold or 0.5)))
    shapes = {
        **_axes(tr("Recall"), tr("Precision"), [number(t, "g") for t in QUARTERS]),
        "line": " ".join(f"{point[0]},{point[1]}" for point in points),
        "baseline": _at(0, curve.always_live.precision or 0)[1],
        "handle": now[:2],
        "points": orjson.dumps(points).decode(),
        "threshold": now[2],
        "method": curve.method,
    }
    note = tr(
        "Precision and recall at each threshold, without the audit sample. The dashed line is"
        " the precision of always answering live."
    )
    return Chart(
        f"curve-{curve.method}",
        f"{curve.method}: {tr(curve.view.title).lower()}",
        "line",
        shapes,
        note,
    )


def learning_chart(report: Report, method: str) -> Chart | None:
    """The F of whichever model was in use after each try at learning."""
    tries = [
        (each["examples"], f)
        for each in report.trainings
        if each["method"] == method
        and (f := each["f_after" if each["accepted"] else "f_before"]) is not None
    ]
    if not tries:
        return None
    most = -(-max(examples for examples, _ in tries) // 20) * 20
    dots = [_at(examples / most, f) for examples, f in tries]
    shapes = {
        **_axes(tr("Gold items to learn from"), "F", [number(round(t * most)) for t in QUARTERS]),
        "line": " ".join(f"{x},{y}" for x, y in dots),
        "dots": dots,
    }
    note = tr("Each point is scored on items that its model never learned from.")
    return Chart(
        f"learning-{method}",
        tr("{method}: F as decisions accumulate", method=method),
        "line",
        shapes,
        note,
    )


def _at(across: float, up: float) -> tuple[int, int]:
    return LEFT + round(across * WIDTH), TOP + round((1 - up) * HEIGHT)


def _axes(x_name: str, y_name: str, x_labels: list[str]) -> dict[str, Any]:
    ticks = [
        (*_at(t, t), x_label, number(t, "g")) for t, x_label in zip(QUARTERS, x_labels, strict=True)
    ]
    return {"x_name": x_name, "y_name": y_name, "ticks": ticks, "height": 270}
