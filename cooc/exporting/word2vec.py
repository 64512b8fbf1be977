"""`--to word2vec` and `word2vec-binary`: a header of two numbers, then a word and its vector."""

import logging
from collections.abc import Iterator

import orjson

from cooc.base.arrays import F32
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

    def blocks() -> Iterator[bytes]:
        yield b"%d %d\n" % (len(order), dims)
        for band in cut_text(space.vocabulary.sizes_of(order) + dims * _BYTES_PER_VALUE):
            words, vectors = space.vocabulary.words_at(order[band]), rows.take(order[band]).data
            lines = zip(words, _as_binary(vectors) if binary else _as_text(vectors), strict=True)
            yield b"".join(b"%b %b\n" % (word.encode(), numbers) for word, numbers in lines)
            resources.progress("Writing", band.stop, len(order))

    return blocks()


def _as_binary(vectors: F32) -> list[bytes]:
    return [vector.tobytes() for vector in vectors.astype("<f4")]


def _as_text(vectors: F32) -> list[bytes]:
    """orjson writes the shortest digits that give each float32 back, far faster than Python does.

    Its `[0.1,-2.0,3e-7]` becomes `0.1 -2.0 3e-7`.
    """
    lists = (orjson.dumps(vector, option=orjson.OPT_SERIALIZE_NUMPY) for vector in vectors)
    return [text[1:-1].replace(b",", b" ") for text in lists]
