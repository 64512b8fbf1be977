"""Blocks of text into a stream of word ids.

A corpus has far fewer distinct chunks (runs between white space) than tokens. So kernels cut a
block and look its chunks up, Python tokenizes only those that are new, and a kernel expands the
chunks to words. Blocks go through the two shared tables in turn, which keeps ids in order of first
appearance at any number of threads, and do the rest in parallel.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from cooc.base.arrays import I32, I64
from cooc.base.errors import DataError
from cooc.model.settings import Settings
from cooc.readers.decoding import undecodable
from cooc.runtime.budget import Scan
from cooc.runtime.resources import Resources
from cooc.scan import kernels
from cooc.scan.blocks import (
    MAX_CHUNK_BYTES,
    PADDING,
    Block,
    Excerpt,
    Text,
    chunk_too_long,
    pack_blocks,
)
from cooc.scan.interning import Chunks
from cooc.scan.lexicon import Lexicon
from cooc.scan.memo import Memo
from cooc.scan.turns import Turn, queue
from cooc.tokenizers.rules import SEPARATORS, space_out

_WIDE_SEPARATORS = np.array(
    [int.from_bytes(space.encode(), "little") for space in SEPARATORS if not space.isascii()],
    np.uint64,
)
_MAX_THREADS = 8  # More would only queue for their turns.
_MAX_MEMO_BYTES = 2**28
# One odd character sends a whole string down NFC's slow road, so strings are kept short.
_TOKENIZED_BYTES = 2**11


def scan(
    texts: Iterable[Text], settings: Settings, lexicon: Lexicon, resources: Resources
) -> Iterator[I32]:
    """Yield the corpus as word ids and boundaries, and count its words in `lexicon`."""
    resources = replace(resources, threads=min(resources.threads, _MAX_THREADS))
    memo_bytes = min(resources.share(Scan.MEMO), _MAX_MEMO_BYTES)
    scanner = _Scanner(settings, lexicon, memo_bytes)
    blocks = pack_blocks(texts, resources.block_bytes)
    for tokens in resources.map(scanner.scan, zip(blocks, queue(), queue(), strict=False)):
        lexicon.count(tokens)
        yield tokens


class _Scanner:
    def __init__(self, settings: Settings, lexicon: Lexicon, memo_bytes: int) -> None:
        self._settings = settings
        self._lexicon = lexicon
        self._memo_bytes = memo_bytes
        self._memo = Memo()
        # Where the last block ended. Only a block in its turn at the words may use these.
        self._line = 1
        self._line_is_blank = False

    def scan(self, job: tuple[Block, Turn, Turn]) -> I32:
        block, *turns = job
        try:
            return self._scan(block, *turns)
        except BaseException as error:
            for turn in turns:
                turn.forfeit(error)
            raise

    def _scan(self, block: Block, at_chunks: Turn, at_words: Turn) -> I32:
        text = np.frombuffer(block.text, np.uint8)
        size = len(text) - len(PADDING)
        kernels.simplify_separators(text, size, _WIDE_SEPARATORS, len(_WIDE_SEPARATORS))
        chunks = Chunks.cut(text)
        with at_chunks:
            memo = self._memo = self._memo if self._memo.nbytes < self._memo_bytes else Memo()
            known_bytes = len(memo.chunks.text)
            chunk_ids = memo.chunks.add(chunks)
            new_chunks = memo.chunks.text[known_bytes:].tobytes()
        try:
            words = self._tokenize(new_chunks, block, chunks)
        except UnicodeDecodeError:
            with at_words:
                raise self._undecodable(block) from None
        with at_words:
            memo.learn(self._lexicon.add(words), words.line_ends)
            breaks = self._breaks(block, chunks)
            if len(block.excerpts) == 1 and block.excerpts[0].offset:
                self._line += len(chunks.line_ends)
            else:
                self._line = self._line_at(block, size)
        return memo.expand(chunk_ids, breaks, most_words=size)  # A word takes at least a byte.

    def _tokenize(self, lines: bytes, block: Block, chunks: Chunks) -> Chunks:
        """The words of some chunks. Chunks come, and their words go, on a line each."""
        spaced, start = [], 0
        while start < len(lines):
            stop = lines.find(b"\n", start + _TOKENIZED_BYTES) + 1 or len(lines)
            if stop - start > MAX_CHUNK_BYTES:
                _refuse_long_chunks(block, chunks)
            text = lines[start:stop].decode(errors=self._settings.reading.encoding_errors)
            spaced.append(space_out(text, self._settings).encode())
            start = stop
        return Chunks.of(b"".join(spaced))

    def _breaks(self, block: Block, chunks: Chunks) -> I64:
        """The chunks before which windows stop, then a number past them all."""
        is_break = np.zeros(len(chunks) + 2, bool)
        is_break[-1] = True
        file_starts = [excerpt.start for excerpt in block.excerpts if excerpt.offset == 0]
        is_break[chunks.before(np.array(file_starts))] = True
        if self._settings.context.boundary == "line":
            is_break[chunks.line_ends] = True
        elif self._settings.context.boundary == "paragraph":
            ends = np.append(0 if self._line_is_blank else -1, chunks.line_ends)
            is_break[ends[1:][np.diff(ends) == 0]] = True  # two line ends, no chunk between
            self._line_is_blank = ends[-1] == len(chunks)
        return np.flatnonzero(is_break)

    def _line_at(self, block: Block, place: int) -> int:
        """The line of its source that a place in the block is on."""
        source = _excerpt_at(block, place).source
        first = next(excerpt for excerpt in block.excerpts if excerpt.source is source)
        text = np.frombuffer(block.text, np.uint8)[first.start : place]
        return (self._line if first.offset else 1) + int(np.count_nonzero(text == kernels.LF))

    def _undecodable(self, block: Block) -> DataError:
        try:
            block.text.decode()
        except UnicodeDecodeError as error:
            place, bad = error.start, error.object[error.start : error.end]
        excerpt = _excerpt_at(block, place)
        byte = excerpt.offset + place - excerpt.start
        return undecodable(excerpt.source, self._line_at(block, place), byte, bad, "UTF-8")


def _excerpt_at(block: Block, place: int) -> Excerpt:
    return next(excerpt for excerpt in reversed(block.excerpts) if excerpt.start <= place)


def _refuse_long_chunks(block: Block, chunks: Chunks) -> None:
    starts, ends = chunks.edges[::2], chunks.edges[1::2]
    if len(too_long := starts[ends - starts > MAX_CHUNK_BYTES]):
        raise chunk_too_long(_excerpt_at(block, too_long[0]).source)
