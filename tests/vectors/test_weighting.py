import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cells_of, cramped, refusal, small_spaces

import cooc


@given(small_spaces(), st.sampled_from([1, 0.75, 0]), st.sampled_from([1, 2, 0.5]))
def test_against_the_formula(counts, smoothing, shift):
    with cramped(band=4):
        weights = cooc.ppmi(counts, smoothing=smoothing, shift=shift, output="weights.npz").matrix
    expected = naive.ppmi(counts.matrix.toarray().astype(float), smoothing, shift)
    assert weights.toarray() == pytest.approx(expected, abs=1e-6)
    assert weights.nnz == np.count_nonzero(expected > 1e-9)


def test_count_times_total_does_not_overflow():
    assert cells_of(cooc.ppmi(cooc.build(lines=["a b " * 50_000])))["a", "b"] == pytest.approx(1)


def test_ppmi_needs_counts(hello):
    cooc.ppmi(hello, output="weights.npz")
    assert "needs counts" in refusal("ppmi", "weights.npz")


@pytest.mark.parametrize(
    "option", ["--shift=0", "--shift=nan", "--smoothing=-1", "--smoothing=nan"]
)
def test_senseless_settings(hello_file, option):
    assert option.split("=")[0].lstrip("-") in refusal("ppmi", hello_file, option, status=2)
