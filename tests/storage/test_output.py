import os
from pathlib import Path

import pytest
from support import HELLO, refusal, run

import cooc


@pytest.fixture
def corpus():
    Path("corpus.txt").write_text(HELLO)
    return "corpus.txt"


def test_an_input_is_never_replaced(corpus, hello_file):
    os.link(corpus, "hard.txt")
    os.symlink(corpus, "soft.txt")
    for name in (corpus, "./hard.txt", "soft.txt"):
        assert "is also an input" in refusal("build", corpus, "-o", name, "--force")
    listed = "build", "-", "--stopwords", corpus, "-o", corpus, "--force"
    assert "is also an input" in refusal(*listed, stdin=b"a b")
    assert "is also an input" in refusal("ppmi", hello_file, "-o", hello_file, "--force")
    assert "is also an input" in refusal("merge", hello_file, "-o", hello_file)


def test_only_a_file_of_the_same_kind_is_replaced_without_force(corpus, hello):
    Path("notes.npz").write_text("mine")
    cooc.ppmi(hello, output="weights.npz")
    for name in ("notes.npz", "weights.npz"):
        assert "--force" in refusal("build", corpus, "-o", name)
        run("build", corpus, "-o", name, "--force")
        run("build", corpus, "-o", name, "--window", 2)
        assert cooc.load(name).info()["window"] == (2, 2)


def test_a_replaced_file_keeps_its_links_and_permissions(corpus, hello_file):
    os.chmod(hello_file, 0o600)
    os.symlink(hello_file, "link.npz")
    cooc.build(corpus, window=3, output="link.npz")
    assert Path("link.npz").is_symlink()
    assert cooc.load(hello_file).info()["window"] == (3, 3)
    assert os.stat(hello_file).st_mode & 0o777 == 0o600


def test_bad_paths_are_reported_before_any_reading():
    os.mkfifo("pipe")  # Nobody writes to it, so reading it would never end.
    assert "Cannot read missing.txt" in refusal("build", "pipe", "missing.txt")
    assert "Cannot write nowhere/out.npz" in refusal("build", "pipe", "-o", "nowhere/out.npz")
    assert "not a regular file" in refusal("build", "pipe", "-o", ".", "--force")
    for name in ("-", "new/"):
        assert "must name a file" in refusal("build", "pipe", "-o", name, status=2)
