"""The Python functions, against dense products. `test_screening.py` tries each way of searching."""

import naive
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from spaces import dense, expected_neighbours, space_of
from support import cramped, small_spaces
from threadpoolctl import threadpool_info, threadpool_limits

import cooc
from cooc.query import nearest


@st.composite
def any_kind(draw):
    space = draw(small_spaces())
    for step in [cooc.ppmi, cooc.svd][: draw(st.integers(0, 2))]:
        assume(space.norms.any())
        space = step(space)
    return space


def words_of(rows):
    return [row.word for row in rows]


def assert_nearest_to(target, found, space, top, left_out=()):
    scores = naive.units(dense(space)) @ target / np.linalg.norm(target)
    no_vector = np.flatnonzero(space.norms == 0) if space.kind == "svd" else []
    expected = naive.ranked(scores.tolist(), top, {*left_out, *no_vector})
    assert words_of(found) == [space.words[i] for i in expected]
    assert [row.score for row in found] == pytest.approx(scores[expected], abs=1e-6)


@given(any_kind(), st.integers(1, 12), st.integers(1, 2), st.sampled_from([1, 2**19]))
def test_against_a_dense_product(space, top, min_count, band):
    assume(space.counts.max() >= min_count)
    with cramped(band=band):
        found = list(cooc.similar_all(space, top=top, min_count=min_count))
    assert found == expected_neighbours(space, top, min_count)


@pytest.mark.parametrize("step", [lambda counts: counts, cooc.ppmi, cooc.svd])
def test_one_many_and_all_queries_agree_on_prose(prose, step):
    space, options = step(prose), {"top": 4, "min_count": 1}
    everything = list(cooc.similar_all(space, threads=3, memory="200M", **options))
    assert everything == expected_neighbours(space, 4)
    assert cooc.similar(space, space.words[:300], **options) == everything[:1200]
    assert cooc.similar(space, space.words[7].upper(), threads=1, **options) == everything[28:32]


@given(any_kind(), st.data())
def test_analogies_and_sums_against_unit_vectors(space, data):
    assume(space.norms.any())
    some_words = st.lists(st.sampled_from(np.flatnonzero(space.norms).tolist()), max_size=3)
    plus, minus = data.draw(some_words), data.draw(some_words)
    units = naive.units(dense(space))
    target = units[plus].sum(axis=0) - units[minus].sum(axis=0)
    assume(np.linalg.norm(target) > 1e-3)
    positive, negative = ([space.words[i] for i in ids] for ids in (plus, minus))
    found = cooc.similar(space, positive=positive, negative=negative, top=3)
    assert_nearest_to(target, found, space, 3, plus + minus)
    if (len(plus), len(minus)) == (2, 1):
        assert cooc.analogy(space, *negative, *positive, top=3) == [row[1:] for row in found]


def test_a_sum_is_named_by_its_words(prose_vectors):
    def label(**terms):
        return cooc.similar(prose_vectors, **terms)[0].query

    assert label(positive=["Class", "name"], negative="value") == "class + name - value"
    assert label(negative="value") == "- value"


@given(any_kind(), st.integers(0, 99), st.sampled_from([1, 1e-200, 1e200]))
def test_by_a_vector_of_any_scale(space, seed, scale):
    vector = np.random.default_rng(seed).normal(size=dense(space).shape[1])
    assert_nearest_to(vector, cooc.similar(space, vector * scale, top=4), space, 4)


@pytest.mark.parametrize("kind", ["prose", "prose_vectors"])
def test_a_words_own_vector_finds_it_and_then_its_neighbours(kind, request):
    space = request.getfixturevalue(kind)
    found = cooc.similar(space, np.array([space["class"], space["name"]]), top=3, min_count=1)
    assert [found[0], found[3]] == [("vector 0", 1, "class", 1), ("vector 1", 1, "name", 1)]
    by_word = cooc.similar(space, np.array(["name"]), top=2, min_count=1)
    assert [row[2:] for row in found[4:]] == [row[2:] for row in by_word]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"words": [1990]}, "1990"),
        ({"words": float("nan")}, "nan"),
        ({"words": ["class", float("nan")]}, "nan"),
        ({"words": np.array(["class", np.nan], object)}, "nan"),
        ({"words": np.full(50, np.nan)}, "NaN"),
        ({"words": np.full(50, np.inf)}, "finite"),
        ({"words": np.zeros(50)}, "all zeros"),
        ({"words": np.ones(49)}, "50 numbers"),
        ({"words": np.ones((1, 1, 50))}, "50 numbers"),
        ({"words": np.ones(50, complex)}, "must be a string"),
        ({"words": np.ones(50), "by_spelling": True}, "by_spelling=True is for words"),
        ({"words": "class", "top": 2.0}, "top must be a whole number"),
        ({"words": "class", "top": 0}, "top= must be at least 1"),
        ({"words": "class", "min_count": 0}, "min_count= must be at least 1"),
        ({"words": "class", "positive": "name"}, "either"),
        ({"positive": [1.5]}, "1.5"),
        ({"positive": "class", "negative": "class"}, "cancel out"),
        ({}, "either"),
    ],
)
def test_wrong_arguments(prose_vectors, arguments, message):
    with pytest.raises(cooc.UsageError, match=message):
        cooc.similar(prose_vectors, **arguments)


def test_no_queries_get_no_answers(prose, prose_vectors):
    assert cooc.similar(prose, []) == cooc.similar(prose_vectors, np.zeros((0, 50))) == []


def test_a_word_without_a_vector_says_so_and_is_never_an_answer():
    space = space_of(np.array([[1, 0], [0, 0], [-1, 0], [-1, 1]]), "svd")
    assert words_of(cooc.similar(space, "w0")) == ["w3", "w2"]
    assert words_of(cooc.analogy(space, "w0", "w2", "w2")) == ["w3"]
    assert "w1" not in {word for row in cooc.similar_all(space) for word in (row.query, row.word)}
    with pytest.raises(cooc.WordError, match="'w1' has no vector"):
        cooc.cosine(space, "w0", "w1")


class TestBarelyAttestedWords:
    @staticmethod
    def space(kind="svd", common=600):
        """Words seen 1 to 60 times, and then enough common ones for the rule to apply."""
        counts = np.append(np.arange(1, 61), np.full(common, 1000))
        size = len(counts)
        rows = np.random.default_rng(0).random((size, 4 if kind == "svd" else size))
        return space_of(rows, kind, counts)

    def test_an_answer_is_seen_twenty_times_or_half_as_often_as_its_query(self):
        space = self.space()
        expected = expected_neighbours(space, 40, np.minimum(20, space.counts // 2))
        assert expected != expected_neighbours(space, 40)
        assert cooc.similar(space, space.words, top=40) == expected
        with cramped(band=2**13):
            assert list(cooc.similar_all(space, top=40, threads=1)) == expected

    def test_min_count_replaces_the_rule(self):
        space = self.space()
        for least in (1, 30):
            found = cooc.similar(space, space.words, min_count=least)
            assert found == expected_neighbours(space, 5, least)

    def test_counts_and_small_corpora_keep_every_word(self):
        for space in (self.space("counts"), self.space(common=100)):
            assert list(cooc.similar_all(space, top=20)) == expected_neighbours(space, 20)

    def test_a_long_list_is_still_filled(self):
        assert len(cooc.similar(self.space(), "w100", top=655)) == 655

    def test_a_sum_is_as_rare_as_its_rarest_word_and_a_vector_is_common(self):
        space = self.space()

        def rarest(rows):
            return min(space.counts[space.id(row.word)] for row in rows)

        assert rarest(cooc.analogy(space, "w70", "w80", "w90", top=600)) >= 20
        assert rarest(cooc.similar(space, space["w0"], top=600)) >= 20
        assert 5 <= rarest(cooc.analogy(space, "w9", "w80", "w90", top=600)) < 20


class TestBySpelling:
    WORDS = ("walking", "walked", "walker", "walks", "river", "road")
    ROWS = np.array([[4, 1], [4, 2], [0, 0], [4, -3], [0, 1], [1, 1]])

    def test_an_unknown_word_is_answered_from_words_spelled_like_it(self):
        space = space_of(self.ROWS, "svd", words=self.WORDS)
        found = cooc.similar(space, ["Walkin", "river"], top=2, by_spelling=True)
        assert [row[:3] for row in found[:2]] == [("walkin", 1, "walking"), ("walkin", 2, "walked")]
        assert found[2:] == cooc.similar(space, "river", top=2)

    def test_a_known_word_without_a_vector_is_answered_too(self):
        space = space_of(self.ROWS, "svd", words=self.WORDS)
        found = cooc.similar(space, "walker", by_spelling=True)
        assert set(words_of(found)[:2]) == {"walking", "walked"}

    def test_a_word_like_no_other_is_an_error(self, prose_vectors):
        errors = []
        found = cooc.similar(
            prose_vectors, ["차", "name"], by_spelling=True, on_error=errors.append
        )
        assert {row.query for row in found} == {"name"}
        assert ["'차' has no vector" in str(error) for error in errors] == [True]

    def test_it_needs_vectors(self, prose):
        with pytest.raises(cooc.DataError, match="cooc svd"):
            cooc.similar(prose, "class", by_spelling=True)


def test_blas_is_limited_while_searching_and_only_then(prose_vectors, monkeypatch):
    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def spy(*arguments):
        while_searching.update(blas_threads())
        return estimator(*arguments)

    estimator, while_searching = nearest.estimator, set()
    monkeypatch.setattr(nearest, "estimator", spy)
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    with threadpool_limits(2, "blas"):
        if blas_threads() != {2}:
            pytest.skip("this BLAS cannot be told how many threads to use")
        cooc.similar(prose_vectors, "class")
        assert while_searching == {1}
        one, other = cooc.similar_all(prose_vectors), cooc.similar_all(prose_vectors)
        assert next(one) == next(other)
        assert blas_threads() == {2}
        assert all(a == b for a, b in zip(one, other, strict=False))
        assert blas_threads() == {2}  # although `other` has not been run to its end


def test_explain_lists_the_largest_terms_of_the_cosine(prose):
    weights = cooc.ppmi(prose)
    row_of = dict(zip(weights.words, dense(weights).astype(float), strict=True))
    for row in cooc.explain(weights, cooc.similar(weights, "class"), top=4):
        terms = row_of["class"] * row_of[row.word]
        assert row.contexts == [weights.words[i] for i in np.argsort(-terms)[:4]]


def test_explain_refuses_queries_that_are_not_one_word():
    space = cooc.build(lines=["a vector is a row", "a word is a column"])
    for query in [
        {"positive": ["row", "word"]},
        {"positive": "row", "negative": "word"},
        {"negative": "word"},
        {"words": space["row"]},  # which must not be explained as the word `vector`
    ]:
        with pytest.raises(cooc.UsageError, match=r"is not one word.*positive="):
            list(cooc.explain(space, cooc.similar(space, **query)))
    [row] = cooc.explain(space, cooc.similar(space, positive="vector", top=1))
    assert (row.word, row.contexts) == ("word", ["a", "is"])
