"""Each formula, against a library that has it too."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import BigramAssocMeasures
from scipy.stats import chi2_contingency
from support import gensim

from cooc.base.statistics_choices import MEASURE_NAMES
from cooc.model.measures import MEASURES, Pairs


def g2(together, margins, total):
    row, column = margins
    table = [[together, row - together], [column - together, total - row - column + together]]
    statistic = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    return math.copysign(statistic, together * total - row * column)


PEERS = {
    "count": lambda together, *_: together,
    "pmi": BigramAssocMeasures.pmi,
    "npmi": lambda together, margins, total: gensim("models.phrases").npmi_scorer(
        *margins, together, 0, 1, total
    ),
    "logdice": lambda *table: 14 + math.log2(BigramAssocMeasures.dice(*table)),
    "jaccard": BigramAssocMeasures.jaccard,
    "t-score": BigramAssocMeasures.student_t,
    "log-likelihood": g2,
}


def score(measure, together, row, column, total):
    pairs = Pairs(*(np.array([float(value)]) for value in (together, row, column)), float(total))
    return MEASURES[measure](pairs)[0]


def test_every_measure_can_be_chosen_and_has_a_peer():
    assert list(MEASURE_NAMES) == list(MEASURES) == list(PEERS)


@pytest.mark.parametrize("measure", PEERS)
@given(st.integers(1, 500), st.integers(0, 500), st.integers(0, 500), st.integers(1, 10**7))
def test_against_nltk_gensim_and_scipy(measure, both, only_a, only_b, neither):
    row, column, total = both + only_a, both + only_b, both + only_a + only_b + neither
    expected = PEERS[measure](both, (row, column), total)
    assert score(measure, both, row, column, total) == pytest.approx(expected, abs=1e-6)


def test_g2_is_exact_in_a_huge_table():
    """So far out, G² is that of a Poisson count: 2·(O·ln(O/E) − (O − E)), with E = 1."""
    assert score("log-likelihood", 3, 1e8, 1e8, 1e16) == pytest.approx(6 * math.log(3) - 4, 1e-6)


@given(*[st.integers(1, 30)] * 4)
def test_overlapping_windows_keep_scores_finite_and_on_the_right_side(
    together, more, column, total
):
    """A word can be in several windows of a query, and those can hold more than the corpus."""
    table = together, together + more, min(column, total), total
    assert all(math.isfinite(score(measure, *table)) for measure in MEASURES)
    assert score("log-likelihood", *table) * score("pmi", *table) >= 0
    assert 0 < score("jaccard", *table) <= 1
