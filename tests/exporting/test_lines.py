import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooc
from cooc.exporting.lines import WordColumn, pair_lines
from cooc.model.vocabulary import Vocabulary

WORDS = ["a", "차", "%s", "long" * 20]
VOCABULARY = Vocabulary("".join(f"{word}\n" for word in WORDS).encode(), np.ones(4, np.int64))
ids = st.integers(0, 3)


def lines_of(left, right, values, ranks=None):
    columns = (WordColumn(VOCABULARY, np.array(column)) for column in (left, right))
    return bytes(pair_lines(*columns, values, ranks)).decode()


@given(st.lists(st.tuples(ids, ids, st.integers(0, 2**53)), min_size=1))
def test_whole_numbers(rows):
    left, right, values = zip(*rows, strict=True)
    expected = "".join(f"{WORDS[a]}\t{WORDS[b]}\t{value}\n" for a, b, value in rows)
    assert lines_of(left, right, np.array(values)) == expected


@given(
    st.lists(
        st.tuples(ids, st.integers(1, 2**30), ids, st.floats(-(2**40), 2**40, width=32)), min_size=1
    )
)
def test_ranks_and_decimals_are_as_python_prints_them(rows):
    left, ranks, right, values = zip(*rows, strict=True)
    expected = "".join(f"{WORDS[a]}\t{n}\t{WORDS[b]}\t{x + 0.0:.6f}\n" for a, n, b, x in rows)
    assert lines_of(left, right, np.array(values, np.float32), np.array(ranks)) == expected


def test_rounding_carries_and_goes_to_even():
    text = lines_of([0] * 3, [0] * 3, np.array([-9.9999996, 1 / 128, 3 / 128]))
    assert text.split()[2::3] == ["-10.000000", "0.007812", "0.023438"]


def test_a_value_too_large_for_the_kernel_is_refused():
    with pytest.raises(cooc.DataError, match="too large"):
        lines_of([0], [0], np.array([1e30]))
