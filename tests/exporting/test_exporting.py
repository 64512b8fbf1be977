from pathlib import Path

import networkx
import numpy as np
import pytest
from gensim.models import KeyedVectors
from support import cells_of, refusal, rows, run

import cooc


@pytest.mark.parametrize("to", ["word2vec", "word2vec-binary"])
def test_gensim_reads_the_vectors(prose_vectors, to):
    cooc.export(prose_vectors, to, "vectors")
    loaded = KeyedVectors.load_word2vec_format("vectors", binary=to.endswith("binary"))
    counts = dict(zip(prose_vectors.words, prose_vectors.counts, strict=True))
    assert loaded.index_to_key == sorted(counts, key=lambda word: -counts[word])
    assert np.array_equal(loaded[prose_vectors.words], prose_vectors.vectors)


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
