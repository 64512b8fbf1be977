"""`evaluate`: scoring a space against rated pairs, analogies or neighbour lists."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.arrays import F64, I64, Array, Mask
from cooc.base.errors import require_range
from cooc.base.ranking import rounded
from cooc.model.space import Space
from cooc.query.benchmark_files import Benchmark, read_benchmark
from cooc.query.lookup import find_ids
from cooc.query.nearest import nearest
from cooc.query.neighbours import ANALOGY_SIGNS, Asker
from cooc.query.planning import reserve
from cooc.query.similarity import pair_cosines
from cooc.readers.sources import named_source
from cooc.runtime.resources import Progress, Resources
from cooc.vectors.defaults import ANALOGY_WORDS

_LISTED = 10  # neighbours of each word, for precision@10
_UNKNOWN = -1  # in place of an id
_BYTES_PER_FILE_BYTE = 32  # A benchmark is held whole, as lines, as cells and as ids.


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
    columns: str | Iterable[str | int] | None = None,
    max_vocab: int = ANALOGY_WORDS,
    encoding: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Score:
    """Score a space on one benchmark, as a row of (benchmark, metric, score, used, total).

    Rated pairs get Spearman's ρ, and analogies the share of right first answers. Neighbour lists
    get precision@10: the share of each word's ten neighbours, as `similar` gives them, that are on
    its list. Only items whose words are known are used. With too few, the score is None.

    Args:
        space: Counts, PPMI weights or vectors.
        benchmark: A table. Each row has two words and a rating, or the four words of an analogy,
            or a word and then its relatives with spaces between them.
        columns: Which columns those are, by their titles or by numbers from 1, such as
            "word1,word2,mean" or [2, 3, 4]. It is needed only if the table leaves a doubt.
        max_vocab: Analogies know only this many of the commonest words.
        encoding: Of the benchmark. The default is UTF-8.
        threads: How many to use. By default, all usable cores.
        memory: The most to use: bytes, or a size such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    require_range("--max-vocab", max_vocab, 1)
    name = os.fspath(benchmark)
    file_bytes = _BYTES_PER_FILE_BYTE * (named_source(benchmark).size or 0)
    resources = Resources.of(threads, memory, progress)
    # The file's cost goes in unchecked, so that one refusal covers both it and the search.
    budget = replace(resources.budget, fixed=resources.budget.fixed + file_bytes)
    resources = replace(resources, budget=budget)
    reserve(space, _LISTED, resources)

    if columns is not None:
        columns = columns.split(",") if isinstance(columns, str) else list(columns)
    content = read_benchmark(benchmark, encoding or "utf-8", columns)
    items = _as_ids(space, content)
    if content.kind == "pairs":
        metric, (score, used) = "spearman", _score_pairs(space, items, content.ratings, resources)
    elif content.kind == "analogies":
        metric, (score, used) = "accuracy", _score_analogies(space, items, max_vocab, resources)
    else:
        metric, (score, used) = f"precision@{_LISTED}", _score_lists(space, items, resources)
    score = None if score is None else float(rounded(np.array(score)))
    return Score(name, metric, score, used, len(items))


def _as_ids(space: Space, content: Benchmark) -> list[list[int]]:
    """A word that has no vector counts as unknown, since any score for it would be invented."""
    words = list(dict.fromkeys(chain.from_iterable(content.items)))
    ids = {
        word: word_id
        for word, word_id in zip(words, find_ids(space, words), strict=True)
        if word_id is not None and (space.kind != "svd" or space.norms[word_id])
    }
    return [[ids.get(word, _UNKNOWN) for word in item] for item in content.items]


def _score_pairs(
    space: Space, items: list[list[int]], ratings: list[float], resources: Resources
) -> tuple[float | None, int]:
    pairs = np.array(items)
    is_known = (pairs != _UNKNOWN).all(axis=1)
    cosines = pair_cosines(space, pairs[is_known], resources)
    return _spearman(cosines, np.array(ratings)[is_known]), len(cosines)


def _spearman(first: Array, second: Array) -> float | None:
    if len(first) < 2 or not np.ptp(first) or not np.ptp(second):
        return None
    return float(np.corrcoef(_mean_ranks(first), _mean_ranks(second))[0, 1])


def _mean_ranks(values: Array) -> F64:
    """Equal values share the mean of their ranks. Importing SciPy's takes longer than this job."""
    ordered = np.sort(values)
    first = np.searchsorted(ordered, values, "left")
    last = np.searchsorted(ordered, values, "right")
    return (first + last) / 2


def _score_analogies(
    space: Space, items: list[list[int]], max_vocab: int, resources: Resources
) -> tuple[float | None, int]:
    is_common: Mask = np.zeros(len(space), bool)
    is_common[space.vocabulary.commonest(max_vocab)] = True
    if space.kind == "svd":
        is_common &= space.norms > 0
    questions: I64 = np.array(items)
    questions = questions[((questions != _UNKNOWN) & is_common[questions]).all(axis=1)]
    if not len(questions):
        return None, 0
    right = 0
    for answers in nearest(space, questions[:, :3], 1, is_common, resources, ANALOGY_SIGNS):
        right += int(np.count_nonzero(answers.words == questions[answers.queries, 3]))
    return right / len(questions), len(questions)


def _score_lists(
    space: Space, items: list[list[int]], resources: Resources
) -> tuple[float | None, int]:
    """A list is used if its word can be asked for, and at least one of its relatives is known."""
    lists = [
        (word, set(relatives))
        for word, *relatives in items
        if word != _UNKNOWN and space.norms[word] and set(relatives) - {_UNKNOWN, word}
    ]
    if not lists:
        return None, 0
    words = space.vocabulary.words_at(np.array([word for word, _ in lists]))
    hits = 0
    for found in Asker(space, _LISTED, None, resources).words(words, on_error=None):
        answers = zip(found.answers.queries.tolist(), found.answers.words.tolist(), strict=True)
        hits += sum(neighbour in lists[query][1] for query, neighbour in answers)
    return hits / (_LISTED * len(lists)), len(lists)
