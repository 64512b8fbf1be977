import os
import shutil
import threading
from pathlib import Path

import pytest
from support import HELLO, assert_same, cramped, refusal, run, write_files
from xopen import xopen

import cooc

ARCHIVES = ["gz", "bz2", "xz", "zst"]


def compressed(name, text):
    with xopen(name, "wt", threads=0) as file:
        file.write(text)
    return Path(name)


@pytest.mark.parametrize("suffix", ARCHIVES)
def test_archives_by_name_by_content_and_on_standard_input(hello, suffix):
    path = compressed(f"hello.{suffix}", HELLO)
    assert_same(cooc.build(path), hello)
    run("build", "-", stdin=path.read_bytes())
    assert_same(cooc.load("matrix.npz"), hello)
    assert_same(cooc.build(path.rename("HELLO.TXT")), hello)


@pytest.mark.parametrize("suffix", ARCHIVES)
def test_a_cut_off_archive(hello_file, prose_text, suffix):
    path = compressed(f"prose.{suffix}", prose_text)
    path.write_bytes(path.read_bytes()[:-100])
    assert f"prose.{suffix}: it is cut off" in refusal("build", path)


@pytest.mark.parametrize("suffix", ARCHIVES)
def test_later_streams_are_never_lost(suffix):
    first, second = (compressed(f"part.{suffix}", text).read_bytes() for text in ("a b ", "c d"))
    Path("joined").write_bytes(first + second)
    assert cooc.build("joined").words == ("a", "b", "c", "d")
    Path("joined").write_bytes(first + b"\xff" + second[1:] + second)
    with pytest.raises(cooc.DataError, match="damaged"):
        cooc.build("joined")


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_bundles_of_files_are_not_text(kind):
    Path("books").mkdir()
    write_files("books", [HELLO])
    with pytest.raises(cooc.DataError, match="unpack it"):
        cooc.build(shutil.make_archive("books", kind, "books"))


def test_a_named_pipe_is_read_once(hello):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_text, args=[HELLO], daemon=True).start()
    run("build", "pipe")
    assert_same(cooc.load("matrix.npz"), hello)
    assert "only once" in refusal("build", "-", "-")
    assert "only once" in refusal("build", "-", "--stopwords", "-")


def test_folders_are_read_in_order_without_hidden_files_or_outputs():
    for name in ["b.txt", "a/z.txt", "a/c/d.txt", ".hidden", ".git/config", "c.txt"]:
        Path("books", name).parent.mkdir(parents=True, exist_ok=True)
        Path("books", name).write_text(f"{name} x")
    os.mkfifo("books/pipe")
    Path("books/a/loop").symlink_to("..")
    for _ in range(2):
        space = cooc.build("books", tokenizer="whitespace", output="books/counts.npz")
        assert space.words == ("a/c/d.txt", "x", "a/z.txt", "b.txt", "c.txt")
        assert space.info()["files"] == 4


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-32", "utf-8-sig", "iso2022_kr"])
def test_other_encodings(encoding):
    text = "나는 차를\r\n\r\n마신다. Tea\r" * 3
    Path("saved.txt").write_bytes(text.encode(encoding))
    with cramped(block=7):
        saved = cooc.build("saved.txt", encoding=encoding, boundary="paragraph")
    assert_same(saved, cooc.build(lines=[text], boundary="paragraph"))


@pytest.mark.parametrize(
    ("data", "place"),
    [(b"ok\ncaf\xe9 noir", "line 2, byte 6"), ("봄\r\n봄".encode("cp949"), "line 1, byte 0")],
)
def test_undecodable_bytes_name_the_file_the_place_and_the_remedy(hello_file, data, place):
    Path("bad.txt").write_bytes(data)
    message = refusal("build", "bad.txt")
    assert f"bad.txt, {place}" in message
    assert "--encoding" in message


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("block", [8, 64, 2**20])
def test_the_place_is_right_at_any_block_size(encoding, block):
    paths = write_files(".", ["fine\n" * 30, "one two\r\n" * 40])
    paths[1].write_bytes(paths[1].read_bytes() + b"x\xff y\n\xfe")
    with cramped(block), pytest.raises(cooc.DataError, match=r"001\.txt, line 41, byte 361: 0xff"):
        cooc.build(paths, encoding=encoding)


def test_undecodable_bytes_can_be_replaced():
    Path("bad.txt").write_bytes(b"caf\xe9 noir\xe2\x80")
    assert cooc.build("bad.txt", encoding_errors="replace").words == ("caf\ufffd", "noir\ufffd")


def test_the_longest_word_is_kept_and_a_longer_one_refused():
    longest = "x" * 2**20
    assert cooc.build(write_files(".", [f"a {longest} b"])).words == (
        "a",
        longest,
        "b",
    )
    with pytest.raises(cooc.DataError, match="no white space"):
        cooc.build(write_files(".", [f"a {longest}x b"]))


def test_endless_text_without_white_space_is_refused():
    def endless():
        with pytest.raises(BrokenPipeError), open("pipe", "wb", buffering=0) as pipe:
            while True:
                pipe.write(b"x" * 2**16)

    os.mkfifo("pipe")
    threading.Thread(target=endless, daemon=True).start()
    assert "no white space" in refusal("build", "pipe")
