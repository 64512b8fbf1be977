"""Blocks of text into a stream of word ids.

A corpus has far fewer distinct chunks (runs between white space) than tokens. So kernels cut a
block and look its chunks up, Python tokenizes only those that are new, and a kernel expands the
chunks to words. Each thread remembers chunks for itself. Words are shared, and blocks take turns
to add theirs, which keeps ids in order of first appearance at any number of threads.
"""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from cooc.arrays import I32, I64, U8, with_room
from cooc.errors import DataError
from cooc.resources import Resources
from cooc.settings import Settings
from cooc.text import kernels
from cooc.text.decoding import undecodable
from cooc.text.interning import Chunks, Interner
from cooc.text.lexicon import Lexicon
from cooc.text.reading import (
    MAX_CHUNK_BYTES,
    PADDING,
    Block,
    Excerpt,
    Text,
    chunk_too_long,
    pack_blocks,
)
from cooc.text.tokenizers import SEPARATORS, space_out

_WIDE_SEPARATORS = np.array(
    [int.from_bytes(space.encode(), "little") for space in SEPARATORS if not space.isascii()],
    np.uint64,
)
_MAX_THREADS = 8  # More would only queue for the Python part, each with a memory of its own.
_MAX_MEMO_BYTES = 2**27
# One odd character sends a whole string down NFC's slow road, so strings are kept short.
_TOKENIZED_BYTES = 2**11


def scan(
    texts: Iterable[Text], settings: Settings, lexicon: Lexicon, resources: Resources
) -> Iterator[I32]:
    """Yield the corpus as word ids and boundaries, and count its words in `lexicon`."""
    resources = replace(resources, threads=min(resources.threads, _MAX_THREADS))
    memo_bytes = min(resources.spare // 8 // resources.threads, _MAX_MEMO_BYTES)
    scanner = _Scanner(settings, lexicon, memo_bytes)
    blocks = pack_blocks(texts, resources.block_bytes)
    for tokens in resources.map(scanner.scan, _in_turns(blocks)):
        lexicon.count(tokens)
        yield tokens


@dataclass(frozen=True)
class _Turn:
    block: Block
    ready: threading.Event
    over: threading.Event


def _in_turns(blocks: Iterable[Block]) -> Iterator[_Turn]:
    ready = threading.Event()
    ready.set()
    for block in blocks:
        yield _Turn(block, ready, ready := threading.Event())


class _Memo(threading.local):
    """The chunks that one thread has met, and the words of each."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.chunks = Interner()
        self.word_starts = np.zeros(1, np.int32)
        self.word_ids = np.zeros(2, np.int32)

    @property
    def nbytes(self) -> int:
        return self.chunks.nbytes + self.word_starts.nbytes + self.word_ids.nbytes

    def learn(self, word_ids: I32, chunk_ends: I64) -> None:
        """Record the words of the newest chunks."""
        known, total = len(self.chunks) - len(chunk_ends), len(self.chunks)
        used = int(self.word_starts[known])
        self.word_starts = with_room(self.word_starts, total + 1)
        self.word_starts[known + 1 : total + 1] = used + chunk_ends
        self.word_ids = with_room(self.word_ids, used + len(word_ids) + 2)
        self.word_ids[used : used + len(word_ids)] = word_ids


class _Scanner:
    def __init__(self, settings: Settings, lexicon: Lexicon, memo_bytes: int) -> None:
        self._settings = settings
        self._lexicon = lexicon
        self._memo_bytes = memo_bytes
        self._memo = _Memo()
        # Where the last block ended. Only the block whose turn it is may use these.
        self._line = 1
        self._line_is_blank = False

    def scan(self, turn: _Turn) -> I32:
        memo, block = self._memo, turn.block
        try:
            if memo.nbytes > self._memo_bytes:
                memo.clear()
            text = np.frombuffer(block.text, np.uint8)
            size = len(text) - len(PADDING)
            kernels.simplify_separators(text, size, _WIDE_SEPARATORS, len(_WIDE_SEPARATORS))
            chunks = Chunks.cut(text)
            line_ends = chunks.line_ends()
            known_bytes = len(memo.chunks.text)
            chunk_ids = memo.chunks.add(chunks)
            try:
                words = self._tokenize(memo.chunks.text[known_bytes:], block, chunks)
            except UnicodeDecodeError:
                turn.ready.wait()
                raise self._undecodable(block) from None

            turn.ready.wait()
            word_ids = self._lexicon.add(words)
            breaks = self._breaks(block, chunks, line_ends)
            self._line = self._line_at(block, size)
        finally:
            turn.over.set()

        memo.learn(word_ids, words.before(words.line_ends()))
        tokens = np.empty(len(text) + len(breaks), np.int32)  # A word takes at least a byte.
        size = kernels.expand(
            chunk_ids, len(chunks), breaks, memo.word_starts, memo.word_ids, tokens
        )
        return tokens[:size].copy()

    def _tokenize(self, new_chunks: U8, block: Block, chunks: Chunks) -> Chunks:
        """The words of some chunks. Chunks come, and their words go, on a line each."""
        lines, spaced, start = new_chunks.tobytes(), [], 0
        while start < len(lines):
            stop = lines.find(b"\n", start + _TOKENIZED_BYTES) + 1 or len(lines)
            if stop - start > MAX_CHUNK_BYTES:
                _refuse_long_chunks(block, chunks)
            text = lines[start:stop].decode(errors=self._settings.encoding_errors)
            spaced.append(space_out(text, self._settings).encode())
            start = stop
        return Chunks.of(b"".join(spaced))

    def _breaks(self, block: Block, chunks: Chunks, line_ends: I64) -> I64:
        """The chunks before which windows stop, then a number past them all."""
        is_break = np.zeros(len(chunks) + 2, bool)
        is_break[-1] = True
        file_starts = [excerpt.start for excerpt in block.excerpts if excerpt.offset == 0]
        is_break[chunks.before(np.array(file_starts))] = True
        if self._settings.boundary == "line":
            is_break[chunks.before(line_ends)] = True
        elif self._settings.boundary == "paragraph":
            ends = np.append(0 if self._line_is_blank else -1, chunks.before(line_ends))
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
