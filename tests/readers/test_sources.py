"""Which files a folder gives, and in what order."""

import os
import shutil
import threading
import unicodedata
from pathlib import Path

import pytest
from readers.helpers import error, read, texts, write
from support import HELLO, assert_same, posix_only, refusal, run

import cooc
from cooc.readers.sources import find_sources, named_source


def found(*paths, **options):
    result = find_sources(paths, **options)
    return [source.file for source in result.sources], result.skipped


def test_a_folder_is_read_in_order_and_names_are_relative_to_it():
    for name in ["b.txt", "a/z.txt", "a/c/d.txt", "B2.txt", "a-b.txt"]:
        write(f"books/{name}", name)
    assert found("books") == (["B2.txt", "a/c/d.txt", "a/z.txt", "a-b.txt", "b.txt"], 0)
    assert found(Path("books/a/c/d.txt").absolute(), "books/a/")[0] == ["d.txt", "c/d.txt", "z.txt"]


def test_decomposed_names_give_the_same_order_and_fields():
    for form in ("NFC", "NFD"):
        for name in ("é.txt", "f.txt", "봄.txt"):
            write(f"{form}/{unicodedata.normalize(form, name)}", "x")
        assert found(form)[0] == ["f.txt", "é.txt", "봄.txt"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("desktop.ini", "[.ShellClassInfo]"),
        ("Thumbs.db", "x"),
        (".DS_Store", "x"),
        (".git/config", "x"),
        ("__MACOSX/a.txt", "x"),
        ("~$reviews.xlsx", "x"),
        ("cover.JPG", "x"),
        ("map.svg", "<svg/>"),
        ("network.graphml", "<graphml/>"),
        ("cover", b"\x89PNG\r\n\x1a\n"),
        ("vectors.bin", b"2 1\na \x00\x00\x80?"),
        ("plot.pdf", b"%PDF-1.4 ... /Creator (cooc) ..."),
    ],
)
def test_what_is_plainly_not_text_is_skipped_and_counted(name, content):
    write("books/a.txt", "tea")
    write(f"books/{name}", content)
    assert found("books") == (["a.txt"], 1)
    assert len(found(f"books/{name}")[0]) == 1  # unless it is named


def test_text_is_never_skipped_for_looking_odd():
    write("books/a.bin", "plain words")
    write("books/b.txt", "tea", "utf-16")
    write("books/c.txt", "GIF89a is a format")
    write("books/d.pdf", b"%PDF-1.4 /Creator (Word)")
    assert found("books") == (["a.bin", "b.txt", "c.txt", "d.pdf"], 0)


def test_an_archive_of_coocs_is_skipped_under_any_name(hello_file):
    write("books/a.txt", "tea")
    shutil.copy(hello_file, "books/counts")
    assert found("books") == (["a.txt"], 1)


def test_a_copy_of_a_folder_gives_the_same_counts():
    write("books/a.txt", HELLO)
    run("build", "books", "-o", "books/counts.npz")
    run("export", "books/counts.npz", "--to", "pairs", "-o", "books/pairs.txt")
    shutil.copytree("books", "copy", copy_function=shutil.copyfile)
    assert_same(cooc.build("copy"), cooc.build("books"))
    assert_same(cooc.build("copy", exclude=["pairs.*"]), cooc.load("books/counts.npz"))


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("*.md", ["a.txt", "old/b.txt"]),
        ("**/*.md", ["a.txt", "old/b.txt"]),
        ("b.txt", ["a.txt", "c.md", "old/d.md"]),
        *((glob, ["a.txt", "c.md"]) for glob in ["old", "old/", "./old/*", "old\\*", "books/old"]),
        ("*.MD", ["a.txt", "c.md", "old/b.txt", "old/d.md"]),  # on Windows too
    ],
)
def test_exclude(glob, left):
    for name in ["a.txt", "old/b.txt", "c.md", "old/d.md"]:
        write(f"books/{name}", "x")
    assert found("books", exclude=[glob])[0] == left


def test_the_jobs_own_tables_and_lists_are_not_its_corpus():
    write("books/a.txt", "tea")
    table = write("books/about.csv", "file,year\na.txt,1900")
    assert found("books", besides=[Path(table).absolute()]) == (["a.txt"], 1)
    assert cooc.build("books", metadata=table).words == ("tea",)


def test_a_drive_whose_inodes_are_all_zero(monkeypatch):
    write("books/a/b/c.txt", "x")
    real = os.stat

    def without_inode(*arguments, **options):
        status = real(*arguments, **options)
        return os.stat_result((status[0], 0, *status[2:]))

    monkeypatch.setattr(os, "stat", without_inode)
    assert found("books") == (["a/b/c.txt"], 0)


@posix_only
def test_links_and_pipes_in_a_folder():
    write("books/a/b.txt", "x")
    os.mkfifo("books/pipe")
    Path("books/a/loop").symlink_to("..")
    assert found("books") == (["a/b.txt"], 1)
    Path("books/gone.txt").symlink_to("nowhere")
    assert "gone.txt" in error("books")
    assert texts("books", exclude="gone.txt") == ["x"]


def test_errors_give_the_real_path_and_workers_the_users():
    path = write(os.path.join("books", "a", "b.txt"), b"\xff")
    assert error("books").startswith(f"{path}, line 1")
    shared = named_source(path).absolute()
    assert (shared.name, shared.file, os.path.isabs(shared.path)) == (path, "b.txt", True)


def test_an_empty_file_is_a_document():
    assert [(one.file, one.text) for one in read(write("a.txt", ""))] == [("a.txt", "")]


@posix_only
def test_a_named_pipe_is_read_once(hello):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_text, args=[HELLO], daemon=True).start()
    run("build", "pipe")
    assert_same(cooc.load("matrix.npz"), hello)
    assert "only once" in refusal("build", "-", "-")
    assert "only once" in refusal("build", "-", "--stopwords", "-")


@posix_only
def test_endless_text_without_white_space_is_refused():
    endings = []

    def endless():
        try:
            with open("pipe", "wb", buffering=0) as pipe:
                while True:
                    pipe.write(b"x" * 2**16)
        except OSError as ending:
            endings.append(type(ending))

    os.mkfifo("pipe")
    writer = threading.Thread(target=endless, daemon=True)
    writer.start()
    assert "no white space" in refusal("build", "pipe")
    writer.join(60)
    assert endings == [BrokenPipeError]


@pytest.mark.parametrize(("name", "table"), [("b.csv", "x,y\n1,2"), ("b.json", '{"x":1,"y":2}')])
def test_a_stray_table_in_a_folder(name, table):
    write("books/a.txt", "tea")
    path = write(f"books/{name}", table)
    assert all(advice in error("books") for advice in ("--text", "--exclude", "--input text"))
    assert "--exclude" not in error(path)
    assert texts("books", exclude=name) == ["tea"]
    assert texts("books", input="text") == ["tea", table]


@pytest.mark.parametrize("command", [cooc.build, cooc.index])
@pytest.mark.parametrize("again", ["texts/a.txt", "texts"])
def test_a_file_that_is_given_twice_gets_a_warning(command, again, caplog):
    paths = [write("texts/a.txt", "hot tea"), write("a.txt", "hot tea")]
    command(paths)
    assert "more than once" not in caplog.text
    command([*paths, again])
    assert "a.txt is given more than once, and is counted each time." in caplog.text


@pytest.mark.parametrize("command", [cooc.build, cooc.index])
@pytest.mark.parametrize("text", ["You say goodbye.", "tea " * 500, "tea " * 10**5], ids=len)
def test_text_in_place_of_a_path(command, text):
    series = pytest.importorskip("pandas").Series
    for corpus in (text, [text], series([text, "milk"])):
        with pytest.raises(cooc.CoocError, match=r"lines=.*Series, as documents=") as raised:
            command(corpus)
        assert len(str(raised.value)) < 500
    assert "lines=" not in run(command.__name__, text[:2000], status=1).stderr
    with pytest.raises(cooc.UsageError, match="documents="):
        command(series([text, float("nan")]))
    assert cooc.build(series([write("a.txt", "hot tea")])).words == ("hot", "tea")
