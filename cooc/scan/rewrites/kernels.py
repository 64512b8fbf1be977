"""Kernels that find listed runs of words among tokens, and give tokens new ids."""

from cooc.base.arrays import I32, U8, U32
from cooc.model.corpus import BREAK_BITS, BREAKS
from cooc.runtime.native import inline, kernel


@inline
def _child(node: int, symbol: int, first_edges: I32, edge_symbols: I32, roots: int) -> int:
    """The node of the trie that a symbol leads to, or -1. A node's edges are sorted by symbol."""
    low, high = first_edges[node], first_edges[node + 1]
    while low < high:
        middle = (low + high) // 2
        if edge_symbols[middle] == symbol:
            return roots + middle
        if edge_symbols[middle] < symbol:
            low = middle + 1
        else:
            high = middle
    return -1


@kernel
def find_runs(
    tokens: U32, size: int, limit: int, stops: int, may_overlap: int, symbols: I32,
    first_edges: I32, edge_symbols: I32, roots: int, is_end: U8, was_seen: U8,
    starts: I32, lengths: I32, nodes: I32,
) -> int:  # fmt: skip
    """List the longest run of two or more tokens at each place before `limit`, and count them.

    No run goes on into a token that has one of the bits in `stops`. `runs.py` describes the trie.
    """
    found = start = 0
    while start < limit:
        node, at, longest = symbols[tokens[start] >> BREAK_BITS] + 0, start + 1, 0
        while node >= 0 and at < size and not tokens[at] & stops:
            node = _child(node, symbols[tokens[at] >> BREAK_BITS], first_edges, edge_symbols, roots)
            at += 1
            if node >= 0 and is_end[node]:
                was_seen[node] = 1
                longest, nodes[found] = at - start, node
        if longest:
            starts[found], lengths[found] = start, longest
            found += 1
        start += 1 if may_overlap else max(longest, 1)
    return found


@kernel
def number_by_appearance(
    tokens: U32, entries: I32, size: int, numbers: I32, known: int, result: U32, newcomers: I32
) -> int:
    """Give each token the id of its entry, and return how many entries got one just now.

    `numbers` holds each entry's id plus one, or 0 until it first appears. `known` have appeared.
    """
    new = 0
    for i in range(size):
        entry = entries[i]
        if not numbers[entry]:
            newcomers[new] = entry
            new += 1
            numbers[entry] = known + new
        result[i] = (numbers[entry] - 1) << BREAK_BITS | tokens[i] & BREAKS
    return new
