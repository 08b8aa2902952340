"""What a figure rests on, in sentences that can stand under it in a paper."""

from collections.abc import Mapping

from annotator.figures.accuracy import AUDIT
from annotator.figures.report import Report
from annotator.names import name_of
from classifier.files.records import MODEL_LABELLED
from classifier.scoring import Score
from classifier.translation import tr, tr_count, translatable

INTERVALS = translatable("Ranges are 95% Wilson intervals.")


def size_of(scores: Mapping[str, Score]) -> str:
    items = max((score.items for score in scores.values()), default=0)
    return tr_count("{count:,} gold item.", "{count:,} gold items.", items)


def basis_of(report: Report, sample: str) -> str:
    """Which gold the methods are scored on, and what may bias it."""
    if sample == AUDIT:
        sentences = [
            tr(
                "The audit sample is drawn at random, shown without suggestions and left out of"
                " training, which makes its scores the least biased."
            )
        ]
    else:
        sentences = [tr("Labels given with a suggestion in view may favour the method behind it.")]
    if report.origin:
        sentences.append(tr("Gold is limited to one origin: {name}.", name=name_of(report.origin)))
    elif MODEL_LABELLED in report.gold_by_origin:
        sentences.append(tr("The gold includes model-labelled items."))
    if report.disputes:
        sentences.append(
            tr_count(
                "The project has {count:,} disputed item, which is not scored.",
                "The project has {count:,} disputed items, which are not scored.",
                report.disputes,
            )
        )
    return " ".join(sentences)
