import random
from pathlib import Path

import naive
import numpy as np
import pytest
from support import cramped

import cooc


@pytest.mark.parametrize("weighted", [True, False])
def test_the_mean_of_the_words(prose_vectors, weighted):
    space = prose_vectors
    texts = ["The class, the\nMETHOD and a zebra.", "zebra", "", "string"]
    expected = np.zeros((4, 50))
    for row, words in zip(expected, ["the class the method and a", "", "", "string"], strict=True):
        for word in words.split():
            share = space.counts[space.id(word)] / space.counts.sum()
            row += space[word] * (0.001 / (0.001 + share) if weighted else 1)
    with cramped(band=100):
        found = cooc.embed(space, iter(texts), weighted=weighted)
    assert found.dtype == np.float32
    assert found == pytest.approx(naive.units(expected), abs=1e-6)


def test_shapes(prose_vectors):
    assert cooc.embed(prose_vectors, "class") == pytest.approx(prose_vectors["class"], abs=1e-6)
    assert cooc.embed(prose_vectors, []).shape == (0, 50)
    many = cooc.embed(prose_vectors, ["class", "string"] * 6000, memory="200M")
    assert np.array_equal(many, np.tile(many[:2], (6000, 1)))


def test_phrases_are_joined():
    lines = ["new york city is big", "york is old", "new york is new", "a city is big"]
    space = cooc.svd(cooc.build(lines=lines, phrases=["new york", "new york city"]))
    found = cooc.embed(space, ["New York City", "new york york"], weighted=False)
    units = dict(zip(space.words, naive.units(space.vectors), strict=True))
    expected = naive.units([units["new_york_city"], units["new_york"] + units["york"]])
    assert found == pytest.approx(expected, abs=1e-6)


def test_a_phrase_is_cut_into_words_as_the_corpus_was():
    lines = ["a so-called city is big", "york is old", "so-called york is new", "so it is called"]
    space = cooc.svd(cooc.build(lines=lines, tokenizer="words", phrases=["so-called"]))
    [expected] = naive.units([space["so_called"]])
    assert cooc.embed(space, "So-called") == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "boundary", "words"),
    [
        ("It is new. York is old.", "file", "it is new york is old"),
        ("new\n\nyork", "file", "new york"),
        ("new\nyork", "file", "new_york"),
        ("new\nyork", "line", "new york"),
    ],
)
def test_a_phrase_stops_where_it_does_in_a_corpus(text, boundary, words):
    options = {"tokenizer": "words", "phrases": ["new york"], "boundary": boundary}
    assert set(cooc.build(documents=[text], **options).words) == set(words.split())
    lines = ["new york is big", "york is old", "it is new", "old it is"]
    space = cooc.svd(cooc.build(lines=lines, **options))
    [expected] = naive.units([naive.units([space[word] for word in words.split()]).sum(axis=0)])
    with cramped(block=8):
        found = cooc.embed(space, ["", "new", "york", "?", text, "\ud800"], weighted=False)
    assert found[4] == pytest.approx(expected, abs=1e-6)
    assert found[1:3] == pytest.approx(naive.units([space["new"], space["york"]]), abs=1e-6)
    assert not found[[0, 3, 5]].any()


def test_vectors_from_a_treebank_embed_plain_text():
    rows = (
        f"{number}\t{word}s\t{word}\tNOUN" + "\t_" * 6
        for number, word in enumerate(["cat", "dog", "fox", "cat", "fox"], 1)
    )
    Path("a.conllu").write_text("\n".join(rows) + "\n\n", "utf-8")
    space = cooc.svd(cooc.build("a.conllu", lemma=True, pos="NOUN"))
    assert cooc.embed(space, "cat") == pytest.approx(naive.units([space["cat"]])[0], abs=1e-6)


def test_imported_vectors_are_made_unit_and_punctuation_is_dropped():
    Path("glove.txt").write_text("tea 30 0\nmilk 0 1\n", "utf-8")
    found = cooc.embed(cooc.import_vectors("glove.txt"), "Tea, milk!")
    assert found == pytest.approx([0.5**0.5] * 2)


def test_wrong_arguments(hello, prose_vectors):
    with pytest.raises(cooc.DataError, match="needs SVD vectors"):
        cooc.embed(hello, ["you"])
    with pytest.raises(cooc.UsageError, match="texts"):
        cooc.embed(prose_vectors, ["class", float("nan")])


@pytest.mark.parametrize("block", [8, 50])
def test_texts_that_span_many_blocks(block):
    lines = ["new york is big", "york is old", "it is new", "old it is café"]
    space = cooc.svd(cooc.build(lines=lines, phrases=["new york"]))
    units = dict(zip(space.words, naive.units(space.vectors), strict=True))
    draw = random.Random(0)
    words = ["new york", "is", "old", "café", "zebra"]
    runs = [draw.choices(words, k=size) for size in (200, 0, 3, 0, 300)]
    sums = [
        sum((units.get(word.replace(" ", "_"), 0) for word in run), 0 * units["is"]) for run in runs
    ]
    with cramped(block=block):
        found = cooc.embed(space, map(" ".join, runs), weighted=False)
    assert found == pytest.approx(naive.units(sums), abs=1e-6)
    assert found.flags.writeable
    assert not cooc.embed(space, "").any()
