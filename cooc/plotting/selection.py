"""Which words and numbers go into each kind of picture."""

from typing import NamedTuple

import numpy as np

from cooc.base.arrays import F64, I64, Array
from cooc.model.measures import logdice
from cooc.model.space import Space
from cooc.plotting.layout import hops
from cooc.query.cosines import exact_cosines
from cooc.query.lookup import resolve
from cooc.query.ranking import best, rounded
from cooc.query.similarity import similar
from cooc.runtime.resources import Resources
from cooc.vectors.association import Margins

Link = tuple[int, int, float]
"""A query's place among the queries, the id of a word that it brings, and their score."""


class Graph(NamedTuple):
    words: list[str]  # the queries first
    links: F64  # the score of each query (row) with each word that it brought, and otherwise NaN
    distances: F64  # how far apart each two words belong
    measure: str


class Table(NamedTuple):
    words: list[str]  # of the columns; the first of them also name the rows
    values: Array
    measure: str


def neighbourhood(space: Space, queries: I64, top: int, min_count: int) -> Graph:
    ids, links = _joined(queries, _neighbours(space, queries, top, min_count))
    return Graph(space.vocabulary.spell(ids), links, 1 - _cosines(space, ids), "cosine")


def collocations(space: Space, queries: I64, top: int, min_count: int) -> Graph:
    ids, links = _joined(queries, _contexts(space, queries, top, min_count))
    measure = "logDice" if space.kind == "counts" else "PPMI"
    return Graph(space.vocabulary.spell(ids), links, hops(~np.isnan(links)), measure)


def table(space: Space, queries: I64, top: int, min_count: int) -> Table:
    if space.kind == "svd":
        ids, _ = _joined(queries, _neighbours(space, queries, top, min_count))
        return Table(space.vocabulary.spell(ids), _cosines(space, ids), "cosine")
    ids, _ = _joined(queries, _contexts(space, queries, top, min_count))
    values = space.cells("plot").take(queries).columns(ids)
    return Table(space.vocabulary.spell(ids), values, "count" if space.kind == "counts" else "PPMI")


def _neighbours(space: Space, queries: I64, top: int, min_count: int) -> list[Link]:
    words = space.vocabulary.spell(queries)
    found = similar(space, words, top=top, min_count=min_count) if top else []
    ids = resolve(space, [row.word for row in found], need_contexts=False).tolist()
    return [(words.index(row.query), i, row.score) for row, i in zip(found, ids, strict=True)]


def _contexts(space: Space, queries: I64, top: int, min_count: int) -> list[Link]:
    """The strongest other words in each query's row: by logDice, or by the PPMI that it holds."""
    links: list[Link] = []
    for place, query in enumerate(queries if top else []):
        row = space.cells("plot").row(query)
        row = row.where((space.counts[row.indices] >= min_count) & (row.indices != query))
        scores = row.data
        if space.kind == "counts":
            scores = logdice(Margins.of(space, Resources.of()).pairs(row, query[None]))
        links += [(place, row.indices[i], scores[i]) for i in best(scores, top)]
    return links


def _joined(queries: I64, links: list[Link]) -> tuple[I64, F64]:
    """Every word once, and the links as a matrix."""
    ids = list(dict.fromkeys([*queries, *(word for _, word, _ in links)]))
    scores = np.full((len(queries), len(ids)), np.nan)
    for place, word, score in links:
        scores[place, ids.index(word)] = score
    return np.array(ids, np.int64), scores


def _cosines(space: Space, ids: I64) -> F64:
    first, second = np.triu_indices(len(ids), 1)
    cosines = np.eye(len(ids))
    cosines[first, second] = cosines[second, first] = exact_cosines(space, ids[first], ids[second])
    return rounded(cosines)
