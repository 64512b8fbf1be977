"""`similar`, `cosine`, `analogy` and `export` as processes: what they print, and their memory."""

import json
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from spaces import space_of
from support import refusal, rows, run, within_or_advised

import cooc
from cooc.model.suggestions import close_spellings


def as_text(neighbours):
    return [[query, str(rank), word, f"{score:.6f}"] for query, rank, word, score in neighbours]


def test_long_results_are_the_same_rows_as_short_ones(prose_vectors):
    cooc.save(prose_vectors, "vectors.npz")
    words = prose_vectors.words[30:0:-1]
    expected = as_text(cooc.similar(prose_vectors, words, top=1000))
    assert rows("similar", "vectors.npz", *words, "--top", 1000) == expected
    assert float(expected[-1][3]) < 0
    expected = as_text(cooc.similar_all(prose_vectors, top=20))
    assert rows("similar", "vectors.npz", "--all", "--top", 20) == expected


def test_explain_gives_the_contexts_of_each_row(hello, hello_file):
    found = rows("similar", hello_file, "i", "hello", "--explain", "--top", 2)
    expected = cooc.explain(hello, cooc.similar(hello, ["i", "hello"], top=2))
    assert [row[4] for row in found] == [" ".join(row.contexts) for row in expected]


def test_many_analogies_name_their_questions_after_the_usual_columns(hello_file):
    first, second = (rows("analogy", hello_file, *q.split()) for q in ("you say i", "i and you"))
    assert {len(row) for row in first} == {3}
    stdin = b"You say I\nyou zebra i\ni and you\n"
    assert rows("analogy", hello_file, "-", stdin=stdin, status=1) == [
        *([*row, "you say i"] for row in first),
        *([*row, "i and you"] for row in second),
    ]


@pytest.mark.parametrize(
    ("command", "question"),
    [
        (["similar", "--top", 1], "you"),
        (["cosine"], "you i"),
        (["analogy", "--top", 1], "you say i"),
    ],
)
def test_separate_ends_every_answer_even_a_failed_one(hello_file, command, question):
    stdin = f"{question}\nx{question}\n{question}\n".encode()
    lines = run(*command, hello_file, "-", "--separate", stdin=stdin, status=1).stdout.splitlines()
    assert list(map(bool, lines)) == [True, False, False, True, False]


def test_a_table_has_plain_titles_and_machines_keep_their_columns(hello_file):
    command = "cosine", hello_file, "you", "I", "--format"
    assert "compared with" in run(*command, "table").stdout
    assert json.loads(run(*command, "json").stdout) == {"a": "you", "b": "i", "score": 0.707107}


def test_csv_has_its_header_without_any_answer(hello_file):
    done = run("similar", hello_file, "zebra", "--format", "csv", status=1)
    assert done.stdout == "\ufeffquery,rank,word,score\r\n"


def test_by_spelling(hello_file):
    words = ["function", "functions", "name"]
    cooc.save(space_of(np.array([[1, 0], [2, 1], [0, 1]]), "svd", words=words), "vectors.npz")
    assert "--by-spelling" in run("similar", "vectors.npz", "functionn", status=1).stderr
    assert rows("similar", "vectors.npz", "functionn", "--by-spelling")[0][0] == "functionn"
    assert "`cooc svd`" in refusal("similar", hello_file, "you", "--by-spelling")
    assert "--all" in refusal("similar", "vectors.npz", "--all", "--by-spelling", status=2)


def test_a_word_without_contexts():
    cooc.build(lines=["solo", "a b"], boundary="line", output="matrix.npz")
    assert "'solo' has no contexts" in refusal("similar", "matrix.npz", "solo")
    assert {row[0] for row in rows("similar", "matrix.npz", "--all")} == {"a", "b"}


@pytest.fixture(scope="module")
def many_words(tmp_path_factory):
    """A million words in a chain, of which the first also has all the others as contexts."""
    size = 10**6
    ids = np.arange(1, size)
    places = np.append(ids, np.zeros_like(ids)), np.append(ids - 1, ids)
    matrix = sparse.coo_array((np.ones(2 * len(ids), np.int32), places), (size, size))
    path = tmp_path_factory.mktemp("many") / "many.npz"
    cooc.save(space_of(matrix, "counts"), path)
    return path


@pytest.fixture(scope="module")
def long_words(tmp_path_factory):
    """Forty words of a mebibyte, whose rows all overlap."""
    words = [f"{number:02}".ljust(2**20, "x") for number in range(40)]
    path = tmp_path_factory.mktemp("long") / "long.npz"
    cooc.save(
        space_of(
            np.eye(40, dtype=np.int32) + np.eye(40, k=1, dtype=np.int32), "counts", words=words
        ),
        path,
    )
    return path


@pytest.mark.parametrize(
    "command",
    [
        "similar w0 w5 --explain",
        "similar w5 --top 1000000",
        "cosine w0 w5",
        "analogy w0 w5 w7",
        "export --to pairs -o out",
        "export --to glove -o out",
    ],
)
def test_memory_with_many_words(many_words, command):
    name, *options = command.split()
    within_or_advised(name, many_words, *options)


@pytest.mark.parametrize(
    "command",
    ["similar --all --top 3", "similar --all --explain --top 1", "export --to pairs -o -"],
)
def test_memory_with_long_words(long_words, command):
    name, *options = command.split()
    within_or_advised(name, long_words, *options)


def test_suggesting_spellings_takes_no_memory_for_each_word(many_words):
    space = cooc.load(many_words)
    tracemalloc.start()
    try:
        assert close_spellings(space.vocabulary, "w123456x")[0] == "w123456"
        assert tracemalloc.get_traced_memory()[1] < 12 * 2**20
    finally:
        tracemalloc.stop()


def test_memory_with_ties_and_many_threads():
    cooc.save(space_of(np.ones((1500, 2)), "svd"), "ties.npz")
    assert within_or_advised("similar", "ties.npz", "--all", "--threads", 64) == "200M"
