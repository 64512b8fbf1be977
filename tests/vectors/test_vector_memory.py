"""The real peak of each command, at the least --memory or at the size that it advises."""

from pathlib import Path

import numpy as np
import pytest
from support import within_or_advised, zipf_text

import cooc


@pytest.fixture(scope="module")
def many_words(tmp_path_factory):
    path = tmp_path_factory.mktemp("many") / "many.npz"
    cooc.build(lines=[" ".join(f"w{n}" for n in range(700_000))], output=path)
    return path


def test_ppmi_of_many_words(many_words):
    within_or_advised("ppmi", many_words, "-o", "weights.npz")


def test_evaluate_on_many_words(many_words):
    Path("questions.txt").write_text("w1 w2 w3 w4\n" * 50, "utf-8")
    within_or_advised("evaluate", many_words, "questions.txt")


def test_evaluate_on_a_long_benchmark(hello_file):
    Path("pairs.txt").write_text("you i 1\ni say 2\n" * 40_000, "utf-8")
    within_or_advised("evaluate", hello_file, "pairs.txt")


def test_svd_of_many_words():
    text = zipf_text(400_000, 10**7)
    counts = cooc.build(lines=[text], word_order=True, output="matrix.npz")
    assert len(counts) > 100_000
    within_or_advised("svd", "matrix.npz", "--dims", 8)


def test_svd_of_many_dimensions():
    cooc.build(lines=[zipf_text(100_000, 1500)], window=5, output="matrix.npz")
    within_or_advised("svd", "matrix.npz", "--dims", 600)


def test_import_of_more_than_the_memory():
    vector = np.ones(1000, "<f4").tobytes()
    with open("large.bin", "wb") as file:
        file.write(b"60000 1000\n")
        file.writelines(b"w%d %s" % (n, vector) for n in range(60_000))
    assert within_or_advised("import", "large.bin") == "200M"


def test_import_of_many_words():
    Path("many.txt").write_text("".join(f"w{n} 1\n" for n in range(700_000)), "utf-8")
    assert within_or_advised("import", "many.txt") != "200M"
