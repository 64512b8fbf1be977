import csv
import io
import json
import math
import random
from itertools import permutations

import numpy as np
import pytest
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures
from scipy.stats import chi2_contingency
from support import rows, run

import cooc
from cooc.model.measures import MEASURES


def by_line(lines, **options):
    return cooc.build(lines=lines, boundary="line", **options)


def scores(space, word, **options):
    return {row.word: row.score for row in cooc.collocates(space, word, top=10**6, **options)}


@pytest.mark.parametrize("options", [{"window": (0, 2)}, {"window": 3, "weights": "linear"}])
def test_a_window_matrix_is_its_own_table_but_for_logdice_and_jaccard(prose_text, options):
    counts = cooc.build(lines=[prose_text], min_count=100, **options)
    matrix, query = counts.matrix.toarray().astype(float), counts.id("class")
    found = {measure: scores(counts, "class", measure=measure) for measure in MEASURES}
    collocates = cooc.collocates(counts, "class", top=1000)
    assert len(collocates) == np.count_nonzero(matrix[query]) > 20
    for row in collocates:
        context = counts.id(row.word)
        together, margins = matrix[query, context], (matrix[query].sum(), matrix[:, context].sum())
        pairs = together, margins, matrix.sum()
        frequencies = together, counts.counts[[query, context]], counts.counts.sum()
        assert row[4:] == pytest.approx((together, math.prod(margins) / matrix.sum()), abs=1e-6)
        expected = {
            "pmi": BigramAssocMeasures.pmi(*pairs),
            "t-score": BigramAssocMeasures.student_t(*pairs),
            "logdice": 14 + math.log2(BigramAssocMeasures.dice(*frequencies)),
            "jaccard": BigramAssocMeasures.jaccard(*frequencies),
        }
        assert {name: found[name][row.word] for name in expected} == pytest.approx(
            expected, abs=1e-6
        )


def test_logdice_of_neighbours_is_that_of_nltks_own_counts(prose_text):
    counts = cooc.build(lines=[prose_text], tokenizer="whitespace", window=(0, 1))
    finder = BigramCollocationFinder.from_words(prose_text.lower().split())
    dice = finder.score_ngrams(BigramAssocMeasures.dice)
    expected = {b: 14 + math.log2(value) for (a, b), value in dice if a == "class"}
    assert scores(counts, "class") == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("window", [1, 5, (0, 3)])
@pytest.mark.parametrize("stopwords", [None, ["the"]])
def test_words_that_are_always_together_score_14(window, stopwords):
    text = " ".join(f"the hong kong the {'far ' * 12} w{number}" for number in range(20))
    counts = cooc.build(lines=[text], window=window, stopwords=stopwords)
    assert scores(counts, "hong")["kong"] == 14
    assert scores(counts, "hong", measure="jaccard")["kong"] == 1


def test_whole_units_are_the_table():
    choose = random.Random(0).choices
    baskets = [choose("abcdefg", weights=range(1, 8), k=size % 6 + 1) for size in range(200)]
    counts = by_line([" ".join(basket) for basket in baskets], window="whole")
    for a, b in permutations("abg", 2):
        has_a, has_b = (np.array([word in basket for basket in baskets]) for word in (a, b))
        table = (has_a & has_b).sum(), (has_a.sum(), has_b.sum()), len(baskets)
        expected = {
            "jaccard": (has_a & has_b).sum() / (has_a | has_b).sum(),
            "logdice": 14 + math.log2(BigramAssocMeasures.dice(*table)),
            "pmi": BigramAssocMeasures.pmi(*table),
            "t-score": BigramAssocMeasures.student_t(*table),
        }
        found = {name: scores(counts, a, measure=name)[b] for name in expected}
        assert found == pytest.approx(expected, abs=1e-6)
        g2 = abs(scores(counts, a, measure="log-likelihood")[b])
        assert g2 == pytest.approx(BigramAssocMeasures.likelihood_ratio(*table), abs=1e-6)


@pytest.fixture(scope="module")
def machines():
    lines = ["machine once", *["machine twice"] * 2, *["sewing machine"] * 3, *["sewing box"] * 90]
    return by_line([*lines, *["other words"] * 2000])


@pytest.mark.parametrize("measure", MEASURES)
def test_thin_pairs_come_after_attested_ones(machines, measure):
    assert next(iter(scores(machines, "machine", measure=measure))) == "sewing"


def test_min_pairs_ranks_by_score_alone(machines):
    assert list(scores(machines, "machine")) == ["sewing", "twice", "once"]
    assert list(scores(machines, "machine", min_pairs=1)) == ["twice", "once", "sewing"]
    assert list(scores(machines, "machine", min_pairs=2)) == ["twice", "sewing"]
    assert scores(machines, "machine", min_pairs=4) == {}


def test_min_pairs_of_one_keeps_a_weighted_count_below_one():
    counts = cooc.build(lines=["a b c"], window=2, weights="harmonic")
    assert [row.count for row in cooc.collocates(counts, "a", min_pairs=1)] == [1, 0.5]


def test_the_textbook_keeps_its_order(hello):
    assert list(scores(hello, "say")) == ["you", "goodbye", "i", "hello"]


def test_a_pair_rarer_than_chance_has_a_negative_log_likelihood_and_comes_last():
    run("build", "-", stdin=b"la la la di")
    found = rows("collocates", "matrix.npz", "la", "--measure", "log-likelihood")
    assert found[-1][2:4] == ["la", "-0.402710"]


@pytest.mark.parametrize("measure", MEASURES)
def test_a_matrix_of_one_cell(measure):
    [row] = cooc.collocates(cooc.build(lines=["a a a"], window=2), "a", measure=measure)
    assert math.isfinite(row.score)


def test_g2_is_a_test_on_plain_counts_and_not_on_weighted_ones():
    """In shuffled text, a valid test passes 5% of pairs. The manual says no more than this."""
    text = " ".join(random.Random(0).choices([f"w{number}" for number in range(70)], k=60_000))

    def passing(weights):
        counts = cooc.build(lines=[text], window=5, weights=weights)
        found = cooc.collocates(counts, counts.words, measure="log-likelihood", top=100)
        return np.mean([abs(row.score) > 3.84 for row in found if row.query != row.word])

    assert 0.035 < passing("flat") < 0.065
    assert passing("harmonic") < 0.02


@pytest.mark.parametrize("command", [["collocates", "you"], ["compare", "you", "i"]])
def test_weighted_counts_are_called_so(hello_file, command):
    run("build", "-", "--window", 2, "--weights", "harmonic", "-o", "w.npz", stdin=b"you say i say")
    weighted = run(command[0], "w.npz", *command[1:], "--format", "table")
    assert "weighted count" in weighted.stdout
    assert "no score is a test of significance" in weighted.stderr
    plain = run(command[0], hello_file, *command[1:], "--format", "table")
    assert "weighted" not in plain.stdout + plain.stderr


@pytest.fixture(scope="module")
def adjectives():
    lines = ["strong tea"] * 20 + ["powerful engine"] * 20 + ["strong man", "powerful man"] * 9
    lines += [f"strong rare{n}" for n in range(30)] + ["hot tea", "big engine"] * 2000
    return by_line(lines + ["other words"] * 20_000)


def test_compare_puts_telling_contexts_before_rare_ones(adjectives):
    found = cooc.compare(adjectives, "strong", "powerful", top=1)
    assert [row[:2] for row in found] == [("both", "man"), ("a", "tea"), ("b", "engine")]
    assert found[1][2:] == pytest.approx((14 + math.log2(2 * 20 / (59 + 2020)), 0, 20, 0))
    assert [row[4:] for row in found] == [(9, 9), (20, 0), (0, 20)]


def test_compare_follows_its_stated_rules(prose_text):
    counts = cooc.build(lines=[prose_text], tokenizer="words", window=3, min_count=20)
    both = [
        {row.word: row for row in cooc.collocates(counts, w, top=10**6)} for w in ("class", "list")
    ]
    sizes = [sum(row.count for row in found.values()) for found in both]
    expected = {"both": [], "a": [], "b": []}
    for word in (word for word in counts.words if word in both[0] or word in both[1]):
        count = [found[word].count if word in found else 0 for found in both]
        score = [found[word].score if word in found else 0 for found in both]
        attracted = [word in found and found[word].count > found[word].expected for found in both]
        table = [count, np.subtract(sizes, count)]
        g2 = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        leans = [count[i] / sizes[i] > 2 * count[1 - i] / sizes[1 - i] for i in (0, 1)]
        clear = [leans[i] and count[i] > 2 and g2 > 3.84 for i in (0, 1)]
        if all(attracted) and not any(clear):
            expected["both"].append((min(count) <= 2, -min(score), word))
            continue
        for i, side in enumerate("ab"):
            if attracted[i] and leans[i]:
                expected[side].append((not clear[i], -score[i], word))
    found = cooc.compare(counts, "class", "list", top=10**6)
    for side, entries in expected.items():
        words = [entry[2] for entry in sorted(entries, key=lambda entry: entry[:2])]
        assert [row.context for row in found if row.side == side] == words != []


def test_a_table_names_the_words_and_machine_formats_keep_their_columns(adjectives):
    cooc.save(adjectives, "m.npz")
    command = "compare", "m.npz", "strong", "powerful", "--top", 1, "--format"
    lines = run(*command, "table").stdout.splitlines()
    head, *body = (
        [cell.strip() for cell in line.split("│")[1:-1]] for line in lines if "│" in line
    )
    assert head[2:] == ["strong logDice", "count", "powerful logDice", "count"]
    assert [row[0] for row in body] == ["both", "strong", "powerful"]
    columns = ["side", "context", "score_a", "score_b", "count_a", "count_b"]
    assert next(csv.reader(io.StringIO(run(*command, "csv").stdout[1:]))) == columns
    records = list(map(json.loads, run(*command, "json").stdout.splitlines()))
    assert [record["side"] for record in records] == ["both", "a", "b"]


@pytest.mark.parametrize(
    ("command", "questions"), [("collocates", b"zebra\nyou\n"), ("compare", b"zebra i\nyou i\n")]
)
def test_separate_ends_every_answer(hello_file, command, questions):
    done = run(command, hello_file, "-", "--separate", "--top", 1, stdin=questions, status=1)
    assert done.stdout.startswith("\n") and done.stdout.endswith("\n\n")
    assert done.stdout.splitlines().count("") == 2


@pytest.mark.parametrize(
    "ask",
    [
        lambda space: cooc.collocates(space, "you"),
        lambda space: cooc.compare(space, "you", "i"),
        lambda space: cooc.drift(space, space),
    ],
)
def test_the_wrong_kind_of_file_is_told_how_to_make_the_right_one(hello, ask):
    with pytest.raises(cooc.DataError, match=r"needs counts.*holds SVD vectors.*`cooc build`"):
        ask(cooc.svd(hello))
