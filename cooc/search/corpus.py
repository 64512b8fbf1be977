"""An index as a corpus again, from which `build` counts without reading or tagging any text."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from cooc.base.arrays import U8, U32, Mask
from cooc.base.errors import DataError
from cooc.model.corpus import BREAK_BITS, Block, Corpus
from cooc.model.index import Index
from cooc.model.rows import even_slices
from cooc.runtime.resources import Resources
from cooc.search.selection import select_documents

_TYPE_BYTES_AT_ONCE = 2**18  # They may become Python strings, which take up to 50 times as much.
_TEXT_BYTES_PER_TOKEN = 4  # so that a block has as many tokens as a dense block of text


def index_corpus(index: Index, where: Sequence[str], resources: Resources) -> Corpus:
    """The documents that meet some conditions. The first blocks bring all the index's types."""
    selected = select_documents(index, where) if where else None

    def read(positions: slice) -> U32:
        keep: Mask | slice = slice(None)
        if selected is not None:
            documents, sizes = index.documents_between(positions.start, positions.stop)
            if not selected[documents].any():
                return np.zeros(0, np.uint32)
            keep = np.repeat(selected[documents], sizes)
        tokens = index.array("tokens").read(positions.start, positions.stop)
        if tokens.max() >> BREAK_BITS >= index.type_count:  # Kernels would trust it.
            raise DataError(f"{index.name} is damaged: a token has no word. Index it again.")
        return tokens[keep]

    type_count = 0
    for types in types_in_blocks(index):
        type_count += types.count(b"\n")
        yield Block(np.zeros(0, np.uint32), types)
    if type_count != index.type_count:
        raise DataError(f"{index.name} is damaged: some words are missing. Index it again.")
    size = max(1, resources.block_bytes // _TEXT_BYTES_PER_TOKEN)
    for tokens in resources.run("Reading", read, even_slices(index.token_count, size)):
        if len(tokens):
            yield Block(tokens, b"")


def types_in_blocks(index: Index) -> Iterator[bytes]:
    types = index.array("types")
    blocks = even_slices(len(types), _TYPE_BYTES_AT_ONCE)
    return whole_lines(types.read(block.start, block.stop) for block in blocks)


def whole_lines(blocks: Iterable[U8]) -> Iterator[bytes]:
    """The same text in small blocks that end where lines do."""
    rest = b""
    for block in blocks:
        for cut in even_slices(len(block), _TYPE_BYTES_AT_ONCE):
            lines, line_feed, rest = (rest + block[cut].tobytes()).rpartition(b"\n")
            if line_feed:
                yield lines + line_feed
