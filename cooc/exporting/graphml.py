"""The strongest associations in a matrix, as a GraphML network."""

from collections.abc import Iterator
from xml.sax.saxutils import escape

import numpy as np

from cooc.base.arrays import Array
from cooc.base.escaping import visible
from cooc.model.measures import logdice
from cooc.model.rows import Cells
from cooc.model.space import Space
from cooc.query.ranking import best, rounded
from cooc.runtime.resources import Resources
from cooc.vectors.association import Margins

_PRIOR_PAIRS = 100
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="count" for="node" attr.name="count" attr.type="long"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="{}">
"""


def association_network(
    space: Space, cells: Cells, edges: int, resources: Resources
) -> Iterator[bytes]:
    """Edges weigh logDice for counts, and PPMI for PPMI. They are directed if the window is."""
    undirected = space.origin.build.context.symmetric
    sources, targets, weights = _strongest(space, cells, edges, undirected, resources)
    yield _HEAD.format("undirected" if undirected else "directed").encode()
    nodes = np.union1d(sources, targets)
    names = dict(zip(nodes.tolist(), space.vocabulary.spell(nodes), strict=True))
    for node, word in names.items():
        label = f'<data key="label">{escape(visible(word))}</data>'
        count = f'<data key="count">{space.counts[node]}</data>'
        yield f'<node id="n{node}">{label}{count}</node>\n'.encode()
    for source, target, weight in zip(sources, targets, rounded(weights), strict=True):
        data = f'<data key="weight">{weight:.6f}</data>'
        yield f'<edge source="n{source}" target="n{target}">{data}</edge>\n'.encode()
    yield b"</graph>\n</graphml>\n"


def _strongest(
    space: Space, cells: Cells, edges: int, undirected: bool, resources: Resources
) -> list[Array]:
    margins = Margins.of(space, resources) if space.kind == "counts" else None

    def strongest_in(rows: slice) -> list[Array]:
        band = cells.band(rows)
        sources = band.spread(np.arange(rows.start, rows.stop))
        weights = merits = band.data.astype(np.float64)
        if margins:
            pairs = margins.pairs(band, rows)
            # Two rare words that met once have a perfect logDice, so it counts only with evidence.
            weights = logdice(pairs)
            merits = weights + np.log2(pairs.observed / (pairs.observed + _PRIOR_PAIRS))
        usable = sources < band.indices if undirected else sources != band.indices
        return _top([column[usable] for column in (sources, band.indices, weights, merits)], edges)

    held: list[list[Array]] = []
    for found in resources.run("Ranking", strongest_in, cells.bands(resources.band_cells)):
        held.append(found)
        if sum(len(part[0]) for part in held) > 2 * edges:
            held = [_top(list(map(np.concatenate, zip(*held, strict=True))), edges)]
    return _top(list(map(np.concatenate, zip(*held, strict=True))), edges)[:3]


def _top(columns: list[Array], size: int) -> list[Array]:
    chosen = np.sort(best(columns[-1], size))
    return [column[chosen] for column in columns]
