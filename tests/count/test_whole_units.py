"""--window whole"""

import naive_units as naive
import pytest
import support
from hypothesis import assume, given
from hypothesis import strategies as st
from support import cells_of, cramped, refusal, rows, run, write_files

import cooc

BASKETS = ["tea milk tea", "milk bread", "", "bread milk tea", "jam"]


def numbers(size):
    return " ".join(map(str, range(size)))


def test_each_pair_counts_once_in_each_unit():
    space = cooc.build(lines=BASKETS, window="whole", boundary="line")
    assert space.words == ("tea", "milk", "bread", "jam")
    assert space.matrix.toarray().tolist() == [[0, 2, 1, 0], [2, 0, 2, 0], [1, 2, 0, 0], [0] * 4]
    assert (space.counts.tolist(), space.unit_counts.tolist()) == ([3, 3, 2, 1], [2, 3, 2, 1])
    assert space.units == space.info()["units"] == 4


@given(
    st.lists(naive.texts, min_size=1, max_size=3),
    naive.boundaries,
    st.fixed_dictionaries({}, optional=support.PRUNING_OPTIONS | {"stopwords": naive.stop_lists}),
    st.tuples(*[st.sampled_from([5, 16, 2**19])] * 3),
)
def test_against_the_naive_counter(texts, boundary, pruning, sizes):
    units = naive.units_of(texts, boundary)
    assume(words := naive.kept_words(units, **pruning))
    options = {"window": "whole", "boundary": boundary, "tokenizer": "whitespace"} | pruning
    with cramped(*sizes):
        cooc.build(write_files(".", texts), output="m.npz", **options)
    space = cooc.load("m.npz")
    assert list(zip(space.words, space.counts, strict=True)) == list(words.items())
    assert cells_of(space) == naive.pairs_in_units(units, words)
    assert space.unit_counts.tolist() == [sum(word in unit for unit in units) for word in words]
    assert space.units == len(units)


def test_it_feeds_the_other_commands():
    [path] = write_files(".", ["cat purrs fur\ndog barks fur\nlion purrs fur\ncar road\n" * 3])
    run(
        "build",
        path,
        "--window",
        "whole",
        "--preset",
        "prose",
        "--boundary",
        "line",
        "--min-count",
        1,
    )
    run("ppmi", "matrix.npz")
    run("svd", "matrix.npz", "-o", "vectors.npz")
    for file in ("matrix.ppmi.npz", "vectors.npz"):
        assert rows("similar", file, "cat", "--top", 1)[0][2] == "lion"
        assert cooc.load(file).units == 12


@pytest.mark.parametrize("segment", [7, 2**30])
@pytest.mark.parametrize("block", [16, 2**20])
def test_the_longest_unit_is_counted_and_a_longer_one_refused(monkeypatch, block, segment):
    monkeypatch.setattr("cooc.count.windows.MAX_UNIT_WORDS", 30)
    options = {"window": "whole", "boundary": "line", "stopwords": ["x"]}
    with cramped(block, segment):
        space = cooc.build(lines=["a b", f"x {numbers(30)} " * 2, "c"], **options)
        assert space.info()["total"] == 2 + 30 * 29
        with pytest.raises(cooc.DataError, match="more than 30 different words"):
            cooc.build(lines=["a b", numbers(31), "c"], **options)
        # Words that are pruned do not count.
        for pruning in ({"min_count": 2}, {"max_vocab": 2}):
            assert len(cooc.build(lines=["0 1", numbers(99)], **options, **pruning)) == 2


def test_an_absurd_unit_is_refused_with_the_remedy():
    message = refusal("build", "-", "--window", "whole", stdin=numbers(5001).encode())
    assert "--boundary sentence, line or paragraph" in message
    assert "--max-vocab 5000" in message


def test_an_absurd_unit_is_refused_before_the_rest_is_read():
    def endless():
        for _ in range(200):
            yield numbers(6000)
        raise AssertionError("it read on")

    with cramped(block=2**14), pytest.raises(cooc.DataError, match="different words"):
        cooc.build(lines=endless(), window="whole", min_count=3)
