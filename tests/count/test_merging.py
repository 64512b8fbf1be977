import logging
import os
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import naive_units
import numpy as np
import pytest
import scipy.sparse
import support
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from naive_units import assert_all_same
from support import (
    assert_same,
    cells_of,
    cramped,
    posix_only,
    refusal,
    run,
    write_files,
    zipf_text,
)

import cooc
from cooc.base.arrays import narrowed, offsets
from cooc.model.vocabulary import Vocabulary


def shards(paths, **options):
    return [cooc.build(path, output=path.with_suffix(".npz"), **options).path for path in paths]


@settings(max_examples=40)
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


@settings(max_examples=40)
@given(
    st.lists(naive_units.texts, min_size=1, max_size=4),
    st.sampled_from(
        [{"word_order": True, "weights": "harmonic", "window": 3}, {"window": "whole"}]
    ),
    naive_units.boundaries,
    st.fixed_dictionaries({}, optional=support.PRUNING_OPTIONS),
    st.sampled_from([1, 2, 100]),
)
def test_word_order_and_whole_units_add_up(texts, options, boundary, pruning, most_open):
    options = options | {"boundary": boundary, "stopwords": ["c"], "tokenizer": "whitespace"}
    paths = write_files(".", [f"a a {text} a" for text in texts])
    files = shards(paths, **options)
    files[0] = cooc.build(paths[0], **options)  # Spaces and files may be mixed.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cooc.count.merging._most_open_shards", lambda: most_open)
        merged = cooc.merge(files, **pruning)
    assert_all_same(merged, cooc.build(paths, **options, **pruning))


def test_spaces(hello):
    assert_same(cooc.merge(hello), hello)
    assert cooc.merge(iter([hello, hello])).info()["total"] == 28
    with pytest.raises(cooc.DataError, match="space 2 holds PPMI"):
        cooc.merge([hello, cooc.ppmi(hello)])
    with pytest.raises(cooc.UsageError, match="at least one"):
        cooc.merge([])


@pytest.mark.parametrize("orders", [(True, False, True), (False, True)])
def test_word_order_that_some_shards_lack_is_left_out(caplog, orders):
    spaces = [cooc.build(lines=["a b c"], word_order=order) for order in orders]
    with caplog.at_level(logging.WARNING):
        cooc.merge(spaces, output="all.npz")
    assert f"space {orders.index(False) + 1} has no counts of word order" in caplog.text
    merged = cooc.load("all.npz")
    assert (merged.word_order, merged.info()["word_order"]) == ((), False)
    assert merged.info()["total"] == 4 * len(orders)


def test_shards_that_read_different_text_add_up_and_claim_only_what_they_share():
    Path("a.csv").write_text("year,stars,text\n1,5,a b\n2,5,b c\n2,1,x y\n", "utf-8")
    Path("b.dat").write_text("year,stars,text\n3,5,c d\n", "utf-16")
    options = [
        {"corpus": "a.csv", "where": ["stars=5", "year=1"]},
        {"corpus": "a.csv", "where": ["stars=5", "year=2"]},
        {"corpus": "b.dat", "where": ["stars=5"], "input": "csv", "encoding": "utf-16"},
    ]
    spaces = [cooc.build(**each) for each in options]
    for shards in (spaces, spaces[::-1]):
        facts = cooc.merge(shards).info()
        assert (facts["words"], facts["total"]) == (4, 6)
        assert (facts["where"], facts["input"], facts["encoding"]) == (("stars=5",), None, "mixed")


@posix_only
def test_hundreds_of_shards_with_few_open_files():
    import resource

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
    assert len(cooc.merge(shards(paths, **options, window="whole"), min_count=2)) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"window": 2}, "different --window"),
        ({"weights": "linear"}, "different --weights"),
        ({"tokenizer": "words"}, "different --tokenizer"),
        ({"boundary": "line"}, "different --boundary"),
        ({"keep_case": True}, "different --keep-case"),
        ({"stopwords": ["b"]}, "different --stopwords"),
        ({"vocab": ["a"]}, "different --vocab"),
        ({"phrases": ["a b"]}, "different --phrases"),
        ({"close_gaps": True}, "different --close-gaps"),
        ({"window": "whole"}, "different --window"),
        ({"documents": "line"}, "different --documents"),
        ({"min_count": 2}, "other.npz was pruned"),
        ({"max_vocab": 1}, "other.npz was pruned"),
    ],
)
def test_a_wrong_sum_is_refused(hello_file, options, cause):
    cooc.build(write_files(".", ["a b a c"]), output="other.npz", **options)
    with pytest.raises(cooc.DataError) as caught:
        cooc.merge([hello_file, "other.npz"], output="all.npz")
    assert cause in caught.value.for_command_line
    assert not Path("all.npz").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rules": 1}, "cut words, or the entries"),
        ({"language": "fr"}, "different language"),
        ({"lemma": True}, "different lemma"),
        ({"pos": ("NOUN",)}, "different pos"),
        ({"user_words": "a"}, "different user_words"),
    ],
)
def test_shards_whose_words_mean_something_else_are_refused(change, cause):
    space = cooc.build(lines=["a b"], tokenizer="words")
    settings = replace(space.origin.build, tokens=replace(space.origin.build.tokens, **change))
    with pytest.raises(cooc.DataError, match=cause):
        cooc.merge([space, replace(space, origin=replace(space.origin, build=settings))])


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


@pytest.mark.parametrize("has_inodes", [True, False])
def test_a_file_that_is_named_twice_counts_twice_with_a_warning(
    hello, hello_file, caplog, monkeypatch, has_inodes
):
    cooc.save(hello, "copy.npz")
    if not has_inodes:
        real = os.stat
        status = lambda path: os.stat_result((real(path)[0], 0, *real(path)[2:]))  # noqa: E731
        monkeypatch.setattr("cooc.storage.opening.os", SimpleNamespace(stat=status, path=os.path))
    expected = cooc.merge([hello_file, "copy.npz"])
    assert not caplog.messages
    assert_same(cooc.merge([hello_file, f"./{hello_file}"]), expected)
    assert caplog.messages == [f"./{hello_file} is given more than once, and is counted each time."]


def test_a_folder_is_refused_with_the_pattern_for_its_files():
    Path("shards").mkdir()
    pattern = os.path.join("shards", "*.npz")
    assert f"`cooc merge {pattern}`" in support.refusal("merge", "shards", "-o", "a.npz")
