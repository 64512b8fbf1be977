"""--memory bounds the peak of the real process, when it builds and when it merges."""

from filecmp import cmp
from pathlib import Path

import numpy as np
from support import peak_memory, run, within_or_advised, zipf_text

import cooc

LIMIT = "--memory", "200M"


def test_a_matrix_larger_than_memory_from_one_long_line():
    Path("line.txt").write_text(zipf_text(6_000_000, 100_000), "utf-8")
    command = "build", "line.txt", "--window", 8, "--word-order"
    run(*command, "-o", "free.npz")
    assert Path("free.npz").stat().st_size > 200 * 2**20
    assert peak_memory(*command, "--threads", 64, *LIMIT) <= 200
    assert cmp("matrix.npz", "free.npz", shallow=False)
    assert peak_memory("ppmi", "matrix.npz", *LIMIT) <= 200
    assert peak_memory("merge", "matrix.npz", "free.npz", "-o", "twice.npz", *LIMIT) <= 200
    for path in Path().iterdir():
        path.unlink()


def test_whole_units_whose_pairs_are_larger_than_memory():
    units = np.random.default_rng(0).integers(0, 20_000, (30, 1000))
    np.savetxt("units.txt", units, "%d")
    assert peak_memory("build", "units.txt", "--window=whole", "--boundary=line", *LIMIT) <= 200
    assert Path("matrix.npz").stat().st_size > 200 * 2**20
    Path("matrix.npz").unlink()


def test_a_vocabulary_that_cannot_fit_is_refused_with_a_size_that_works():
    Path("words.txt").write_text(" ".join(map(str, range(800_000))), "utf-8")
    assert within_or_advised("build", "words.txt") != "200M"
    assert within_or_advised("merge", "matrix.npz", "-o", "all.npz") != "200M"


def test_shards_that_only_fit_apart_are_refused_with_a_size_that_works():
    files = [f"{letter}.npz" for letter in "abcd"]
    for file in files:
        cooc.build(lines=[" ".join(f"{file[0]}{i}" for i in range(200_000))], output=file)
    assert within_or_advised("merge", *[files[0]] * 4, "-o", "all.npz") == "200M"
    assert within_or_advised("merge", *files, "-o", "all.npz") != "200M"


def test_files_whose_words_alone_are_too_much_are_refused_before_they_are_read():
    words = " ".join(f"{i:0>200}" for i in range(400_000))
    cooc.build(lines=[words, "a b c d " * 200], output="long.npz")
    assert within_or_advised("drift", "long.npz", "long.npz") != "200M"
