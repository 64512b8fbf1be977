"""How much a word's use differs between two corpora, beyond what chance would give.

A word's profile in a corpus is how far each common context is from its expected count. Its two
profiles never agree fully, and for a rare word they hardly agree at all. So each word is judged
against itself: its pairs are pooled and dealt out to the two corpora again at random, which shows
the agreement to expect if nothing had changed. The score is how much of that is missing.

If the profiles would agree at 0.9 by chance and really agree at 0.3, the score is
(0.9 − 0.3) / (0.9 + 0.3) = 0.5.
"""

import numpy as np

from cooc.base.arrays import F64, I64, divide_or_zero
from cooc.model.measures import Pairs

_DAMPING = 0.3  # keeps a word with little agreement to lose from scoring high by chance


def lost_agreement(old: Pairs, new: Pairs, deals: int, seeds: I64) -> F64:
    """The score of each word. Both tables have a row for each word and a column for each context.

    Each word has its own seed, so that its score does not depend on the words judged with it.
    """
    randoms = [np.random.default_rng(seed) for seed in seeds.tolist()]

    def agreement(old_counts: F64, new_counts: F64) -> F64:
        a, b = _profiles(old_counts, old.expected), _profiles(new_counts, new.expected)
        lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
        return divide_or_zero(np.einsum("ij,ij->i", a, b), lengths)

    pooled = old.observed + new.observed
    draws = np.ceil(pooled).astype(np.int64)  # A weighted count of 2.4 is dealt as 3 draws of 0.8.
    old_share = divide_or_zero(old.expected, old.expected + new.expected)

    def agreement_after_dealing() -> F64:
        to_old = [random.binomial(draws[row], old_share[row]) for row, random in enumerate(randoms)]
        dealt = pooled * divide_or_zero(np.array(to_old), draws)
        return agreement(dealt, pooled - dealt)

    by_chance = np.maximum(np.mean([agreement_after_dealing() for _ in range(deals)], axis=0), 0)
    lost = by_chance - agreement(old.observed, new.observed)
    return np.maximum(lost / (by_chance + _DAMPING), 0)


def _profiles(observed: F64, expected: F64) -> F64:
    """Anscombe's √(x + ⅜) gives rare and common contexts the same amount of noise."""
    return np.sqrt(observed + 3 / 8) - np.sqrt(expected + 3 / 8)
