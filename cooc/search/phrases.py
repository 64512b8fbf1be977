"""`phrases`: runs of words that behave as one."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cooc.base.arguments import Size, StrPath, public
from cooc.base.arrays import F64, I32, I64, Mask
from cooc.base.errors import require_range
from cooc.base.ranking import as_rows, rounded
from cooc.model.corpus import SENTENCE
from cooc.model.index import Index
from cooc.model.measures import Pairs, npmi, pmi
from cooc.runtime.budget import Lookup
from cooc.runtime.resources import Progress, Resources
from cooc.search.runs import RunCounter, Runs, runs_as_text
from cooc.search.scope import Scope

LONGEST = 4
LEAST_NPMI = 0.5
# Pairs of very common words, such as `have been` and `did not`, reach 0.7 by grammar alone.
# So below that, a phrase must also be 2⁷ = 128 times as common as chance, which they cannot be.
SURE_NPMI, LEAST_PMI = 0.7, 7
FRAGMENT_SHARE = 2 / 3  # of a run's occurrences that lie in one longer phrase
LEAST_DEFAULT_COUNT = 5
TOKENS_PER_DEFAULT_COUNT = 10**6

_BYTES_PER_RUN = 160  # its words, its counts, and the arrays that score it


class Phrase(NamedTuple):
    phrase: str
    count: int  # type: ignore[assignment]
    score: float


@public
def phrases(
    index: Index,
    *,
    min_count: Size | None = None,
    top: int | None = None,
    where: str | Iterable[str] | None = None,
    lemma: bool | None = None,
    pos: str | Iterable[str] | None = None,
    stopwords: StrPath | Iterable[str] | None = None,
    min_docs: int = 1,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Phrase]:
    """Runs of two to four words that behave as one, such as "new york", the surest first.

    The score is NPMI × log₂(1 + count), so it is high for a phrase that is both tight and common.
    The NPMI is that of the phrase's two sides, at the cut where it is lowest.

    Args:
        index: From `index` or `load_index`.
        min_count: The fewest occurrences. The default is one in a million tokens, and at least 5.
        top: List only so many. The default is all.
        where: Read only documents that meet these conditions, such as "year<1880".
        lemma: Use dictionary forms. The default is as the index was made.
        pos: Every word must have one of these parts of speech, such as "ADJ,NOUN".
        stopwords: No word may be one of these (a file, or a list).
        min_docs: List only phrases that occur in this many documents.
        threads: How many to use. The default is every core.
        memory: The most to use, such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    for option, value in [("--min-count", min_count), ("--top", top), ("--min-docs", min_docs)]:
        if value is not None:
            require_range(option, value, 1)
    scope = Scope.of(index, Resources.of(threads, memory, progress), where, lemma, pos, stopwords)
    min_count = min_count or max(LEAST_DEFAULT_COUNT, scope.tokens // TOKENS_PER_DEFAULT_COUNT)
    table = _RunTable(scope, min_count)

    found: list[Phrase] = []
    for length in range(2, LONGEST + 1):
        runs = table.runs[length]
        scores = rounded(table.npmi[length] * np.log2(1 + runs.counts))
        is_phrase = table.is_bound[length] & ~table.is_fragment(length)
        chosen = np.flatnonzero(is_phrase & (runs.documents >= min_docs))
        texts, counts = runs_as_text(scope, runs.words[chosen]), runs.counts[chosen].tolist()
        found += as_rows(Phrase, texts, counts, scores[chosen].tolist())
    found.sort(key=lambda row: (-row.score, row.phrase))
    return found[:top]


class _RunTable:
    """Every run that occurs `min_count` times. Any run inside one of those does so too.

    The runs of each length are sorted by a key: the number of the run without its last word, above
    that word's id. So a run is found with one binary search for each word after its first.
    """

    def __init__(self, scope: Scope, min_count: int) -> None:
        self._tokens = float(scope.tokens)
        self._counts = {1: scope.frequencies}
        self._keys: dict[int, I64] = {}
        self.runs: dict[int, Runs] = {}
        self.npmi: dict[int, F64] = {}
        self.is_bound: dict[int, Mask] = {}  # whether a run's words hold together as a phrase's do
        for length, runs in _count_runs(scope, min_count).items():
            keys = self._key_of(runs.words)
            order = np.argsort(keys)
            self._keys[length], self.runs[length] = keys[order], runs.only(order)
            self._counts[length] = self.runs[length].counts
            cut = self._weakest_cut(self.runs[length])
            self.npmi[length] = npmi(cut)
            is_surprising = rounded(pmi(cut)) >= LEAST_PMI
            self.is_bound[length] = rounded(self.npmi[length]) >= np.where(
                is_surprising, LEAST_NPMI, SURE_NPMI
            )

    def _key_of(self, words: I32) -> I64:
        return self._numbers(words[:, :-1]) << 32 | words[:, -1]

    def _numbers(self, words: I32) -> I64:
        """The number of each of some runs among all runs of that length."""
        if words.shape[1] == 1:
            return words[:, 0].astype(np.int64)
        return self._keys[words.shape[1]].searchsorted(self._key_of(words))

    def _count_of(self, words: I32) -> F64:
        return self._counts[words.shape[1]][self._numbers(words)].astype(np.float64)

    def _weakest_cut(self, runs: Runs) -> Pairs:
        """For `new york city`, the commoner sides: (new, york city) or (new york, city)."""
        cuts = range(1, runs.words.shape[1])
        lefts = np.array([self._count_of(runs.words[:, :cut]) for cut in cuts])
        rights = np.array([self._count_of(runs.words[:, cut:]) for cut in cuts])
        weakest = (lefts * rights).argmax(axis=0), np.arange(len(runs.counts))
        return Pairs(runs.counts.astype(np.float64), lefts[weakest], rights[weakest], self._tokens)

    def is_fragment(self, length: int) -> Mask:
        """Whether a run mostly occurs in one longer phrase, as `de janeiro` does."""
        longer = self.runs[length + 1].only(self.is_bound[length + 1])
        is_fragment = np.zeros(len(self._counts[length]), bool)
        for inner in map(self._numbers, (longer.words[:, :-1], longer.words[:, 1:])):
            is_fragment[inner[longer.counts >= FRAGMENT_SHARE * self._counts[length][inner]]] = True
        return is_fragment


def _count_runs(scope: Scope, min_count: int) -> dict[int, Runs]:
    """Runs one word longer than any phrase are counted too, since they expose fragments."""
    batches: dict[int, list[Runs]] = {length: [] for length in range(2, LONGEST + 2)}
    size = 0
    # Half of all pairs are common, but few runs of three. So those can vouch for the longer ones.
    for length, longest in [(2, 2), (3, LONGEST + 1)]:
        counter = RunCounter(scope, length, SENTENCE, min_count, groups=None)
        for runs in counter.count(np.array([min_count]), longer=longest - length):
            # If they do not fit, the rest are only measured, for advice that is right at once.
            size += _BYTES_PER_RUN * len(runs.counts)
            if size <= scope.resources.share(Lookup.RESULTS):
                batches[runs.words.shape[1]].append(runs)
        del counter  # Its sketch makes way for the next.
    what = f"Finding phrases with --min-count {min_count}"
    scope.resources.reserve(0, what, (Lookup.RESULTS, size))
    return {length: Runs.joined(kept) for length, kept in batches.items()}
