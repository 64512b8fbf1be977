import math

import numpy as np
import pytest
from nltk.metrics import BigramAssocMeasures
from scipy.stats import chi2_contingency
from support import rows, run

import cooc


def g2(together, margins, total):
    row, column = margins
    table = [[together, row - together], [column - together, total - row - column + together]]
    statistic = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    return math.copysign(statistic, together * total - row * column)


INDEPENDENT = {
    "count": lambda together, *_: together,
    "pmi": BigramAssocMeasures.pmi,
    "npmi": lambda *cell: BigramAssocMeasures.pmi(*cell) / -math.log2(cell[0] / cell[2]),
    "logdice": lambda *cell: 14 + math.log2(BigramAssocMeasures.dice(*cell)),
    "t-score": BigramAssocMeasures.student_t,
    "log-likelihood": g2,
}


@pytest.mark.parametrize("measure", INDEPENDENT)
@pytest.mark.parametrize("options", [{"window": (0, 2)}, {"window": 3, "weights": "linear"}])
def test_against_nltk_and_scipy(prose_text, measure, options):
    counts = cooc.build(lines=[prose_text], min_count=20, **options)
    matrix, query = counts.matrix.toarray().astype(float), counts.words.index("class")
    found = cooc.collocates(counts, "class", measure=measure, top=1000)
    assert len(found) == np.count_nonzero(matrix[query])
    assert found == sorted(found, key=lambda row: (-row.score, counts.words.index(row.word)))
    for row in found:
        column = matrix[:, counts.words.index(row.word)]
        margins, total = (matrix[query].sum(), column.sum()), matrix.sum()
        score = INDEPENDENT[measure](column[query], margins, total)
        assert row[3:] == pytest.approx(
            (score, column[query], math.prod(margins) / total), abs=1e-6
        )


def test_a_pair_rarer_than_chance_has_a_negative_log_likelihood():
    run("build", "-", stdin=b"la la la di")
    found = rows("collocates", "matrix.npz", "la", "--measure", "log-likelihood")
    assert found[-1][2:4] == ["la", "-0.402710"]


@pytest.mark.parametrize("measure", INDEPENDENT)
def test_a_matrix_of_one_cell(measure):
    [row] = cooc.collocates(cooc.build(lines=["a a"]), "a", measure=measure)
    assert math.isfinite(row.score)


def test_min_pairs(hello):
    assert cooc.collocates(hello, "say", min_pairs=2) == []


def test_compare_puts_telling_contexts_before_rare_ones():
    lines = ["strong tea"] * 20 + ["powerful engine"] * 20 + ["strong man", "powerful man"] * 9
    lines += [f"strong rare{n}" for n in range(30)] + ["hot tea", "big engine"] * 2000
    lines += ["other words"] * 20_000
    found = cooc.compare(cooc.build(lines=lines, boundary="line"), "strong", "powerful", top=1)
    assert [row[:2] for row in found] == [("both", "man"), ("a", "tea"), ("b", "engine")]
    assert found[1][2:] == pytest.approx((14 + math.log2(2 * 20 / (59 + 2020)), 0))


@pytest.mark.parametrize(
    "ask",
    [
        lambda space: cooc.collocates(space, "you"),
        lambda space: cooc.compare(space, "you", "i"),
        lambda space: cooc.drift(space, space),
        lambda space: cooc.explain(space, []),
    ],
)
def test_the_wrong_kind_of_file_is_told_how_to_make_the_right_one(hello, ask):
    with pytest.raises(cooc.DataError, match=r"needs counts.*holds SVD vectors.*`cooc build`"):
        ask(cooc.svd(hello))
