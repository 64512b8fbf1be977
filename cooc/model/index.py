"""An index: a corpus as it was written, with its tokens, documents and fields.

docs/file-format.md describes the arrays. A *position* counts tokens from the start of the corpus,
and a *place* counts bytes of its text.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from cooc.base.arrays import I32, I64, Array
from cooc.model.origin import Origin
from cooc.model.paged import PAGE_BITS, PagedArray, distinct
from cooc.model.rows import even_slices
from cooc.model.settings import with_lists_on_one_line
from cooc.model.vocabulary import Vocabulary

_DOCUMENTS_AT_ONCE = 2**16


@dataclass(frozen=True, eq=False, repr=False)
class Index:
    """A searchable corpus, from `index` or `load_index`. Its text stays in the file."""

    origin: Origin
    path: Path
    fields: tuple[str, ...]  # the names of the documents' fields
    columns: tuple[str, ...]  # which of word, lemma and pos its tokens have
    array: Callable[[str], PagedArray]  # by its name in the file
    checksum_bytes: int
    require_unchanged: Callable[[], None]
    _vocabularies: dict[str, Vocabulary] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Index of {self.token_count:,} tokens in {self.document_count:,} documents>"

    @property
    def kind(self) -> Literal["index"]:
        return "index"

    @property
    def name(self) -> str:
        return str(self.path)

    @property
    def token_count(self) -> int:
        return self.origin.corpus.tokens

    @property
    def type_count(self) -> int:
        return len(self.array("type_counts"))

    @property
    def document_count(self) -> int:
        return len(self.array("document_rows"))

    @property
    def is_tagged(self) -> bool:
        """Whether a type is more than a word."""
        return len(self.columns) > 1

    @property
    def fixed_bytes(self) -> int:
        """The memory that a query holds throughout, whatever it asks."""
        # Each type has a count and its word's place in the text. A tagged type also has the id of
        # its word or lemma, and that has a count of its own.
        bytes_per_type = 24 if self.is_tagged else 12
        return self.checksum_bytes + len(self.array("types")) + bytes_per_type * self.type_count

    @cached_property
    def type_counts(self) -> I64:
        return self.array("type_counts").read().astype(np.int64)

    def ids_by_type(self, column: str) -> I32 | None:
        """The id of each type's word, lemma or part of speech. None if the ids are the same."""
        return self.array(f"{column}_ids").read().astype(np.int32) if self.is_tagged else None

    def vocabulary_of(self, column: str) -> Vocabulary:
        """The words, lemmas or parts of speech, in order of first appearance."""
        if column not in self._vocabularies:
            text = self.array(f"{column}_text" if self.is_tagged else "types").read().tobytes()
            counts = self.type_counts
            if (ids := self.ids_by_type(column)) is not None:
                counts = np.bincount(ids, counts).astype(np.int64)
            self._vocabularies[column] = Vocabulary(text, counts)
        return self._vocabularies[column]

    @property
    def vocabulary(self) -> Vocabulary:
        """The words, or the lemmas if the index was made with `--lemma`."""
        return self.vocabulary_of("lemma" if self.origin.build.tokens.lemma else "word")

    def documents_at(self, positions: I64) -> I64:
        """The number of the document that holds each of some tokens."""
        pages = distinct(positions >> PAGE_BITS)
        firsts, lasts = np.split(self.array("page_documents").take(np.append(pages, pages + 1)), 2)
        starts = self.array("document_starts").cover(firsts, lasts + 1)
        # An empty document starts where the next does, so the last of equal starts is the one.
        return starts.positions(starts.values.astype(np.int64).searchsorted(positions, "right") - 1)

    def documents_between(self, start: int, stop: int) -> tuple[I64, I64]:
        """The documents that hold a run of tokens, and how many of those tokens each holds."""
        first, last = self.documents_at(np.array([start, stop - 1])).tolist()
        starts = self.array("document_starts").read(first, last + 2).astype(np.int64)
        return np.arange(first, last + 1), np.diff(starts.clip(start, stop))

    def document_sizes(self) -> Iterator[tuple[slice, I64]]:
        """Batches of documents, with the number of tokens in each document."""
        for batch in even_slices(self.document_count, _DOCUMENTS_AT_ONCE):
            starts = self.array("document_starts").read(batch.start, batch.stop + 1)
            sizes: Array = np.diff(starts.astype(np.int64))
            yield batch, sizes

    def field_array(self, name: str, array: str) -> PagedArray:
        """A field's `codes` (one for each document), or the `text` or `starts` of its values."""
        return self.array(f"field{self.fields.index(name)}_{array}")

    def field_values(self, name: str, codes: Array) -> list[str]:
        """The values that some codes of a field stand for."""
        starts, stops = np.split(
            self.field_array(name, "starts").take(np.append(codes, codes + 1)), 2
        )
        return self.field_array(name, "text").strings(starts, stops, "surrogatepass")

    def info(self) -> dict[str, Any]:
        """The kind, the size, the fields, and every setting that made this index."""
        settings = self.origin.build
        return {
            "kind": self.kind,
            "words": len(self.vocabulary),
            "tokens": self.token_count,
            "document_count": self.document_count,  # `documents` is a setting.
            "files": self.origin.corpus.files,
            "text_bytes": len(self.array("text")),
            "fields": self.fields,
            "columns": self.columns,
            **with_lists_on_one_line(vars(settings.tokens)),
            **vars(settings.reading),
        }
