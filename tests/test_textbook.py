"""The textbook's examples, through the real executable at default settings."""

import pytest
from support import SAMPLES, rows, run

MATRIX = """
word you say goodbye and i hello .
you 0 1 0 0 0 0 0
say 1 0 1 0 1 1 0
goodbye 0 1 0 1 0 0 0
and 0 0 1 0 1 0 0
i 0 1 0 1 0 0 0
hello 0 1 0 0 0 0 1
. 0 0 0 0 0 1 0
"""


@pytest.mark.parametrize("ending", [b"hello.", b"hello ."])
def test_counts(ending):
    run("build", "-", stdin=b"You say goodbye and I say " + ending)
    assert rows("show", "matrix.npz") == [line.split() for line in MATRIX.strip().splitlines()]


def test_neighbours(hello_file):
    assert rows("similar", hello_file, "you", "--top", 5) == [
        ["you", "1", "goodbye", "0.707107"],
        ["you", "2", "i", "0.707107"],
        ["you", "3", "hello", "0.707107"],
        ["you", "4", "say", "0.000000"],
        ["you", "5", "and", "0.000000"],
    ]


def test_ppmi(hello_file):
    run("ppmi", hello_file)
    (_, *words), *table = rows("show", "matrix.ppmi.npz")
    cell = {
        (row[0], word): value for row in table for word, value in zip(words, row[1:], strict=True)
    }
    assert cell["you", "say"] == "1.807355"
    assert cell["say", "goodbye"] == "0.807355"
    assert cell["hello", "."] == "2.807355"
    assert [row[2:] for row in rows("similar", "matrix.ppmi.npz", "you", "--top", 3)] == [
        ["goodbye", "0.407861"],
        ["i", "0.407861"],
        ["hello", "0.276383"],
    ]
    run("ppmi", hello_file, "--smoothing", 0.75)
    assert rows("show", "matrix.ppmi.npz", "you", "say")[1] == ["you", "0.000000", "2.030520"]


@pytest.mark.parametrize(
    ("measure", "score"),
    [
        ("count", "1.000000"),
        ("pmi", "1.807355"),
        ("npmi", "0.474701"),
        ("t-score", "0.714286"),
        ("log-likelihood", "2.706241"),
        ("logdice", "13.415037"),
        ("jaccard", "0.500000"),
    ],
)
def test_collocates(hello_file, measure, score):
    found = rows("collocates", hello_file, "you", "--measure", measure)
    assert found == [["you", "1", "say", score, "1", "0.285714"]]


def test_the_fox():
    run("build", SAMPLES / "fox.txt")
    run("ppmi", "matrix.npz")
    assert rows("cosine", "matrix.npz", "The", "dog") == [["the", "dog", "0.408248"]]
    assert rows("cosine", "matrix.ppmi.npz", "the", "dog") == [["the", "dog", "0.326126"]]
