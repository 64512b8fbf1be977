import pickle

import numpy as np
import pytest
from support import assert_same

import cooc


def test_nothing_that_a_space_gives_out_can_change_it(hello):
    space = cooc.svd(hello)
    for array in (space.vectors, space.counts):
        with pytest.raises(ValueError, match="read-only"):
            array *= 2
    hello.matrix.data[:] = 0
    assert hello.matrix.sum() == 14


def test_a_loaded_space_can_go_to_another_process(hello, hello_file):
    assert_same(pickle.loads(pickle.dumps(cooc.load(hello_file))), hello)


def test_any_whole_number_is_an_option():
    counts = cooc.build(lines=["a b c"], min_count=np.int64(1), max_vocab=1e5, output="a.npz")
    assert cooc.merge("a.npz", max_vocab=np.int32(2), output="b.npz").words == ("a", "b")
    assert cooc.svd(counts, dims=np.int64(2), output="c.npz").vectors.shape == (3, 2)
    with pytest.raises(cooc.UsageError, match="whole number"):
        cooc.build(lines=["a b"], window=2.9)
    with pytest.raises(cooc.UsageError, match="each is a string"):
        cooc.build(lines=[["a", "b"]])
