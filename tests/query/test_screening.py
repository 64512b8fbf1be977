"""Every way of searching gives the exact lists, however the estimates err within their bound."""

import threading
from itertools import product

import naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spaces import dense, expected_neighbours, space_of
from support import cramped

import cooc
from cooc.query import estimates, nearest, overlaps, shortlists
from cooc.query.queries import ALONE, Queries

WAYS = ["_sharing_bands", "_sharing_batches", "_mirrored", "_by_overlaps"]


def searched_by(way, space, **options):
    """The rows of `similar_all`, with thresholds set so that a small space goes that way."""
    taken = []
    real = getattr(nearest, way)
    with pytest.MonkeyPatch.context() as patch, cramped(band=24):
        patch.setattr(nearest, way, lambda *arguments: taken.append(way) or real(*arguments))
        patch.setattr(nearest, "_MOST_QUERIES", 5)
        patch.setattr(nearest, "_BATCHES_PER_THREAD", 10**6 if way == "_sharing_bands" else 1)
        patch.setattr(nearest, "_LEAST_QUERIES_TO_MIRROR", 0 if way == "_mirrored" else 10**6)
        patch.setattr(overlaps, "_MOST_SHARED_CONTEXTS", np.inf if way == "_by_overlaps" else -1)
        patch.setattr(estimates, "_FEW_QUERIES", 0)
        patch.setattr(estimates, "_FEW_MULTIPLICATIONS", 0)
        rows = list(cooc.similar_all(space, threads=2, **options))
    assert taken == [way]
    return rows


def random_space(seed, kind):
    """Small whole numbers, many of them zero, so that ties and empty rows are common."""
    random = np.random.default_rng(seed)
    size = random.integers(11, 30)
    shape = size, 3 if kind == "svd" else size
    values = random.integers(-1 if kind == "svd" else 1, 3, shape)
    density = 1 if kind == "svd" else random.choice([0.04, 0.15, 0.6])
    return space_of(values * (random.random(shape) < density), kind, np.arange(size) % 3 + 1)


@pytest.mark.parametrize(
    ("way", "kind"), [*product(WAYS, ["counts", "ppmi"]), *product(WAYS[:-1], ["svd"])]
)
def test_each_way_against_a_dense_product(way, kind):
    for seed in range(12):
        space, top, least = random_space(seed, kind), [1, 2, 7, 40][seed % 4], seed % 3 + 1
        found = searched_by(way, space, top=top, min_count=least)
        assert found == expected_neighbours(space, top, least)


@pytest.mark.parametrize("way", WAYS)
def test_scores_that_round_alike_tie_even_if_the_later_is_higher(way, monkeypatch):
    # Ties must be allowed for in their own right, and not only by the room left for rounding.
    monkeypatch.setattr(shortlists, "estimate_error", lambda queries: np.zeros(len(queries)))
    rows = np.zeros((20, 20))
    rows[:, 0], rows[1:, 1] = 1, 1 - np.arange(19) * 4e-8  # From w0, .7071068 rising to .7071070
    space = space_of(rows, "counts")
    assert [row.word for row in searched_by(way, space, top=3)[:3]] == ["w1", "w2", "w3"]


@pytest.mark.parametrize("way", WAYS)
def test_scores_a_step_apart_do_not_tie(way):
    rows = np.zeros((20, 20))
    rows[:, 0], rows[1:, 1] = 1, 1 - np.arange(19) * 2e-6
    space = space_of(rows, "counts")
    assert searched_by(way, space, top=2) == expected_neighbours(space, 2)


def test_thousands_of_ties_go_to_the_lowest_ids():
    space = cooc.build(lines=[f"w{n} hub" for n in range(1500)], boundary="line")
    found = list(cooc.similar_all(space, top=2))
    assert [row.word for row in found if row.query == "w1499"] == ["w0", "w1"]
    assert [(row.word, row.score) for row in found if row.query == "hub"] == [("w0", 0), ("w1", 0)]


def test_a_very_sparse_matrix_goes_by_overlaps_and_prose_does_not(prose, monkeypatch):
    def spy(search):
        verdicts.append(overlaps.is_very_sparse(search))
        return verdicts[-1]

    verdicts = []
    monkeypatch.setattr(nearest, "is_very_sparse", spy)
    chain = cooc.build(lines=[" ".join(f"w{n}" for n in range(3000))])
    assert cooc.similar(chain, chain.words, top=2)[20:22] == [
        ("w10", 1, "w8", 0.5),
        ("w10", 2, "w12", 0.5),
    ]
    cooc.similar_all(prose)
    assert verdicts == [True, False]


def test_mirroring_estimates_each_pair_once(monkeypatch):
    def counting(space, queries):
        estimate = estimates.estimator(space, queries)
        return lambda band: sizes.append(len(queries) * (band.stop - band.start)) or estimate(band)

    sizes = []
    monkeypatch.setattr(nearest, "estimator", counting)
    searched_by("_mirrored", space_of(np.random.default_rng(0).normal(size=(50, 3)), "svd"))
    assert 50 * 50 / 2 < sum(sizes) <= (50 * 50 + 50 * 5) / 2  # Within a batch, pairs come twice.


def test_a_mirrored_batch_waits_for_a_slow_one_before_it(monkeypatch):
    def slow_first(space, queries):
        if queries.terms[0, 0] == 0:
            third_has_started.wait(0.3)  # It must not, until the second has had this one's offer.
        elif queries.terms[0, 0] >= 8:
            third_has_started.set()
        return estimates.estimator(space, queries)

    third_has_started = threading.Event()
    monkeypatch.setattr(nearest, "estimator", slow_first)
    space = space_of(np.random.default_rng(0).normal(size=(20, 3)), "svd")
    assert searched_by("_mirrored", space) == expected_neighbours(space, 5)


def all_words_as_queries(space):
    ids = np.arange(len(space))[:, None]
    return Queries(space, ids, ALONE, ids, np.ones(len(ids), np.int64))


def test_estimates_are_within_their_bound_where_float32_errs_most(monkeypatch):
    """Adding a thousand small equal numbers to a large one rounds the same way every time."""
    monkeypatch.setattr(estimates, "_FEW_MULTIPLICATIONS", 0)  # The kernels add one at a time.
    rows = np.zeros((1000, 1000))
    rows[:20] = np.linspace(1e-4, 4e-4, 20)[:, None]
    rows[:20, 0] = 1
    space = space_of(rows, "counts")
    queries = all_words_as_queries(space).batch(slice(0, 20))
    exact = naive.units(rows) @ naive.units(rows[:20]).T
    errors = np.abs(estimates.estimator(space, queries)(slice(0, 1000)) - exact).max(axis=0)
    bounds = estimates.estimate_error(queries)
    assert (errors <= bounds).all()
    assert (errors > bounds / 4).any()  # so the bound is not needlessly wide
    assert cooc.similar(space, space.words[:20], top=3) == expected_neighbours(space, 3)


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(1, 6))
def test_the_worst_errors_allowed_change_no_answer(seed, top):
    """Near twins in 500 dimensions, whose estimates are pushed as far as rounding could."""
    random = np.random.default_rng(seed)
    rows = 1 + random.normal(size=(30, 500)) * random.uniform(0.001, 0.01, (30, 1))
    space, worst = space_of(rows, "svd"), 500 * 2.0**-24

    def adversary(space, queries):
        units = naive.units(dense(space))
        exact = units @ units[queries.terms[:, 0]].T
        noisy = exact + worst * random.choice([-1, 1], exact.shape)
        return lambda band: noisy[band].astype(np.float32)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nearest, "estimator", adversary)
        assert list(cooc.similar_all(space, top=top)) == expected_neighbours(space, top)


def test_terms_that_cancel_in_float32_are_not_taken_for_zero():
    rows = np.zeros((9, 9))
    rows[0, :2], rows[1, [0, 2]] = [1, 1e-3], [1, 1e-3]  # Their difference is very short.
    rows[2:, 0], rows[8, 1] = 1, 1e-5  # So float32 sees no difference for the last word.
    found = cooc.similar(space_of(rows, "counts"), positive="w0", negative="w1", top=1)
    assert found == [("w0 - w1", 1, "w8", 0.000007)]
