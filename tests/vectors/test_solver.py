import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, diags_array
from support import small_spaces

import cooc
from cooc.runtime.resources import Resources
from cooc.vectors import solver
from cooc.vectors.contexts import as_cells
from cooc.vectors.scratch import store_transposed


def solve(matrix, dims):
    cells = as_cells(csr_array(matrix, dtype=np.float32))
    return solver.leading_eigenvectors(cells, matrix.shape[1], dims, Resources.of(1))


def check(matrix, dims):
    """The values are NumPy's, and the vectors are orthonormal and belong to them."""
    assert not solver._is_small(matrix.shape[1], dims)
    gram = (matrix.T @ matrix).toarray().astype(float)
    values, vectors = solve(matrix, dims)
    assert np.sqrt(values) == pytest.approx(np.sqrt(np.linalg.eigvalsh(gram)[::-1][:dims]), 0.005)
    assert vectors.T @ vectors == pytest.approx(np.eye(dims), abs=1e-4)
    assert np.all(np.linalg.norm(gram @ vectors - vectors * values, axis=0) < 0.011 * values)


def test_prose(prose):
    check(cooc.ppmi(prose).matrix, 50)


@pytest.mark.parametrize("link", ["", " w0"])
def test_a_value_that_repeats_a_hundred_times(link):
    dice = random.Random(0)
    lines = [" ".join(f"w{dice.randrange(500)}" for _ in range(8)) for _ in range(3000)]
    lines += [" ".join(f"only{line}x{n}" for n in range(8)) + link for line in range(100)]
    check(cooc.ppmi(cooc.build(lines=lines, boundary="line", window=5)).matrix, 100)


@pytest.mark.parametrize("spread", [0, 0.002, 0.02])
def test_values_that_nearly_repeat(spread):
    cluster = 3 + spread * np.linspace(1, 0, 70)
    check(diags_array(np.r_[5, cluster, np.linspace(2, 0, 900)]).tocsr(), 80)


@pytest.fixture
def slow_to_converge(monkeypatch):
    monkeypatch.setattr(solver, "_capacity", lambda dims: 6 * 32)
    return diags_array(np.linspace(1, 0.1, 900)).tocsr()


def test_a_full_basis_restarts(slow_to_converge):
    check(slow_to_converge, 40)


def test_no_result_without_convergence(slow_to_converge, monkeypatch):
    monkeypatch.setattr(solver, "_MOST_RESTARTS", 0)
    with pytest.raises(cooc.DataError, match="did not converge"):
        solve(slow_to_converge, 40)


@given(small_spaces(), st.integers(1, 30), st.integers(1, 200))
def test_transposing_in_several_passes(counts, band_cells, room):
    flipped = store_transposed(counts.rows, band_cells, room)
    assert flipped.dense(len(counts)) == pytest.approx(counts.matrix.toarray().T, rel=1e-6)
