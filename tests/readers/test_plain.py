"""Plain text: encodings, blocks and lines."""

import io
import re
import sys
from dataclasses import replace

import pytest
import support
from hypothesis import given
from hypothesis import strategies as st
from readers.helpers import error, gather, read, settings, texts, words, write

import cooc
from cooc.readers.reading import read_sources
from cooc.readers.sources import named_source
from cooc.runtime.resources import Resources

blocks = st.integers(1, 40)


@given(support.texts, blocks)
def test_blocks_add_up_to_the_file(text, block):
    [document] = read(write("a.txt", text), block=block)
    assert (document.text, document.row) == (text, None)


@given(support.texts, blocks)
def test_each_line_that_is_not_empty_is_a_document(text, block):
    lines = enumerate(re.split("\r\n|\r|\n", text), 1)
    documents = read(write("a.txt", text), block=block, documents="line")
    found = [(document.row, document.text.rstrip("\r\n")) for document in documents]
    assert found == [(number, line) for number, line in lines if line]


def test_batches_keep_to_the_block_size(monkeypatch):
    monkeypatch.setattr(Resources, "block_bytes", 100)
    source = named_source(write("a.txt", "tea and milk " * 1000))
    sizes = [len(batch.text) for batch in read_sources([source], settings(), Resources.of(), False)]
    assert max(sizes) <= 150


@pytest.mark.parametrize(("documents", "starts"), [("file", []), ("line", [1, 5])])
def test_a_range_that_starts_midway_continues_a_document(documents, starts):
    source = replace(named_source(write("a.txt", "one\ntwo\nsix\nten")), start=3, stop=12)
    [batch] = read_sources([source], settings(documents=documents), Resources.of(), False)
    assert (batch.text, batch.starts.tolist()) == (b"\ntwo\nsix\n", starts)
    write("a.txt", b"one\ntwo\ns\xffx\nten")
    with pytest.raises(cooc.DataError, match=r"a\.txt, byte 9: 0xff"):
        gather(
            read_sources(
                [replace(source, start=8)], settings(documents=documents), Resources.of(), False
            )
        )


def test_progress_counts_the_bytes_on_disk():
    sources = [named_source(write(name, "text\n" * 9)) for name in ("a.txt", "b.csv", "c.html")]
    calls = []
    resources = Resources.of(progress=lambda *call: calls.append(call))
    gather(read_sources(sources, settings(), resources, False))
    assert calls == sorted(calls)
    assert (calls[0], calls[-1]) == (("Reading", 45, 135), ("Reading", 135, 135))


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-32", "utf-8-sig", "iso2022_kr"])
def test_other_encodings(encoding):
    path = write("a.txt", "나는 차를\r\n\r\n마신다. Tea\r" * 900, encoding)
    assert texts(path, block=7, encoding=encoding) == [("나는 차를\n\n마신다. Tea\n" * 900).strip()]


@pytest.mark.parametrize("errors", ["strict", "replace"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
@pytest.mark.parametrize(
    "text", ["hot tea", "It’s “hot” — tea", "Чай с молоком", "나는 차를 마신다\n", "学生喜欢绿茶\n"]
)
def test_wide_encodings_are_refused_by_name(text, encoding, errors):
    path = write("a.txt", text, encoding)
    assert error(path, encoding_errors=errors).endswith(f"Give --encoding {encoding}.")
    assert texts(path, encoding=encoding) == [text.strip()]


@pytest.mark.parametrize("text", ["one\0two\0six\0", "tea and milk\n\0cake\n\0", "\0" * 16])
def test_nul_as_a_separator_is_not_utf16(text):
    assert read(write("a.txt", text))[0].text == text


@pytest.mark.parametrize(
    ("start", "advice"),
    [(b"%PDF-1.7", "--input pdf"), (b"\xd0\xcf\x11\xe0", "Save it as docx"), (b"{\\rtf1", "RTF")],
)
def test_other_formats_are_not_counted_as_text(start, advice):
    assert advice in error(write("a", start + b" x"), encoding_errors="replace")


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("block", [8, 64, 2**20])
def test_the_place_of_a_bad_byte(name, encoding, block):
    write(name, b"one two\r\n" * 1000 + b"lone\rx\xff y\n\xfe")
    message = error(write("fine.txt", "fine\n" * 30), name, block=block, encoding=encoding)
    assert message.startswith(f"{name}, line 1002, byte 9006: 0xff")
    assert "--encoding" in message


def test_the_place_of_a_bad_byte_far_into_a_file_or_a_pipe(monkeypatch):
    data = b"a" + b"\r\n" * 2**20 + b"\xff"  # A CRLF lies across the ends of blocks.
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    for path in (write("a.txt", data), "-"):
        assert f"line {2**20 + 1}, byte {len(data) - 1}" in error(path)


def test_the_scanner_reports_a_bad_byte():
    paths = write("a.txt", "fine"), write("b.txt", b"ok\ncaf\xe9 noir")
    with pytest.raises(cooc.DataError, match=r"b\.txt, line 2, byte 6"):
        cooc.build(paths)


def test_bad_bytes_can_be_replaced():
    path = write("a.txt", b"caf\xe9 noir\xe2\x80")
    assert words(path, encoding_errors="replace") == ["caf\ufffd", "noir\ufffd"]


@pytest.mark.parametrize("block", [2**16 + 1, 2**20])
@pytest.mark.parametrize(("before", "after"), [("", ""), ("a ", " b"), ("a\u3000", "\u3000b")])
def test_the_longest_chunk_is_kept_and_a_longer_one_refused(before, after, block):
    longest = "x" * 2**20
    assert longest in words(write("a.txt", before + longest + after), block=block)
    assert "no white space" in error(write("a.txt", f"{before}{longest}x{after}"), block=block)
