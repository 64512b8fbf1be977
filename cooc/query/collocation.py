"""`collocates` and `compare`: the company that words keep."""

from typing import NamedTuple

import numpy as np

from cooc.base.arguments import public
from cooc.base.arrays import Array, Mask
from cooc.base.errors import require_choice, require_range
from cooc.model.measures import MEASURES, Pairs, log_likelihood, logdice
from cooc.model.space import Space
from cooc.query.lookup import OnError, Words, resolve
from cooc.query.ranking import as_rows, best, best_if_sure, rounded
from cooc.runtime.resources import Progress, Resources
from cooc.vectors.association import Margins

_SIGNIFICANT = 3.84  # G² at p = 0.05
RARE_PAIR = 2  # A count up to this is thin evidence.
_LEANING = 2  # A context belongs to one word if its share there is this many times as large.


class Collocate(NamedTuple):
    query: str
    rank: int
    word: str
    score: float
    count: float  # type: ignore[assignment]
    expected: float


class Contrast(NamedTuple):
    side: str
    context: str
    score_a: float
    score_b: float


@public
def collocates(
    counts: Space,
    words: Words,
    *,
    measure: str = "logdice",
    top: int = 10,
    min_pairs: float = 1,
    on_error: OnError = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Collocate]:
    """The words that occur near one word or each of many, ranked by an association measure."""
    require_choice("--measure", measure, MEASURES)
    require_range("--top", top, 1)
    require_range("--min-pairs", min_pairs, 0)
    cells = counts.cells("collocates", "counts")
    margins = Margins.of(counts, Resources.of(threads, memory, progress))
    found: list[Collocate] = []
    for word_id in resolve(counts, words, on_error):
        row = cells.row(word_id)
        # A cell of weighted counts can be below 1, but its pair was still seen once.
        row = row.where(row.data >= min_pairs) if min_pairs > 1 else row
        pairs = margins.pairs(row, word_id[None])
        scores = MEASURES[measure](pairs)
        chosen = best(scores, top)
        found += as_rows(
            Collocate,
            [counts.vocabulary[word_id]] * len(chosen),
            range(1, len(chosen) + 1),
            counts.vocabulary.spell(row.indices[chosen]),
            rounded(scores[chosen]).tolist(),
            row.data[chosen].round(6).tolist(),
            rounded(pairs.expected[chosen]).tolist(),
        )
    return found


@public
def compare(
    counts: Space,
    a: str,
    b: str,
    *,
    top: int = 10,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Contrast]:
    """The contexts that two words share, then those typical of each alone, scored by logDice."""
    require_range("--top", top, 1)
    cells = counts.cells("compare", "counts")
    ids = resolve(counts, [a, b])
    margins = Margins.of(counts, Resources.of(threads, memory, progress))
    observed = cells.take(ids).dense(len(cells)).astype(np.float64)
    contexts = np.flatnonzero(observed.any(axis=0))
    observed, sizes = observed[:, contexts], margins.rows[ids, None]

    pairs = Pairs(observed, sizes, margins.columns[contexts], margins.total)
    with np.errstate(divide="ignore"):
        scores = np.maximum(logdice(pairs), 0)  # An unseen pair scores 0.
    attracted = observed > pairs.expected
    shares = observed / sizes
    leaning = shares > _LEANING * shares[::-1]
    # Here the table is the two words against this context and all others.
    contrast = log_likelihood(Pairs(observed, sizes, observed.sum(axis=0), float(sizes.sum())))
    telling = (observed > RARE_PAIR) & (contrast > _SIGNIFICANT)

    def side(name: str, eligible: Mask, sure: Mask, merit: Array) -> list[Contrast]:
        places = np.flatnonzero(eligible)
        chosen = places[best_if_sure(merit[places], sure[places], top)]
        words = counts.vocabulary.spell(contexts[chosen])
        return as_rows(Contrast, [name] * len(words), words, *rounded(scores[:, chosen]).tolist())

    shared = attracted[0] & attracted[1] & ~(leaning & telling).any(axis=0)
    both = side("both", shared, observed.min(axis=0) > RARE_PAIR, scores.min(axis=0))
    alone = attracted & leaning & ~shared
    return both + [
        row for i, name in enumerate("ab") for row in side(name, alone[i], telling[i], scores[i])
    ]
