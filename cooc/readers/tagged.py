"""Collecting text whose tokens are already known into batches."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from cooc.base.errors import DataError
from cooc.model.documents import Documents, Tagged
from cooc.readers.cutting import MAX_CHUNK_BYTES
from cooc.readers.request import Request


class TaggedBatch:
    """Add documents and their words until it `is_full`, then `take` the batch and go on."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._clear()

    def _clear(self) -> None:
        self._text = bytearray()
        self._documents: list[tuple[int, int, Mapping[str, str]]] = []  # start, number, fields
        self._tokens: list[tuple[str, ...]] = []
        self._starts, self._ends, self._sentences = array("q"), array("q"), array("q")

    @property
    def is_full(self) -> bool:
        # Each token is also several Python objects, so a block holds less of such text.
        return len(self._text) >= self._request.block_bytes // 4

    @property
    def is_empty(self) -> bool:
        return not self._text

    def begin_document(self, number: int, fields: Mapping[str, str]) -> None:
        self._documents.append((len(self._text), number, fields))

    def add_text(self, text: bytes) -> None:
        self._text += text

    def add_sentence(
        self,
        text: bytes,
        words: Sequence[tuple[str, str, str, str]],
        spans: Sequence[tuple[int, int]],
    ) -> None:
        """A sentence, each word's form, lemma, part of speech and tag, and its start and size."""
        starts, sizes = zip(*spans, strict=True)
        if max(sizes) > MAX_CHUNK_BYTES:
            raise DataError(
                f"{self._request.name} has a token of more than {MAX_CHUNK_BYTES:,} bytes, which "
                "is past the limit."
            )
        offset = len(self._text)
        self._text += text
        self._sentences.append(len(self._tokens))
        self._tokens += words
        self._starts.extend([offset + start for start in starts])
        self._ends.extend([offset + at + size for at, size in zip(starts, sizes, strict=True)])

    def take(self, numbered: bool = True) -> Documents:
        """The batch so far. The next one starts empty."""
        sentences = np.array(self._sentences) if self._sentences else None
        tagged = Tagged(self._tokens, np.array(self._starts), np.array(self._ends), sentences)
        starts = np.array([start for start, _, _ in self._documents], np.int64)
        numbers = np.array([number for _, number, _ in self._documents], np.int64)
        fields = [fields for _, _, fields in self._documents]
        names = dict.fromkeys(chain.from_iterable(fields))
        columns = {name: [one.get(name, "") for one in fields] for name in names}
        batch = Documents(
            self._request.source.file,
            bytes(self._text),
            starts,
            numbers if numbered else None,
            self._request.selection.fields(columns),
            tagged,
        )
        self._clear()
        return batch
