"""`evaluate`: scoring a space against rated pairs or analogies."""

import os
from typing import NamedTuple

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.arrays import F64, I64, Array, Mask
from cooc.base.errors import require_range
from cooc.model.space import Space
from cooc.query.benchmark_files import read_benchmark
from cooc.query.cosines import exact_cosines
from cooc.query.lookup import find_ids
from cooc.query.ranking import rounded
from cooc.query.search import nearest
from cooc.query.similarity import ANALOGY_SIGNS
from cooc.runtime.resources import Progress, Resources
from cooc.vectors.defaults import ANALOGY_WORDS


class Score(NamedTuple):
    benchmark: str
    metric: str
    score: float | None  # None if too few items could be used
    used: int
    total: int


@public
def evaluate(
    space: Space,
    benchmark: StrPath,
    *,
    max_vocab: int = ANALOGY_WORDS,
    encoding: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Score:
    """Spearman's ρ for a file of rated pairs, or the accuracy on a file of analogies.

    An item is used if all its words are known. Analogies know only the `max_vocab` commonest.
    """
    require_range("--max-vocab", max_vocab, 1)
    resources = Resources.of(threads, memory, progress)
    content = read_benchmark(benchmark, encoding)
    found = find_ids(space, [word for item in content.items for word in item])
    ids = np.array([-1 if i is None else i for i in found]).reshape(len(content.items), -1)

    known = np.zeros(len(space) + 1, bool)  # The extra place is that of -1.
    known[space.vocabulary.commonest(None if content.ratings else max_vocab)] = True
    usable = known[ids].all(axis=1)
    ids = ids[usable]
    if content.ratings:
        cosines = exact_cosines(space, ids[:, 0], ids[:, 1])
        metric, score = "spearman", _spearman(cosines.round(12), np.array(content.ratings)[usable])
    else:
        metric, score = "accuracy", _accuracy(space, ids, known[:-1], resources)
    score = None if score is None else float(rounded(np.array(score)))
    return Score(os.fspath(benchmark), metric, score, len(ids), len(content.items))


def _spearman(first: Array, second: Array) -> float | None:
    if len(first) < 2 or not np.ptp(first) or not np.ptp(second):
        return None
    return float(np.corrcoef(_mean_ranks(first), _mean_ranks(second))[0, 1])


def _mean_ranks(values: Array) -> F64:
    """As `scipy.stats.rankdata`, whose import takes longer than a whole evaluation."""
    ordered = np.sort(values)
    return (
        np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    ) / 2


def _accuracy(space: Space, questions: I64, known: Mask, resources: Resources) -> float | None:
    right = 0
    for answers in nearest(space, questions[:, :3], 1, known, resources, ANALOGY_SIGNS):
        right += int(np.count_nonzero(answers.words == questions[answers.queries, 3]))
    return right / len(questions) if len(questions) else None
