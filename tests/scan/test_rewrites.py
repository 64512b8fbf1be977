"""Phrases and word lists, whose entries may be several tokens long."""

import logging
from collections import Counter

import naive
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cells_of, cramped, run, write_files

import cooc

texts = st.lists(
    st.sampled_from(["a ", "a ", "b ", "B ", "c-", "c ", "a! ", "\n", "\n\n", "* "]), max_size=40
).map("".join)
entries = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=4), max_size=4)


def expected_units(text, boundary, phrases, stopwords, vocab):
    """Each unit's tokens, with `?` for one that is dropped."""
    units = []
    for unit in naive.units_of(text, boundary):
        units.append([])
        # `units_of` has made a unit one line, so a file's paragraphs are found from the text.
        for sentence in naive.units_of(text if boundary == "file" else unit, "sentence"):
            tokens = naive.joined(naive.tokenize(sentence, "words"), phrases)
            stopped, listed = naive.covered(tokens, stopwords), naive.covered(tokens, vocab or [])
            units[-1] += [
                "?" if stop or (vocab and not keep) else token
                for token, stop, keep in zip(tokens, stopped, listed, strict=True)
            ]
    return units


@settings(max_examples=200)
@given(
    st.lists(texts, min_size=1, max_size=2),
    st.sampled_from(["file", "paragraph", "sentence", "line"]),
    st.tuples(entries, entries, entries),
    st.sampled_from([2, 7, 2**19]),
)
def test_against_a_naive_rewrite(texts, boundary, lists, block):
    units = [unit for text in texts for unit in expected_units(text, boundary, *lists)]
    words, cells = naive.count(
        map(" ".join, units), (2, 1), tokenizer="whitespace", stopwords=["?"]
    )
    options = {
        name: list(map(" ".join, runs)) or None
        for name, runs in zip(["phrases", "stopwords", "vocab"], lists, strict=True)
    }
    options |= {"tokenizer": "words", "window": (2, 1), "boundary": boundary}
    with cramped(block):
        if not words:
            with pytest.raises(cooc.DataError, match="No words are left"):
                cooc.build(write_files(".", texts), **options)
            return
        counts = cooc.build(write_files(".", texts), **options)
    assert list(zip(counts.words, counts.counts, strict=True)) == list(words.items())
    assert cells_of(counts) == cells
    assert counts.info()["excluded_tokens"] == Counter(sum(units, []))["?"]  # noqa: RUF017


@pytest.mark.parametrize(
    ("entry", "text", "left"),
    [
        ("state of the art", "State of the art, state", "state"),
        ("so-called", "so, the so-called", "so the"),
        ("e.g.", "e and g, e.g. x", "e and g x"),
        ("我们", "我们喜欢我", "喜欢 我"),
        ("however,", "However, x however", "x"),
        ("new york", "new. York", "new york"),
    ],
)
def test_an_entry_drops_only_the_text_that_it_lists(entry, text, left):
    counts = cooc.build(lines=[text], tokenizer="words", stopwords=[entry])
    assert dict(zip(counts.words, counts.counts, strict=True)) == Counter(left.split())


def test_the_longest_phrase_wins_and_is_found_by_its_words():
    counts = cooc.build(
        lines=["New York City is in New", "York. Brand-new, so-called"],
        tokenizer="words",
        phrases=["new york", "New York City", "so-called"],
    )
    assert counts.words == ("new_york_city", "is", "in", "new_york", "brand", "new", "so_called")
    assert (counts.id("New  York"), counts.id("so-called")) == (3, 6)


def test_entries_that_match_nothing_are_counted(caplog):
    lists = {"stopwords": ["a", "a b", "a b c", "b a", "zebra", "--"], "phrases": ["x y"]}
    with caplog.at_level(logging.INFO, "cooc"):
        cooc.build(lines=["a b c d"], tokenizer="words", **lists)
    assert caplog.messages == [
        "1 of the 1 entries in --phrases matched nothing.",
        "3 of the 6 entries in --stopwords matched nothing.",
    ]
    [stop_list] = write_files(".", ["a\nzebra\n"])
    summary = run("build", "-", "--stopwords", stop_list, stdin=b"a b c").stderr
    assert "1 of the 2 entries in --stopwords matched nothing." in summary
