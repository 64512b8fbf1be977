from pathlib import Path

import naive
import naive_vectors
import numpy as np
import pytest
from hypothesis import assume, given
from scipy.sparse import csr_array
from support import ROOT, cramped, refusal, rows, run, small_spaces

import cooc
from cooc.vectors import fitting, reduction


def cosines(vectors):
    return naive.units(vectors) @ naive.units(vectors).T


@pytest.fixture(scope="module")
def few_words(prose_text):
    """Few enough for the naive recipe, and too many for the plain SVD."""
    return cooc.build(lines=[prose_text], preset="prose", max_vocab=330, window=3)


@pytest.mark.parametrize(("common", "strongest"), [(330, None), (200, None), (200, 40)])
def test_the_whole_recipe(few_words, monkeypatch, common, strongest):
    monkeypatch.setattr(reduction, "_COMMON_WORDS", common)
    if strongest:
        monkeypatch.setattr(fitting, "MOST_CELLS", common * strongest)
    ids = np.sort(few_words.vocabulary.commonest(common))
    space = cooc.svd(few_words, dims=20)
    expected = naive_vectors.vectors(few_words, 20, ids, strongest)
    # Where weights tie for a row's last place, the naive way keeps them all.
    tolerance = 0.05 if strongest else 1e-3
    assert np.abs(cosines(space.vectors) - cosines(expected)).max() < tolerance
    assert space.norms == pytest.approx(1, abs=1e-6)
    facts = space.info()
    assert facts["spelling"] > 0
    assert facts["fitted_words"] == (common if common < 330 else None)


@pytest.mark.parametrize(("exponent", "add_contexts"), [(None, False), (0, False), (1, True)])
def test_ppmi_gets_the_plain_svd(few_words, exponent, add_contexts):
    weights = cooc.ppmi(few_words)
    left, values, right = np.linalg.svd(weights.matrix.toarray().astype(float))
    expected = (left + add_contexts * right.T) * values ** (0.5 if exponent is None else exponent)
    vectors = cooc.svd(weights, dims=30, exponent=exponent, add_contexts=add_contexts).vectors
    assert vectors @ vectors.T == pytest.approx(expected[:, :30] @ expected[:, :30].T, abs=2e-3)


def test_the_largest_entry_of_each_dimension_is_positive(few_words):
    """Signs are arbitrary, and LAPACK's differ between builds."""
    vectors = cooc.svd(cooc.ppmi(few_words), dims=30).vectors
    assert np.all(vectors.max(axis=0) > -vectors.min(axis=0))


def test_a_large_fit_keeps_only_the_strongest_weights():
    band = csr_array(np.array([[1.2, 1.3, 0, 0], [5, 2, 4, 3]], np.float32))
    kept = fitting._strongest(band, 2)
    assert kept.toarray() == pytest.approx(np.array([[0, 1.3, 0, 0], [5, 0, 4, 0]]))
    assert kept.nnz == 3
    most = fitting.MOST_CELLS
    assert fitting._longest_row(np.array([10, most - 10])) is None
    assert fitting._longest_row(np.array([10, most, most])) == most // 2 - 5


def test_ppmi_of_rare_words_is_projected(few_words, monkeypatch):
    monkeypatch.setattr(reduction, "_COMMON_WORDS", 100)
    weights, common = cooc.ppmi(few_words), few_words.vocabulary.commonest(100)
    matrix = weights.matrix.toarray()[:, common].astype(float)
    expected = matrix @ np.linalg.svd(matrix[common])[2][:10].T
    vectors = cooc.svd(weights, dims=10, exponent=1).vectors
    assert vectors @ vectors.T == pytest.approx(expected @ expected.T, abs=2e-3)


@given(small_spaces())
def test_full_rank_keeps_every_dot_product(counts):
    weights = cooc.ppmi(counts)
    assume(weights.matrix.nnz)
    vectors = cooc.svd(weights, dims=len(counts), exponent=1).vectors
    dense = weights.matrix.toarray()
    assert vectors @ vectors.T == pytest.approx(dense @ dense.T, abs=1e-3)


def test_threads_bands_and_files_do_not_change_the_vectors(prose, prose_vectors):
    cooc.save(prose, "prose.npz")
    with cramped(band=5000):
        streamed = cooc.svd(cooc.load("prose.npz"), dims=50, threads=3, output="vectors.npz")
    for space in (streamed, cooc.load("vectors.npz"), cooc.svd(prose, dims=50, threads=1)):
        assert np.array_equal(space.vectors, prose_vectors.vectors)


def test_merged_counts_give_the_same_vectors(prose_text, prose_vectors):
    paragraphs = prose_text.split("\n\n")
    halves = ["\n\n".join(paragraphs[:100]), "\n\n".join(paragraphs[100:])]
    shards = [cooc.build(lines=[half], preset="prose", min_count=1) for half in halves]
    merged = cooc.svd(cooc.merge(shards, min_count=5), dims=50)
    assert merged.words == prose_vectors.words
    assert merged.vectors == pytest.approx(prose_vectors.vectors, abs=1e-3)


def test_word_order_tells_apart_what_a_window_cannot():
    """`a` and `b` come just before some nouns, and `y` and `z` just after the same ones."""
    lines = [f"{before} n{noun}" for noun in range(20) for before in "ab"]
    lines += [f"n{noun} {after}" for noun in range(20) for after in "yz"]
    lines += [f"p{n} q{n}" for n in range(200)]
    for word_order in (True, False):
        space = cooc.svd(cooc.build(lines=lines, boundary="line", word_order=word_order))
        assert cooc.cosine(space, "a", "b") > 0.99
        assert (cooc.cosine(space, "a", "z") < 0.8) == word_order


@pytest.mark.parametrize("window", [2, "whole", (0, 2)])
def test_counts_without_word_order_give_vectors(prose_text, window):
    counts = cooc.build(lines=[prose_text], max_vocab=400, boundary="paragraph", window=window)
    space = cooc.svd(counts, dims=10)
    assert space.info()["order_weight"] == 0
    assert len(cooc.similar(space, "class")) == 5


@pytest.mark.parametrize("name", ["counts", "ppmi"])
def test_version_1_files_give_vectors(name):
    assert cooc.svd(cooc.load(ROOT / f"tests/storage/version-1/{name}.npz")).norms.any()


@pytest.mark.parametrize(
    ("words", "tokens", "dims"),
    [(7, 8, 6), (1, 9, 1), (900, 5000, 50), (2159, 117_000, 90), (75_000, 16_000_000, 300)],
)
def test_the_default_dimensions_grow_with_the_corpus(words, tokens, dims):
    assert reduction._default_dims(words, tokens) == dims


def test_the_default_dimensions_shrink_to_fit(hello_file):
    run("svd", hello_file)
    assert ["dims", "6"] in rows("info", "matrix.svd.npz")
    assert "--dims cannot be 8" in refusal("svd", hello_file, "--dims", 8)
    assert "needs counts or PPMI" in refusal("svd", "matrix.svd.npz")


def test_the_textbook_sentence_keeps_its_neighbours(hello):
    for space in (hello, cooc.ppmi(hello)):
        found = cooc.similar(cooc.svd(space), "you", top=2)
        assert [row.word for row in found] == ["goodbye", "i"]


def test_a_word_without_contexts_has_no_vector():
    space = cooc.svd(cooc.build(lines=["solo", "a b c"], boundary="line"))
    with pytest.raises(cooc.WordError, match="no vector"):
        cooc.similar(space, "solo")


@pytest.mark.parametrize("lines", [["solo"], [f"w{n}" for n in range(400)]])
def test_counts_without_pairs_give_an_error(lines):
    with pytest.raises(cooc.DataError, match="no vectors"):
        cooc.svd(cooc.build(lines=lines, boundary="line", word_order=True))


def test_words_outside_the_dimensions_have_no_vector(prose_text):
    # `classes` is spelled like a word with a vector, which must not lend it one.
    strangers = "\n\nzork blorp" * 5 + "\n\nquux classes" * 5
    Path("text.txt").write_text(prose_text + strangers, "utf-8")
    run("build", "text.txt", "--preset", "prose")
    assert "No vector for 4 words" in run("svd", "matrix.npz").stderr
    assert "'zork' has no vector" in refusal("similar", "matrix.svd.npz", "zork")
    space = cooc.load("matrix.svd.npz")
    missing = {space.words[i] for i in np.flatnonzero(space.norms == 0)}
    assert missing == {"zork", "blorp", "quux", "classes"}


def test_one_dimension(few_words):
    assert cooc.svd(few_words, dims=1).norms.all()


def test_a_large_matrix_of_low_rank():
    counts = cooc.build(lines=[f"w{n} hub{n % 3}" for n in range(1500)], boundary="line")
    space = cooc.svd(cooc.ppmi(counts), dims=20)
    assert np.count_nonzero(space.vectors.any(axis=0)) == 6
    assert cooc.cosine(space, "w0", "w3") == pytest.approx(1, abs=1e-5)


def test_many_threads_do_not_raise_the_memory_that_is_needed(few_words):
    assert cooc.svd(few_words, dims=330, threads=256).norms.all()


def test_too_little_memory_is_refused_before_the_work():
    counts = cooc.build(lines=[" ".join(map(str, range(50_000)))])
    with pytest.raises(cooc.DataError, match=r"Give memory='\d+M'"):
        cooc.svd(counts, memory="200M", output="vectors.npz")
    assert not list(Path().iterdir())
