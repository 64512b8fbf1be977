from pathlib import Path

import naive_units as naive
import numpy as np
import pytest
import support
from hypothesis import assume, given
from hypothesis import strategies as st
from naive_units import as_pairs, assert_all_same
from support import assert_same, cramped, write_files

import cooc


def test_the_next_word_and_the_one_after_it():
    space = cooc.build(lines=["a b c a", "b c"], boundary="line", word_order=True)
    next_word, after_next = (as_pairs(cells, space.words) for cells in space.word_order)
    assert next_word == {("a", "b"): 1, ("b", "c"): 2, ("c", "a"): 1}
    assert after_next == {("a", "c"): 1, ("b", "a"): 1}


@given(
    st.lists(naive.texts, min_size=1, max_size=3),
    st.fixed_dictionaries({"window": support.windows, "boundary": naive.boundaries}),
    st.sampled_from(["flat", "harmonic"]),
    st.fixed_dictionaries({}, optional=support.PRUNING_OPTIONS | {"stopwords": naive.stop_lists}),
    st.booleans(),
    st.tuples(*[st.sampled_from([5, 16, 2**19])] * 3),
)
def test_against_the_naive_counter(texts, context, weights, pruning, close_gaps, sizes):
    units = naive.units_of(texts, context["boundary"])
    assume(words := naive.kept_words(units, **pruning))
    options = context | pruning | {"weights": weights, "close_gaps": close_gaps}
    paths = write_files(".", texts)
    with cramped(*sizes):
        cooc.build(paths, tokenizer="whitespace", word_order=True, output="m.npz", **options)
    space = cooc.load("m.npz")
    assert [as_pairs(cells, space.words) for cells in space.word_order] == [
        naive.pairs_at(distance, units, words, close_gaps) for distance in (1, 2)
    ]
    assert_same(space, cooc.build(paths, tokenizer="whitespace", **options))


def test_only_counts_that_asked_for_it_have_it(hello, prose):
    assert [len(space.word_order) for space in (hello, prose)] == [0, 2]
    assert cooc.load(cooc.ppmi(prose, output="ppmi.npz").path).word_order == ()


def test_it_is_saved_as_it_is_built(prose_text, prose):
    built = cooc.build(lines=[prose_text], preset="prose", output="built.npz")
    cooc.save(prose, "saved.npz")
    assert Path("built.npz").read_bytes() == Path("saved.npz").read_bytes()
    assert_all_same(built, prose)


def test_it_is_checked_only_when_it_is_used(prose):
    cooc.save(prose, "prose.npz")
    with np.load("prose.npz") as members:
        np.savez("bad.npz", **dict(members) | {"right2_indices": members["right2_indices"] + 1})
    space = cooc.load("bad.npz")
    assert_same(space, prose)
    with pytest.raises(cooc.DataError, match=r"damaged.*right2_indices"):
        _ = space.word_order
