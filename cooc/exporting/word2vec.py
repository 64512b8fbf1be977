"""`--to word2vec` and `word2vec-binary`: a header of two numbers, then a word and its vector."""

import logging
from collections.abc import Iterator
from itertools import chain

import numpy as np

from cooc.base.arrays import F32
from cooc.base.errors import DataError
from cooc.exporting.planning import cut_text, reserve_for_export
from cooc.model.space import Space
from cooc.runtime.budget import Stream
from cooc.runtime.resources import Resources

_BYTES_PER_VALUE = 12  # as text, such as "-0.12345678 "
log = logging.getLogger(__name__)


def word2vec(space: Space, binary: bool, resources: Resources) -> Iterator[bytes]:
    """Words come in falling order of count, which gensim and others assume."""
    resources = reserve_for_export(space, resources)
    dims, order = space.vectors.shape[1], space.vocabulary.commonest()
    # Other tools would take a row of zeros for a vector, and divide by its length.
    order = order[space.norms[order] > 0]
    if missing := len(space) - len(order):
        log.warning(f"Left out {missing:,} of {len(space):,} words, which have no vector.")

    # Rows are read out of order, which is slow if their pages are handed back in between.
    rows = space.rows
    rows = rows.resident() if rows.nbytes <= resources.share(Stream.RESULTS) else rows

    def write(band: slice) -> bytes:
        words, vectors = space.vocabulary.words_at(order[band]), rows.take(order[band]).data
        lines = zip(words, _as_binary(vectors) if binary else _as_text(vectors), strict=True)
        return b"".join(b"%b %b\n" % (word.encode(), numbers) for word, numbers in lines)

    bands = cut_text(space.vocabulary.sizes_of(order) + dims * _BYTES_PER_VALUE)
    return chain([b"%d %d\n" % (len(order), dims)], resources.run("Writing", write, bands))


def _as_binary(vectors: F32) -> list[bytes]:
    return [vector.tobytes() for vector in vectors.astype("<f4")]


def _as_text(vectors: F32) -> list[bytes]:
    from cooc.exporting import kernels

    if not np.isfinite(vectors).all():
        raise DataError("A vector holds a number that is not finite. Make the vectors again.")
    powers = np.array([float(f"1e{power}") for power in kernels.POWERS])
    out = np.empty(vectors.size * kernels.LONGEST_NUMBER, np.uint8)
    size = kernels.write_vectors(vectors, len(vectors), vectors.shape[1], powers, out)
    return out[:size].tobytes().split(b"\n")[:-1]
