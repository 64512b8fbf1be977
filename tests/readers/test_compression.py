import bz2
import gzip
import io
import lzma
import random
import shutil
import sys

import pytest
from readers.helpers import error, texts, with_window, words, write, zstd

from cooc.model.settings import ReadingSettings
from cooc.readers.opening import is_compressed
from cooc.readers.reading import reading_cost
from cooc.readers.sources import named_source

COMPRESS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
each_kind = pytest.mark.parametrize("suffix", COMPRESS)
TEXT = " ".join(map(str, random.Random(0).choices(range(10**6), k=30_000)))


def on_stdin(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    return "-"


@each_kind
def test_by_name_by_content_and_on_standard_input(suffix, monkeypatch):
    data = COMPRESS[suffix](TEXT.encode())
    for path in (write(f"a.{suffix}", data), write("A.TXT", data), on_stdin(monkeypatch, data)):
        assert texts(path, block=1000) == [TEXT]
    assert is_compressed(named_source("A.TXT"))


@each_kind
def test_a_cut_off_file(suffix):
    data = COMPRESS[suffix](TEXT.encode())
    for kept in (data[:-1], data[:100], b"", b"plain text"):
        assert f"a.{suffix}: it is cut off" in error(write(f"a.{suffix}", kept))


@each_kind
def test_later_streams_are_never_lost(suffix):
    first, second = (COMPRESS[suffix](text) for text in (b"a b ", b"c d"))
    assert words(write("joined", first + second)) == ["a", "b", "c", "d"]
    assert words(write("joined", first + bytes(8) + second + bytes(2**17))) == ["a", "b", "c", "d"]
    for rest in (b"\xff" + second[1:] + second, bytes(4) + b"tail", second[:2]):
        assert "damaged" in error(write("joined", first + rest))


def test_zstd_that_starts_with_a_skippable_frame():
    assert words(write("a.zst", b"P*M\x18\x04\0\0\0size" + zstd.compress(b"tea"))) == ["tea"]


@pytest.mark.parametrize("text", ["BZh", "BZh9 is a code", "BZhello there"])
def test_text_that_starts_like_bzip2(text):
    assert texts(write("a.txt", text)) == [text]
    assert not is_compressed(named_source("a.txt"))


def test_a_large_window_is_reserved_in_advance():
    def cost(data):
        return reading_cost([named_source(write("a.zst", data))], ReadingSettings())

    assert cost(with_window(27, TEXT)) == 2**27
    assert texts("a.zst", memory="200M") == [TEXT]
    large = [{"id": lzma.FILTER_LZMA2, "preset": 0, "dict_size": 2**25}]
    assert cost(lzma.compress(TEXT.encode(), filters=large)) == 2**25
    assert cost(lzma.compress(TEXT.encode())) == 0
    assert cost(with_window(27, "too short to fill it")) == 0


def test_a_large_window_that_could_not_be_foreseen(monkeypatch):
    data = with_window(27, TEXT)
    assert "Give --memory" in error(on_stdin(monkeypatch, data), memory="200M")
    assert "Give --memory" in error(write("a", zstd.compress(b"a ") + data), memory="200M")
    assert texts(on_stdin(monkeypatch, data), memory="2G") == [TEXT]


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_bundles_of_files_are_not_text(kind):
    write("books/a.txt", "tea")
    assert "unpack it" in error(shutil.make_archive("books", kind, "books"), block=8)
