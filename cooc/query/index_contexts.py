"""A query's contexts from an index, which are counted on the spot."""

import numpy as np

from cooc.model.measures import Pairs
from cooc.query.word_contexts import Contexts
from cooc.search.scope import Scope
from cooc.search.windows import Window, count_windows


def counted_contexts(scope: Scope, query: str, window: Window, boundary: str) -> Contexts:
    """The 2×2 table counts tokens: in the query's windows or not, and this word or another."""
    found = count_windows(scope, query, window, boundary)
    size = float(found.window_tokens)
    pairs = Pairs(
        observed=found.counts.astype(np.float64),
        row=np.array([size]),
        column=found.frequencies.astype(np.float64),
        total=float(scope.tokens),
        frequencies=(found.frequencies + found.matches).astype(np.float64),
    )
    return Contexts(
        query,
        size,
        scope.vocabulary,
        found.ids,
        found.counts,
        pairs,
        found.frequencies,
        found.documents,
    )
