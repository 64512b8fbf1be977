"""The table that gives each distinct type of a corpus its id."""

from cooc.base.arrays import I32
from cooc.base.errors import DataError
from cooc.model.corpus import MAX_TYPES
from cooc.scan.interning import MAX_TEXT_BYTES, Chunks, Interner


class Lexicon:
    def __init__(self) -> None:
        self._table = Interner()

    def __len__(self) -> int:
        return len(self._table)

    def add(self, types: Chunks) -> tuple[I32, bytes]:
        """The id of each type, and the types among them that were new, a line for each."""
        known_bytes = len(self._table.text)
        ids = self._table.add(types)
        if len(self._table) >= MAX_TYPES or len(self._table.text) > MAX_TEXT_BYTES:
            raise DataError(
                f"The vocabulary is past the limit of {MAX_TYPES:,} words or 4G of text."
            )
        return ids, self._table.text[known_bytes:].tobytes()
