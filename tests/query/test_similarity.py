import naive
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import cramped, run, small_spaces

import cooc


def dense(space):
    return space.vectors if space.kind == "svd" else space.matrix.toarray()


def expected_neighbours(space, top, min_count=1):
    cosines, words = naive.units(dense(space)) @ naive.units(dense(space)).T, space.words
    rare = set(np.flatnonzero(space.counts < min_count))
    return [
        (words[query], rank, words[word], pytest.approx(cosines[query, word], abs=1e-6))
        for query in np.flatnonzero(cosines.diagonal())
        for rank, word in enumerate(naive.ranked(cosines[query].tolist(), top, rare | {query}), 1)
    ]


@st.composite
def any_kind(draw):
    space = draw(small_spaces())
    for step in [cooc.ppmi, cooc.svd][: draw(st.integers(0, 2))]:
        assume(space.norms.any())
        space = step(space)
    return space


@given(any_kind(), st.integers(1, 12), st.integers(1, 2), st.sampled_from([1, 2**19]))
def test_against_a_dense_product(space, top, min_count, band):
    assume(space.counts.max() >= min_count)
    with cramped(band=band):
        found = list(cooc.similar_all(space, top=top, min_count=min_count))
    assert found == expected_neighbours(space, top, min_count)


@pytest.mark.parametrize("step", [lambda counts: counts, cooc.ppmi, cooc.svd])
def test_one_many_and_all_queries_agree_on_real_prose(prose, step):
    space = step(prose)
    everything = list(cooc.similar_all(space, top=4, threads=3, memory="200M"))
    assert everything == expected_neighbours(space, 4)
    assert cooc.similar(space, space.words[:300], top=4) == everything[:1200]
    assert cooc.similar(space, space.words[7].upper(), top=4, threads=1) == everything[28:32]


def test_thousands_of_ties_go_to_the_lowest_ids():
    space = cooc.build(lines=[f"w{n} hub" for n in range(3000)], boundary="line")
    found = list(cooc.similar_all(space, top=2))
    assert [row.word for row in found if row.query == "w2999"] == ["w0", "w1"]
    assert [(row.word, row.score) for row in found if row.query == "hub"] == [("w0", 0), ("w1", 0)]


@given(any_kind(), st.data())
def test_analogy_against_unit_vectors(space, data):
    assume(space.norms.any())
    a, b, c = (data.draw(st.sampled_from(np.flatnonzero(space.norms).tolist())) for _ in "abc")
    units = naive.units(dense(space))
    target = units[b] - units[a] + units[c]
    assume(np.linalg.norm(target) > 1e-3)
    scores = units @ target / np.linalg.norm(target)
    expected = naive.ranked(scores.tolist(), 3, {a, b, c})
    found = cooc.analogy(space, *(space.words[i] for i in (a, b, c)), top=3)
    assert [row.word for row in found] == [space.words[i] for i in expected]
    assert [row.score for row in found] == pytest.approx(scores[expected], abs=1e-6)


def test_explain_lists_the_largest_terms_of_the_cosine(prose):
    weights = cooc.ppmi(prose)
    row_of = dict(zip(weights.words, dense(weights).astype(float), strict=True))
    for row in cooc.explain(weights, cooc.similar(weights, "class")):
        terms = row_of["class"] * row_of[row.word]
        assert row.contexts == [weights.words[i] for i in np.argsort(-terms)[:5]]


def test_a_word_without_contexts():
    run("build", "-", "--boundary", "line", stdin=b"solo\na b")
    run("ppmi", "matrix.npz")
    for file in ("matrix.npz", "matrix.ppmi.npz"):
        assert "'solo' has no contexts" in run("similar", file, "solo", status=1).stderr
        assert "nan" not in run("similar", file, "--all").stdout + run("show", file).stdout


def test_unknown_words_get_close_spellings(prose):
    with pytest.raises(cooc.WordError, match=r"'fucntion' .* Did you mean function\b"):
        cooc.similar(prose, "fucntion")
