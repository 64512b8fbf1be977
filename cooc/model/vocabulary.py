"""The words of a space and how often each occurs."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cooc.base.arrays import I64, Array, Mask
from cooc.model.rows import even_slices

_MOST_SEARCHES = 100  # Searching the text so often costs as much as going through every word.


@dataclass(frozen=True)
class Vocabulary:
    """Words in id order. They stay one UTF-8 text: a million Python strings are slow to make."""

    text: bytes  # each word, then a line feed
    counts: I64
    _spelled: list[int] = field(default_factory=lambda: [0], repr=False)

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, word_id: int) -> str:
        return self.text[self.starts[word_id] : self.starts[word_id + 1] - 1].decode()

    @cached_property
    def starts(self) -> I64:
        return np.append(0, np.flatnonzero(np.frombuffer(self.text, np.uint8) == ord("\n")) + 1)

    @property
    def words(self) -> list[str]:
        return self.between(slice(0, len(self)))

    def between(self, ids: slice) -> list[str]:
        return self.text[self.starts[ids.start] : self.starts[ids.stop]].decode().split("\n")[:-1]

    def spell(self, ids: Array) -> list[str]:
        # Make every string once spelling one at a time has cost about as much.
        self._spelled[0] += len(ids)
        if 8 * self._spelled[0] > len(self):
            return self._strings.take(ids).tolist()
        return [self[word_id] for word_id in ids.tolist()]

    @cached_property
    def _strings(self) -> Array:
        return np.array(self.words, object)

    def find(self, words: list[str]) -> list[int | None]:
        """The id of each word, or None. A dict of all words could outweigh a memory budget."""
        found: dict[str, int | None] = dict.fromkeys(words)
        if len(found) <= _MOST_SEARCHES:
            found = {word: self._search(word) for word in found}
        else:
            for ids in even_slices(len(self), 2**16):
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
        return None if found < 0 else int(np.searchsorted(self.starts, found + 1))

    def commonest(self, limit: int | None = None) -> I64:
        """Ids by falling count. Ties go to the lower id."""
        return np.argsort(-self.counts, kind="stable")[:limit]

    def only(self, keep: Mask) -> "Vocabulary":
        kept_bytes = np.repeat(keep, np.diff(self.starts))
        text = np.frombuffer(self.text, np.uint8)[kept_bytes].tobytes()
        return Vocabulary(text, self.counts[keep])
