import resource
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import support
from hypothesis import assume, given
from hypothesis import strategies as st
from support import assert_same, cells_of, cramped, refusal, run, write_files, zipf_text

import cooc
from cooc.base.arrays import narrowed, offsets
from cooc.model.vocabulary import Vocabulary


def shards(paths, **options):
    return [cooc.build(path, output=path.with_suffix(".npz"), **options).path for path in paths]


@given(
    st.lists(support.texts, min_size=1, max_size=4),
    st.fixed_dictionaries({}, optional=support.SHARD_OPTIONS),
    st.fixed_dictionaries({}, optional=support.PRUNING_OPTIONS),
    st.sampled_from([2, 2**19]),
)
def test_merging_equals_one_build(texts, options, pruning, band):
    paths = write_files(".", texts)
    try:
        whole, files = cooc.build(paths, **options, **pruning), shards(paths, **options)
    except cooc.DataError:  # no words
        assume(False)
    with cramped(band=band):
        merged = cooc.merge(files, **pruning)
    assert_same(merged, whole)
    assert merged.info() == whole.info()


def test_hundreds_of_shards_with_few_open_files():
    paths = write_files(".", [zipf_text(50, 300, seed) for seed in range(200)])
    files = shards(paths, window=2)

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24))

    run("merge", *files, "-o", "all.npz", preexec_fn=few_files)
    assert_same(cooc.load("all.npz"), cooc.build(paths, window=2))


def test_shards_on_one_vocabulary_may_close_gaps():
    paths = write_files(".", ["a x b", "b y y a c"])
    options = {"vocab": ["a", "b", "c"], "close_gaps": True}
    assert_same(cooc.merge(shards(paths, **options)), cooc.build(paths, **options))
    with pytest.raises(cooc.DataError, match="cannot close the gaps"):
        cooc.merge(shards(paths, **options), min_count=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"window": 2}, "different --window"),
        ({"weights": "linear"}, "different --weights"),
        ({"tokenizer": "words"}, "different --tokenizer"),
        ({"boundary": "line"}, "different --boundary"),
        ({"keep_case": True}, "different --keep-case"),
        ({"stopwords": ["b"]}, "different --stopwords"),
        ({"min_count": 2}, "other.npz was pruned"),
        ({"max_vocab": 1}, "other.npz was pruned"),
    ],
)
def test_a_wrong_sum_is_refused(hello_file, options, cause):
    cooc.build(lines=["a b a"], output="other.npz", **options)
    assert cause in refusal("merge", hello_file, "other.npz", "-o", "all.npz")


@pytest.mark.parametrize("step", [cooc.ppmi, cooc.svd])
def test_only_counts_add(hello, hello_file, step):
    step(hello, output="other.npz")
    assert "merge needs counts" in refusal("merge", hello_file, "other.npz", "-o", "all.npz")


def test_counts_and_tokens_widen_past_two_to_the_31():
    small, most = cooc.build(lines=["a b"]), 2**31 - 1
    large = replace(
        small,
        rows=replace(small.rows, data=np.full(2, most, np.int32)),
        vocabulary=Vocabulary(small.vocabulary.text, np.full(2, most)),
    )
    files = [Path(f"{number}.npz") for number in range(3)]
    for file in files:
        cooc.save(large, file)
    merged = cooc.merge(files, output="all.npz")
    assert scipy.sparse.load_npz("all.npz").data.tolist() == [3 * most] * 2
    assert (merged.info()["tokens"], merged.info()["total"]) == (6 * most, 6 * most)
    assert cells_of(cooc.ppmi(merged)) == {("a", "b"): 1, ("b", "a"): 1}


def test_row_starts_widen_past_two_to_the_31_cells():
    starts = narrowed(offsets(np.full(3, 2**30, np.int32)))
    assert starts.tolist() == [0, 2**30, 2**31, 3 * 2**30]
    assert narrowed(offsets(np.array([2**31 - 1]))).dtype == np.int32
