"""`drift`: the words whose company differs most between two corpora.

A word's profile in a corpus is how far each common context is from chance. Its two profiles never
agree fully, and for a rare word they hardly agree at all. So each word is judged against itself:
its pairs are pooled and dealt out to the two corpora again at random, which shows the agreement
to expect if nothing had changed. The score is how much of that is missing.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cooc.base.arguments import public
from cooc.base.arrays import F64, I64, divide_or_zero
from cooc.base.errors import DataError, require_range
from cooc.model.measures import Pairs, logdice
from cooc.model.rows import Cells, cut_bands
from cooc.model.space import Space
from cooc.query.collocation import RARE_PAIR
from cooc.query.ranking import best, best_if_sure, rounded
from cooc.runtime.resources import Progress, Resources
from cooc.vectors.association import Margins

_CONTEXTS = 500  # Rarer contexts say more about topics than about how a word is used.
_DAMPING = 0.3  # keeps a word with little agreement to lose from scoring high by chance
_MIN_COUNT_RANGE = 20, 100
_LEAST_JUDGED = 50  # words, however small the corpora
_DEALT_WORDS, _MOST_DEALS = 8000, 8
_TYPICAL_CONTEXTS = 5
_BAND_CELLS = 2**18  # fixed, because each band has its own random numbers


class Shift(NamedTuple):
    rank: int
    word: str
    score: float
    old: list[str]
    new: list[str]


@dataclass(frozen=True)
class _Corpus:
    space: Space
    cells: Cells
    margins: Margins
    ids: I64  # of the shared words

    def table(self, words: I64, contexts: I64) -> tuple[F64, F64]:
        """Observed and expected counts for some shared words and contexts."""
        rows, columns = self.ids[words], self.ids[contexts]
        observed = self.cells.take(rows).columns(columns).astype(np.float64)
        margins = self.margins
        pairs = Pairs(observed, margins.rows[rows, None], margins.columns[columns], margins.total)
        return observed, pairs.expected

    def typical_contexts(self, word: int) -> list[str]:
        row = self.cells.row(self.ids[word])
        pairs = self.margins.pairs(row, self.ids[[word]])
        sure = (pairs.observed > RARE_PAIR) & (pairs.observed > pairs.expected)
        chosen = best_if_sure(logdice(pairs), sure, _TYPICAL_CONTEXTS)
        return self.space.vocabulary.spell(row.indices[chosen])


@public
def drift(
    old: Space,
    new: Space,
    *,
    top: int = 20,
    min_count: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Shift]:
    """Rank the words of both corpora by how much their use differs, with typical contexts in each.

    Only words seen `min_count` times in each are judged: by default up to 100, by corpus size.
    """
    require_range("--top", top, 1)
    resources = Resources.of(threads, memory, progress)
    before, after = _align(old, new, min_count or _MIN_COUNT_RANGE[0], resources)
    counts = np.minimum(old.counts[before.ids], new.counts[after.ids])
    contexts = best(counts, _CONTEXTS)
    if min_count is None:
        usual = np.clip(counts[contexts].min(initial=2**62), *_MIN_COUNT_RANGE)
        min_count = int(counts[contexts[:_LEAST_JUDGED]].min(initial=usual))
    require_range("--min-count", min_count, 1)
    has_contexts = (old.norms[before.ids] > 0) & (new.norms[after.ids] > 0)
    words = np.flatnonzero((counts >= min_count) & has_contexts)
    if not len(words):
        raise DataError(
            f"No word occurs {min_count} times, with contexts, in both {old.name} and {new.name}. "
            "Lower --min-count, or use more text."
        )

    # A small corpus needs the average of several deals, and can afford it.
    deals = int(np.clip(_DEALT_WORDS // len(words), 1, _MOST_DEALS))

    def score(band: slice) -> F64:
        tables = before.table(words[band], contexts), after.table(words[band], contexts)
        return _lost_agreement(*tables[0], *tables[1], deals, seed=band.start)

    sizes = np.maximum(*(corpus.cells.sizes_of(corpus.ids[words]) for corpus in (before, after)))
    bands = cut_bands(sizes + 4 * _CONTEXTS, _BAND_CELLS)
    scores = rounded(np.concatenate(list(resources.run("Comparing", score, bands))))
    return [
        Shift(
            rank,
            old.vocabulary[before.ids[words[place]]],
            float(scores[place]),
            before.typical_contexts(words[place]),
            after.typical_contexts(words[place]),
        )
        for rank, place in enumerate(best(scores, top), 1)
    ]


def _align(old: Space, new: Space, min_count: int, resources: Resources) -> tuple[_Corpus, _Corpus]:
    cells = old.cells("drift", "counts"), new.cells("drift", "counts")
    comparable = "window", "weights", "tokenizer", "keep_case"
    old.origin.build.require_same(new.origin.build, comparable, f"{old.name} and {new.name}")
    before, after = _candidates(old, min_count), _candidates(new, min_count)
    shared = [(number, after[word]) for word, number in before.items() if word in after]
    old_ids, new_ids = np.array(shared, np.int64).reshape(-1, 2).T
    return (
        _Corpus(old, cells[0], Margins.of(old, resources), old_ids),
        _Corpus(new, cells[1], Margins.of(new, resources), new_ids),
    )


def _candidates(space: Space, min_count: int) -> dict[str, int]:
    """The ids of words that may be judged or be contexts. Most of a vocabulary is too rare."""
    least = min(min_count, np.sort(space.counts)[-10 * _CONTEXTS :][0])
    keep = space.counts >= least
    return dict(zip(space.vocabulary.only(keep).words, np.flatnonzero(keep).tolist(), strict=True))


def _lost_agreement(
    old: F64, old_expected: F64, new: F64, new_expected: F64, deals: int, seed: int
) -> F64:
    random = np.random.default_rng(seed)

    def agreement(first: F64, second: F64) -> F64:
        a, b = _residuals(first, old_expected), _residuals(second, new_expected)
        lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
        return divide_or_zero(np.einsum("ij,ij->i", a, b), lengths)

    pooled = old + new
    draws = np.ceil(pooled)  # Weighted counts are not whole, so their draws weigh less than 1.
    old_share = divide_or_zero(old_expected, old_expected + new_expected)

    def agreement_after_dealing() -> F64:
        dealt = pooled * divide_or_zero(random.binomial(draws.astype(int), old_share), draws)
        return agreement(dealt, pooled - dealt)

    by_chance = np.maximum(np.mean([agreement_after_dealing() for _ in range(deals)], axis=0), 0)
    return np.clip((by_chance - agreement(old, new)) / (by_chance + _DAMPING), 0, None)


def _residuals(observed: F64, expected: F64) -> F64:
    """Anscombe's square root gives rare and common contexts the same amount of noise."""
    return np.sqrt(observed + 3 / 8) - np.sqrt(expected + 3 / 8)
