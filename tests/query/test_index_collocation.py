"""`collocates`, `compare` and `drift` on an index."""

import csv
import math
import os
import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures
from support import refusal, rows, run, windows

import cooc


def indexed(documents, name="corpus", **options):
    """An index of (year, text) rows."""
    with open(f"{name}.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("year", "text"), *documents])
    return cooc.index(f"{name}.csv", output=f"{name}.npz", **options)


def naive_collocates(documents, query, window):
    """For each word: its logDice, count, expected count, frequency and documents."""
    counts, found_in, matches = Counter(), defaultdict(set), 0
    for number, tokens in enumerate(documents):
        for start in range(len(tokens)):
            stop = start + len(query)
            if tokens[start:stop] == query:
                matches += 1
                for word in tokens[max(0, start - window[0]) : start] + tokens[stop:][: window[1]]:
                    counts[word] += 1
                    found_in[word].add(number)
    frequency = Counter(token for tokens in documents for token in tokens)
    return {
        word: (
            14 + math.log2(2 * count / (matches + frequency[word])),
            count,
            counts.total() * frequency[word] / frequency.total(),
            frequency[word],
            len(found_in[word]),
        )
        for word, count in counts.items()
    }


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(1, 2), st.text("abcd", min_size=1, max_size=15)), max_size=6),
    st.sampled_from(["a", "a b"]),
    windows,
    st.integers(1, 2),
    st.sampled_from([None, ["c"]]),
)
def test_against_a_naive_scan(documents, query, window, min_docs, stopwords):
    documents = [(year, " ".join(text)) for year, text in [*documents, (1, "dabd"), (2, "abb")]]
    options = {"window": window, "where": "year=1", "min_docs": min_docs, "stopwords": stopwords}
    found = cooc.collocates(indexed(documents), query, **options)
    chosen = [text.split() for year, text in documents if year == 1]
    expected = {
        word: numbers
        for word, numbers in naive_collocates(chosen, query.split(), window).items()
        if numbers[-1] >= min_docs and word not in (stopwords or ())
    }
    assert {row.word for row in found} == set(expected)
    for row in found:
        assert row[3:] == pytest.approx(expected[row.word], abs=1e-6)


@pytest.mark.parametrize("boundary", ["file", "paragraph", "sentence"])
def test_counts_and_logdice_are_the_matrixs(prose_text, boundary):
    index, options = indexed([(1, prose_text)]), {"window": 3, "boundary": boundary}
    matrix = cooc.build("corpus.csv", tokenizer="words", **options)
    ours = cooc.collocates(index, "class", top=10**6, **options)
    assert [row[:5] for row in ours] == [
        row[:5] for row in cooc.collocates(matrix, "class", top=10**6)
    ]


def test_neighbours_score_as_in_nltk(prose_text):
    index = indexed([(1, prose_text + " end")], tokenizer="whitespace")
    finder = BigramCollocationFinder.from_words(f"{prose_text} end".lower().split())
    for measure, formula in [
        ("pmi", BigramAssocMeasures.pmi),
        ("t-score", BigramAssocMeasures.student_t),
        ("jaccard", BigramAssocMeasures.jaccard),
        ("log-likelihood", BigramAssocMeasures.likelihood_ratio),
    ]:
        found = cooc.collocates(index, "class", window=(0, 1), measure=measure, top=10**6)
        assert len(found) > 20
        for row in found:
            theirs = finder.score_ngram(formula, "class", row.word)
            assert abs(row.score) == pytest.approx(abs(theirs), abs=1e-6)


@pytest.fixture
def adjectives():
    texts = ["strong tea"] * 5 + ["powerful engine"] * 5 + ["strong man", "powerful man"] * 4
    texts += [". ".join(["strong smell"] * 9), "powerful smell", "other words " * 200]
    return indexed([(1900, text) for text in texts])


def test_compare_on_an_index(adjectives):
    def contrasts(**options):
        found = cooc.compare(adjectives, "strong", "powerful", window=(0, 1), **options)
        return [(row.side, row.context, row.count_a, row.count_b) for row in found]

    man, tea, engine = ("both", "man", 4, 4), ("a", "tea", 5, 0), ("b", "engine", 0, 5)
    assert contrasts() == [man, ("a", "smell", 9, 1), tea, engine]
    assert contrasts(min_docs=2) == [man, tea, engine]
    assert contrasts(min_docs=5) == [tea, engine]


def test_a_query_with_no_neighbours_has_no_contexts(adjectives):
    assert cooc.collocates(adjectives, "tea", window=(0, 1)) == []
    assert cooc.compare(adjectives, "tea", "man", window=(0, 1)) == []
    assert [row.side for row in cooc.compare(adjectives, "tea", "powerful", window=(0, 1))] == [
        "b"
    ] * 3


def test_the_command_has_two_more_columns_and_goes_on_after_an_unknown_word(adjectives):
    done = run("collocates", "corpus.npz", "teas", "tea", "--format", "csv", status=1)
    assert "Did you mean tea" in done.stderr
    head, row = done.stdout[1:].splitlines()
    assert head == "query,rank,word,score,count,expected,frequency,documents"
    assert row.startswith("tea,1,strong,") and row.endswith(",18,5")


def test_an_ordinary_query_imports_nothing_heavy(adjectives):
    command = [sys.executable, "-X", "importtime", "-m", "cooc", "collocates", "corpus.npz", "tea"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "numpy" in imported
    assert not imported & {"scipy", "numpy.ma", "llvmlite", "regex", "rich", "networkx"}


@pytest.mark.parametrize("option", [["--window", 2], ["--where", "year=1"], ["--min-docs", 2]])
def test_a_matrix_refuses_what_only_an_index_can_do(hello_file, option):
    assert f"{option[0]} needs an index" in refusal(
        "collocates", hello_file, "you", *option, status=2
    )


def novels():
    """`engine` changes its company in 1900. So does `mary`, whose home is one book of each age."""
    choose = random.Random(0).choice
    for year in [*range(1800, 1808), *range(1900, 1908)]:
        lines = []
        for noun in ["engine", "mary", *(f"noun{number}" for number in range(12))]:
            habits = random.Random(noun + str(year // 100) * (noun in ("engine", "mary")))
            company = [f"word{number}" for number in habits.sample(range(20), 4)]
            times = 30 if noun != "mary" else 300 if year % 100 == 0 else 2
            lines += [f"{choose(company)} {noun} {choose(company)}" for _ in range(times)]
        yield year, "\n".join(lines)


OPTIONS = {"window": 1, "boundary": "line", "top": 100}


def test_drift_leaves_out_a_word_that_is_in_every_book_but_common_in_one():
    index = indexed(novels())
    found = cooc.drift(index, where="year<1900", **OPTIONS)
    assert found[0].word == "engine" and found[0].score > 0.4
    assert "mary" not in {word for row in found for word in [row.word, *row.old[:1], *row.new[:1]]}
    assert "mary" not in {
        row.word for row in cooc.drift(index, where="year<1900", min_docs=8, **OPTIONS)
    }
    [named] = cooc.drift(index, words="mary", where="year<1900", **OPTIONS)
    assert named.score > 0.4
    with pytest.raises(cooc.DataError, match=r"spread over.*corpus.npz \(year<1900\).*min_docs="):
        cooc.drift(index, where="year<1900", min_docs=9, **OPTIONS)


def test_with_no_spread_required_drift_is_that_of_the_matrices():
    documents = list(novels())
    options = {"tokenizer": "words", "window": 1, "boundary": "line", "stopwords": ["word3"]}
    old, new = (
        cooc.build(documents=[text for _, text in part], **options)
        for part in (documents[:8], documents[12:])
    )
    expected = cooc.drift(old, new, top=100)
    assert {row.word for row in expected[:2]} == {"engine", "mary"}
    options = {**OPTIONS, "min_docs": 1, "stopwords": iter(["word3"])}
    found = cooc.drift(
        indexed(documents[:8], "a"), indexed(documents[8:], "b"), against="year>=1904", **options
    )
    assert [row[:4] for row in found] == [row[:4] for row in expected]


def test_the_command_takes_one_index_or_two_and_leaves_no_file_behind(monkeypatch):
    documents = list(novels())
    indexed(documents), indexed(documents[:8], "a"), indexed(documents[8:], "b")
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", os.path.abspath("temporary"))
    one = "drift", "corpus.npz", "engine", "--where", "year<1900", "--against", "year>=1900"
    assert rows(*one)[0][:3] == rows("drift", "a.npz", "b.npz", "engine")[0][:3]
    head = run(*one, "--format", "table").stdout.splitlines()[1].replace("│", " ").split()
    assert head[3:] == ["year<1900", "year>=1900"]
    assert list(Path("temporary").iterdir()) == []
    assert "--where" in refusal("drift", "corpus.npz", status=2)
