"""Word order and whole units, the slow and obvious way, for text that needs no tokenizer."""

import re
from collections import Counter
from itertools import permutations

import numpy as np
from hypothesis import strategies as st
from support import assert_same

_FRAGMENTS = [*"aaabbcdef", "end.", "end.", "\n", "\n", "\r\n", "\n\n", "\n \n"]
texts = st.lists(st.sampled_from(_FRAGMENTS), max_size=60).map(" ".join)
boundaries = st.sampled_from(["file", "paragraph", "sentence", "line"])
stop_lists = st.lists(st.sampled_from(["a", "c", "end."]), min_size=1)

_UNIT_ENDS = {
    "file": r"\Z",
    "line": r"\n",
    "paragraph": r"\n\s*\n",
    "sentence": r"\n\s*\n|(?<=end\.)",
}


def units_of(texts, boundary):
    units = [unit.split() for text in texts for unit in re.split(_UNIT_ENDS[boundary], text)]
    return [unit for unit in units if unit]


def kept_words(units, min_count=1, max_vocab=None, stopwords=()):
    seen = Counter(word for unit in units for word in unit)
    kept = [word for word in seen if seen[word] >= min_count and word not in stopwords]
    commonest = sorted(kept, key=lambda word: -seen[word])[:max_vocab]
    return {word: seen[word] for word in kept if word in commonest}


def pairs_in_units(units, words):
    return Counter(pair for unit in units for pair in permutations(set(unit) & set(words), 2))


def pairs_at(distance, units, words, close_gaps):
    units = [[word for word in unit if word in words or not close_gaps] for unit in units]
    pairs = (pair for unit in units for pair in zip(unit, unit[distance:], strict=False))
    return Counter(pair for pair in pairs if set(pair) <= set(words))


def as_pairs(cells, words):
    dense = cells.dense(len(words))
    assert np.count_nonzero(dense) == len(cells.data)
    return {(words[a], words[b]): dense[a, b] for a, b in np.argwhere(dense)}


def assert_all_same(one, other):
    """`assert_same`, and also the word order, the units and every fact."""
    assert_same(one, other)
    assert one.info() == other.info()
    np.testing.assert_array_equal(one.unit_counts, other.unit_counts, strict=True)
    for ours, theirs in zip(one.word_order, other.word_order, strict=True):
        for name in ("indptr", "indices", "data"):
            np.testing.assert_array_equal(getattr(ours, name), getattr(theirs, name), strict=True)
