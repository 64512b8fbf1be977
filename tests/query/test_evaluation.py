import random
from pathlib import Path

import pytest
from gensim.models import KeyedVectors
from support import rows

import cooc


@pytest.fixture
def peer(prose_vectors):
    cooc.export(prose_vectors, "word2vec", "vectors.txt")
    return KeyedVectors.load_word2vec_format("vectors.txt")


def test_spearman_agrees_with_gensim(prose_vectors, peer):
    dice, words = random.Random(0), [*prose_vectors.words[:60], "zebra"]
    lines = ["\t".join([*dice.sample(words, 2), str(dice.randint(0, 9))]) for _ in range(300)]
    Path("pairs.tsv").write_text("\n".join(lines), "utf-8")
    _, spearman, unknown_percent = peer.evaluate_word_pairs("pairs.tsv")
    found = cooc.evaluate(prose_vectors, "pairs.tsv")
    assert found.score == pytest.approx(spearman.statistic, abs=1e-5)
    assert (found.used, found.total) == (round(300 - 3 * unknown_percent), 300)


def test_accuracy_agrees_with_gensim(prose_vectors, peer):
    dice, lines = random.Random(0), [": made up"]
    for _ in range(200):
        a, b, c = dice.sample(peer.index_to_key[:520], 3)
        answer, _ = dice.choice(peer.most_similar([b, c], [a], topn=2, restrict_vocab=500))
        lines.append(f"{a} {b} {c} {answer}".upper())
    Path("questions.txt").write_text("\n".join(lines), "utf-8")
    accuracy, sections = peer.evaluate_word_analogies("questions.txt", restrict_vocab=500)
    found = cooc.evaluate(prose_vectors, "questions.txt", max_vocab=500)
    assert 0.3 < found.score == pytest.approx(accuracy, abs=1e-6)
    assert found.used == len(sections[-1]["correct"] + sections[-1]["incorrect"]) < 200


@pytest.mark.parametrize(
    "content",
    [
        "you i 9.5\nyou and 1\nyou zebra 3\n",
        "id,word1,word2,score\nq1,you,i,9.5\nq2,you,and,1\nq3,you,zebra,3\n",
        "\ufeffWord 1,Word 2,Human (mean)\r\nYou,I,9.5\r\n,,\r\nyou,and,1\r\nyou,zebra,3",
        "Ratings of 3 pairs\n\nword1;word2;score\nyou;i;9,5\nyou;and;1\nyou;zebra;3\n",
        "# note\ra\tb\tPOS\tscore\tsd\ryou\ti\tN\t9.5\t0\ryou\tand\tN\t1\t5\ryou\tzebra\tN\t3\t1",
        '"","a","b","score"\n"1","you","i","9.5"\n"2","you","and","1"\n"3","you","zebra","3"\n',
    ],
)
def test_layouts(hello_file, content):
    Path("pairs.csv").write_bytes(content.encode())
    assert rows("evaluate", hello_file, "pairs.csv") == [
        ["pairs.csv", "spearman", "1.000000", "2", "3"]
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("you i 1\nyou and 2\nyou say\n", "line 3"),
        ("a,b,score\nyou,i,n/a\nyou,and,2\nyou,say,3\n", "line 2"),
        ("you i 1\n" * 20 + "you,i,1\n" * 30, "line 11"),
        ("just words\n", "neither rated pairs"),
        ("", "neither"),
    ],
)
def test_unreadable_benchmarks(hello, content, cause):
    Path("pairs.txt").write_text(content)
    with pytest.raises(cooc.DataError, match=cause):
        cooc.evaluate(hello, "pairs.txt")


def test_no_coverage_gives_no_score(hello):
    for content in ("cat dog 1\nowl hen 2", "cat cats dog dogs"):
        Path("unknown.txt").write_text(content)
        assert cooc.evaluate(hello, "unknown.txt")[2:4] == (None, 0)
