"""Checks that cooc and a peer did the same work."""

from pathlib import Path

import numpy as np
from scipy.sparse import load_npz

from benchmarks.measuring import require


def same_matrix(ours: str, theirs: str) -> None:
    one, other = load_npz(ours), load_npz(theirs)
    require(one.shape == other.shape, f"shapes {one.shape} and {other.shape}")
    tolerance = 1e-5 if one.dtype.kind == "f" else 0
    require(np.abs((one - other).data).max(initial=0) <= tolerance, f"cells of {ours} and {theirs}")


def same_neighbours(ours: str, theirs: str) -> None:
    """The peer's scores, rank by rank. Its words may differ where scores tie."""

    def scores(path: str) -> dict[tuple[str, str], float]:
        rows = (line.split("\t") for line in Path(path).read_text("utf-8").split("\n")[:-1])
        return {(query, rank): float(score) for query, rank, _, score, *_ in rows}

    known, found = scores(ours), scores(theirs)
    gaps = [abs(known.get(place, np.inf) - score) for place, score in found.items()]
    require(gaps and max(gaps) < 1e-3, f"scores in {ours} and {theirs}")  # Peers add in float32.
