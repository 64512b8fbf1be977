"""Counting how often each word occurs, and in how many documents."""

from typing import NamedTuple

import numpy as np

from cooc.base.arrays import I64, Array
from cooc.model.paged import is_first_of_run
from cooc.search.scope import UNLISTED, Scope, WordBlock


class Sightings(NamedTuple):
    """How often each id occurs in each document, sorted by id and then document."""

    ids: I64
    documents: I64
    counts: I64

    @classmethod
    def of(cls, ids: Array, documents: I64) -> "Sightings":
        """From an id and a document for each occurrence. An UNLISTED id is left out."""
        first = int(documents.min()) if len(documents) else 0
        keys = ids.astype(np.int64) << 32 | (documents - first)
        keys.sort()
        keys = keys[keys.searchsorted((UNLISTED + 1) << 32) :]
        starts = np.flatnonzero(is_first_of_run(keys))
        counts, keys = np.diff(starts, append=len(keys)), keys[starts]
        return cls(keys >> 32, (keys & 0xFFFFFFFF) + first, counts)


class Tally:
    """Adds up batches of sightings. They come in corpus order, and a document may span several."""

    def __init__(self, size: int) -> None:
        self.counts = np.zeros(size, np.int64)
        self.documents = np.zeros(size, np.int64)
        self.squares = np.zeros(size)  # the sum of the squares of each id's count in each document
        self._last_document = np.zeros(size, np.int64)
        self._last_count = np.zeros(size, np.int64)  # so far, in that document

    def add(self, sightings: Sightings) -> None:
        ids, documents, counts = sightings
        earlier = np.where(self._last_document[ids] == documents, self._last_count[ids], 0)
        np.add.at(self.counts, ids, counts)
        np.add.at(self.documents, ids, (earlier == 0).astype(np.int64))
        np.add.at(self.squares, ids, counts * (counts + 2.0 * earlier))  # (e + c)² − e²
        # Where an id repeats, NumPy keeps the last value, which is that of its latest document.
        self._last_document[ids] = documents
        self._last_count[ids] = earlier + counts


def count_words(scope: Scope) -> Tally:
    """A tally of the listed words in the selected documents, by word id."""

    def sight(block: WordBlock) -> Sightings:
        return Sightings.of(block.words, block.documents)

    tally = Tally(len(scope.vocabulary))
    for sightings in scope.scan("Counting words", sight):
        tally.add(sightings)
    return tally
