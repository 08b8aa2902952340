"""From an item to the options that the ranker chooses among."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from sys import intern

from classifier.corpus.index import Corpus
from classifier.idioms.learned import grammar
from classifier.idioms.learned.association import Association
from classifier.idioms.learned.candidates import propose
from classifier.idioms.learned.known import Known
from classifier.idioms.learned.lexicon import Lexicon, Source, starter_lexicon
from classifier.idioms.learned.matching import Match, find_matches
from classifier.idioms.learned.recurrence import MOST_NEIGHBOURS, Recurrence, Recurring
from classifier.idioms.learned.window import Kind, Places, Window, windows
from classifier.idioms.learned.words import get_analyser
from classifier.idioms.markers import MarkerSet, default_marker_names
from classifier.idioms.paper import Marked, marked
from classifier.items import Item
from classifier.methods import Setup

REMEMBERED_ITEMS = 2_500
NO_IDIOM: Places = ()

Features = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Options:
    features: dict[Places, Features]
    """Of each candidate, and first of NO_IDIOM."""
    known: Known


@dataclass
class Reading:
    """All that is known of an item before any weights or gold come in."""

    window: Window
    language: str
    matches: list[Match]
    association: Association | None
    recurring: Recurring | None
    _forms: dict[Places, Features] = field(default_factory=dict, init=False)
    _usages: dict[Places, Features] = field(default_factory=dict, init=False)

    def options(self, more: Iterable[Match] = (), hidden: frozenset[str] = frozenset()) -> Options:
        known = Known(self.window, [*more, *self.matches], starter_lexicon(self.language), hidden)
        features = {NO_IDIOM: (*grammar.no_idiom(self.window, self.language), *known.no_idiom())}
        for places in dict.fromkeys((*known.proposals(), *propose(self.window))):
            # Counts add nothing to what a list says of a phrase, and low ones mislead.
            usage = () if known.best_whole(places) else self._usage(places)
            signs = (*usage, *known.candidate(places))
            features[places] = (*self._form(places), *signs, *self._by_marker(signs))
        return Options(features, known)

    def _by_marker(self, signs: Features) -> Features:
        """Lets a sign count differently by each marker. By "tzw.", terms recur as idioms do."""
        kind = self.window.kind
        return () if kind is Kind.PROVERBIAL else tuple(intern(f"{kind}: {s}") for s in signs)

    def _form(self, places: Places) -> Features:
        if places not in self._forms:
            found = grammar.candidate(self.window, self.language, places)
            self._forms[places] = tuple(map(intern, found))
        return self._forms[places]

    def _usage(self, places: Places) -> Features:
        if places not in self._usages:
            found = [*self.association.candidate(places)] if self.association else []
            found += self.recurring.candidate(places) if self.recurring else []
            found += grammar.unlisted(self.window, places)
            self._usages[places] = tuple(map(intern, found))
        return self._usages[places]


class Reader:
    """Reads items with a project's resources, and remembers the latest for cross-validation."""

    def __init__(self, setup: Setup) -> None:
        self.language = setup.language
        self._markers = MarkerSet(setup.language, default_marker_names(setup.language))
        self.analyser = get_analyser(setup.language)
        self.corpus = Corpus(setup.corpora, setup.language) if setup.corpora else None
        imported = Lexicon(self.analyser, {Source.IMPORTED: setup.lexicon})
        self._lexicons = imported, starter_lexicon(setup.language)
        self._neighbours: Callable[[], Iterable[Item]] = setup.neighbours
        self._remembered: dict[Item, Reading | None] = {}

    def read(self, items: Sequence[Item]) -> Iterator[Reading | None]:
        """None for an item with no marker."""
        for start in range(0, len(items), REMEMBERED_ITEMS // 10):
            batch = [Item(i.text, i.focus) for i in items[start : start + REMEMBERED_ITEMS // 10]]
            readings = {
                item: self._remembered.pop(item) for item in batch if item in self._remembered
            }
            readings |= self._read_new([item for item in batch if item not in readings])
            self._remembered |= readings
            for oldest in list(self._remembered)[:-REMEMBERED_ITEMS]:
                del self._remembered[oldest]
            yield from (readings[item] for item in batch)

    def _read_new(self, items: list[Item]) -> dict[Item, Reading | None]:
        found = {item: snippet for item in items if (snippet := marked(item, self._markers))}
        snippets = list(found.values())
        readings = map(self._reading, snippets, windows(snippets, self.analyser))
        return dict.fromkeys(items) | dict(zip(found, readings, strict=True))

    def _reading(self, item: Marked, window: Window) -> Reading:
        snippet = [token.text for token in item.snippet.tokens if not token.is_quote]
        return Reading(
            window,
            self.language,
            [match for lexicon in self._lexicons for match in find_matches(window, lexicon)],
            Association(window, snippet, self.corpus) if self.corpus else None,
            self._recurrence.around(item, window),
        )

    @cached_property
    def _recurrence(self) -> Recurrence:
        neighbours = islice(self._neighbours(), MOST_NEIGHBOURS)
        snippets = filter(None, (marked(item, self._markers) for item in neighbours))
        return Recurrence(snippets, self.analyser)
