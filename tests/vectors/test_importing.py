import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest
from support import gensim, refusal, rows, run

import cooc
from cooc.vectors import importing, vector_files

WORDS = ["1990", "#", "café", "왕", "no\xa0break", *(f"w{n}" for n in range(300))]
VECTORS = np.random.default_rng(0).standard_normal((len(WORDS), 7)).astype(np.float32)


def imported(content, **options):
    Path("vectors").write_bytes(content if isinstance(content, bytes) else content.encode())
    return cooc.import_vectors("vectors", **options)


def binary(*values):
    return np.array(values, "<f4").tobytes()


@pytest.mark.parametrize(
    ("layout", "options"),
    [("word2vec", {}), ("word2vec-binary", {"binary": True}), ("glove", {"write_header": False})],
)
@pytest.mark.parametrize("name", ["vectors", "vectors.gz"])
def test_what_gensim_writes(monkeypatch, layout, options, name):
    monkeypatch.setattr(importing, "_BLOCK_BYTES", 37)
    monkeypatch.setattr(vector_files, "_LONGEST_LINE", 200)
    peer = gensim("models").KeyedVectors(7)
    peer.add_vectors(WORDS, VECTORS)
    peer.save_word2vec_format(name, **options)
    cooc.import_vectors(name, output="out.npz")
    space = cooc.load("out.npz")
    assert list(space.words) == WORDS
    assert np.array_equal(space.vectors, VECTORS)
    assert space.origin.imported.layout == layout


@pytest.mark.parametrize("to", ["word2vec", "word2vec-binary"])
def test_an_export_comes_back(prose_vectors, to):
    cooc.export(prose_vectors, to, "vectors")
    space = cooc.import_vectors("vectors")
    assert cooc.similar(space, "class") == cooc.similar(prose_vectors, "class", min_count=1)


@pytest.mark.parametrize(
    "content",
    [
        "2 2\ntea 1 -0.5 \nmilk 2.5e-1 4 \n",  # fastText ends each line with a space.
        "\ufeff2 2\r\ntea 1 -.5\r\n\r\nmilk +0.25 4.\r\n\r\n",
        "\ntea\t1\t-0.5\nmilk  0.25 4",
        b"2 2\ntea " + binary(1, -0.5) + b"\nmilk " + binary(0.25, 4) + b"\n",
        b"2 2\ntea " + binary(1, -0.5) + b"milk " + binary(0.25, 4),
    ],
)
def test_files_as_people_save_them(content):
    space = imported(content)
    assert space.words == ("tea", "milk")
    assert space.vectors.tolist() == [[1, -0.5], [0.25, 4]]


def test_binary_numbers_that_look_like_spaces_and_line_ends():
    odd = b"\n \n?  \n?"
    space = imported(b"2 2\ntea " + odd + b"\nmilk " + binary(0.1, 0.2) + b"\n")
    assert space.vectors.tobytes() == odd + binary(0.1, 0.2)


def test_a_word_with_spaces():
    assert imported("the 1 2\n. . . 3 4\nat home 5 6\n")["at home"].tolist() == [5, 6]


def test_a_repeated_word_keeps_its_first_vector(caplog):
    space = imported("café 1 2\ntea 3 4\ncafe\u0301 5 6\ncafé 7 8\nmilk 9 9\n")
    assert space.words == ("café", "tea", "milk")
    assert space.vectors.tolist() == [[1, 2], [3, 4], [9, 9]]
    assert "Left out 2" in caplog.text


def test_case_matters_only_if_the_file_has_capitals():
    assert imported("turkey 1 2\ntea 3 4\n").id("Turkey") == 0
    assert imported("turkey 1 2\nTurkey 3 4\n").id("Turkey") == 1


def test_encodings():
    content = "tea 1 2\ncafé 3 4\n".encode("latin-1")
    with pytest.raises(cooc.DataError, match=r"'caf\ufffd'.*encoding"):
        imported(content)
    assert imported(content, encoding="latin-1").words[1] == "café"
    assert imported(content, encoding_errors="replace").words[1] == "caf\ufffd"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a file of word2vec"),
        ("Just some prose.\n", "not a file of word2vec"),
        ("tea,1,2\n", "not a file of word2vec"),
        ("0 2\n", "no vectors"),
        ("2 0\na\nb\n", "not a file of word2vec"),
        ("1 999999999\na 1\n", "the most is"),
        ("3 2\ntea 1 2\nmilk 3 4\n", "has 2 vectors, but its first line says 3"),
        ("1 2\ntea 1 2\nmilk 3 4\n", "has 2 vectors, but its first line says 1"),
        ("2 3\ntea 1 2\nmilk 3 4\n", "line 2: expected a word and 3 numbers"),
        ("2 2\ntea 1 2 3 4\n", "line 2"),
        ("tea 1 2\n\nmilk 3\n", "line 3"),
        ("tea 1 2\nmilk 3 4 5\n", "line 2"),
        ("tea 1 2\nmilk\n", "line 2"),
        ("tea 1 2\nmilk 3,5 4\n", "line 2"),
        ("tea 1 2\nmilk nan 4\n", "'milk' holds a NaN"),
        ("tea 1 2\nmilk 1e99 4\n", "'milk' holds a NaN"),
        ("tea 1 2\n" + "x" * 2**21, "line 2: too long"),
        (b"2 2\ntea " + binary(1, 2) + b"\nmilk " + binary(3), "cut off or damaged after 1"),
        (b"2 2\ntea " + binary(1, 2, 3) + b"\nmilk " + binary(4, 5, 6), "cut off or damaged"),
        (b"1 1\ntea " + binary(np.inf), "holds a NaN"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText model"),
        (pickle.dumps({}), "pickle"),
        ("tea 1 2\n".encode("utf-16"), "UTF-16"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_bad_files(content, cause):
    with pytest.raises(cooc.DataError, match=cause):
        imported(content, output="out.npz")
    assert not Path("out.npz").exists()


def test_the_command():
    content = b"3 2\ntea 1 0\ncoffee 1 0.1\nstone 0 1\n"
    Path("drinks.vec.gz").write_bytes(gzip.compress(content))
    assert "3 words, 2 dimensions" in run("import", "drinks.vec.gz").stderr
    assert rows("similar", "drinks.svd.npz", "tea", "--top", 1)[0][2] == "coffee"
    facts = {key for key, _ in rows("info", "drinks.svd.npz")}
    assert "layout" in facts
    assert not facts & {"window", "exponent", "tokens"}
    run("import", "-", stdin=content)
    assert Path("vectors.svd.npz").read_bytes() == Path("drinks.svd.npz").read_bytes()
    assert "need no import" in refusal("import", "drinks.svd.npz")
