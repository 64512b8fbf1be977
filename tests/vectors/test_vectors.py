import naive
import numpy as np
import pytest
from hypothesis import assume, given
from scipy.sparse.linalg import svds
from support import rows, run, small_spaces

import cooc


def test_neighbours_agree_with_scipy(prose):
    weights = cooc.ppmi(prose, smoothing=0.75)
    left, values, right = svds(weights.matrix.astype(float), 50, random_state=0)

    def neighbours(vectors):
        return np.argsort(-naive.units(vectors) @ naive.units(vectors).T)[:, 1:11]

    ours, theirs = (
        neighbours(cooc.svd(weights, dims=50).vectors),
        neighbours((left + right.T) * values**0.5),
    )
    assert np.mean([len(set(a) & set(b)) for a, b in zip(ours, theirs, strict=True)]) > 9.5


@given(small_spaces())
def test_full_rank_keeps_every_dot_product(counts):
    weights = cooc.ppmi(counts)
    assume(weights.matrix.nnz)
    vectors = cooc.svd(weights, dims=len(counts), exponent=1, add_contexts=False).vectors
    dense = weights.matrix.toarray()
    assert vectors @ vectors.T == pytest.approx(dense @ dense.T, abs=1e-3)


def test_the_same_input_gives_the_same_vectors(prose, prose_vectors):
    weights = cooc.ppmi(prose, smoothing=0.75)
    for threads in (1, 3):
        assert np.array_equal(
            cooc.svd(weights, dims=50, threads=threads).vectors, prose_vectors.vectors
        )


def test_a_large_matrix_of_low_rank():
    counts = cooc.build(lines=[f"w{n} hub{n % 3}" for n in range(1500)], boundary="line")
    space = cooc.svd(counts, dims=20)
    assert np.linalg.matrix_rank(space.vectors, tol=1e-3) <= 6
    assert cooc.cosine(space, "w0", "w3") == pytest.approx(1, abs=1e-5)


def test_the_default_dimensions_shrink_to_fit(hello_file):
    run("svd", hello_file)
    assert ["dims", "6"] in rows("info", "matrix.svd.npz")
    assert "--dims cannot be 8" in run("svd", hello_file, "--dims", 8, status=1).stderr


def test_the_textbook_sentence_keeps_its_neighbours(hello):
    assert [row.word for row in cooc.similar(cooc.svd(hello), "you", top=2)] == ["goodbye", "i"]


def test_a_word_without_contexts_gets_no_neighbours():
    space = cooc.svd(cooc.build(lines=["solo", "a b c"], boundary="line"))
    with pytest.raises(cooc.WordError, match="no contexts"):
        cooc.similar(space, "solo")


def test_too_little_memory_is_refused_before_the_work():
    counts = cooc.build(lines=[" ".join(map(str, range(50_000)))])
    with pytest.raises(cooc.DataError, match=r"Give memory='\d+M'"):
        cooc.svd(counts, memory="200M")
