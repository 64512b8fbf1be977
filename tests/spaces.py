"""Spaces with chosen numbers, and their neighbours found the slow and obvious way."""

from dataclasses import replace

import naive
import numpy as np
import pytest
from scipy.sparse import csr_array

import cooc
from cooc.model.origin import PpmiSettings, SvdSettings
from cooc.model.rows import Cells, Vectors
from cooc.model.vocabulary import Vocabulary


def space_of(matrix, kind, counts=None, words=None):
    """A space with these rows, whose words are w0, w1 and so on unless they are given."""
    size, origin = matrix.shape[0], cooc.build(lines=["a b"]).origin
    if kind != "counts":
        origin = replace(origin, ppmi=PpmiSettings(1.0, 1.0))
    if kind == "svd":
        origin = replace(origin, svd=SvdSettings(matrix.shape[1], 0.5, False))
        rows = Vectors(matrix.astype(np.float32))
    else:
        csr = csr_array(matrix, dtype=np.float32 if kind == "ppmi" else None)
        rows = Cells(csr.indptr.astype(np.int64), csr.indices.astype(np.int32), csr.data)
    text = "".join(f"{word}\n" for word in words or (f"w{i}" for i in range(size))).encode()
    counts = np.ones(size, np.int64) if counts is None else counts.astype(np.int64)
    return cooc.Space(origin, Vocabulary(text, counts), rows, rows.norms())


def dense(space):
    return space.vectors if space.kind == "svd" else space.matrix.toarray()


def expected_neighbours(space, top, min_count=1):
    """The rows of `similar_all`. `min_count` is one number, or one for each query."""
    units, words = naive.units(dense(space)), space.words
    is_empty, least_counts = ~units.any(axis=1), np.broadcast_to(min_count, len(words))
    cosines, rows = units @ units.T, []
    for query in np.flatnonzero(~is_empty):
        scores = cosines[query]
        is_out = (space.counts < least_counts[query]) | (is_empty & (space.kind == "svd"))
        is_out[query] = True
        order = np.argsort(-scores.round(6), kind="stable")
        for rank, word in enumerate(order[~is_out[order]][:top], 1):
            rows.append((words[query], rank, words[word], pytest.approx(scores[word], abs=6e-7)))
    return rows
