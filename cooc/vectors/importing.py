"""`import`: from another tool's vectors to a cooc file."""

import logging
import unicodedata
from array import array
from collections.abc import Iterator

import numpy as np

from cooc.base.arguments import StrPath, public
from cooc.base.arrays import F32, Mask
from cooc.base.errors import DataError
from cooc.model.origin import Origin
from cooc.model.settings import ReadingSettings, codec_name
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.readers.opening import Input, window_cost
from cooc.readers.sources import named_source
from cooc.runtime.budget import Stream
from cooc.runtime.resources import Progress, Resources
from cooc.storage.saving import Destination
from cooc.vectors.scratch import store_vectors
from cooc.vectors.vector_files import VectorFile

log = logging.getLogger(__name__)

# Small enough for the least --memory even if every line is `a 1`, and no slower than larger ones.
_BLOCK_BYTES = 2**17
_BYTES_PER_WORD = 48  # its hash, its count and its norm, and what sorting the hashes takes
_TEXT_COPIES = 3  # as the words are read, in the vocabulary, and without those that repeat


@public
def import_vectors(
    path: StrPath,
    *,
    encoding: str = "utf-8",
    encoding_errors: str = "strict",
    output: StrPath | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Space:
    """Read vectors that another tool made: word2vec text or binary, GloVe text or fastText `.vec`.

    The numbers are kept exactly, in the file's order. These files do not say how often a word was
    seen, so every count is 1.

    Args:
        path: The file, which may be compressed, or "-" for standard input. Its contents tell the
            layout.
        encoding: Of the words.
        encoding_errors: "strict" refuses a word that cannot be decoded, and "replace" marks its
            bad bytes with U+FFFD.
        output: A file to save to. The result streams there, and may then be larger than memory.
        force: Let `output` replace any file. Without it, only a vector file is replaced.
        threads: How many to use. By default, all usable cores.
        memory: The most to use: bytes, or a size such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    reading = ReadingSettings(encoding=codec_name(encoding), encoding_errors=encoding_errors)
    source = named_source(path)
    what = f"Importing {source.name}"
    resources = Resources.of(threads, memory, progress).reserve(window_cost(source), what)
    destination = Destination(output, "svd", [source.identity], force)
    opened = Input(source, resources)
    file = VectorFile(opened.read(_BLOCK_BYTES), source.name)
    words = _Words(reading, source.name, resources.share(Stream.WORDS))

    def read() -> Iterator[F32]:
        for batch in file.batches():
            words.add(batch.words)
            resources.progress("Reading", opened.used, source.size)
            yield batch.vectors

    # The words come first in a cooc file, so the vectors wait on disk until all are known.
    vectors = store_vectors(read(), file.dims)
    resources.reserve(0, what, (Stream.WORDS, words.bytes_needed))
    vocabulary = words.vocabulary()
    is_first = words.firsts(vocabulary)
    if len(repeats := np.flatnonzero(~is_first)):
        log.warning(
            f"Left out {len(repeats):,} of the vectors, whose words came earlier in the file, such "
            f"as '{vocabulary[repeats[0]][:40]}'."
        )
        vocabulary = vocabulary.only(is_first)
    origin = Origin.of_import(file.layout, file.dims, words.have_capitals)
    bands = vectors.bands(resources.band_cells)
    kept = (vectors.band(rows).data[is_first[rows]] for rows in bands)
    return destination.put_vector_bands(origin, vocabulary, file.dims, kept)


class _Words:
    """Gathers the words. Past `room` bytes it only counts them, so that a refusal can be exact."""

    def __init__(self, reading: ReadingSettings, name: str, room: int) -> None:
        self._reading, self._name, self._room = reading, name, room
        self._text, self._hashes = bytearray(), array("q")
        self.bytes_needed, self.have_capitals = 0, False

    def add(self, encoded: list[bytes]) -> None:
        lines = self._decode(b"".join(word + b"\n" for word in encoded))
        text = lines.encode()
        self.have_capitals |= lines != lines.lower()
        self.bytes_needed += _BYTES_PER_WORD * len(encoded) + _TEXT_COPIES * len(text)
        if self.bytes_needed <= self._room:
            self._text += text
            self._hashes.extend(map(hash, text.split(b"\n")[:-1]))

    def _decode(self, lines: bytes) -> str:
        encoding = self._reading.encoding
        try:
            return unicodedata.normalize(
                "NFC", lines.decode(encoding, self._reading.encoding_errors)
            )
        except UnicodeDecodeError as error:
            word = lines.split(b"\n")[lines.count(b"\n", 0, error.start)]
            raise DataError(
                f"{self._name} has a word that is not {encoding}: "
                f"'{word[:40].decode(encoding, 'replace')}'. Give its --encoding, or else "
                "--encoding-errors replace."
            ) from None

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(bytes(self._text), np.ones(len(self._hashes), np.int64))

    def firsts(self, vocabulary: Vocabulary) -> Mask:
        """Whether each word is new. A set of all the words would take far more memory."""
        hashes = np.frombuffer(self._hashes, np.int64)
        order = np.argsort(hashes, kind="stable")
        is_first = np.ones(len(order), bool)
        for place in np.flatnonzero(np.diff(hashes[order]) == 0):
            earlier, later = order[place : place + 2]
            is_first[later] = vocabulary[earlier] != vocabulary[later]
        return is_first
