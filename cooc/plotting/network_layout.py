"""Where the nodes of a network go on the page. All lengths are in points, and results repeat.

NetworkX lays out each connected component. It takes nodes for points, so they are then moved off
each other and off other nodes' edges. Last, the components are fitted together.
"""

import networkx
import numpy as np

from cooc.base.arrays import F64, I64, Mask, divide_or_zero
from cooc.plotting.layout import lying_level, place

_CLEARANCE = 6  # around a node
_AIRINESS = 4.5  # A component takes at least this many times the area of its nodes,
_LOOP_AREA = 1500  # and this much more for each edge that closes a loop,
_MOST_LOOPS_PER_NODE = 3  # up to a point. Past it, no size would untangle the edges.
_NEVER_CROWDED = 4  # nodes
_MOST_STARTS, _NODES_IN_ALL_STARTS = 4, 200  # A small component can afford several attempts.
# Counting crossings takes memory for each two edges, so in a dense network the rest have no say.
_MOST_HEEDED_EDGES = 500
_TIDYING_ROUNDS = 40
_PIXEL = 5  # of the coarse image in which room is sought for a component
_GAP_PIXELS = 2  # around each component
_PAGE_SHAPE = np.array([1.1, 1.0])  # the width and height that the whole tends to


def lay_out(sizes: F64, ends: I64, lengths: F64) -> F64:
    """The centre of each node.

    `sizes` has the width and height of each node. Each edge has its two nodes in `ends`, and in
    `lengths` how much of it should show between them. The edges that matter most come first.
    """
    first_of_a_node = np.unique(ends, return_index=True)[1] // 2
    heeded = np.union1d(first_of_a_node, np.arange(min(len(ends), _MOST_HEEDED_EDGES)))
    ends, lengths = ends[heeded], lengths[heeded]
    graph = networkx.empty_graph(len(sizes))
    radii = sizes.max(axis=1) / 2
    between_centres = lengths + radii[ends].sum(axis=1)
    graph.add_weighted_edges_from(zip(*ends.T.tolist(), between_centres.tolist(), strict=True))

    centres, page = np.zeros_like(sizes), np.zeros((0, 0), bool)
    origin = np.zeros(2)  # where the corner of `page` lies
    for members in sorted(networkx.connected_components(graph), key=len, reverse=True):
        nodes = np.array(sorted(members))
        component = networkx.convert_node_labels_to_integers(
            graph.subgraph(nodes), ordering="sorted"
        )
        edges = np.array(component.edges, np.int64).reshape(-1, 2)
        points = _arrange(component, sizes[nodes], edges)
        points -= (points - sizes[nodes] / 2).min(axis=0)
        page, moved, corner = _fit(page, _outline(points, sizes[nodes], edges))
        origin -= moved * _PIXEL
        centres[nodes] = origin + corner * _PIXEL + points
    return centres


def _arrange(component: "networkx.Graph[int]", sizes: F64, edges: I64) -> F64:
    """The least tangled of a few Kamada-Kawai layouts, each from its own random start."""
    if len(sizes) == 1:
        return np.zeros((1, 2))
    paths = dict(networkx.all_pairs_dijkstra_path_length(component))
    wanted_length = np.mean([paths[a][b] for a, b in edges.tolist()])
    # NetworkX's optimizer needs many more steps unless distances are near 1.
    distances = {a: {b: far / wanted_length for b, far in row.items()} for a, row in paths.items()}
    loops = min(len(edges) - len(sizes) + 1, _MOST_LOOPS_PER_NODE * len(sizes))
    least_width = np.sqrt(_AIRINESS * sizes.prod(axis=1).sum() + _LOOP_AREA * loops)
    if len(sizes) <= _NEVER_CROWDED:
        least_width = 0

    attempts = []
    for seed in range(np.clip(_NODES_IN_ALL_STARTS // len(sizes), 1, _MOST_STARTS)):
        start = networkx.spring_layout(component, weight=None, seed=seed)
        layout = networkx.kamada_kawai_layout(component, dist=distances, pos=start)
        points = lying_level(np.array([layout[node] for node in range(len(sizes))]))
        # NetworkX scales its result to a unit square. Scale it back, and further if it is crowded.
        length = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1).mean()
        points *= max(wanted_length / length, least_width / np.ptp(points[:, 0]))
        points = _tidy(points, sizes, edges)
        tangles = _tangles(points, sizes, edges)
        if not tangles:
            return points
        attempts.append((tangles, seed, points))
    return min(attempts)[-1]


def _tidy(points: F64, sizes: F64, edges: I64) -> F64:
    """Push nodes off each other and off edges, a little in each round."""
    padded = sizes + 2 * _CLEARANCE
    for _ in range(_TIDYING_ROUNDS):
        off_nodes = _way_out(points[:, None] - points, (padded[:, None] + sizes) / 2)
        off_edges = _way_off_edges(points, padded, edges)
        if not off_nodes.any() and not off_edges.any():
            break
        # In a dense network a node cannot leave every edge, so their pushes are averaged.
        crossed = off_edges.any(axis=2).sum(axis=1, keepdims=True)
        push = off_nodes.sum(axis=1) + divide_or_zero(off_edges.sum(axis=1), crossed)
        points = points + push / 2
    return place(points, sizes)  # Whatever else is left, no two nodes touch.


def _way_out(offsets: F64, reach: F64) -> F64:
    """The move, straight outwards, that takes each offset out of a box of ±`reach` around 0.

    The offset (3, 1) leaves a box of ±(6, 6) by moving (3, 1). Zero has no way out, and stays.
    """
    depth = (np.abs(offsets) / reach).max(axis=-1, keepdims=True)  # 1 at the box's edge
    return offsets * divide_or_zero(np.maximum(1 - depth, 0), depth)


def _way_off_edges(points: F64, sizes: F64, edges: I64) -> F64:
    """For each node and edge, the move that takes the node off it. Its own edges give none."""
    starts, spans = points[edges[:, 0]], points[edges[:, 1]] - points[edges[:, 0]]
    from_start = points[:, None] - starts
    along = divide_or_zero((from_start * spans).sum(axis=2), (spans**2).sum(axis=1))
    moves = _way_out(from_start - along.clip(0, 1)[..., None] * spans, sizes[:, None] / 2)
    moves[edges.T, np.arange(len(edges))] = 0
    return moves


def _tangles(points: F64, sizes: F64, edges: I64) -> int:
    """Crossings, and edges under a node. Those count for more: they look like the node's own."""
    starts, stops = points[edges[:, 0]], points[edges[:, 1]]
    normals = (stops - starts)[:, ::-1] * (1, -1)
    # On which side of each edge (rows) each node (columns) lies. Its own nodes are on neither.
    sides = np.sign(np.round(normals @ points.T - (normals * starts).sum(axis=1)[:, None], 3))
    straddles = sides[:, edges[:, 0]] * sides[:, edges[:, 1]] < 0
    crossings = (straddles & straddles.T).sum() // 2
    return int(crossings + 4 * _way_off_edges(points, sizes, edges).any(axis=2).sum())


def _outline(points: F64, sizes: F64, edges: I64) -> Mask:
    """A coarse image, indexed [x, y], of what a component covers. Its corner is the point 0."""
    along = np.linspace(0, 1, 20)[:, None, None]
    on_edges = (along * points[edges[:, 0]] + (1 - along) * points[edges[:, 1]]).reshape(-1, 2)
    firsts = (np.vstack([points - sizes / 2, on_edges]) // _PIXEL).astype(int).clip(0)
    lasts = (np.vstack([points + sizes / 2, on_edges]) // _PIXEL).astype(int) + 2 * _GAP_PIXELS
    image = np.zeros(lasts.max(axis=0) + 1, bool)
    for (left, bottom), (right, top) in zip(firsts, lasts, strict=True):
        image[left : right + 1, bottom : top + 1] = True
    return image


def _fit(page: Mask, shape: Mask) -> tuple[Mask, I64, I64]:
    """Add a shape to a page where there is room, as near to the middle as can be.

    Returns the new page, and where on it the corners of the old page and of the shape lie.
    """
    size = np.array(shape.shape)
    wide = np.pad(page, np.column_stack([size, size]))  # There is always room in this border.
    # The pixels that collide, for every place of the shape's corner at once: a cross-correlation.
    spectrum = np.fft.rfft2(wide) * np.fft.rfft2(shape, wide.shape).conj()
    collisions = np.fft.irfft2(spectrum, wide.shape)[: -size[0] + 1, : -size[1] + 1]
    corners = np.argwhere(collisions < 0.5)
    off_centre = np.abs(corners + size / 2 - np.array(wide.shape) / 2) + size / 2
    # The fourth power fills a square's corners before it makes the square larger.
    corner = corners[((off_centre / _PAGE_SHAPE) ** 4).sum(axis=1).argmin()]
    wide[corner[0] : corner[0] + size[0], corner[1] : corner[1] + size[1]] |= shape
    covered = np.argwhere(wide)
    first, last = covered.min(axis=0), covered.max(axis=0)
    return wide[first[0] : last[0] + 1, first[1] : last[1] + 1], size - first, corner - first
