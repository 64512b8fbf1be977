"""From words, analogies and vectors to searches, and from their answers back to words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.base.arrays import F64, I64, Array
from cooc.base.errors import DataError, UsageError, WordError, require_range
from cooc.model.rows import Cells, Vectors, cut_bands
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.query.cosines import OutsideRows
from cooc.query.lookup import OnError, find_ids, quoted, report, resolve, usual_spelling
from cooc.query.nearest import answer
from cooc.query.planning import reserve
from cooc.query.queries import ALONE, Answers, Queries, Search
from cooc.runtime.resources import Resources

ANALOGY_SIGNS = np.array([-1.0, 1.0, 1.0])

# The vector of a word that was seen a few times is mostly chance, and there are so many such words
# that some land near any query. So by default an answer must have been seen this often, or
# half as often as the query if that is less. docs/similarity.md has the evidence.
_WELL_ATTESTED = 20
_MOST_TIMES_RARER = 2
_ALWAYS_ALLOWED = 500  # of the commonest words, since a small corpus has few well attested ones

# Answers are handed on in lists of about this much text, which Python's strings and the printed
# form multiply several times. The numbers of a row and its overhead count as so many more bytes.
_TEXT_AT_ONCE = 2**20
_BYTES_PER_ROW = 32
_NO_WORD = -1  # in place of an id
_LEAST_LENGTH = 1e-6  # Terms whose sum is shorter have cancelled, and only rounding is left.


class Question(NamedTuple):
    """Queries, and a label for each that its answers carry."""

    queries: Queries
    labels: Vocabulary


class Found(NamedTuple):
    """Some answers, few enough to be turned into text at once."""

    space: Space
    question: Question
    answers: Answers

    def columns(self) -> tuple[list[str], list[int], list[str], list[float]]:
        """The labels of the queries, the ranks, the words and the scores."""
        queries, ranks, words, scores = self.answers
        labels = self.question.labels.words_at(queries)
        return labels, ranks.tolist(), self.space.vocabulary.words_at(words), scores.tolist()


class Asker:
    """Puts questions to a space. `min_count` is None for the default rule."""

    def __init__(self, space: Space, top: int, min_count: int | None, resources: Resources) -> None:
        require_range("--top", top, 1)
        if min_count is not None:
            require_range("--min-count", min_count, 1)
            if min_count > space.counts.max():
                raise DataError(f"No word reaches --min-count {min_count}, so lower it.")
        self.space, self.top, self.min_count, self.resources = space, top, min_count, resources

    def every_word(self) -> Iterator[Found]:
        reserve(self.space, self.top, self.resources)  # A refusal comes before any large array.
        ids = np.arange(len(self.space))[:, None]
        queries = Queries(self.space, ids, ALONE, ids, self._least_counts(self.space.counts))
        return self._ask(Question(queries, self.space.vocabulary))

    def words(self, words: list[str], on_error: OnError) -> Iterator[Found]:
        def with_advice(error: WordError) -> None:
            advice = " Add --by-spelling for a guess." if self.space.kind == "svd" else ""
            report(WordError(error.for_command_line + advice), on_error)

        ids = resolve(self.space, words, with_advice)
        return self._ask(self._sums(ids[:, None], ALONE, self.space.vocabulary.words_at(ids)))

    def analogies(self, terms: I64) -> Iterator[Found]:
        """`terms` has a row of three ids for each question."""
        labels = [" ".join(self.space.vocabulary[word] for word in row) for row in terms.tolist()]
        return self._ask(self._sums(terms, ANALOGY_SIGNS, labels))

    def sum_of(self, positive: list[str], negative: list[str]) -> Iterator[Found]:
        """One query, such as "king + woman - man"."""
        ids = resolve(self.space, positive + negative)
        signs = np.repeat([1.0, -1.0], [len(positive), len(negative)])
        words = zip(signs, self.space.vocabulary.words_at(ids), strict=True)
        label = " ".join(f"{'+' if sign > 0 else '-'} {word}" for sign, word in words)
        question = self._sums(ids[None], signs, [label.removeprefix("+ ")])
        if question.queries.lengths[0] < _LEAST_LENGTH:
            raise UsageError("positive= and negative= cancel out, so there is nothing to go by.")
        return self._ask(question)

    def vectors(self, vectors: Array) -> Iterator[Found]:
        """One vector or a row for each of several. They count as words that are well attested."""
        is_single, vectors = vectors.ndim == 1, _checked_vectors(self.space, vectors)
        labels = ["vector"] if is_single else [f"vector {n}" for n in range(len(vectors))]
        nothing = np.full(len(vectors), _NO_WORD)
        counts = np.full(len(vectors), self.space.counts.max())
        rows = Vectors(vectors) if self.space.kind == "svd" else _as_cells(vectors)
        return self._ask(self._outside(rows, nothing, counts, labels))

    def words_or_spellings(self, words: list[str], on_error: OnError) -> Iterator[Found]:
        """`words`, but a word with no vector gets one from the words that are spelled like it."""
        from cooc.vectors.spelling import vectors_by_spelling

        space = self.space
        space.origin.require("--by-spelling", space.name, "svd")
        assert isinstance(space.rows, Vectors)
        reserve(space, self.top, self.resources)  # first, so that a refusal advises enough for both
        ids = np.array([_NO_WORD if i is None else i for i in find_ids(space, words)], np.int64)
        is_known = ids != _NO_WORD
        labels = [
            space.vocabulary[i] if i != _NO_WORD else usual_spelling(space, word)
            for word, i in zip(words, ids.tolist(), strict=True)
        ]
        has_vector = is_known & (space.norms[ids] > 0)
        vectors = np.zeros((len(words), space.rows.dims), np.float32)
        vectors[has_vector] = space.rows.take(ids[has_vector]).data
        if len(others := np.flatnonzero(~has_vector)):
            spelled = [labels[place] for place in others]
            vectors[others] = vectors_by_spelling(space, spelled, self.resources)

        # A row that is still empty gets no answers.
        for place in np.flatnonzero(~vectors.any(axis=1)):
            missing = f"{quoted(words[place])} has no vector in {space.name}"
            report(WordError(f"{missing}, and too few words are spelled like it."), on_error)
        counts = np.where(is_known, space.counts[ids], 0)
        return self._ask(self._outside(Vectors(vectors), ids, counts, labels))

    def _sums(self, terms: I64, signs: F64, labels: list[str]) -> Question:
        """Queries made of words, which do not answer them. Each is as rare as its rarest word."""
        least_counts = self._least_counts(self.space.counts[terms].min(axis=1))
        return Question(Queries(self.space, terms, signs, terms, least_counts), _labels(labels))

    def _outside(
        self, rows: Cells | Vectors, left_out: I64, counts: I64, labels: list[str]
    ) -> Question:
        """A query for each row, with a word that may not answer it and how often it was seen."""
        matrix, terms = OutsideRows(rows, rows.norms()), np.arange(len(rows))[:, None]
        queries = Queries(matrix, terms, ALONE, left_out[:, None], self._least_counts(counts))
        return Question(queries, _labels(labels))

    def _least_counts(self, query_counts: I64) -> I64:
        """How often a word must have been seen to answer each query, by the default rule.

        It is 20 for a query seen 5,000 times, 15 for one seen 30 times, and 2 for one seen 5 times.
        """
        if self.min_count is not None or self.space.kind != "svd":
            return np.broadcast_to(np.int64(1), len(query_counts))
        # Enough words must pass to fill a list, even without an analogy's own three.
        counts = self.space.counts[self.space.norms > 0]
        needed = max(_ALWAYS_ALLOWED, self.top + len(ANALOGY_SIGNS))
        highest_bar = np.partition(counts, -needed)[-needed] if needed < len(counts) else 1
        return np.minimum(query_counts // _MOST_TIMES_RARER, min(_WELL_ATTESTED, highest_bar))

    def _ask(self, question: Question) -> Iterator[Found]:
        space = self.space
        allowed = space.counts >= (self.min_count or 1)
        if space.kind == "svd":
            allowed &= space.norms > 0
        batches = answer(Search(space, question.queries, self.top, allowed), self.resources)
        return (found for answers in batches for found in _cut(Found(space, question, answers)))


def _cut(found: Found) -> list[Found]:
    """One list may have millions of words, and one word a million bytes."""
    answers = found.answers
    sizes = (
        found.question.labels.sizes_of(answers.queries)
        + found.space.vocabulary.sizes_of(answers.words)
        + _BYTES_PER_ROW
    )
    return [found._replace(answers=answers.only(rows)) for rows in cut_bands(sizes, _TEXT_AT_ONCE)]


def _labels(labels: list[str]) -> Vocabulary:
    text = "".join(f"{label}\n" for label in labels).encode(errors="replace")
    return Vocabulary(text, np.ones(len(labels), np.int64))


def _checked_vectors(space: Space, vectors: Array) -> Array:
    """A caller's vectors as rows of float64, whose squares can neither overflow nor vanish."""
    size = space.rows.dims if isinstance(space.rows, Vectors) else len(space)
    if vectors.ndim not in (1, 2) or vectors.shape[-1] != size:
        raise UsageError(
            f"A query vector must have {size:,} numbers, like the rows of {space.name}, but this "
            f"array has the shape {vectors.shape}."
        )
    vectors = np.atleast_2d(vectors).astype(np.float64)
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    if not np.isfinite(largest).all():
        raise UsageError("A query vector must hold only finite numbers, with no NaN.")
    if not largest.all():
        raise UsageError("A query vector is all zeros, so there is nothing to go by.")
    return np.ldexp(vectors, -np.frexp(largest)[1])  # Scaling by a power of two changes no digit.


def _as_cells(vectors: Array) -> Cells:
    rows, columns = np.nonzero(vectors)
    indptr = np.searchsorted(rows, np.arange(len(vectors) + 1))
    return Cells(indptr, columns.astype(np.int32), vectors[rows, columns])
