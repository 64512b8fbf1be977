"""A file that changes while it is open gives the old answer or an error, and nothing else."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import COOC, HELLO, assert_same, posix_only

import cooc
from cooc.runtime import paging

OTHER = "You say hello and I say goodbye."  # Its file has the same size.


def overwrite(path):
    """As `cp --preserve` would, but without cutting the file first, which Windows refuses."""
    cooc.build(lines=[OTHER], output="other.npz")
    before = os.stat(path)
    with open(path, "r+b") as file:
        file.write(Path("other.npz").read_bytes())
    assert os.path.getsize(path) == before.st_size
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def edit_the_start(path):
    later = os.stat(path).st_mtime_ns + 10**10
    with open(path, "r+b") as file:
        file.write(b"X")
    os.utime(path, ns=(later, later))


def cut(path):
    os.truncate(path, 0)


CHANGES = [overwrite, pytest.param(cut, marks=posix_only)]
USES = [
    lambda space: cooc.similar(space, "you"),
    lambda space: cooc.cosine(space, "you", "i"),
    lambda space: cooc.collocates(space, "you"),
    lambda space: cooc.ppmi(space),
    lambda space: cooc.save(space, "copy.npz"),
    lambda space: space.matrix,
    lambda space: space.info(),
    lambda space: space["you"],
    lambda space: space.rows.row(0),
    lambda space: space.rows.resident().take(np.array([0])),
    pickle.dumps,
]


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("is_just_built", [False, True])
def test_every_use_of_a_changed_file_is_refused(change, is_just_built):
    space = cooc.build(lines=[HELLO], output="live.npz")
    space = space if is_just_built else cooc.load("live.npz")
    change("live.npz")
    for use in USES:
        with pytest.raises(cooc.DataError, match=r"^live\.npz was changed while it was open"):
            use(space)


def test_an_edit_that_leaves_the_end_and_the_size(prose_text):
    built = cooc.build(lines=[prose_text], output="live.npz")
    loaded = cooc.load("live.npz")
    edit_the_start("live.npz")
    for space in (built, loaded):
        with pytest.raises(cooc.DataError, match="was changed"):
            cooc.similar(space, "class")


def test_an_iterator_stops_when_its_file_changes(prose_vectors):
    cooc.save(prose_vectors, "live.npz")
    neighbours = cooc.similar_all(cooc.load("live.npz"))
    next(neighbours)
    edit_the_start("live.npz")
    with pytest.raises(cooc.DataError, match="was changed"):
        list(neighbours)


@pytest.mark.parametrize("output", [None, "weights.npz"])
def test_nothing_comes_of_a_file_that_changes_during_the_last_band(hello_file, output):
    def change_at_the_end(stage, done, total):
        if done == total:
            edit_the_start(hello_file)

    with pytest.raises(cooc.DataError, match="was changed"):
        cooc.ppmi(cooc.load(hello_file), output=output, progress=change_at_the_end)
    assert os.listdir() == [hello_file]


def test_a_stale_space_does_not_disturb_a_fresh_one(hello_file):
    stale = cooc.load(hello_file)
    overwrite(hello_file)
    assert len(cooc.ppmi(cooc.load(hello_file), output="weights.npz")) == len(stale)


def test_a_notebook_cell_that_is_run_again(hello):
    spaces = [cooc.build(lines=[text], output="n.npz") for text in (HELLO, OTHER, "a b")]
    spaces.append(cooc.load("n.npz"))
    cooc.build(lines=["c d"], output="n.npz")
    for space, text in zip(spaces, (HELLO, OTHER, "a b", "a b"), strict=True):
        assert_same(space, cooc.build(lines=[text]))
        assert space.info()["cells"]
    del spaces, space
    assert os.listdir() == ["n.npz"]


def test_an_open_file_may_be_renamed_and_have_its_permissions_set(hello_file, hello):
    space = cooc.load(hello_file)
    os.rename(hello_file, "moved.npz")
    os.chmod("moved.npz", 0o600)
    assert cooc.similar(space, "you") == cooc.similar(hello, "you")


def test_a_space_that_is_dropped_closes_its_file(hello_file):
    space = cooc.load(hello_file)
    [descriptor] = [file.stream.fileno() for file in paging.mapped_files()[-1:]]
    del space
    with pytest.raises(OSError):
        os.fstat(descriptor)


@pytest.mark.parametrize("change", CHANGES)
def test_a_dialogue_ends_with_an_error(hello_file, change):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [COOC, "similar", hello_file, "-", "--top", "1"]
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        process.stdin.write(b"you\n")
        assert process.stdout.readline() == b"you\t1\tgoodbye\t0.707107\n"
        change(hello_file)
        answer, errors = process.communicate(b"you\n")
    assert (process.returncode, answer) == (1, b"")
    assert b"matrix.npz was changed while it was open" in errors


def test_a_dialogue_goes_on_with_the_old_file_when_cooc_replaces_it(hello_file):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [COOC, "similar", hello_file, "-", "--top", "1"]
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        process.stdin.write(b"you\n")
        first = process.stdout.readline()
        cooc.build(lines=["a b"], output=hello_file)
        assert process.communicate(b"you\n") == (first, b"")


CUT_AFTER_THE_CHECK = """
import os
from cooc.cli import main
from cooc.model.rows import Cells

def cut_and_read(self, rows, plain=Cells.band):
    band = plain(self, rows)
    os.truncate("live.npz", 0)
    return band

Cells.band = cut_and_read
main()
"""


@posix_only
@pytest.mark.parametrize("command", [["ppmi"], ["show"], ["export", "--to", "pairs", "-o", "-"]])
def test_a_file_that_is_cut_between_a_check_and_a_read(hello_file, command):
    shutil.copy(hello_file, "live.npz")
    script = [sys.executable, "-c", CUT_AFTER_THE_CHECK, *command, "live.npz", "--quiet"]
    done = subprocess.run(script, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: live.npz was changed while it was open")
    assert sorted(os.listdir()) == ["live.npz", hello_file]


def test_take_reads_any_places_a_page_at_a_time(monkeypatch):
    monkeypatch.setattr(paging, "_PAGE_BYTES", 64)
    values = np.arange(600, dtype=np.int32).reshape(200, 3)
    places = np.random.default_rng(0).integers(0, 200, 500)
    values.tofile("values")
    with open("values", "rb") as file:
        pager = paging.Pager()
        mapped = np.frombuffer(pager.map(file), np.int32).reshape(200, 3)
    for asked in (places, np.sort(places), places[:1]):
        assert np.array_equal(pager.take(mapped, asked), values[asked])
