from pathlib import Path

import numpy as np
import pytest
from spaces import space_of

import cooc
from cooc.model import suggestions
from cooc.query.lookup import find_ids, resolve, resolve_groups


def error_for(word, text="tea tea tea milk milk poetry power power", **options):
    with pytest.raises(cooc.WordError) as caught:
        cooc.similar(cooc.build(lines=[text], **options), word)
    return caught.value.for_command_line


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"min_count": 2}, "Building with --min-count 2 may have dropped it. Did you mean power?"),
        ({"max_vocab": 3}, "Building with --max-vocab 3 may have dropped it."),
        ({"stopwords": ["and", "poetry"]}, "It is in the --stopwords list"),
        ({"vocab": ["tea", "milk"]}, "It is not in the --vocab list"),
        ({"vocab": ["tea", "poetry"], "min_count": 2}, "--min-count 2 may have"),
    ],
)
def test_an_unknown_words_error_says_what_may_have_dropped_it(options, reason):
    assert reason in error_for("Poetry", **options)


@pytest.mark.parametrize("options", [{}, {"max_vocab": 9}, {"stopwords": ["poetry", "tea"]}])
def test_settings_that_cannot_have_dropped_a_word_are_not_blamed(options):
    assert "--" not in error_for("poet", **options)


def test_a_very_long_word_is_quoted_in_part():
    assert len(error_for("x" * 10**6)) < 300


def test_unknown_words_get_close_spellings(prose, monkeypatch):
    monkeypatch.setattr(suggestions, "_BYTES_AT_ONCE", 500)
    monkeypatch.setattr(suggestions, "_SHORTLIST", 10)
    for typed, meant in [("fucntion", "function"), ("Modul", "module"), ("ttribute", "attribute")]:
        with pytest.raises(cooc.WordError, match=rf"'{typed}' .* Did you mean {meant}\b"):
            cooc.similar(prose, typed)


def test_of_two_close_spellings_the_commoner_comes_first():
    assert error_for("tex", "ten tea tea tea tea").endswith("Did you mean tea, ten?")


@pytest.mark.parametrize(
    ("options", "typed", "found"),
    [
        ({}, "CAFE\u0301", "café"),
        ({"keep_case": True}, "York", "York"),
        ({"keep_case": True}, "york", None),
        ({"tokenizer": "words", "phrases": ["new york"]}, "New York", "new_york"),
        ({"tokenizer": "words", "language": "en", "lemma": True}, "Mice", "mouse"),
        ({}, "mice\nnew", None),
        ({}, "", None),
    ],
)
def test_words_are_read_as_the_corpus_was(options, typed, found):
    space = cooc.build(lines=["Café mice New York"], **options)
    assert find_ids(space, [typed]) == [found and space.words.index(found)]


def test_korean_verbs_are_found_as_people_type_them():
    pytest.importorskip("kiwipiepy")
    space = cooc.build(lines=["영화가 좋았다"], tokenizer="korean", lemma=True)
    assert {cooc.similar(space, typed)[0].query for typed in ("좋다", "좋았다")} == {"좋다"}


def test_each_failure_is_reported_and_the_rest_are_kept():
    space, errors = space_of(np.diag([1, 0, 1]), "counts"), []
    groups = [["w0", "w2"], ["w1", "w0"], ["x", "y"], ["W2", "w2"]]
    assert resolve_groups(space, groups, 2, errors.append).tolist() == [[0, 2], [2, 2]]
    assert [str(error)[:13] for error in errors] == [
        "'w1' has no c",
        "'x' is not in",
        "'y' is not in",
    ]
    assert resolve(space, "w1", need_contexts=False).tolist() == [1]


@pytest.mark.parametrize(
    ("tokenizer", "typed"),
    [
        ("words", "Tea-Milk"),
        ("words", "tea milk"),
        ("period", "tea milk"),
        ("whitespace", "tea\tmilk"),
    ],
)
@pytest.mark.parametrize("phrases", [None, ["milk tea", "tea milk poetry"]])
def test_several_words_are_not_taken_for_a_rare_or_mistyped_one(tokenizer, typed, phrases):
    text = "teamilk teamilk rare"
    message = error_for(typed, text, tokenizer=tokenizer, min_count=2, phrases=phrases)
    assert "read as 2 words: 'tea milk'" in message
    assert "--phrases" in message
    assert "`cooc index`" in message
    assert "--min-count" not in message
    assert "Did you mean" not in message


@pytest.mark.parametrize(
    "options", [{"tokenizer": "period"}, {"tokenizer": "words", "phrases": ["Milk-poetry"]}]
)
def test_what_would_be_one_token_is_missing_as_any_word_is(options):
    message = error_for("milk-poetry", min_count=2, **options)
    assert "--min-count 2 may have dropped it" in message
    assert "--phrases" not in message


def test_imported_vectors_cannot_be_built_again():
    Path("v.txt").write_text("tea 1 0\nmilk 0 1\n", "utf-8")
    with pytest.raises(cooc.WordError, match=r"2 words: 'tea milk'\. Ask for one at a time"):
        cooc.similar(cooc.import_vectors("v.txt"), "tea milk")
