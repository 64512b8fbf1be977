"""The words of a space and how often each occurs."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cooc.arrays import I64, Array, Mask


@dataclass(frozen=True)
class Vocabulary:
    """Words in id order. They stay one UTF-8 text: a million Python strings are slow to make."""

    text: bytes  # each word, then a line feed
    counts: I64
    _spent: list[int] = field(default_factory=lambda: [0], repr=False)

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, word_id: int) -> str:
        return self.text[self.starts[word_id] : self.starts[word_id + 1] - 1].decode()

    @cached_property
    def starts(self) -> I64:
        return np.append(0, np.flatnonzero(np.frombuffer(self.text, np.uint8) == ord("\n")) + 1)

    @cached_property
    def words(self) -> list[str]:
        return self.between(slice(0, len(self)))

    def between(self, ids: slice) -> list[str]:
        return self.text[self.starts[ids.start] : self.starts[ids.stop]].decode().split("\n")[:-1]

    def spell(self, ids: Array) -> list[str]:
        if self._is_worth_decoding(len(ids), cost=1):
            return self._strings.take(ids).tolist()
        return [self[word_id] for word_id in ids.tolist()]

    def find(self, words: list[str]) -> list[int | None]:
        """The id of each word, or None."""
        if self._is_worth_decoding(len(words), cost=len(self) // 1000):
            return [self._ids.get(word) for word in words]
        return [self._search(word) for word in words]

    def _is_worth_decoding(self, requests: int, cost: int) -> bool:
        """Whether working on the text has by now cost as much as making every string would."""
        self._spent[0] += requests * cost
        return 8 * self._spent[0] > len(self)

    @cached_property
    def _strings(self) -> Array:
        return np.array(self.words, object)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self)), strict=True))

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
