"""`export`: files for other tools."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack

from cooc.base.arguments import StrPath, public
from cooc.base.choices import EXPORTS
from cooc.base.errors import UsageError, require_choice, require_range
from cooc.base.statistics_choices import GRAPH_EDGES
from cooc.model.space import Space
from cooc.runtime.budget import MIB
from cooc.runtime.resources import Progress, Resources
from cooc.runtime.streams import write_stdout
from cooc.storage.output import Output

Blocks = Iterator[bytes | memoryview]
_COMPRESSOR_BYTES = 10 * MIB  # the most that any takes, at the levels in `compressing.py`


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
    """Write a space for another tool, and return the paths that were written.

    Args:
        space: Vectors for the word2vec formats, counts for glove, and otherwise counts or PPMI.
        to: "word2vec", "word2vec-binary", "glove", "pairs" or "graphml".
        output: The file to write, or "-" for standard output. A name that ends in .gz, .bz2,
            .xz or .zst gets that compression. glove also writes its word list, uncompressed,
            under this name with ".vocab" added.
        top: The number of edges in a graphml network.
        force: Replace a file that exists.
        threads: How many to use. By default, all usable cores.
        memory: The most to use: bytes, or a size such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    require_choice("--to", to, EXPORTS)
    if top is not None and to != "graphml":
        raise UsageError("--top is only for --to graphml.")
    resources = Resources.of(threads, memory, progress)
    path = os.fspath(output)
    if path == "-":
        if to == "glove" or sys.stdout.isatty():
            raise UsageError("-o - is for a pipe, and glove needs two files. Name a file with -o.")
        for block in _contents(space, to, top, resources)[0]:
            space.rows.pager.require_unchanged()  # What has been sent cannot be taken back.
            write_stdout(block)
        return ["standard output"]

    paths = [path, f"{path}.vocab"] if to == "glove" else [path]
    outputs = [Output(name, [space.path], force, can_compress=True) for name in paths]
    if outputs[0].compression:
        resources = resources.reserve(_COMPRESSOR_BYTES, f"Compressing {path}")
    contents = _contents(space, to, top, resources)
    with ExitStack() as stack:  # Neither of two files appears until both are written.
        for destination, blocks in zip(outputs, contents, strict=True):
            file = stack.enter_context(destination.open())
            if destination.compression:
                from cooc.exporting.compressing import compressing

                with compressing(file, destination.compression) as stream:
                    stream.writelines(blocks)
            else:
                file.writelines(blocks)
            file.flush()
    return paths


def _contents(space: Space, to: str, top: int | None, resources: Resources) -> list[Blocks]:
    """What goes into each file. A format's module is imported only when it is needed."""
    purpose = f"--to {to}"
    if to == "pairs":
        from cooc.exporting.pairs import pairs

        return [pairs(space, space.cells(purpose), resources)]
    if to == "glove":
        from cooc.exporting.glove import glove

        return [*glove(space, space.cells(purpose, "counts"), resources)]
    if to == "graphml":
        from cooc.exporting.graphml import association_network

        edges = GRAPH_EDGES if top is None else top
        require_range("--top", edges, 1)
        return [association_network(space, space.cells(purpose), edges, resources)]
    from cooc.exporting.word2vec import word2vec

    space.origin.require(purpose, space.name, "svd")
    return [word2vec(space, to == "word2vec-binary", resources)]
