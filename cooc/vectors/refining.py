"""The last steps of the recipe: centring the vectors, and mixing in what spelling says."""

from collections.abc import Iterator

import numpy as np

from cooc.base.arrays import F32, F64, I64
from cooc.model.rows import Vectors, even_slices
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.resources import Resources
from cooc.vectors.algebra import unit_rows
from cooc.vectors.spelling import (
    BATCH_WORDS,
    Ngrams,
    NgramVectors,
    shared_ngrams,
    teachers_among,
    trust_in,
)

# The record of spelling is how well it predicts the vectors of this corpus: about 0.22 in English,
# and 0.45 in Korean. Its weight is a multiple of what the record has above that of random codes.
_CHANCE_RECORD = 0.06
_WEIGHT_PER_RECORD = 2.1
_RECORD_WORDS = 10_000  # the commonest, which make up most of any text
_CELLS_PER_WORD = 256  # A word's n-grams, at most, take as much memory as so many cells.


class Refiner:
    """Turns projected vectors into final ones. Rows of zeros stay zeros."""

    def __init__(self, vectors: Vectors, vocabulary: Vocabulary, resources: Resources) -> None:
        self._vectors, self._vocabulary, self._resources = vectors, vocabulary, resources
        bands = vectors.bands(resources.band_cells)
        has_vector = np.concatenate([vectors.band(rows).data.any(axis=1) for rows in bands])
        teachers = teachers_among(vocabulary, has_vector)
        self._is_teacher = np.zeros(len(vocabulary), bool)
        self._is_teacher[teachers] = True

        # PPMI is never negative, so all words lean one way. Centred, unrelated ones score about 0.
        total = np.zeros(vectors.dims)
        for batch in even_slices(len(teachers), BATCH_WORDS):
            total += unit_rows(vectors.take(teachers[batch]).data).sum(axis=0)
        self._centre = (total / len(teachers)).astype(np.float32)

        hashes = shared_ngrams(vocabulary, teachers)
        self._ngrams = NgramVectors(
            hashes, vocabulary, teachers, self._centred, vectors.dims, resources
        )
        weight = _WEIGHT_PER_RECORD * max(0.0, self._record(teachers) - _CHANCE_RECORD)
        # However good its record, spelling never counts for more than a word's own contexts.
        self.spelling_weight = round(min(weight, 1.0), 2)

    def _centred(self, ids: I64) -> F32:
        units = unit_rows(self._vectors.take(ids).data)
        return unit_rows(units - self._centre) * units.any(axis=1, keepdims=True)

    def _with_guesses(self, ids: I64) -> tuple[F32, F32]:
        vectors = self._centred(ids)
        trusts = trust_in(self._vocabulary.counts[ids]) * self._is_teacher[ids]
        guesses = self._ngrams.guess(Ngrams.at(self._vocabulary, ids), vectors * trusts[:, None])
        return vectors, guesses * vectors.any(axis=1, keepdims=True)

    def _record(self, teachers: I64) -> float:
        """The mean cosine of a token's vector with its own guess, less that with any other's."""
        counts = self._vocabulary.counts
        ids = np.sort(teachers[np.argsort(-counts[teachers], kind="stable")[:_RECORD_WORDS]])
        shares = counts[ids] / counts[ids].sum()

        def weighted_sums(batch: slice) -> tuple[F64, F64, F64]:
            vectors, guesses = self._with_guesses(ids[batch])
            cosines = np.einsum("ij,ij->i", vectors, guesses)
            return shares[batch] @ cosines, shares[batch] @ vectors, shares[batch] @ guesses

        sums = self._resources.map(weighted_sums, even_slices(len(ids), BATCH_WORDS))
        mean_cosine, mean_vector, mean_guess = (np.sum(each, 0) for each in zip(*sums, strict=True))
        return float(mean_cosine - mean_vector @ mean_guess)

    def bands(self) -> Iterator[F32]:
        def refine(rows: slice) -> F32:
            vectors, guesses = self._with_guesses(np.arange(rows.start, rows.stop))
            return unit_rows(vectors + self.spelling_weight * guesses)

        band_words = self._resources.band_cells // (_CELLS_PER_WORD + self._vectors.dims // 2)
        bands = even_slices(len(self._vectors), max(1, band_words))
        return self._resources.run("Saving", refine, bands)
