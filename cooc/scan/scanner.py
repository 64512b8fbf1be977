"""The scanner: from blocks of text to blocks of tokens.

A corpus has far fewer distinct chunks (runs between white space) than tokens. So kernels cut a
block into chunks and look them up in a memo, Python tokenizes only those that are new, and a kernel
copies each chunk's words from the memo. With the `period` tokenizer:

    text        I say hi. I say.
    chunk ids   0 1   2   0 3          the new chunks are `I`, `say`, `hi.` and `say.`
    memo        0: [0]  1: [1]  2: [2, 3]  3: [1, 3]          the words are `i`, `say`, `hi`, `.`
    word ids    0 1   2 3 0 1  3

Blocks take turns at the two shared tables, which keeps ids in order of first appearance at any
number of threads, and do the rest in parallel.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from cooc.base.arrays import I64, U32, Array
from cooc.base.records import record
from cooc.model.corpus import (
    BREAK_BITS,
    LINE,
    NEW_DOCUMENT,
    NEW_PARAGRAPH,
    SENTENCE,
    Block,
    Corpus,
    Written,
)
from cooc.model.documents import Documents
from cooc.readers.cutting import SEPARATORS
from cooc.readers.decoding import check_utf8
from cooc.runtime.budget import Scan
from cooc.runtime.resources import Resources
from cooc.scan import kernels
from cooc.scan.blocks import TextBlock, pack_blocks
from cooc.scan.interning import Chunks
from cooc.scan.lexicon import Lexicon
from cooc.scan.memo import Memo, Tokenized
from cooc.scan.places import sentence_starts
from cooc.scan.tagged import TaggedTypes
from cooc.scan.turns import Turn, queue
from cooc.tokenizers.protocols import AsGiven, Rules, Tokenizer

_WIDE_SEPARATORS = np.array(
    [int.from_bytes(space.encode(), "little") for space in SEPARATORS if not space.isascii()],
    np.uint64,
)
_MAX_THREADS = 8  # More would only queue for their turns.
_MAX_MEMO_BYTES = 2**28  # Its arrays are indexed by int32.
_MEMO_GROWTH = 3  # An array that doubles is held beside its old self for a moment.

Breaks = list[tuple[Array, int]]
"""Places in a block, with the bits for what begins there."""


@record
class Wanted:
    """What a scan finds besides words, lines, paragraphs and documents. Each takes some time."""

    sentences: bool = False
    written: bool = False


def scan(
    documents: Iterable[Documents], tokenizer: Tokenizer, wanted: Wanted, resources: Resources
) -> Corpus:
    resources = replace(resources, threads=min(resources.threads, _MAX_THREADS))
    memo_bytes = min(resources.share(Scan.MEMO) // _MEMO_GROWTH, _MAX_MEMO_BYTES)
    scanner = _Scanner(tokenizer, wanted, memo_bytes)
    jobs = zip(pack_blocks(documents, resources.block_bytes), queue(), queue(), strict=False)

    def blocks() -> Iterator[Block]:
        # One long chunk can make a block many times the planned size. Such blocks go one by one.
        for is_long, group in groupby(jobs, lambda job: job[0].size > 2 * resources.block_bytes):
            yield from (map if is_long else resources.map)(scanner.scan, group)

    return _carry_breaks(blocks())


def _carry_breaks(blocks: Iterator[Block]) -> Corpus:
    """What begins after a block's last token marks the next token, however far off that is."""
    pending = 0
    for block in blocks:
        if len(block.tokens):
            block.tokens[0] |= pending
            pending = 0
        pending |= block.trailing_breaks
        yield replace(block, trailing_breaks=pending)


class _Scanner:
    def __init__(self, tokenizer: Tokenizer, wanted: Wanted, memo_bytes: int) -> None:
        self._tokenizer = tokenizer
        self._wanted = wanted
        self._memo_bytes = memo_bytes
        self._memo = Memo()
        # Only a block in its turn at the words may use these two.
        self._lexicon = Lexicon()
        self._line_is_blank = False  # so far, where the last block ended

    def scan(self, job: tuple[TextBlock, Turn, Turn]) -> Block:
        block, *turns = job
        try:
            return self._scan(block, *turns)
        except BaseException as error:
            for turn in turns:
                turn.forfeit(error)
            raise

    def _scan(self, block: TextBlock, at_chunks: Turn, at_words: Turn) -> Block:
        original = bytes(block.text[: block.size]) if self._wanted.written else b""
        text = np.frombuffer(block.text, np.uint8)
        kernels.simplify_separators(text, block.size, _WIDE_SEPARATORS, len(_WIDE_SEPARATORS))
        chunks = Chunks.cut(text)
        find_tokens = self._ready_made_tokens if block.tagged else self._tokens_by_rules
        tokens, new_types, breaks, spans = find_tokens(block, chunks, at_chunks, at_words)

        trailing = 0
        for places, bits in breaks:
            tokens[places[places < len(tokens)]] |= bits
            trailing |= bits if len(places) and places[-1] == len(tokens) else 0
        if not self._wanted.written:
            return Block(tokens, new_types, None, trailing)
        starts, ends = (block.offset + places for places in spans)
        batches = [(block.offset + start, batch) for start, batch in block.batches]
        return Block(tokens, new_types, Written(original, starts, ends, batches), trailing)

    def _tokens_by_rules(
        self, block: TextBlock, chunks: Chunks, at_chunks: Turn, at_words: Turn
    ) -> tuple[U32, bytes, Breaks, list[I64]]:
        # All of a job's batches are split, or none is. So one memo is enough.
        is_split = block.batches[0][1].is_split
        rules = AsGiven(self._tokenizer) if is_split else self._tokenizer
        assert isinstance(rules, Rules)
        with at_chunks:
            if self._memo.nbytes > self._memo_bytes:
                self._memo = Memo()  # It fills again with the chunks that are common.
            memo = self._memo
            known_bytes = len(memo.chunks.text)
            chunk_ids = memo.chunks.add(chunks)
            new_chunks = memo.chunks.text[known_bytes:].tobytes()
        in_detail = self._wanted.sentences or self._wanted.written
        try:
            new = Tokenized.of(new_chunks, rules, in_detail)
        except UnicodeDecodeError:
            with at_words:  # An earlier block's error comes first.
                for _, batch in block.batches:
                    check_utf8(batch)
                raise
        with at_words:
            word_ids, new_types = self._lexicon.add(new.words)
            memo.learn(new, word_ids)
            breaks = self._line_breaks(chunks)

        breaks.append((chunks.before(block.document_starts), NEW_DOCUMENT))
        if in_detail:
            breaks.append((np.flatnonzero(memo.ends_sentence.take(chunk_ids)) + 1, SENTENCE))
        expansion = memo.expand(chunk_ids)
        breaks = [(expansion.first_tokens[places], bits) for places, bits in breaks]
        spans = []
        if self._wanted.written:
            bases = np.repeat(chunks.starts.astype(np.int64), np.diff(expansion.first_tokens))
            spans = [bases + expansion.gather(places) for places in (memo.starts, memo.ends)]
        return expansion.gather(memo.tokens), new_types, breaks, spans

    def _ready_made_tokens(
        self, block: TextBlock, chunks: Chunks, at_chunks: Turn, at_words: Turn
    ) -> tuple[U32, bytes, Breaks, list[I64]]:
        with at_chunks:  # These tokens need no memo, but later blocks wait for this turn.
            pass
        found = TaggedTypes.of(block.tagged, self._tokenizer)
        with at_words:
            type_ids, new_types = self._lexicon.add(found.types)
            breaks = self._line_breaks(chunks)

        chunk_starts = np.append(chunks.starts, block.size)
        breaks = [(chunk_starts[places], bits) for places, bits in breaks]
        breaks.append((block.document_starts, NEW_DOCUMENT))
        if found.sentence_starts is not None:
            breaks.append((found.sentence_starts, SENTENCE))
        elif self._wanted.sentences:
            breaks.append((sentence_starts(block.text), SENTENCE))
        breaks = [(np.searchsorted(found.starts, places), bits) for places, bits in breaks]
        tokens = type_ids.astype(np.uint32) << np.uint32(BREAK_BITS)
        return tokens, new_types, breaks, [found.starts, found.ends]

    def _line_breaks(self, chunks: Chunks) -> Breaks:
        """The chunks that begin a line, and those that follow a blank one."""
        # Each line end is given as the number of chunks before it, so a blank line repeats one.
        ends = np.append(0 if self._line_is_blank else -1, chunks.line_ends)
        self._line_is_blank = ends[-1] == len(chunks)
        return [(chunks.line_ends, LINE), (chunks.line_ends[np.diff(ends) == 0], NEW_PARAGRAPH)]
