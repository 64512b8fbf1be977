"""The words of a space and how often each occurs."""

from dataclasses import field, replace
from functools import cached_property

import numpy as np

from cooc.base.arrays import I64, Array, Mask
from cooc.base.records import record
from cooc.model.rows import even_slices

# Searching the text for this many words costs about as much as going through every word once.
_MOST_SEARCHES = 100
# Long vocabularies are handled in blocks, so that temporary arrays and strings stay small.
_BLOCK_BYTES = 2**20
_BLOCK_WORDS = 2**16


@record
class Vocabulary:
    """Words in id order. They stay one UTF-8 text: a million Python strings are slow to make."""

    text: bytes  # each word, then a line feed
    counts: I64
    # Only with `--window whole`: how many units hold each word, and how many units there are.
    unit_counts: I64 | None = None
    units: int | None = None
    _ids: dict[str, int] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, word_id: int) -> str:
        return self.text[self.starts[word_id] : self.starts[word_id + 1] - 1].decode()

    @property
    def nbytes(self) -> int:
        """The memory that the words, their places in the text and their counts take."""
        tallies = self.counts.nbytes * (1 if self.unit_counts is None else 2)
        return len(self.text) + self.starts.nbytes + tallies

    @cached_property
    def starts(self) -> Array:
        """Where each word starts in the text, and then where the text ends."""
        text = np.frombuffer(self.text, np.uint8)
        dtype = np.int32 if len(text) < 2**31 else np.int64
        starts = [np.zeros(1, dtype)]
        for block in even_slices(len(text), _BLOCK_BYTES):
            line_feeds = block.start + np.flatnonzero(text[block] == ord("\n"))
            starts.append((line_feeds + 1).astype(dtype))
        return np.concatenate(starts)

    @property
    def words(self) -> list[str]:
        return self.between(slice(0, len(self)))

    def text_between(self, ids: slice) -> bytes:
        """The words with a run of ids, each followed by a line feed."""
        return self.text[self.starts[ids.start] : self.starts[ids.stop]]

    def between(self, ids: slice) -> list[str]:
        """The words with a run of ids."""
        return self.text_between(ids).decode().split("\n")[:-1]

    def sizes_of(self, ids: Array) -> I64:
        """The bytes of each of these words, with its line feed."""
        return (self.starts[ids + 1] - self.starts[ids]).astype(np.int64)

    def words_at(self, ids: Array) -> list[str]:
        """The words with these ids. An id that repeats shares one string."""
        distinct, places = np.unique(ids, return_inverse=True)
        spans = zip(self.starts[distinct].tolist(), self.starts[distinct + 1].tolist(), strict=True)
        words = [self.text[start : stop - 1].decode() for start, stop in spans]
        return np.array(words, object)[places].tolist()

    def prepare_for_lookups(self) -> None:
        """Make `find` quick for one word after another, at about 130 bytes for each word."""
        if not self._ids:
            self._ids.update({word: word_id for word_id, word in enumerate(self.words)})

    def find(self, words: list[str]) -> list[int | None]:
        """The id of each word, or None. Commands search the text, since a dict could be huge."""
        if self._ids:
            return [self._ids.get(word) for word in words]
        found: dict[str, int | None] = dict.fromkeys(words)
        if len(found) <= _MOST_SEARCHES:
            found = {word: self._search(word) for word in found}
        else:
            for ids in even_slices(len(self), _BLOCK_WORDS):
                numbered = enumerate(self.between(ids), ids.start)
                found.update((word, word_id) for word_id, word in numbered if word in found)
        return [found[word] for word in words]

    def _search(self, word: str) -> int | None:
        line = word.encode(errors="surrogatepass") + b"\n"
        if "\n" in word:
            return None
        if self.text.startswith(line):
            return 0
        found = self.text.find(b"\n" + line)
        if found < 0:
            return None
        # With a Python int, NumPy would first copy all the starts to a wider type.
        return int(np.searchsorted(self.starts, self.starts.dtype.type(found + 1)))

    def commonest(self, limit: int | None = None) -> I64:
        """Ids by falling count. Ties go to the lower id."""
        return np.argsort(-self.counts, kind="stable")[:limit]

    def only(self, keep: Mask) -> "Vocabulary":
        """Some of the words, in the same order."""
        text, kept = np.frombuffer(self.text, np.uint8), []
        for ids in even_slices(len(self), _BLOCK_WORDS):
            starts = self.starts[ids.start : ids.stop + 1]
            is_kept_byte = np.repeat(keep[ids], np.diff(starts))
            kept.append(text[starts[0] : starts[-1]][is_kept_byte].tobytes())
        unit_counts = None if self.unit_counts is None else self.unit_counts[keep]
        return replace(self, text=b"".join(kept), counts=self.counts[keep], unit_counts=unit_counts)
