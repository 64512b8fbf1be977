import bz2
import gzip
import io
import lzma
import shutil
import subprocess
import sys
from pathlib import Path

import networkx
import numpy as np
import pytest
from readers.helpers import zstd
from spaces import space_of
from support import cells_of, gensim, refusal, rows, run, within_or_advised, zipf_text

import cooc
from cooc.base.choices import EXPORTS


@pytest.mark.parametrize("to", ["word2vec", "word2vec-binary"])
def test_gensim_reads_the_vectors(prose_vectors, to):
    cooc.export(prose_vectors, to, "vectors")
    loaded = gensim("models").KeyedVectors.load_word2vec_format(
        "vectors", binary=to.endswith("binary")
    )
    counts = dict(zip(prose_vectors.words, prose_vectors.counts, strict=True))
    assert prose_vectors.norms.all()
    assert loaded.index_to_key == sorted(counts, key=lambda word: -counts[word])
    assert np.array_equal(loaded[prose_vectors.words], prose_vectors.vectors)


def test_text_gives_back_every_kind_of_float32():
    bits = np.random.default_rng(0).integers(0, 2**32, (3000, 40), np.uint32).view(np.float32)
    vectors = np.where(np.isfinite(bits), bits, 1)
    words = ["a,b", "[c]", *(f"w{number}" for number in range(2998))]
    cooc.export(space_of(vectors, "svd", words=words), "word2vec", "vectors")
    lines = [line.split(" ") for line in Path("vectors").read_text("utf-8").splitlines()[1:]]
    assert [word for word, *_ in lines] == words
    assert np.array_equal(np.array([numbers for _, *numbers in lines], np.float32), vectors)


def test_text_has_the_fewest_digits():
    limits = np.finfo(np.float32)
    numbers = {0.1: "0.1", -1 / 3: "-0.33333334", 1200: "1200.0", 1e-12: "0.000000000001"}
    numbers |= {3e-20: "3e-20", 2.5e9: "25e8", -limits.max: "-34028235e31", 99999.99: "99999.99"}
    numbers |= {limits.smallest_normal: "11754944e-45", 0.99999994: "0.99999994"}
    cooc.export(space_of(np.array([list(numbers)], np.float32), "svd"), "word2vec", "vectors")
    assert Path("vectors").read_text("utf-8").split()[3:] == list(numbers.values())


def test_a_number_that_is_not_finite_never_reaches_the_kernel():
    with pytest.raises(cooc.DataError, match="not finite"):
        cooc.export(space_of(np.array([[1, np.inf]]), "svd"), "word2vec", "vectors")


def test_a_word_without_a_vector_is_left_out(caplog):
    cooc.export(space_of(np.array([[1, -0.5], [0, 0], [0, 2]]), "svd"), "word2vec", "vectors")
    assert Path("vectors").read_bytes() == b"2 2\nw0 1.0 -0.5\nw2 0.0 2.0\n"
    assert "Left out 1 of 3 words" in caplog.text


@pytest.mark.parametrize(
    ("text", "listed"),
    [("a <unk> a", ["a", "<raw_unk>"]), ("<raw_unk> <unk>", ["<raw_unk>", "<raw_raw_unk>"])],
)
def test_glove_gets_another_name_for_unk(text, listed, caplog):
    cooc.export(cooc.build(lines=[text]), "glove", "records")
    assert Path("records.vocab").read_text("utf-8").split()[::2] == listed
    assert f"is now {listed[1]}" in caplog.text


def test_glove_refuses_a_word_that_it_would_misread():
    long_word = "차" * 333 + "xx"  # 1,001 bytes
    text = f"a a a {long_word} {long_word}"
    with pytest.raises(cooc.DataError, match=r"over 1,000 bytes.* with 1,001.* min_count=3"):
        cooc.export(cooc.build(lines=[text]), "glove", "records")
    assert not list(Path().iterdir())
    cooc.export(cooc.build(lines=[text], min_count=3), "glove", "records")


@pytest.mark.skipif(not shutil.which("glove"), reason="needs GloVe's tools on PATH")
def test_glove_itself_trains_and_names_every_vector():
    longest = "x" * 1000
    cooc.export(cooc.build(lines=[f"a a <unk> {longest} b a <unk>"]), "glove", "records")
    options = "-input-file records -vocab-file records.vocab -save-file out -iter 2 -threads 1"
    subprocess.run(["glove", *options.split()], check=True, capture_output=True)
    names = [line.split()[0] for line in Path("out.txt").read_text("utf-8").splitlines()]
    assert names == ["a", "<raw_unk>", longest, "b", "<unk>"]


def test_pairs_of_long_rows_and_long_words(monkeypatch):
    monkeypatch.setattr("cooc.exporting.pairs._CELLS_AT_ONCE", 4)
    monkeypatch.setattr("cooc.exporting.planning._TEXT_AT_ONCE", 60)
    space = cooc.build(
        lines=[f"the w{n} {'x' * 70}" for n in range(15)], window=2, weights="harmonic"
    )
    cooc.export(space, "pairs", "pairs.tsv")
    expected = [f"{a}\t{b}\t{value:.6f}" for (a, b), value in cells_of(space).items()]
    assert Path("pairs.tsv").read_text("utf-8").splitlines() == expected


def test_standard_output_gets_every_byte_after_short_writes(prose, monkeypatch):
    class Hesitant(io.BytesIO):
        def write(self, data):
            return super().write(data[:1000])

    cooc.export(prose, "pairs", "pairs.tsv")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(received := Hesitant(), "utf-8"))
    assert cooc.export(prose, "pairs", "-") == ["standard output"]
    assert received.getvalue() == Path("pairs.tsv").read_bytes()


def test_glove_records_and_word_list(prose):
    assert cooc.export(prose, "glove", "records") == ["records", "records.vocab"]
    words, counts = zip(
        *map(str.split, Path("records.vocab").read_text("utf-8").splitlines()), strict=True
    )
    assert list(map(int, counts)) == sorted(prose.counts, reverse=True)
    records = np.fromfile("records", "<i4,<i4,<f8").tolist()
    assert {(words[a - 1], words[b - 1]): value for a, b, value in records} == cells_of(prose)


@pytest.mark.parametrize("weighted", [False, True])
def test_pairs(weighted):
    space = cooc.build(lines=['a "b" %s a 차\x1b'], window=2)
    cooc.save(space := cooc.ppmi(space) if weighted else space, "matrix.npz")
    found = rows("export", "matrix.npz", "--to", "pairs", "-o", "-")
    assert {(a, b): float(value) for a, b, value in found} == pytest.approx(
        cells_of(space), abs=1e-6
    )


def test_networkx_reads_the_strongest_associations(prose):
    weights = cooc.ppmi(prose)
    cooc.export(weights, "graphml", "network.graphml", top=50)
    graph = networkx.read_graphml("network.graphml")
    assert not graph.is_directed()
    strongest = sorted(value for (a, b), value in cells_of(weights).items() if a < b)[-50:]
    assert sorted(weight for *_, weight in graph.edges(data="weight")) == pytest.approx(
        strongest, abs=2e-6
    )


def test_graphml_labels_stay_text():
    space = cooc.build(lines=["<a>& \x01]]> 차"], window=(0, 1))
    cooc.export(space, "graphml", "network.graphml")
    graph = networkx.read_graphml("network.graphml")
    label = dict(graph.nodes(data="label"))
    edges = [(label[a], label[b], weight) for a, b, weight in graph.edges(data="weight")]
    assert edges == [("<a>&", r"\x01]]>", 14), (r"\x01]]>", "차", 14)]


def test_an_earlier_export_needs_force(hello_file):
    command = "export", hello_file, "--to", "pairs", "-o", "pairs.tsv"
    run(*command)
    assert "--force" in refusal(*command)
    run(*command, "--force")
    Path("records.vocab").write_text("mine")
    assert "records.vocab exists" in refusal("export", hello_file, "--to", "glove", "-o", "records")


def test_the_kind_that_is_needed_is_named(hello_file):
    assert "`cooc svd`" in refusal("export", hello_file, "--to", "word2vec", "-o", "vectors")


@pytest.mark.parametrize("to", EXPORTS)
@pytest.mark.parametrize(
    ("suffix", "library"), [("gz", gzip), ("GZ", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)]
)
def test_a_name_asks_for_compression(hello, to, suffix, library, monkeypatch):
    space = cooc.svd(hello) if to.startswith("word2vec") else hello
    plain = cooc.export(space, to, "plain")
    first, *word_list = cooc.export(space, to, f"a.{suffix}")
    assert library.decompress(Path(first).read_bytes()) == Path("plain").read_bytes()
    assert [Path(name).read_bytes() for name in word_list] == [
        Path(name).read_bytes() for name in plain[1:]
    ]
    monkeypatch.setattr("time.time", lambda: 1e9)
    cooc.export(space, to, f"b.{suffix}", threads=1, memory="200M")
    assert Path(f"b.{suffix}").read_bytes() == Path(first).read_bytes()


def test_the_costliest_compression_keeps_to_the_memory():
    cooc.build(lines=[zipf_text(200_000, 10**5)], window=5, output="matrix.npz")
    assert within_or_advised("export", "matrix.npz", "--to", "pairs", "-o", "a.xz") == "200M"
