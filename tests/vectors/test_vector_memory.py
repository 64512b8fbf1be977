"""The real peak of each command, at the least --memory or at the size that it advises."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from support import peak_memory, within_or_advised, zipf_text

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


_EMBED = """
import sys, cooc
space, text = cooc.load("v.npz"), open("text.txt", encoding="utf-8").read()
try:
    assert cooc.embed(space, text, memory=sys.argv[1]).any()
except cooc.DataError as error:
    open("error.txt", "w", encoding="utf-8").write(error.for_command_line)
"""


@pytest.mark.parametrize(("distinct", "times"), [(100, 60_000), (130_000, 10), (700_000, 1)])
def test_embed_of_one_long_text(prose_vectors, distinct, times):
    cooc.save(prose_vectors, "v.npz")
    text = "".join(f"w{n} " for n in range(distinct)) * times
    Path("text.txt").write_text(f"{text} class", "utf-8")
    assert peak_memory("-c", _EMBED, "200M", program=sys.executable) <= 200
    error = Path("error.txt")
    assert error.exists() == (times == 1)
    if error.exists():
        advised = int(re.search(r"Give --memory (\d+)M", error.read_text("utf-8"))[1])
        error.unlink()
        assert peak_memory("-c", _EMBED, f"{advised}M", program=sys.executable) <= advised
        assert not error.exists()
