"""Remembering how each distinct chunk was tokenized."""

import numpy as np

from cooc.base.arrays import I32, U32, Array, Mask, with_room
from cooc.base.records import record
from cooc.model.corpus import BREAK_BITS, SENTENCE
from cooc.scan import kernels
from cooc.scan.interning import Chunks, Interner
from cooc.scan.places import sentence_starts
from cooc.tokenizers.protocols import Rules

# One odd character makes NFC take its slow road through a whole string, so strings are kept short.
_TOKENIZED_BYTES = 2**11
_SPARE = 2  # places past the end that `copy_tokens` touches


@record
class Tokenized:
    """What the rules made of some new chunks."""

    words: Chunks  # a line for each chunk
    # These two are known only if spans or sentences were asked for.
    spans: tuple[I32, I32] | None = None  # where each word starts and ends in its chunk
    sentences: tuple[Mask, Mask] | None = None  # words that start one, and chunks that end one

    @classmethod
    def of(cls, chunks: bytes, rules: Rules, in_detail: bool) -> "Tokenized":
        """`chunks` holds one on each line."""
        results = [rules.tokenize(lines) for lines in _short_strings(chunks)]
        words = Chunks.of(b"".join(normalized.encode() for _, normalized in results))
        if not in_detail:
            return cls(words)
        written = Chunks.of(b"".join(as_written.encode() for as_written, _ in results))
        text, starts = np.frombuffer(chunks, np.uint8), np.empty(len(written), np.int32)
        found = kernels.locate_words(
            text, len(text), written.text, written.edges, len(written), starts
        )
        if not found == len(written) == len(words):
            raise RuntimeError(f"{type(rules).__name__}.split must give words as they are written")

        chunk_starts = np.append(0, np.flatnonzero(text == kernels.LF) + 1)
        chunk_of_word = np.repeat(
            np.arange(len(words.line_ends)), np.diff(words.line_ends, prepend=0)
        )
        in_chunk = (starts - chunk_starts[chunk_of_word]).astype(np.int32)

        # A sentence that ends inside a chunk, as in Chinese, marks the next word of that chunk.
        ends = sentence_starts(chunks)
        chunk_of_end = np.searchsorted(chunk_starts, ends, "right") - 1
        next_word = np.searchsorted(starts, ends)
        is_inner = next_word < words.line_ends[chunk_of_end]
        starts_sentence = np.zeros(len(words), bool)
        starts_sentence[next_word[is_inner]] = True
        ends_sentence = np.zeros(len(words.line_ends), bool)
        ends_sentence[chunk_of_end[~is_inner]] = True
        return cls(words, (in_chunk, in_chunk + written.lengths), (starts_sentence, ends_sentence))


def _short_strings(chunks: bytes) -> list[str]:
    strings, start = [], 0
    while start < len(chunks):
        stop = chunks.find(b"\n", start + _TOKENIZED_BYTES) + 1 or len(chunks)
        strings.append(chunks[start:stop].decode())
        start = stop
    return strings


@record
class Expansion:
    """Where the words of a block's chunks lie in the memo, and where they go in the block."""

    sources: I32
    first_tokens: I32  # of each chunk, and then the number of tokens

    def gather(self, values: U32) -> U32:
        """For each token of the block, its word's value in one of the memo's arrays."""
        size = self.first_tokens[-1]
        result = np.empty(size + _SPARE, np.uint32)
        kernels.copy_tokens(self.sources, self.first_tokens, len(self.sources), values, result)
        return result[:size]


class Memo:
    """The chunks that have been met, and the words of each, laid end to end.

    Other threads read earlier entries while one adds more. So an array is never changed below its
    used length, and grows by being replaced.
    """

    def __init__(self) -> None:
        self.chunks = Interner()
        self._learned = 0
        self._entries = np.zeros(1, np.int32)  # where each chunk's words start
        self.tokens = np.zeros(_SPARE, np.uint32)
        self.starts = np.zeros(_SPARE, np.uint32)
        self.ends = np.zeros(_SPARE, np.uint32)
        self.ends_sentence = np.zeros(0, bool)  # for each chunk

    @property
    def nbytes(self) -> int:
        arrays = self._entries, self.tokens, self.starts, self.ends, self.ends_sentence
        return self.chunks.nbytes + sum(array.nbytes for array in arrays)

    def learn(self, new: Tokenized, word_ids: I32) -> None:
        """Record the words of the next chunks."""
        known, used = self._learned, int(self._entries[self._learned])
        tokens = word_ids.astype(np.uint32) << BREAK_BITS
        if new.spans and new.sentences:
            tokens[new.sentences[0]] |= SENTENCE
            self.ends_sentence = _extended(self.ends_sentence, known, new.sentences[1])
            self.starts = _extended(self.starts, used, new.spans[0])
            self.ends = _extended(self.ends, used, new.spans[1])
        self.tokens = _extended(self.tokens, used, tokens)
        self._entries = _extended(self._entries, known + 1, used + new.words.line_ends)
        self._learned += len(new.words.line_ends)

    def expand(self, chunk_ids: I32) -> Expansion:
        sources, targets = np.empty_like(chunk_ids), np.empty(len(chunk_ids) + 1, np.int32)
        kernels.count_tokens(chunk_ids, len(chunk_ids), self._entries, sources, targets)
        return Expansion(sources, targets)


def _extended(array: Array, used: int, values: Array) -> Array:
    array = with_room(array, used + len(values) + _SPARE)
    array[used : used + len(values)] = values
    return array
