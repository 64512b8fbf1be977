"""A build from an index equals the same build from the text."""

from pathlib import Path

import pytest
import support
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_same, cramped, refusal, run, write_files

import cooc

READING = ("tokenizer", "keep_case")
TABLE = "rating,review\n9,The mice went to New York\n2,No mice. In New\n4,York went by\n"


def built(*corpus, **options):
    try:
        return cooc.build(*corpus, **options)
    except cooc.DataError as error:
        assert "No words are left" in str(error)


@settings(max_examples=150)
@given(
    st.lists(support.texts, min_size=1, max_size=3),
    support.options,
    st.fixed_dictionaries(
        {},
        optional={
            "phrases": st.just(["a b", "c a b", "b ."]),
            "where": st.sampled_from(["file!=000.txt", "file>001.txt"]),
            "boundary": st.just("sentence"),
            "word_order": st.just(True),
        },
    ),
    st.sampled_from([8, 2**19]),
)
def test_any_build(texts, options, more, block):
    paths, options = write_files(".", [*texts, "a", "a b"]), {"tokenizer": "words"} | options | more
    with cramped(block):
        index = cooc.index(paths, **{name: options[name] for name in READING if name in options})
        counted = built(index, **options)
    direct = built(paths, **options)
    assert (counted is None) == (direct is None)
    if direct:
        assert_same(counted, direct)
        assert counted.info() == direct.info()


@pytest.mark.parametrize("joined_by", ["index", "build"])
def test_the_same_file_from_a_table_with_lemmas_and_phrases(joined_by):
    Path("a.csv").write_text(TABLE)
    Path("phrases.txt").write_text("new york")
    reading, phrases = (
        ["--text", "review", "--language", "en"],
        ["--lemma", "--phrases", "phrases.txt"],
    )
    counting = ["--preset", "prose", "--min-count", 1, "--where", "rating>2"]
    assert (
        "Fields: file, rating."
        in run("index", "a.csv", *reading, *phrases * (joined_by == "index")).stderr
    )
    run("build", "corpus.npz", *counting, *phrases * (joined_by == "build"))
    run("build", "a.csv", *reading, *counting, *phrases, "-o", "direct.npz")
    assert cooc.load("matrix.npz").words == ("the", "mouse", "go", "to", "new_york", "york", "by")
    assert Path("matrix.npz").read_bytes() == Path("direct.npz").read_bytes()


def test_korean_is_tagged_only_once(monkeypatch):
    options = {"lemma": True, "pos": "NOUN,ADJ", "window": 3}
    documents = ["영화가 좋았다", "연기가 좋은 영화"]
    index = cooc.index(documents=documents, tokenizer="korean")
    direct = cooc.build(documents=documents, tokenizer="korean", **options)
    monkeypatch.delattr("cooc.tokenizers.korean._kiwi")
    assert_same(cooc.build(index, preset="prose", min_count=1, weights="flat", **options), direct)


def test_what_an_index_has_settled_cannot_be_changed():
    [path] = write_files(".", ["a b c"])
    Path("list.txt").write_text("a b")
    run("index", path, "--phrases", "list.txt")
    for option in ("--tokenizer=period", "--keep-case", "--documents=line", "--language=en"):
        assert option.split("=")[0] in refusal("build", "corpus.npz", option, status=2)
    assert "joined already" in refusal("build", "corpus.npz", "--boundary", "line", status=2)
    assert "one index at a time" in refusal("build", "corpus.npz", path, status=2)
    assert "is also an input" in refusal("build", "corpus.npz", "-o", "corpus.npz", "--force")
    assert "has none" in refusal("build", "corpus.npz", "--pos", "NOUN")
