"""The words of a vocabulary that a mistyped word may have been meant as."""

from itertools import pairwise

import numpy as np

from cooc.base.arrays import F64, I64, U8
from cooc.base.ranking import best
from cooc.model.vocabulary import Vocabulary

_MOST_SUGGESTED = 3
_LEAST_RATIO = 0.6  # difflib's own limit for a close match
# difflib is slow, and slower still on long words, so it judges a shortlist of ordinary ones.
_SHORTLIST = 300
_LONGEST_WORD_BYTES = 200
# A word that is 100 times as common gains 0.09, which is worth about one letter in ten.
_WEIGHT_OF_LOG_COUNT = 0.02
_BYTES_AT_ONCE = 2**19  # of the vocabulary's text, whose arrays take up to 20 times as much


def close_spellings(vocabulary: Vocabulary, word: str) -> list[str]:
    """Up to three words that are spelled much like `word`, the likeliest first."""
    from difflib import SequenceMatcher

    typed = word.encode(errors="replace")
    if len(typed) > _LONGEST_WORD_BYTES:
        return []
    ids = _shortlist(vocabulary, typed)
    spellings = [vocabulary[word_id] for word_id in ids.tolist()]
    ratios = np.array([SequenceMatcher(None, word, other).ratio() for other in spellings])
    order = best(ratios + _WEIGHT_OF_LOG_COUNT * np.log(vocabulary.counts[ids]), len(ids))
    return [spellings[i] for i in order if ratios[i] >= _LEAST_RATIO][:_MOST_SUGGESTED]


def _shortlist(vocabulary: Vocabulary, typed: bytes) -> I64:
    """The ids of the words that have the most bytes and pairs of bytes in common with `typed`."""
    # Each byte of a word earns points by itself and the byte before it: 2 if `typed` has that
    # pair, and 1 if it has only the byte. Line feeds mark the ends of words. So for "tea", the
    # word "tae" earns 2 for ⏎t, and 1 each for ta, ae and e⏎.
    marked = np.frombuffer(b"\n" + typed + b"\n", np.uint8)
    points = np.zeros((256, 256), np.uint8)
    points[:, marked] = 1
    points[marked[:-1], marked[1:]] = 2

    text, starts = np.frombuffer(vocabulary.text, np.uint8), vocabulary.starts
    ids, scores = np.zeros(0, np.int64), np.zeros(0)
    # Each block begins with the first word at or after a multiple of `_BYTES_AT_ONCE`.
    firsts = np.searchsorted(starts, np.arange(0, len(text), _BYTES_AT_ONCE, dtype=starts.dtype))
    for first, stop in pairwise(sorted({*firsts.tolist(), len(vocabulary)})):
        sizes = np.diff(starts[first : stop + 1])
        likeness = _likeness(text[starts[first] : starts[stop]], sizes, points, len(typed) + 1)
        ordinary = np.flatnonzero(sizes <= _LONGEST_WORD_BYTES)
        ids, scores = np.append(ids, first + ordinary), np.append(scores, likeness[ordinary])
        kept = best(scores, _SHORTLIST)
        ids, scores = ids[kept], scores[kept]
    return ids


def _likeness(text: U8, sizes: I64, points: U8, typed_size: int) -> F64:
    """Each word's points for a byte, less a penalty for being longer or shorter than was typed."""
    bytes_before = np.roll(text, 1)  # The last line feed comes round to before the first word.
    totals = np.add.reduceat(points[bytes_before, text], np.cumsum(sizes) - sizes, dtype=np.int32)
    return totals / np.maximum(sizes, typed_size) - np.abs(sizes - typed_size) / typed_size
