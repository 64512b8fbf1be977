"""Which words and numbers go into a map, a network or a heatmap."""

from functools import cached_property

import numpy as np

from cooc.base.arrays import F64, I64, Array, Mask
from cooc.base.errors import DataError
from cooc.base.ranking import rounded
from cooc.base.records import record
from cooc.base.statistics_choices import MEASURE_NAMES
from cooc.model.rows import Cells
from cooc.model.space import Space
from cooc.query import networks
from cooc.query.attestation import reaches, strongest
from cooc.query.cosines import exact_cosines
from cooc.query.lookup import resolve
from cooc.query.similarity import similar
from cooc.runtime.resources import Resources
from cooc.vectors.association import frequencies_of

_UNITS = {"file": "documents", "paragraph": "paragraphs", "line": "lines", "sentence": "sentences"}


@record
class Neighbourhood:
    words: list[str]
    queries: int  # how many of the words, at the start, were asked for
    owners: list[int]  # for each word, the query that it is closest to
    cosines: F64  # of each two words


@record
class Network:
    words: list[str]
    queries: int  # how many of the words, at the start, were asked for
    frequencies: I64
    ends: I64  # for each edge, the places of its two words
    scores: F64
    groups: I64  # for each word, a place in `group_names`, or -1
    # The rest is for the legend.
    group_names: list[str]
    group_heading: str
    other_groups: str
    frequency_heading: str
    measure: str
    caption: str


@record
class Table:
    rows: list[str]
    columns: list[str]
    values: F64  # NaN for a pair that was not seen
    measure: str
    are_counts: bool = False
    caption: str = ""


@record
class Request:
    space: Space
    queries: I64
    top: int  # words that each query brings
    allowed: Mask  # the words that it may bring
    min_count: int | None
    min_pairs: float | None
    measure: str | None
    edges: int | None
    resources: Resources

    @cached_property
    def _chosen_measure(self) -> str | None:
        """Jaccard is the custom for units. It ranks pairs in the same order as logDice."""
        if self.space.kind != "counts":
            return self.measure
        return self.measure or ("logdice" if self.space.units is None else "jaccard")

    @cached_property
    def score(self) -> networks.Scorer:
        return networks.scorer_for(self.space, self._chosen_measure, self.resources)

    @property
    def measure_name(self) -> str:
        if self._chosen_measure == "count":
            return self.count_name
        return MEASURE_NAMES[self._chosen_measure] if self._chosen_measure else "PPMI"

    @property
    def count_name(self) -> str:
        return "count" if self.space.origin.build.context.weights == "flat" else "weighted count"

    def row(self, query: np.integer) -> Cells:
        row = self.space.cells("plot").row(int(query))
        return row.where(reaches(row.data, self.min_pairs))

    def collocates(self, query: np.integer) -> tuple[Array, F64]:
        """The ids and scores of the other words that a query brings, as `collocates` ranks them."""
        row = self.row(query)
        row = row.where(self.allowed[row.indices] & (row.indices != query))
        scores = self.score(row, np.array([query]))
        # PPMI weights no longer tell how often a pair was seen, so they are ranked as they are.
        min_pairs = self.min_pairs if self.space.kind == "counts" else 1
        chosen = strongest(scores, row.data, self.top, min_pairs)
        return row.indices[chosen], scores[chosen]


def select(kind: str, request: Request) -> Neighbourhood | Network | Table:
    if kind == "map":
        return neighbourhood(request)
    if kind == "network":
        return network_of_words(request) if len(request.queries) else corpus_network(request)
    if request.space.kind == "svd":
        found = neighbourhood(request)
        return Table(found.words, found.words, found.cosines, "cosine")
    return cells_table(request)


def neighbourhood(request: Request) -> Neighbourhood:
    space, resources = request.space, request.resources
    queries = space.vocabulary.words_at(request.queries)
    found = []
    if request.top:
        found = similar(
            space,
            queries,
            top=request.top,
            min_count=request.min_count,
            threads=resources.threads,
            memory=resources.budget.limit,
        )
    neighbours = resolve(space, [row.word for row in found], need_contexts=False)
    ids = once_each(request.queries, neighbours)
    first, second = np.triu_indices(len(ids), 1)
    cosines = np.eye(len(ids))
    cosines[first, second] = cosines[second, first] = exact_cosines(space, ids[first], ids[second])
    closest = cosines[: len(queries), len(queries) :].argmax(axis=0)
    owners = [*range(len(queries)), *closest.tolist()]
    return Neighbourhood(space.vocabulary.words_at(ids), len(queries), owners, rounded(cosines))


def corpus_network(request: Request) -> Network:
    """The strongest pairs of the whole corpus, grouped into communities."""
    space, allowed = request.space, request.allowed
    assert request.edges is not None
    if request.min_count is None:
        allowed = networks.common_enough(space, allowed, request.edges)
    edges = _edges_among(request, allowed, request.edges, request.min_pairs)
    if not len(edges):
        raise DataError(
            f"No two words of {space.name} are left to link. Lower --min-count or --min-pairs, "
            "or use more text."
        )
    ids, groups = edges.nodes, networks.communities(edges) - 1
    frequencies = frequencies_of(space)
    names = []
    for group in range(groups.max() + 1):  # Each is named after its commonest word.
        members = ids[groups == group]
        names.append(f"{group + 1}  {space.vocabulary[members[frequencies[members].argmax()]]}")
    caption = (
        f"The {len(edges):,} strongest pairs by {request.measure_name}, among the "
        f"{allowed.sum():,} words with a frequency of {frequencies[allowed].min():,} or more."
    )
    return _network(request, ids, edges, groups, names, "Community", "others", caption)


def network_of_words(request: Request) -> Network:
    """The queries and their collocates, with every edge among them that is strong enough.

    Suppose that `clever` is among the best of `woman` at 7.1, and just misses the list of `man`
    at 7.5. Without the second edge, the picture would show a contrast that is not there.
    """
    space, queries = request.space, request.queries
    collocates, scores = zip(*map(request.collocates, queries), strict=True)
    ids = once_each(queries, *collocates)
    is_node = np.zeros(len(space), bool)
    is_node[ids] = True
    edges = _edges_among(request, is_node, len(ids) ** 2, request.min_pairs or 1)
    weakest = rounded(np.concatenate(scores)).min(initial=np.inf)
    if request.edges is not None and request.edges < len(edges):
        weakest = max(weakest, rounded(edges.scores)[request.edges - 1])
    edges = edges[rounded(edges.scores) >= weakest]
    ids = once_each(queries, ids[np.isin(ids, edges.nodes)])

    # A collocate has the colour of its query, unless it is linked to several.
    linked = np.zeros((len(ids), len(ids)), bool)
    linked[*_places(ids, edges).T] = True
    linked = (linked | linked.T)[: len(queries)]
    groups = np.where(linked.sum(axis=0) == 1, linked.argmax(axis=0), -1)
    groups[: len(queries)] = range(len(queries))
    caption = "No collocates."
    if len(edges):
        caption = (
            f"Every pair of these words with a {request.measure_name} of "
            f"{edges.scores.min():.4g} or more is linked."
        )
    names = space.vocabulary.words_at(queries)
    return _network(request, ids, edges, groups, names, "Linked only to", "several", caption)


def _edges_among(
    request: Request, allowed: Mask, top: int, min_pairs: float | None
) -> networks.Edges:
    """One edge for a pair. An uneven window gives two, so twice as many are sought at first."""
    found = networks.strongest_edges(
        request.space, allowed, 2 * top, request.score, request.resources, min_pairs
    )
    return found.one_for_each_pair()[:top]


def _network(
    request: Request,
    ids: I64,
    edges: networks.Edges,
    groups: I64,
    group_names: list[str],
    group_heading: str,
    other_groups: str,
    caption: str,
) -> Network:
    space, context = request.space, request.space.origin.build.context
    if context.weights != "flat":
        caption += " Counts of pairs are weighted by distance."
    in_units = "" if space.units is None else f", in {_UNITS[context.boundary]}"
    return Network(
        words=space.vocabulary.words_at(ids),
        queries=len(request.queries),
        frequencies=frequencies_of(space)[ids],
        ends=_places(ids, edges),
        scores=edges.scores,
        groups=groups,
        group_names=group_names,
        group_heading=group_heading,
        other_groups=other_groups,
        frequency_heading=f"Frequency{in_units}",
        measure=request.measure_name,
        caption=caption,
    )


def cells_table(request: Request) -> Table:
    """A column for each query and a row for each collocate, or else a square of the queries."""
    space, queries = request.space, request.queries
    collocates = once_each(*(request.collocates(query)[0] for query in queries))
    contexts = collocates if len(collocates) else queries
    values = np.full((len(queries), len(contexts)), np.nan)
    order = np.argsort(contexts)
    for place, query in enumerate(queries):
        row = request.row(query)
        row = row.where(np.isin(row.indices, contexts))
        columns = order[np.searchsorted(contexts, row.indices, sorter=order)]
        values[place, columns] = (
            request.score(row, queries[[place]]) if request.measure else row.data
        )

    are_counts = space.kind == "counts" and request.measure in (None, "count")
    shown = request.count_name if are_counts else request.measure_name
    query_words, context_words = map(space.vocabulary.words_at, (queries, contexts))
    if not len(collocates):
        return Table(query_words, context_words, values, shown, are_counts)
    caption = f"Rows are the strongest collocates of each word, by {request.measure_name}."
    return Table(context_words, query_words, values.T, shown, are_counts, caption)


def once_each(*groups: Array) -> I64:
    """Every id once, in order of first appearance."""
    return np.array(list(dict.fromkeys(np.concatenate(groups).tolist())), np.int64)


def _places(ids: I64, edges: networks.Edges) -> I64:
    """For each edge, where in `ids` its two words are."""
    order = np.argsort(ids)
    ends = np.column_stack([edges.sources, edges.targets])
    return order[np.searchsorted(ids, ends, sorter=order)]
