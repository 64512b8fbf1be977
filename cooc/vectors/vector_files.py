"""Reading the vector files of word2vec, fastText and GloVe, a batch of words at a time.

2 3                  word2vec and fastText begin with the numbers of words and dimensions.
king 0.1 -0.2 0.3    GloVe has only these lines.
queen 0.2 -0.1 0.3   In word2vec's binary layout, the numbers are little-endian float32.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, takewhile

import numpy as np

from cooc.base.arrays import F32
from cooc.base.errors import DataError
from cooc.base.records import record

MAX_DIMS = 20_000  # The largest published embeddings have 4,096.
_LONGEST_WORD = 2**20  # bytes, as in a corpus
_LONGEST_NUMBER = 32  # bytes
_LONGEST_LINE = _LONGEST_WORD + MAX_DIMS * _LONGEST_NUMBER
_SNIFFED_BYTES = 2**16
_SHOWN_BYTES = 40  # of a word or line in a message

_HEADER = re.compile(rb"[ \t]*(\d{1,12})[ \t]+(\d{1,12})[ \t]*\r?\n")
_NUMBER = re.compile(rb"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
_NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]| [^ \n]*[\x80-\xff]")
_OTHER_FILES = {
    rb"\xba\x16\x4f\x2f": "a fastText model. Give the .vec file that was saved beside it",
    rb"\x80[\x02-\x05]": "a pickle, such as gensim's. Save it with `save_word2vec_format` first",
    rb"PK\x03\x04": "a zip or .npz archive. Unpack a zip first; cooc's own files need no import",
    rb"\xff\xfe|\xfe\xff": "in UTF-16. Save it as UTF-8",
}


@record
class Batch:
    words: list[bytes]
    vectors: F32


class VectorFile:
    """Knows its layout and dimensions once it is made. Then `batches` can be read, once."""

    def __init__(self, blocks: Iterator[bytes], name: str) -> None:
        self.name = name
        head = b""
        while len(head) < _LONGEST_LINE and (block := next(blocks, b"")):
            head += block
        for signature, what in _OTHER_FILES.items():
            if re.match(signature, head):
                raise DataError(f"{name} is {what}.")
        head = head.removeprefix("\ufeff".encode())

        self._promised_words: int | None = None
        self._line_number = 1
        if header := _HEADER.match(head):
            self._promised_words, self.dims = int(header[1]), int(header[2])
            head, self._line_number = head[header.end() :], 2
            self.layout = "word2vec-binary" if self._is_binary(head) else "word2vec"
        else:
            self.layout, self.dims = "glove", _trailing_numbers(_first_line(head))
        if not self.dims:
            raise DataError(
                f"{name} is not a file of word2vec, fastText or GloVe vectors, whose lines each "
                "hold a word and its numbers, with spaces between them."
            )
        if self.dims > MAX_DIMS:
            raise DataError(f"{name} has {self.dims:,} dimensions, and the most is {MAX_DIMS:,}.")
        self._blocks = chain([head], blocks)

    def _is_binary(self, start: bytes) -> bool:
        """Text has a word and numbers on its first line. If damaged, it still has no odd bytes."""
        if _trailing_numbers(_first_line(start)) >= self.dims:
            return False
        # In text, only a line's first field may be more than ASCII.
        return bool(_NOT_IN_TEXT.search(start[:_SNIFFED_BYTES]))

    def batches(self) -> Iterator[Batch]:
        is_binary, words = self.layout == "word2vec-binary", 0
        for batch in self._binary_batches() if is_binary else self._text_batches():
            if len(bad := np.flatnonzero(~np.isfinite(batch.vectors).all(axis=1))):
                raise DataError(
                    f"{self.name}: the vector of {_shown(batch.words[bad[0]])} holds a NaN or a "
                    "number too large for float32. Remove it, or train the vectors again."
                )
            words += len(batch.words)
            yield batch
        if self._promised_words not in (None, words):
            raise DataError(
                f"{self.name} has {words:,} vectors, but its first line says "
                f"{self._promised_words:,}. If it was cut off, copy it again. If it was cut on "
                "purpose, correct that line."
            )
        if not words:
            raise DataError(f"{self.name} holds no vectors.")

    def _binary_batches(self) -> Iterator[Batch]:
        size, held, done = 4 * self.dims, b"", 0
        for block in self._blocks:
            held += block
            words, vectors, start = [], [], 0
            while (space := held.find(b" ", start)) >= 0 and space + 1 + size <= len(held):
                # word2vec writes a line feed after each vector, and older gensim does not.
                words.append(held[start:space].lstrip(b"\n"))
                start = space + 1 + size
                vectors.append(held[space + 1 : start])
            held = held[start:]
            if len(held) > _LONGEST_WORD + size or any(b"\n" in word for word in words):
                break
            done += len(words)
            yield Batch(words, np.frombuffer(b"".join(vectors), "<f4").reshape(-1, self.dims))
        else:
            if not held.strip():
                return
        raise DataError(f"{self.name} is cut off or damaged after {done:,} words. Copy it again.")

    def _text_batches(self) -> Iterator[Batch]:
        held, line_number = b"", self._line_number
        for block in chain(self._blocks, [b"\n"]):
            *lines, held = (held + block).split(b"\n")
            filled = {
                number: line for number, line in enumerate(lines, line_number) if line.strip()
            }
            if filled:
                yield self._parse(filled)
            line_number += len(lines)
            if len(held) > _LONGEST_LINE:
                raise DataError(f"{self.name}, line {line_number}: too long to be a word's vector.")

    def _parse(self, lines: dict[int, bytes]) -> Batch:
        # Nearly always the word ends at the first space. Only if not is each line looked into.
        with suppress(ValueError):
            return self._batch([line.split(None, 1) for line in lines.values()])
        return self._batch([self._word_and_numbers(*line) for line in lines.items()])

    def _batch(self, words_and_numbers: list[list[bytes]]) -> Batch:
        words, numbers = zip(*words_and_numbers, strict=True)
        vectors = np.loadtxt(numbers, np.float32, comments=None, ndmin=2, encoding="ascii")
        return Batch(list(words), vectors.reshape(len(words), self.dims))

    def _word_and_numbers(self, number: int, line: bytes) -> list[bytes]:
        """GloVe's own files have a few words with spaces in them, such as `. . .`."""
        if (found := _trailing_numbers(line)) != self.dims:
            raise DataError(
                f"{self.name}, line {number}: expected a word and {self.dims:,} numbers, but "
                f"{_shown(line)} ends in {found:,}. Correct or remove that line."
            )
        fields = line.split()
        return [b"_".join(fields[: -self.dims]), b" ".join(fields[-self.dims :])]


def _first_line(text: bytes) -> bytes:
    return text.lstrip().partition(b"\n")[0]


def _trailing_numbers(line: bytes) -> int:
    """How many numbers end a line. The first field is a word, even if it is `1990`."""
    return len(list(takewhile(_NUMBER.fullmatch, reversed(line.split()[1:]))))


def _shown(text: bytes) -> str:
    start = text[:_SHOWN_BYTES].decode(errors="replace").strip()
    return f"'{start}…'" if len(text) > _SHOWN_BYTES else f"'{start}'"
