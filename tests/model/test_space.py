import os
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from naive_units import assert_all_same

import cooc


def test_nothing_that_a_space_gives_out_can_change_it(hello):
    space = cooc.svd(hello)
    for array in (space.vectors, space.counts):
        with pytest.raises(ValueError, match="read-only"):
            array *= 2
    hello.matrix.data[:] = 0
    assert hello.matrix.sum() == 14


def test_a_loaded_space_can_go_to_another_process(prose):
    cooc.save(prose, "prose.npz")
    pickled = pickle.dumps(cooc.load("prose.npz"))
    os.remove("prose.npz")
    program = (
        "import cooc, pickle, sys; cooc.save(pickle.load(sys.stdin.buffer), 'from-pickle.npz')"
    )
    subprocess.run([sys.executable, "-c", program], input=pickled, check=True)
    assert_all_same(cooc.load("from-pickle.npz"), prose)


def test_words_are_looked_up_as_queries_are(hello):
    assert ["say" in hello, "SAY" in hello, "sa" in hello, 1 in hello] == [True, True, False, False]
    assert (hello.id("You"), hello.id("hello")) == (0, 5)
    assert hello["Say"].tolist() == [1, 0, 1, 0, 1, 1, 0]
    assert list(hello) == list(hello.words)
    assert "King" not in cooc.build(lines=["king queen"], keep_case=True)
    assert cooc.build(lines=["in New York"], phrases=["new york"]).id("New York") == 1


def test_a_word_without_contexts_is_still_there():
    space = cooc.build(lines=["a b", "alone"], boundary="line")
    assert "alone" in space
    assert space["alone"].tolist() == [0, 0, 0]


def test_a_vector_is_a_copy_of_its_row(prose_vectors):
    vector = prose_vectors["class"]
    assert vector.tolist() == prose_vectors.vectors[prose_vectors.id("class")].tolist()
    vector[:] = 0
    assert prose_vectors["class"].any()


def test_a_wrong_word_gets_a_clear_error(hello):
    with pytest.raises(cooc.WordError, match="Did you mean hello"):
        hello["helo"]
    with pytest.raises(cooc.UsageError, match="must be a string, not 3"):
        hello[3]


def test_the_fixed_cost_is_what_loading_keeps():
    cooc.build(lines=[" ".join(f"word{i}" for i in range(100_000))], output="large.npz")
    cooc.load("large.npz")  # so that nothing is left to import
    tracemalloc.start()
    try:
        space = cooc.load("large.npz")
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept == pytest.approx(space.fixed_bytes, rel=0.03)


def test_any_whole_number_is_an_option():
    counts = cooc.build(lines=["a b c"], min_count=np.int64(1), max_vocab=1e5, output="a.npz")
    assert cooc.merge("a.npz", max_vocab=np.int32(2), output="b.npz").words == ("a", "b")
    assert cooc.svd(counts, dims=np.int64(2), output="c.npz").vectors.shape == (3, 2)
    with pytest.raises(cooc.UsageError, match="whole number"):
        cooc.build(lines=["a b"], window=2.9)
    with pytest.raises(cooc.UsageError, match="each is a string"):
        cooc.build(lines=[["a", "b"]])
