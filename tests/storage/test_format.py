import json
import re
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from support import HELLO, assert_same, refusal

import cooc

SAVED = Path(__file__).with_name("version-1")


def resave(path, **changes):
    with np.load(path) as members:
        np.savez("changed.npz", **dict(members) | changes)
    return "changed.npz"


def test_numpy_and_scipy_alone_read_everything(hello, hello_file):
    matrix = scipy.sparse.load_npz(hello_file)
    assert (matrix.format, matrix.has_sorted_indices) == ("csr", True)
    assert (matrix != hello.matrix).nnz == 0
    with np.load(hello_file, allow_pickle=False) as members:
        assert members["words"].tobytes().decode().split("\n")[:-1] == list(hello.words)
        assert members["counts"].tolist() == [1, 2, 1, 1, 1, 1, 1]
        assert (members["kind"], members["format_version"]) == ("counts", 2)
        assert json.loads(members["settings"].item())["build"]["window"] == [1, 1]


def test_vectors_are_a_plain_array(prose_vectors):
    cooc.save(prose_vectors, "vectors.npz")
    with np.load("vectors.npz") as members:
        assert np.array_equal(members["vectors"], prose_vectors.vectors)
    assert cooc.load("vectors.npz").info() == prose_vectors.info()


def test_files_of_format_version_1_open_whole():
    counts = cooc.build(lines=[HELLO], window=(2, 1), stopwords=["and"])
    assert_same(cooc.load(SAVED / "counts.npz"), counts)
    assert cooc.load(SAVED / "counts.npz").info() == counts.info()
    weights = cooc.load(SAVED / "ppmi.npz").matrix.toarray()
    assert weights == pytest.approx(cooc.ppmi(counts).matrix.toarray())
    vectors = cooc.load(SAVED / "svd.npz").vectors
    assert vectors @ vectors.T == pytest.approx(weights @ weights.T, abs=1e-4)


def test_a_file_compressed_by_another_tool(hello, hello_file):
    with np.load(hello_file) as members:
        np.savez_compressed("smaller.npz", **members)
    assert_same(cooc.load("smaller.npz"), hello)


def test_foreign_files_are_told_apart(hello, hello_file):
    Path("text.npz").write_text(HELLO)
    Path("cut.npz").write_bytes(Path(hello_file).read_bytes()[:-50])
    scipy.sparse.save_npz("bare.npz", hello.matrix)
    assert "text file" in refusal("similar", "text.npz", "you")
    assert "cut off" in refusal("similar", "cut.npz", "you")
    assert "bare SciPy matrix" in refusal("similar", "bare.npz", "you")
    assert "newer format version 3" in refusal(
        "similar", resave(hello_file, format_version=3), "you"
    )
    assert "No such file" in refusal("similar", "missing.npz", "you")


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("indices", lambda old: old + 1),
        ("indices", lambda old: old - 1),
        ("indices", lambda old: old[:-1]),
        ("indptr", lambda old: old[::-1]),
        ("indptr", lambda old: old * 2),
        ("indptr", lambda old: old[1:]),
        ("data", lambda old: old * np.nan),
        ("data", lambda old: old.astype(object)),
        ("norms", lambda old: old[1:]),
        ("words", lambda old: old[:-2]),
        ("words", lambda old: old | 128),
        ("counts", lambda old: -old),
        ("settings", lambda _: "{}"),
    ],
)
def test_impossible_arrays_never_reach_a_kernel(hello_file, member, change):
    with np.load(hello_file) as members:
        changed = resave(hello_file, **{member: change(members[member])})
    with pytest.raises(cooc.DataError, match="damaged"):
        cooc.load(changed)


def test_no_changed_byte_gives_a_wrong_result(hello, hello_file):
    data, refused = Path(hello_file).read_bytes(), 0
    for at in range(0, len(data), 3):
        Path("changed.npz").write_bytes(data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :])
        try:
            space = cooc.load("changed.npz")
        except cooc.DataError as error:
            assert re.search("damaged|not a cooc", str(error))
            refused += 1
        else:
            assert_same(space, hello)
            assert space.info() == hello.info()
    assert refused > len(data) // 9
