import errno
import os
import threading
import zlib
from pathlib import Path

import numpy as np
import pytest
from support import HELLO, posix_only, refusal, run, wait_until

import cooc
from cooc.runtime import files
from cooc.runtime.paging import MappedFile
from cooc.runtime.resources import Resources
from cooc.storage.npz import NpzReader, NpzWriter
from cooc.storage.output import Output


@pytest.fixture
def corpus():
    Path("corpus.txt").write_text(HELLO, "utf-8")
    return "corpus.txt"


def test_an_input_is_never_replaced(corpus, hello_file):
    os.link(corpus, "hard.txt")
    names = [corpus, "./hard.txt"]
    if os.name == "posix":  # On Windows a symbolic link takes special rights.
        os.symlink(corpus, "soft.txt")
        names.append("soft.txt")
    for name in names:
        assert "is also an input" in refusal("build", corpus, "-o", name, "--force")
    listed = "build", "-", "--stopwords", corpus, "-o", corpus, "--force"
    assert "is also an input" in refusal(*listed, stdin=b"a b")
    assert "is also an input" in refusal("ppmi", hello_file, "-o", hello_file, "--force")
    assert "is also an input" in refusal("merge", hello_file, "-o", hello_file)


def test_only_a_file_of_the_same_kind_is_replaced_without_force(corpus, hello):
    Path("notes.npz").write_text("mine", "utf-8")
    cooc.ppmi(hello, output="weights.npz")
    for name in ("notes.npz", "weights.npz"):
        assert "--force" in refusal("build", corpus, "-o", name)
        run("build", corpus, "-o", name, "--force")
        run("build", corpus, "-o", name, "--window", 2)
        assert cooc.load(name).info()["window"] == (2, 2)


@posix_only
def test_a_replaced_file_keeps_its_links_and_permissions(corpus, hello_file):
    os.chmod(hello_file, 0o600)
    os.symlink(hello_file, "link.npz")
    cooc.build(corpus, window=3, output="link.npz")
    assert Path("link.npz").is_symlink()
    assert cooc.load(hello_file).info()["window"] == (3, 3)
    assert os.stat(hello_file).st_mode & 0o777 == 0o600


@posix_only
def test_bad_paths_are_reported_before_any_reading():
    os.mkfifo("pipe")  # Nobody writes to it, so reading it would never end.
    assert "Cannot read missing.txt" in refusal("build", "pipe", "missing.txt")
    assert "Cannot write nowhere/out.npz" in refusal("build", "pipe", "-o", "nowhere/out.npz")
    assert "not a regular file" in refusal("build", "pipe", "-o", ".", "--force")
    for name in ("-", "new/"):
        assert "must name a file" in refusal("build", "pipe", "-o", name, status=2)


def test_an_input_is_known_on_a_drive_with_no_inode_numbers(corpus, hello_file, monkeypatch):
    def stat(*arguments, plain=os.stat, **settings):
        mode, _, *rest = plain(*arguments, **settings)
        return os.stat_result([mode, 0, *rest])

    monkeypatch.setattr(os, "stat", stat)
    Output(hello_file, [corpus], force=True)
    with pytest.raises(cooc.DataError, match="is also an input"):
        Output(f"./{corpus}", [corpus], force=True)


def test_all_of_a_file_is_on_disk_before_it_replaces_the_old_one(corpus, monkeypatch):
    flushes = []

    def flush(descriptor):
        flushes.append((os.fstat(descriptor).st_size, os.path.getsize(corpus)))

    monkeypatch.setattr(files, "flush_to_disk", flush)
    with Output(corpus, [], force=True).open() as file:
        file.write(bytes(2**24))
        wait_until(lambda: flushes)  # The flushing starts while the job is still at work.
        file.write(b"end")
    assert flushes == [(2**24, len(HELLO)), (2**24 + 3, len(HELLO))]


def test_a_disk_that_fails_once_in_the_background(corpus, monkeypatch):
    def flush(_):
        if threading.current_thread() is not job:
            raise OSError(errno.EIO, "Input/output error")

    job = threading.current_thread()
    monkeypatch.setattr(files, "flush_to_disk", flush)
    with (
        pytest.raises(cooc.DataError, match=r"Cannot write corpus\.txt: Input/output error"),
        Output(corpus, [], force=True).open() as file,
    ):
        file.write(bytes(2**24))
    assert (os.listdir(), Path(corpus).read_text("utf-8")) == ([corpus], HELLO)


def test_a_draft_that_is_mapped_goes_when_the_job_fails():
    with pytest.raises(KeyError), Output("out.npz", [], force=False).open() as file:
        file.write(b"data")
        file.flush()
        mapped = MappedFile(file)
        raise KeyError(mapped.name)
    del mapped
    assert os.listdir() == []


@pytest.mark.parametrize("folder", ["missing", "corpus.txt"])
def test_a_bad_tmpdir_is_an_error_even_for_a_small_job(corpus, folder):
    assert f"TMPDIR is '{folder}'" in refusal("build", corpus, env=os.environ | {"TMPDIR": folder})


def test_an_archive_has_the_same_bytes_on_every_system():
    with Output("a.npz", [], force=False).open() as file:
        archive = NpzWriter(file)
        archive.add("words", "차")
        archive.stream("numbers", np.int32, [np.arange(3), np.arange(2)])
        archive.add("shape", (2, 2))
        archive.finish()
    with np.load("a.npz") as members:
        assert members["numbers"].tolist() == [0, 1, 2, 0, 1]
    assert zlib.crc32(Path("a.npz").read_bytes()) == 3274591525  # as written on Linux


def test_an_array_can_be_read_without_the_map_after_the_file_is_closed(hello_file, hello):
    with open(hello_file, "rb") as file:
        archive = NpzReader(file, Resources.of())
    values = np.empty(3, np.int64)
    assert archive.read_into(archive.offset("counts") + 8, values.data.cast("B")) == 24
    assert values.tolist() == hello.counts[1:4].tolist()


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".ZST"])
def test_an_archive_never_gets_the_name_of_a_compressed_file(corpus, hello, suffix):
    Path("v.txt").write_text("tea 1 0\n", "utf-8")
    for write in [
        lambda name: cooc.build(corpus, output=name, force=True),
        lambda name: cooc.index(corpus, output=name),
        lambda name: cooc.merge(hello, output=name),
        lambda name: cooc.ppmi(hello, output=name),
        lambda name: cooc.svd(hello, output=name),
        lambda name: cooc.import_vectors("v.txt", output=name),
        lambda name: cooc.save(hello, name),
    ]:
        with pytest.raises(cooc.UsageError, match=f"Leave {suffix} out"):
            write(f"a.npz{suffix}")
    assert not Path(f"a.npz{suffix}").exists()


def test_a_refusal_says_what_would_be_lost(corpus, hello, hello_file):
    cooc.index(corpus, "index.npz")
    cooc.ppmi(hello, output="weights.npz")
    cooc.svd(hello, output="vectors.npz")
    for name, held in [("index", "an index"), ("weights", "PPMI weights"), ("vectors", "vectors")]:
        with pytest.raises(cooc.DataError, match=f"holds {held}, which would be lost"):
            cooc.build(corpus, output=f"{name}.npz")
    with pytest.raises(cooc.DataError, match="holds counts, which would be lost"):
        cooc.index(corpus, hello_file)
