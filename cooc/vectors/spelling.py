"""Guessing a word's vector from the words that share runs of letters with it.

Each run of letters (an n-gram) gets the mean vector of the words that have it, weighted by how
well those words agree. `king` is in kingdom and in walking, so it says little, while `<kingd` says
much. A word's guess is the sum over its n-grams. `svd` mixes some of that guess into every vector,
and `--by-spelling` uses it alone.

The words whose vectors go into the n-grams are called teachers here.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cooc.base.arrays import F32, I64, U64, Array, Mask, divide_or_zero, ranges
from cooc.base.records import record
from cooc.model.rows import Vectors, even_slices
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Nearest
from cooc.runtime.resources import Resources
from cooc.vectors.algebra import lengths, unit_rows
from cooc.vectors.kernels import add_rows

_NGRAM_LENGTHS = range(3, 7)  # as in fastText
_HAN = 0x3400, 0x9FFF  # One of these characters has a meaning, so it is an n-gram by itself.
_LONGEST_WORD = 64  # bytes. A longer one is an address or a code, and has no n-grams.
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # odd, with its bits well mixed

# Only so many of the commonest words teach the n-grams, and only so many n-grams are taught. That
# bounds the memory, and 100 MB of English reaches neither limit.
_MOST_TEACHERS = 100_000
_MOST_NGRAMS = 200_000
# Batches are of a fixed size and are added in order, so that sums always round the same way.
BATCH_WORDS = 2**10

_SORTING_BYTES_PER_WORD = 17  # its negated count, its place in the order, and a mask
_HALF_TRUSTED = 40  # A word that was seen so often teaches half as much as a common one.
_DOUBT = 0.5  # Added to an n-gram's total of trust, it makes a few rare teachers say less.

# A word that is not in the vocabulary gets a vector only if other words have this share of its
# n-grams. Otherwise any string of letters would have neighbours.
_LEAST_KNOWN_SHARE = 1 / 3


@record
class Ngrams:
    """The n-grams of some words: `owners[i]` is the place of a word that has `hashes[i]`."""

    owners: I64
    hashes: U64

    @classmethod
    def of(cls, lines: bytes) -> "Ngrams":
        """From words that each end in a line feed, as a vocabulary holds them.

        With < and > for the word's ends, `tea` has <te, tea, ea>, <tea, tea> and <tea>. Accents and
        Korean syllables are taken apart first, so that 먹는 and 먹은 share ㅁㅓㄱ.
        """
        # Each line feed marks the end of one word and the start of the next.
        text = unicodedata.normalize("NFD", "\n" + lines.decode())
        letters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        word_at = np.cumsum(letters == ord("\n")) - 1

        hash_at = letters.astype(np.uint64)  # of the n letters that start at each place
        is_han = (_HAN[0] <= letters) & (letters <= _HAN[1])
        owners, hashes = [word_at[is_han]], [hash_at[is_han]]
        for n in range(2, _NGRAM_LENGTHS.stop):
            hash_at = hash_at[:-1] * _HASH_FACTOR + letters[n - 1 :]
            if n in _NGRAM_LENGTHS:
                first, last_but_one = word_at[: len(hash_at)], word_at[n - 2 : -1]
                is_in_one_word = first == last_but_one
                owners.append(first[is_in_one_word])
                hashes.append(hash_at[is_in_one_word])
        return cls(np.concatenate(owners), np.concatenate(hashes))

    @classmethod
    def at(cls, vocabulary: Vocabulary, ids: I64) -> "Ngrams":
        sizes = vocabulary.sizes_of(ids)
        sizes[sizes > _LONGEST_WORD] = 1  # Only its line feed is taken.
        stops = vocabulary.starts[ids + 1]
        places = ranges(stops - sizes, stops)
        return cls.of(np.frombuffer(vocabulary.text, np.uint8)[places].tobytes())

    def among(self, known: U64) -> tuple[I64, I64]:
        """Each distinct pair of an owner and the place of its n-gram in a sorted array."""
        if not len(known):
            return np.zeros(0, np.int64), np.zeros(0, np.int64)
        places = np.searchsorted(known, self.hashes).clip(max=len(known) - 1)
        pairs = np.sort((self.owners * len(known) + places)[known[places] == self.hashes])
        return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(known))


def teachers_among(vocabulary: Vocabulary, has_vector: Mask) -> I64:
    """The ids of the words whose vectors teach the n-grams, in rising order."""
    ids = np.sort(vocabulary.commonest(_MOST_TEACHERS))
    return ids[has_vector[ids]]


def trust_in(counts: I64) -> F32:
    """How far the vectors of words with these counts are trusted, from 0 to 1."""
    return (counts / (counts + _HALF_TRUSTED)).astype(np.float32)


def shared_ngrams(vocabulary: Vocabulary, teachers: I64) -> U64:
    """The sorted hashes of the n-grams that occur more than once, or of the commonest of those."""
    batches = even_slices(len(teachers), BATCH_WORDS)
    hashes = np.concatenate([Ngrams.at(vocabulary, teachers[batch]).hashes for batch in batches])
    distinct, counts = np.unique(hashes, return_counts=True)
    distinct, counts = distinct[counts > 1], counts[counts > 1]
    return np.sort(distinct[np.argsort(-counts, kind="stable")[:_MOST_NGRAMS]])


def memory_needed(vocabulary: Vocabulary, dims: int) -> int:
    """The bytes for finding the shared n-grams, and then for their vectors."""
    sizes = vocabulary.sizes_of(vocabulary.commonest(_MOST_TEACHERS))
    ngrams = len(_NGRAM_LENGTHS) * int(sizes[sizes <= _LONGEST_WORD].sum())
    # Sorting and counting takes five 8-byte arrays. A shared n-gram occurs at least twice.
    return max(40 * ngrams, (4 * dims + 40) * min(ngrams // 2, _MOST_NGRAMS))


def memory_per_thread(dims: int) -> int:
    return 8 * 4 * dims * BATCH_WORDS  # at most eight float32 copies of a batch's vectors


class NgramVectors:
    """What the n-grams with these sorted `hashes` say about a word's vector."""

    def __init__(
        self,
        hashes: U64,
        vocabulary: Vocabulary,
        teachers: I64,
        unit_vectors_at: Callable[[I64], F32],
        dims: int,
        resources: Resources,
    ) -> None:
        def read(batch: slice) -> tuple[I64, F32, I64, F32]:
            owners, places = Ngrams.at(vocabulary, teachers[batch]).among(hashes)
            useful, rows = np.unique(owners, return_inverse=True)
            ids = teachers[batch][useful]
            trusts = trust_in(vocabulary.counts[ids])
            return places, unit_vectors_at(ids) * trusts[:, None], rows, trusts[rows]

        # For each n-gram, over its teachers' vectors v and trusts t: Σ t·v, Σ t and Σ t².
        sums = np.zeros((len(hashes), dims), np.float32)
        totals, squares = np.zeros((2, len(hashes)))
        batches = even_slices(len(teachers), BATCH_WORDS)
        for places, vectors, rows, trusts in resources.run("Spelling", read, batches):
            add_rows(sums, places, vectors, rows, len(places), dims)
            np.add.at(totals, places, trusts.astype(np.float64))
            np.add.at(squares, places, trusts.astype(np.float64) ** 2)

        # |Σ t·v|² is Σ t², plus t·t'·cosine for every pair of teachers. A lone one has no pairs.
        mean_cosines = divide_or_zero(lengths(sums) ** 2 - squares, totals**2 - squares)
        # The square root keeps endings such as -ing in play. Their words agree only a little, but
        # analogies need them.
        agreements = np.sqrt(mean_cosines.clip(min=0))
        self._weights = (agreements / (totals + _DOUBT)).astype(np.float32)
        sums *= self._weights[:, None]
        self._hashes, self._vectors = hashes, sums

    def guess(self, ngrams: Ngrams, taught: F32) -> F32:
        """A unit vector for each word, or zeros if its n-grams say nothing.

        A teacher must not vouch for itself. `taught` has what each word added to its n-grams,
        which is its unit vector times the trust in it, and zeros for the other words.
        """
        owners, places = ngrams.among(self._hashes)
        own_weights = np.bincount(owners, self._weights[places], len(taught))
        guesses = taught * -own_weights.astype(np.float32)[:, None]
        add_rows(guesses, owners, self._vectors, places, len(owners), guesses.shape[1])
        return unit_rows(guesses)

    def shares(self, ngrams: Ngrams, words: int) -> Array:
        """For each word, the share of its n-grams that say something."""
        owners, places = ngrams.among(self._hashes)
        known = np.bincount(owners, self._weights[places] > 0, words)
        return divide_or_zero(known, np.bincount(ngrams.owners, minlength=words))


def vectors_by_spelling(space: Space, words: list[str], resources: Resources) -> F32:
    """A unit vector for each normalized word, or zeros if no known words are spelled like it."""
    rows = space.rows
    assert isinstance(rows, Vectors)
    lines = b"".join(word.replace("\n", " ").encode(errors="replace") + b"\n" for word in words)
    asked = Vocabulary(lines, np.ones(len(words), np.int64))
    vector_bytes = 4 * rows.dims
    # A word has at most an n-gram of each length at each letter, and each n-gram gets a vector.
    word_bytes = len(_NGRAM_LENGTHS) * _LONGEST_WORD * vector_bytes
    resources = resources.reserve(
        space.fixed_bytes + len(words) * vector_bytes,
        f"Guessing from the spellings in {space.name}",
        (Nearest.WORDS, _SORTING_BYTES_PER_WORD * len(space)),
        (Nearest.BATCHES, word_bytes),
        (Nearest.ROWS, memory_per_thread(rows.dims)),
    )
    threads = resources.share(Nearest.ROWS) // memory_per_thread(rows.dims)
    resources = replace(resources, threads=min(threads, resources.threads))
    batch_words = resources.share(Nearest.BATCHES) // word_bytes
    teachers = teachers_among(space.vocabulary, space.norms > 0)

    result = np.zeros((len(words), rows.dims), np.float32)
    for batch in even_slices(len(words), batch_words):
        ngrams = Ngrams.at(asked, np.arange(batch.start, batch.stop))
        known = NgramVectors(
            np.unique(ngrams.hashes),
            space.vocabulary,
            teachers,
            lambda ids: unit_rows(rows.take(ids).data),
            rows.dims,
            resources,
        )
        is_familiar = known.shares(ngrams, len(words[batch])) >= _LEAST_KNOWN_SHARE
        result[batch] = known.guess(ngrams, np.zeros_like(result[batch])) * is_familiar[:, None]
    return result
