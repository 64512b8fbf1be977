"""The strongest pairs of a whole matrix as a network, and its communities.

The picture and the GraphML export both come from here, so they show the same network.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from cooc.base.arrays import F64, I64, Array, Mask
from cooc.base.records import record
from cooc.model.measures import MEASURES
from cooc.model.rows import Cells, cut_bands
from cooc.model.space import Space
from cooc.query.attestation import best_first_among, is_attested, reaches
from cooc.runtime.resources import Resources
from cooc.vectors.association import Totals, frequencies_of

# The very strongest pairs of a corpus are rare names, such as `nicole kidman`, which link to
# nothing else. So pairs are taken among the commonest words, in proportion to the edges wanted.
_WORDS_PER_EDGE = 2.5
_LEAST_WORDS = 150

# NetworkX takes about 1 KB and 50 µs for an edge, so it is given only the strongest.
_MOST_CLUSTERED_EDGES = 10_000
_CLUSTERED_EDGE_BYTES = 1200
# Twice the edges wanted are held and copied, at 17 bytes, and then sorted.
_RANKED_EDGE_BYTES = 120

Scorer = Callable[[Cells, Array], F64]
"""Scores some cells of a matrix, given the ids of their rows."""


@record
class Edges:
    """Pairs of word ids, strongest first."""

    sources: Array
    targets: Array
    scores: F64
    attested: Mask

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, places: Array | slice) -> "Edges":
        return Edges(*(column[places] for column in self._columns))

    @property
    def _columns(self) -> tuple[Array, ...]:
        return self.sources, self.targets, self.scores, self.attested

    @classmethod
    def best_of(cls, groups: Sequence["Edges"], top: int) -> "Edges":
        """The strongest of several groups of edges. Ties go to the earlier group."""
        columns = zip(*(edges._columns for edges in groups), strict=True)
        joined = cls(*map(np.concatenate, columns))
        return joined[best_first_among(joined.scores, joined.attested, top)]

    @cached_property
    def nodes(self) -> Array:
        """The ids of the words that have an edge, rising."""
        return np.union1d(self.sources, self.targets)

    def one_for_each_pair(self) -> "Edges":
        """An uneven window has an edge in each direction. Keep the stronger, which comes first."""
        ends = np.sort(np.column_stack([self.sources, self.targets]), axis=1)
        return self[np.sort(np.unique(ends, axis=0, return_index=True)[1])]


def scorer_for(space: Space, measure: str | None, resources: Resources) -> Scorer:
    """Counts are scored by a measure, logDice by default. PPMI weights are their own scores."""
    if space.kind == "counts":
        totals, formula = Totals.of(space, resources), MEASURES[measure or "logdice"]
        return lambda cells, rows: formula(totals.pairs(cells, rows))
    return lambda cells, _: cells.data.astype(np.float64)


def common_enough(space: Space, allowed: Mask, edges: int) -> Mask:
    """Of the allowed words, the commonest, among which a network of so many edges is sought."""
    frequencies = frequencies_of(space)
    candidates = frequencies[allowed]
    wanted = max(_LEAST_WORDS, int(_WORDS_PER_EDGE * edges))
    if wanted >= len(candidates):
        return allowed
    return allowed & (frequencies >= np.partition(candidates, -wanted)[-wanted])


def network_bytes(edges: int) -> int:
    """The memory for ranking so many edges and finding their communities."""
    return _RANKED_EDGE_BYTES * edges + _CLUSTERED_EDGE_BYTES * min(edges, _MOST_CLUSTERED_EDGES)


def strongest_edges(
    space: Space,
    allowed: Mask,
    top: int,
    score: Scorer,
    resources: Resources,
    min_pairs: float | None = None,
) -> Edges:
    """The `top` strongest pairs of different allowed words.

    A pair is there once if the window is even, and otherwise once for each direction.
    """
    cells, ids = space.cells("A network"), np.flatnonzero(allowed).astype(np.int32)
    symmetric = space.origin.build.context.symmetric
    prefer_attested = space.kind == "counts" and min_pairs is None

    def strongest_in(band: slice) -> Edges:
        rows = ids[band]
        found = cells.take(rows)
        sources = found.spread(rows)
        is_pair = sources < found.indices if symmetric else sources != found.indices
        found = found.where(is_pair & allowed[found.indices] & reaches(found.data, min_pairs))
        scores = score(found, rows)
        attested = is_attested(found.data, scores) & prefer_attested
        return Edges.best_of([Edges(found.spread(rows), found.indices, scores, attested)], top)

    # G² needs half as much memory again for each cell as a band allows.
    bands = cut_bands(cells.sizes_of(ids), resources.band_cells // 2)
    held = [Edges(ids[:0], ids[:0], np.zeros(0), np.zeros(0, bool))]
    for edges in resources.run("Ranking", strongest_in, bands):
        held.append(edges)
        if sum(map(len, held)) > 2 * top:
            held = [Edges.best_of(held, top)]
    return Edges.best_of(held, top)


def communities(edges: Edges) -> I64:
    """For each of `edges.nodes`, its community by the Louvain method: 1 for the largest, and so on.

    An edge weighs its rank, from the weakest up. Ranks are positive whatever the measure, and are
    the same for logDice and Jaccard.
    """
    import networkx

    clustered = edges[:_MOST_CLUSTERED_EDGES].one_for_each_pair()
    ranks = np.searchsorted(np.sort(clustered.scores), clustered.scores, "right")
    graph = networkx.Graph()
    graph.add_weighted_edges_from(
        zip(clustered.sources.tolist(), clustered.targets.tolist(), ranks.tolist(), strict=True)
    )
    # Until they are numbered, communities go by the id of one of their words.
    labels = np.full(len(edges.nodes), -1)
    for members in networkx.community.louvain_communities(graph, seed=0):
        labels[np.searchsorted(edges.nodes, list(members))] = min(members)
    _join_strongest_neighbours(edges, labels)

    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    largest_first = np.argsort(-sizes, kind="stable")
    return np.argsort(largest_first)[labels] + 1


def _join_strongest_neighbours(edges: Edges, labels: I64) -> None:
    """Put each node that has no label yet in the community at the far end of its strongest edge."""
    ends = np.searchsorted(edges.nodes, np.column_stack([edges.sources, edges.targets]))
    # Row k of `ends` is places 2k and 2k + 1 of the flat array that `unique` goes through.
    strongest_edge = np.unique(ends, return_index=True)[1] // 2
    for edge in np.unique(strongest_edge[labels < 0]):
        source, target = ends[edge]
        label = max(labels[source], labels[target])
        labels[source] = labels[target] = label if label >= 0 else edges.nodes[source]
