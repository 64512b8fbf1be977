import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from naive_units import assert_all_same
from support import HELLO, assert_same, cramped, refusal

import cooc
from cooc.base.arrays import narrowed

VERSION_1 = Path(__file__).with_name("version-1")
VERSION_2 = Path(__file__).with_name("version-2")


def resave(path, **changes):
    """A copy with other members. None removes one."""
    with np.load(path) as members:
        changed = dict(members) | changes
    np.savez("changed.npz", **{name: each for name, each in changed.items() if each is not None})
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
    assert_same(cooc.load(VERSION_1 / "counts.npz"), counts)
    assert cooc.load(VERSION_1 / "counts.npz").info() == counts.info()
    weights = cooc.load(VERSION_1 / "ppmi.npz").matrix.toarray()
    assert weights == pytest.approx(cooc.ppmi(counts).matrix.toarray())
    vectors = cooc.load(VERSION_1 / "svd.npz").vectors
    assert vectors @ vectors.T == pytest.approx(weights @ weights.T, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "facts", "query", "answer"),
    [
        (
            "prose",
            {"cells": 80, "preset": "prose", "min_count": 1, "stopwords": "and on", "tokens": 22},
            "Cat",
            ("rug", 0.925403),
        ),
        (
            "words",
            {"total": 26, "vocab": "cat dog sat the", "close_gaps": True, "excluded_tokens": 12},
            "sat",
            ("dog", 0.870111),
        ),
        (
            "korean",
            {"words": 11, "tokenizer": "korean"},
            "는",
            ("를", 0.353553),
        ),
    ],
)
def test_version_1_files_say_and_answer_what_they_did(name, facts, query, answer):
    """The expected values are those that cooc 0.1.0 gave."""
    space = cooc.load(VERSION_1 / f"{name}.npz")
    assert space.info().items() >= ({"rules": 1, "word_order": False} | facts).items()
    assert cooc.similar(space, query, top=1)[0][2:] == answer
    assert cooc.svd(space, dims=2).vectors.shape == (len(space), 2)
    assert cooc.merge([space, space]).info()["total"] == pytest.approx(2 * space.info()["total"])
    cooc.save(space, "again.npz")
    assert_all_same(cooc.load("again.npz"), space)


def test_version_1_word_lists_are_lists_of_single_words():
    old = cooc.load(VERSION_1 / "prose.npz")
    new = cooc.build(lines=["a b"], stopwords=["on", "and"])
    assert old.origin.build.vocabulary == new.origin.build.vocabulary
    assert cooc.build(lines=["a b"], stopwords=["of the", "a"]).info()["stopwords"] == "a of_the"


def test_version_1_merges_with_new_counts_only_if_its_words_are_cut_alike():
    new = cooc.build(lines=["say hello"], window=(2, 1), stopwords=["and"])
    assert cooc.merge([VERSION_1 / "counts.npz", new]).counts.tolist() == [1, 3, 1, 1, 2, 1]
    new = cooc.build(lines=["a cat"], preset="prose", min_count=1, stopwords=["and", "on"])
    with pytest.raises(cooc.DataError, match="Build the older one again"):
        cooc.merge([VERSION_1 / "prose.npz", new])
    # Its list has `e.g.`, which matched nothing then and matches three tokens now.
    new = cooc.build(lines=["see e.g. this"], stopwords=["e.g.", "and"])
    with pytest.raises(cooc.DataError, match="Build the older one again"):
        cooc.merge([VERSION_1 / "stop-list-with-periods.npz", new])


def test_files_of_format_version_2_open_whole():
    """They were made from the lines `tea milk tea`, `milk bread` and `bread milk tea jam`."""
    counts, whole, weights, vectors = (
        cooc.load(VERSION_2 / f"{name}.npz") for name in ("counts", "whole", "ppmi", "svd")
    )
    assert counts.words == whole.words == weights.words == vectors.words == ("tea", "milk", "bread")
    facts = {"preset": "prose", "rules": 2, "window": (2, 2), "stopwords": "jam so_on"}
    assert counts.info().items() >= facts.items()
    assert counts.matrix.toarray().tolist() == [[1, 3, 0.5], [3, 0, 2], [0.5, 2, 0]]
    assert [cells.dense(3).tolist() for cells in counts.word_order] == [
        [[0, 1, 0], [2, 0, 1], [0, 1, 0]],
        [[1, 0, 0], [0, 0, 0], [1, 0, 0]],
    ]
    assert whole.matrix.toarray().tolist() == [[0, 2, 1], [2, 0, 2], [1, 2, 0]]
    assert (whole.unit_counts.tolist(), whole.units, weights.units) == ([2, 3, 2], 3, 3)
    assert weights.matrix.toarray() == pytest.approx(cooc.ppmi(whole).matrix.toarray())
    assert vectors.vectors.shape == (3, vectors.info()["dims"]) == (3, 2)
    assert vectors.norms == pytest.approx(np.linalg.norm(vectors.vectors, axis=1))


def test_a_file_keeps_its_own_settings_when_a_preset_changes(monkeypatch, prose):
    cooc.save(prose, "prose.npz")
    changed = {"window": 3, "max_vocab": 7, "language": "fr", "close_gaps": True}
    for presets in ({"prose": changed}, {}):
        monkeypatch.setattr("cooc.base.choices.PRESETS", presets)
        assert cooc.load("prose.npz").info() == prose.info()
        assert cooc.load(VERSION_1 / "prose.npz").info()["window"] == (10, 10)


@pytest.mark.parametrize(
    ("step", "setting", "value", "named"),
    [
        ("build", "subsample", 0.5, "subsample"),
        ("build", "weights", "cosine", "cosine"),
        ("build", "tokenizer", "klingon", "klingon"),
        ("build", "rules", 99, "99"),
        ("corpus", "pages", 3, "pages"),
        (None, "rotation", {"angle": 1}, "rotation"),
    ],
)
def test_a_setting_from_a_later_version_says_to_upgrade(hello_file, step, setting, value, named):
    with np.load(hello_file) as members:
        steps = json.loads(members["settings"].item())
    steps.get(step, steps)[setting] = value
    with pytest.raises(cooc.DataError, match=f"later version.*{named}.*upgrade cooc"):
        cooc.load(resave(hello_file, settings=json.dumps(steps)))


@pytest.mark.parametrize(
    "changes",
    [{"units": 1}, {"unit_counts": np.ones(1, np.int64)}, {"units": None, "unit_counts": None}],
)
def test_units_must_match_the_rest(changes):
    cooc.build(lines=["a b", "a"], window="whole", boundary="line", output="whole.npz")
    with pytest.raises(cooc.DataError, match="damaged"):
        cooc.load(resave("whole.npz", **changes))


def test_an_index_is_told_to_be_counted(hello_file):
    with pytest.raises(cooc.DataError, match=r"is an index.*`cooc build changed\.npz`"):
        cooc.load(resave(hello_file, kind="index"))


@pytest.mark.parametrize("largest", [255, 256, 2**16 - 1, 2**16, 2**31])
def test_counts_of_every_width_are_saved_exactly(largest):
    space = cooc.build(lines=["a b c"])
    data = narrowed(np.array([1, 1, largest, 2]))
    with cramped(band=2):
        cooc.save(replace(space, rows=replace(space.rows, data=data)), "saved.npz")
    np.testing.assert_array_equal(cooc.load("saved.npz").rows.data, data, strict=True)


def test_a_file_compressed_by_another_tool(prose):
    cooc.save(prose, "prose.npz")
    with np.load("prose.npz") as members:
        np.savez_compressed("smaller.npz", **members)
    assert_all_same(cooc.load("smaller.npz"), prose)


def test_foreign_files_are_told_apart(hello, hello_file):
    Path("text.npz").write_text(HELLO, "utf-8")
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
        changed = Path(f"changed-{at}.npz")  # Windows cannot overwrite one that is still mapped.
        changed.write_bytes(data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :])
        try:
            space = cooc.load(changed)
        except cooc.DataError as error:
            assert re.search("damaged|not a cooc", str(error))
            refused += 1
        else:
            assert_same(space, hello)
            assert space.info() == hello.info()
    assert refused > len(data) // 9
