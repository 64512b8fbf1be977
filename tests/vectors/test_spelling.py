import naive
import naive_vectors
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spaces import space_of

import cooc
from cooc.runtime.resources import Resources
from cooc.vectors import spelling

some_words = st.lists(st.text("aabé가각中", min_size=1, max_size=7), min_size=1, unique=True)


def guess(space, words):
    return spelling.vectors_by_spelling(space, words, Resources.of(1))


@given(some_words, some_words, st.integers(0, 9))
def test_against_the_naive_sum(words, asked, seed):
    random = np.random.default_rng(seed)
    vectors = (1 + random.random((len(words), 5))) * (random.random((len(words), 1)) < 0.9)
    counts = random.integers(1, 100, len(words))
    asked = [word for word in asked if word not in words]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spelling, "_LEAST_KNOWN_SHARE", 0)
        patch.setattr(spelling, "BATCH_WORDS", 3)
        found = guess(space_of(vectors, "svd", counts, words), asked)
    expected = naive_vectors.guesses(asked, words, counts, naive.units(vectors))
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.fixture
def families():
    words = ["walk", "walked", "walker", "paint", "painted", "painter", "걸었다", "걸었고"]
    vectors = np.repeat(np.eye(3), [3, 3, 2], axis=0)
    return space_of(vectors, "svd", np.full(8, 50), words)


def test_an_unknown_word_joins_its_family(families):
    assert guess(families, ["walks", "paints", "걸었지"]) == pytest.approx(np.eye(3), abs=1e-6)


@pytest.mark.parametrize("word", ["zzz", "qqqqqwalqqqqq", "", "walk" * 2**18, "\ud800"], ids=len)
def test_a_strange_word_gets_no_vector(families, word):
    assert not guess(families, [word]).any()


def test_only_the_commonest_words_teach(monkeypatch):
    monkeypatch.setattr(spelling, "_MOST_TEACHERS", 2)
    vectors, counts = np.array([[0, 1], [1, 0], [1, 0]]), np.array([1, 9, 9])
    space = space_of(vectors, "svd", counts, ["walkers", "walked", "walker"])
    assert guess(space, ["walks"]).tolist() == [[1, 0]]


def test_the_most_shared_ngrams_are_kept(families, monkeypatch):
    monkeypatch.setattr(spelling, "_MOST_NGRAMS", 3)
    kept = spelling.shared_ngrams(families.vocabulary, np.arange(3))
    assert len(kept) == 3
    assert set(kept) <= set(spelling.Ngrams.of(b"walk\n").hashes)


def test_spelling_counts_for_little_where_words_are_codes(prose_text, prose_vectors):
    words = cooc.build(lines=[prose_text], preset="prose", min_count=1).words
    numbers = np.random.default_rng(0).permutation(10**5)
    codes = {word: f"item{number}" for word, number in zip(words, numbers, strict=False)}
    lines = [
        " ".join(codes.get(word, "") for word in paragraph.lower().replace(".", "").split())
        for paragraph in prose_text.split("\n\n")
    ]
    counts = cooc.build(lines=lines, preset="prose", boundary="line")
    assert cooc.svd(counts, dims=50).info()["spelling"] < 0.2 < prose_vectors.info()["spelling"]
