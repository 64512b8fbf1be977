"""The strongest associations in a matrix, as a GraphML network."""

from collections.abc import Iterator
from html import escape

import numpy as np

from cooc.base.escaping import visible
from cooc.base.ranking import rounded
from cooc.model.rows import Cells, even_slices
from cooc.model.space import Space
from cooc.query import networks
from cooc.runtime.budget import Score
from cooc.runtime.resources import Resources
from cooc.vectors.association import MARGIN_BYTES, frequencies_of

_BATCH = 2**13  # nodes or edges formatted at once
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="count" for="node" attr.name="count" attr.type="long"/>
<key id="frequency" for="node" attr.name="frequency" attr.type="long"/>
<key id="community" for="node" attr.name="community" attr.type="int"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="%s">
"""
_NODE = (
    '<node id="n%d"><data key="label">%s</data><data key="count">%d</data>'
    '<data key="frequency">%d</data><data key="community">%d</data></node>\n'
)
_EDGE = '<edge source="n%d" target="n%d"><data key="weight">%.6f</data></edge>\n'


def association_network(
    space: Space, cells: Cells, edges: int, resources: Resources
) -> Iterator[bytes]:
    """Edges weigh logDice for counts, and PPMI for PPMI. They are directed if the window is."""
    needed = MARGIN_BYTES * len(space) + networks.network_bytes(min(edges, len(cells.data)))
    resources = resources.reserve(
        space.fixed_bytes,
        f"A network of {edges:,} edges from {space.name}",
        (Score.WORDS, needed),
    )

    def document() -> Iterator[bytes]:
        allowed = np.ones(len(space), bool)
        if space.kind == "counts":
            allowed = networks.common_enough(space, allowed, edges)
        score = networks.scorer_for(space, None, resources)
        found = networks.strongest_edges(space, allowed, edges, score, resources)
        yield from as_graphml(space, found, directed=not space.origin.build.context.symmetric)

    return document()


def as_graphml(space: Space, edges: networks.Edges, *, directed: bool) -> Iterator[bytes]:
    yield (_HEAD % ("directed" if directed else "undirected")).encode()
    communities = networks.communities(edges)
    for batch in even_slices(len(edges.nodes), _BATCH):
        ids = edges.nodes[batch]
        labels = [escape(visible(word), quote=False) for word in space.vocabulary.words_at(ids)]
        numbers = space.counts[ids], frequencies_of(space)[ids], communities[batch]
        for node in zip(ids.tolist(), labels, *(each.tolist() for each in numbers), strict=True):
            yield (_NODE % node).encode()
    for batch in even_slices(len(edges), _BATCH):
        columns = edges.sources[batch], edges.targets[batch], rounded(edges.scores[batch])
        rows = zip(*(column.tolist() for column in columns), strict=True)
        yield "".join(_EDGE % row for row in rows).encode()
    yield b"</graph>\n</graphml>\n"
