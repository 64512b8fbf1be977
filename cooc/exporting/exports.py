"""`export`: files for other tools."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.arrays import I64
from cooc.base.choices import EXPORTS, GRAPH_EDGES
from cooc.base.errors import UsageError, require_choice, require_range
from cooc.model.rows import Cells, even_slices
from cooc.model.space import Space
from cooc.runtime.resources import Progress, Resources
from cooc.storage.output import Output

_GLOVE_RECORD = np.dtype([("word", "<i4"), ("context", "<i4"), ("count", "<f8")])
_VALUES_AT_ONCE = 2**16


@public
def export(
    space: Space,
    to: str,
    output: StrPath,
    *,
    top: int | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Write a space as word2vec, word2vec-binary, glove, pairs or graphml, and return the paths.

    `top` is the number of edges in a graphml network. An `output` of "-" is standard output.
    """
    require_choice("--to", to, EXPORTS)
    if top is not None and to != "graphml":
        raise UsageError("--top is only for --to graphml.")
    resources = Resources.of(threads, memory, progress)
    path, purpose = os.fspath(output), f"--to {to}"
    if to.startswith("word2vec"):
        space.origin.require(purpose, space.name, "svd")
        contents = {path: _word2vec(space, to.endswith("binary"), resources)}
    elif to == "pairs":
        contents = {path: _pairs(space, space.cells(purpose), resources)}
    elif to == "glove":
        order = space.vocabulary.commonest()
        records = _glove_records(space.cells(purpose, "counts"), order, resources)
        contents = {path: records, f"{path}.vocab": _glove_words(space, order)}
    else:
        from cooc.exporting.graphml import association_network

        require_range("--top", edges := GRAPH_EDGES if top is None else top, 1)
        contents = {path: association_network(space, space.cells(purpose), edges, resources)}

    if path == "-":
        if len(contents) > 1 or sys.stdout.isatty():
            raise UsageError("-o - is for a pipe, and glove needs two files. Name a file with -o.")
        sys.stdout.buffer.writelines(contents[path])
        return ["standard output"]
    outputs = [Output(name, [space.path], force) for name in contents]
    with ExitStack() as stack:  # Neither of two files appears until both are written.
        for destination, pieces in zip(outputs, contents.values(), strict=True):
            file = stack.enter_context(destination.open())
            file.writelines(pieces)
            file.flush()
    return list(contents)


def _word2vec(space: Space, binary: bool, resources: Resources) -> Iterator[bytes]:
    """Words come in falling count order, which gensim and others assume."""
    size, dims = space.vectors.shape
    order = space.vocabulary.commonest()
    line = "%s" + " %.9g" * dims + "\n"  # Nine digits give a float32 back exactly.
    yield b"%d %d\n" % (size, dims)
    for rows in even_slices(size, _VALUES_AT_ONCE // dims + 1):
        pairs = zip(
            space.vocabulary.spell(order[rows]), space.rows.take(order[rows]).data, strict=True
        )
        if binary:
            yield b"".join(
                b"%b %b\n" % (word.encode(), row.astype("<f4").tobytes()) for word, row in pairs
            )
        else:
            yield "".join(line % (word, *row.tolist()) for word, row in pairs).encode()
        resources.progress("Writing", rows.stop, size)


def _pairs(space: Space, cells: Cells, resources: Resources) -> Iterator[bytes]:
    words = np.array([word + b"\t" for word in space.vocabulary.text.split(b"\n")], object)
    form = b"%d\n" if cells.data.dtype.kind == "i" else b"%.6f\n"
    for rows in cells.bands(_VALUES_AT_ONCE):
        band = cells.band(rows)
        # Counts repeat, so each distinct value is formatted once.
        values, which = np.unique(band.data, return_inverse=True)
        numbers = np.array(list(map(form.__mod__, values.tolist())), object)
        fields = np.column_stack([band.spread(words[rows]), words[band.indices], numbers[which]])
        yield b"".join(fields.ravel().tolist())
        resources.progress("Writing", int(cells.indptr[rows.stop]), len(cells.data))


def _glove_words(space: Space, order: I64) -> Iterator[bytes]:
    for rows in even_slices(len(order), _VALUES_AT_ONCE):
        entries = zip(
            space.vocabulary.spell(order[rows]), space.counts[order[rows]].tolist(), strict=True
        )
        yield ("%s %d\n" * (rows.stop - rows.start) % tuple(chain.from_iterable(entries))).encode()


def _glove_records(cells: Cells, order: I64, resources: Resources) -> Iterator[bytes]:
    """GloVe numbers words by their line in the list. It shuffles records, so any order will do."""
    lines = np.empty(len(order), np.int32)
    lines[order] = np.arange(1, len(order) + 1)

    def records(rows: slice) -> bytes:
        band = cells.band(rows)
        result = np.empty(len(band.data), _GLOVE_RECORD)
        result["word"], result["context"] = band.spread(lines[rows]), lines[band.indices]
        result["count"] = band.data
        return result.tobytes()

    return resources.run("Writing", records, cells.bands(resources.band_cells))
