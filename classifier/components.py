"""Both detectors as spaCy pipeline components.

spaCy imports this through entry points whenever it makes any pipeline, so it loads nothing more.
"""

from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from classifier.library import Finding


class MetaphorComponent:
    """Puts each sentence's figurative words in `doc.spans["metaphors"]`."""

    def __init__(self, nlp: Language, method: str, threshold: float | None) -> None:
        from classifier.tasks import METAPHORS, checked_language

        checked_language(METAPHORS, nlp.lang or "")
        self.method, self.threshold = method, threshold

    def __call__(self, doc: Doc) -> Doc:
        from classifier.library import find_metaphors

        # On a copy, since a parser later in the pipeline would keep to these boundaries.
        split = doc if doc.has_annotation("SENT_START") else Sentencizer()(doc.copy())
        sentences = [sentence for sentence in split.sents if sentence.text.strip()]
        findings = find_metaphors(
            [sentence.text for sentence in sentences], method=self.method, threshold=self.threshold
        )
        doc.spans["metaphors"] = [
            _span(doc, finding, sentence.start_char)
            for sentence, finding in zip(sentences, findings, strict=True)
            if finding.label in ("live", "dead")
        ]
        return doc


class IdiomComponent:
    """Puts the idioms that markers point to in `doc.spans["idioms"]`."""

    def __init__(
        self,
        nlp: Language,
        method: str,
        threshold: float | None,
        markers: list[str] | None,
        corpus: list[str],
    ) -> None:
        from classifier.tasks import IDIOMS, checked_language

        self.language = checked_language(IDIOMS, nlp.lang or "")
        self.method, self.threshold, self.markers, self.corpus = method, threshold, markers, corpus

    def __call__(self, doc: Doc) -> Doc:
        from classifier.library import find_idioms

        findings = find_idioms(
            doc.text,
            language=self.language,
            method=self.method,
            threshold=self.threshold,
            markers=self.markers,
            corpus=self.corpus,
        )
        doc.spans["idioms"] = [_span(doc, one, 0) for one in findings if one.label == "idiom"]
        return doc


@Language.factory(
    "figura_metaphors", default_config={"method": "", "threshold": None}, assigns=["doc.spans"]
)
def make_metaphors(
    nlp: Language, name: str, method: str, threshold: float | None
) -> MetaphorComponent:
    return MetaphorComponent(nlp, method, threshold)


@Language.factory(
    "figura_idioms",
    default_config={"method": "", "threshold": None, "markers": None, "corpus": []},
    assigns=["doc.spans"],
)
def make_idioms(
    nlp: Language,
    name: str,
    method: str,
    threshold: float | None,
    markers: list[str] | None,
    corpus: list[str],
) -> IdiomComponent:
    return IdiomComponent(nlp, method, threshold, markers, corpus)


def _span(doc: Doc, finding: "Finding", offset: int) -> Span:
    """From the first word to the last. Its extensions are plain values, which a DocBin can hold."""
    words = [
        doc.char_span(offset + start, offset + end, alignment_mode="expand")
        for start, end in finding.words or [(0, len(finding.text))]
    ]
    tokens = sorted({token.i for word in words for token in word or ()})
    span = Span(doc, tokens[0], tokens[-1] + 1, finding.label or "")
    span._.figura_tokens = tokens
    span._.figura_score = finding.score
    span._.figura_evidence = [reason.text for reason in finding.evidence]
    return span


for _name in "figura_tokens", "figura_score", "figura_evidence":
    Span.set_extension(_name, default=None, force=True)
