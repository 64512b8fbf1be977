import os
from pathlib import Path

import naive
import numpy as np
import pytest
import support
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_same, cells_of, cramped, refusal, rows, run, write_files

import cooc

REPEATED = "a b " * 10_000 + "y z"
GAPPED = "cat zzz dog\ncat\ndog"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("ho ho hum", {}, {"ho ho": 2, "ho hum": 1, "hum ho": 1}),
        ("a b c d", {"window": 2}, {"a c": 1, "a d": 0}),
        ("ho hum ho", {"window": 2, "weights": "harmonic"}, {"ho ho": 1}),
        ("a b c d", {"window": (1, 4), "weights": "linear"}, {"a d": 0.5, "b a": 1, "c a": 0}),
        (
            "up down\n" * 3 + "down up",
            {"window": (0, 1), "boundary": "line"},
            {"up down": 3, "down up": 1},
        ),
        (GAPPED, {"min_count": 2, "boundary": "line"}, {"cat dog": 0}),
        (GAPPED, {"min_count": 2, "boundary": "line", "close_gaps": True}, {"cat dog": 1}),
        ("a\nb\n \t\nc", {"boundary": "paragraph"}, {"a b": 1, "b c": 0}),
        ("a\n***\nb", {"boundary": "paragraph", "tokenizer": "words"}, {"a b": 1}),
    ],
)
def test_cells(text, options, expected):
    cells = cells_of(cooc.build(lines=[text], **options))
    assert {pair: cells.get(tuple(pair.split()), 0) for pair in expected} == expected


def test_totals_and_boundaries():
    assert cooc.build(lines=["ho ho hum"]).info()["total"] == 4
    assert cooc.build(lines=["a b c d"], window=2).info()["total"] == 10
    lines = ["red fox", "blue owl"]
    assert cooc.build(lines=lines, window=2).matrix.nnz == 10
    assert cooc.build(lines=lines, window=2, boundary="line").matrix.nnz == 4
    assert cooc.build(write_files(".", lines), window=2).matrix.nnz == 4


@pytest.mark.parametrize("seed", ["1", "2"])
def test_ties_at_the_vocabulary_cut_go_to_the_lower_id(seed):
    run("build", "-", "--max-vocab", 2, stdin=b"d c b a", env=os.environ | {"PYTHONHASHSEED": seed})
    assert rows("vocab", "matrix.npz") == [["0", "d", "1"], ["1", "c", "1"]]


@pytest.mark.parametrize("block", [61, 64, 4096, 2**20])
def test_one_long_line_at_any_block_size(block):
    with cramped(block):
        cells = cells_of(cooc.build(write_files(".", [REPEATED])))
    assert (cells["a", "b"], cells["y", "z"]) == (19_999, 1)


@settings(max_examples=200)
@given(
    st.lists(support.texts, min_size=1, max_size=3),
    support.options,
    st.integers(1, 3),
    st.tuples(*[st.sampled_from([2, 5, 16, 2**19])] * 3),
)
def test_against_the_naive_counter(texts, options, threads, sizes):
    words, cells = naive.count(texts, **options)
    paths = write_files(".", texts)
    with cramped(*sizes):
        if not words:
            with pytest.raises(cooc.DataError, match="No words are left"):
                cooc.build(paths, threads=threads, **options)
            return
        space = cooc.build(paths, threads=threads, output="matrix.npz", **options)
    assert list(zip(space.words, space.counts, strict=True)) == list(words.items())
    assert cells_of(space) == cells  # exactly, even with weights
    assert space.matrix.has_canonical_format


def test_real_prose_against_the_naive_counter(prose_text):
    options = {"window": (2, 2), "min_count": 3, "boundary": "paragraph", "tokenizer": "words"}
    words, cells = naive.count([prose_text], **options)
    space = cooc.build(lines=prose_text.splitlines(), **options)
    assert space.words == tuple(words)
    assert cells_of(space) == cells


@pytest.mark.parametrize("weights", ["flat", "harmonic"])
def test_threads_and_memory_do_not_change_a_byte(prose_text, weights):
    [path] = write_files(".", [prose_text])
    cooc.build(path, window=30, weights=weights, threads=1, output="whole.npz")
    with cramped(block=5000, segment=9000, band=3000):
        cooc.build(path, window=30, weights=weights, threads=5, output="cut.npz")
    assert Path("whole.npz").read_bytes() == Path("cut.npz").read_bytes()


def test_harmonic_weights_hold_in_the_widest_window():
    space = cooc.build(lines=[" ".join(map(str, range(1001)))], window=1000, weights="harmonic")
    assert space.matrix[[0]].data == pytest.approx(1 / np.arange(1, 1001), abs=1e-8)


def test_a_count_past_two_to_the_31_is_exact():
    size, window = 1_080_000, 1000
    space = cooc.build(lines=["a " * size], window=window, output="matrix.npz")
    assert space.matrix.data.tolist() == [2 * size * window - window * (window + 1)]
    assert space.matrix.data[0] > 2**31


def test_weighted_sums_past_two_to_the_31_are_exact():
    # Window 22 counts in steps of 1/232,792,560, so ten neighbours are already past an int32.
    space = cooc.build(lines=["a b"] * 10, window=22, weights="harmonic", boundary="line")
    assert space.matrix.data.tolist() == [10, 10]


def test_a_large_vocabulary_in_which_most_rows_are_short():
    """Its columns span many regions of marks, and only the row of `the` is marked at once."""
    text = " ".join(f"the {i} {i * 7919 % 9000}" for i in range(9000))
    words, cells = naive.count([text], window=(2, 1))
    space = cooc.build(lines=[text], window=(2, 1))
    assert (space.words, cells_of(space)) == (tuple(words), cells)
    assert cells_of(cooc.merge([space, space])) == {pair: 2 * n for pair, n in cells.items()}


def test_explicit_options_win_over_the_preset(prose_text):
    space = cooc.build(lines=[prose_text], preset="prose", window=1, weights="flat", min_count=1)
    plain = cooc.build(lines=[prose_text], tokenizer="words", boundary="paragraph")
    assert_same(space, plain)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", [], "the corpus is empty"),
        (" \r\n\ufeff", [], "the corpus is empty"),
        ("a b a", ["--min-count", 3], "none reaches --min-count 3"),
        ("a b a", ["--stopwords", "000.txt"], "--stopwords or --vocab drops every word"),
    ],
)
def test_no_words_left(hello_file, text, options, cause):
    assert f"No words are left: {cause}" in refusal("build", *write_files(".", [text]), *options)


@pytest.mark.parametrize(
    "option",
    [
        "--window=0",
        "--window=-1,2",
        "--window=1001",
        "--window=1,2,3",
        "--min-count=0",
        "--max-vocab=0",
        "--threads=0",
        "--memory=lots",
        "--memory=10M",
        "--encoding=klingon",
        "--weights=heavy",
    ],
)
def test_wrong_usage_names_the_option(option):
    assert option.split("=")[0] in refusal("build", "-", option, stdin=b"a b", status=2)
