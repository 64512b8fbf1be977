import random
from pathlib import Path

import numpy as np
import pytest
from spaces import space_of
from support import gensim, refusal, rows, run

import cooc
from cooc.query.benchmark_files import Benchmark, read_benchmark


@pytest.fixture
def peer(prose_vectors):
    cooc.export(prose_vectors, "word2vec", "vectors.txt")
    return gensim("models").KeyedVectors.load_word2vec_format("vectors.txt")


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


def test_precision_agrees_with_similar(prose_vectors):
    dice, lines, hits = random.Random(0), ["zebra\tclass", "class\tzebra"], 0
    for word in prose_vectors.words[:30] * 2:
        near = [row.word for row in cooc.similar(prose_vectors, word, top=20)]
        relatives = dice.sample(near, 7)
        hits += len(set(relatives) & set(near[:10]))
        lines.append(f"{word}\t{' '.join(relatives).upper()} zebra")
    Path("lists.tsv").write_text("\n".join(lines), "utf-8")
    found = cooc.evaluate(prose_vectors, "lists.tsv")
    assert found[1:] == ("precision@10", pytest.approx(hits / 600, abs=1e-6), 60, 62)


def test_a_word_without_a_vector_is_unknown():
    space = space_of(np.array([[1, 0], [1, 1], [-1, 1], [0, 0], [-1, -1]]), "svd")
    for content, score, used in [
        ("w0 w1 9\nw0 w2 1\nw0 w3 10", 1, 2),
        ("w0 w1 w2 w4\nw0 w1 w2 w3", 1, 1),
        ("w0\tw1 w3\nw3\tw0 w1", 0.1, 1),
    ]:
        Path("items.txt").write_text(content, "utf-8")
        assert cooc.evaluate(space, "items.txt")[2:4] == (score, used)


def read(content, columns=None):
    Path("items.csv").write_bytes(content.encode())
    return read_benchmark("items.csv", "utf-8", columns and columns.split(","))


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("you i 9.5\nyou and 1\n1990 zebra 3\n", None),
        ("id,word1,word2,score\nq1,you,i,9.5\nq2,you,and,1\nq3,1990,zebra,3\n", None),
        ("id,a,b,x\n17,you,i,9.5\n4,you,and,1\n9,1990,zebra,3\n", None),
        ("\ufeffWord 1,Word 2,Human (mean)\r\nyou,i,9.5\r\n,,\r\nyou,and,1\r\n1990,zebra,3", None),
        ("Ratings of 3 pairs\n\nword1;word2;score\nyou;i;9,500\nyou;and;1\n1990;zebra;3\n", None),
        ("# note\rw1 w2 POS score sd\ryou i N 9.5 0\ryou and N 1 5\r1990 zebra N 3 1", None),
        ("Word 1,Word 2,Human (mean),1,2\nyou,i,9.5,9,10\nyou,and,1,1,1\n1990,zebra,3,2,4", None),
        ('"","a","b","x"\n"1","you","i","9.5"\n"2","you","and",1\n"3","1990","zebra",3\n', None),
        ("0,you,i,9.5\n1,you,and,1\n2,1990,zebra,3\n3,,,\n", None),
        ("similarity,word1,word2\n9.5,you,i\n1,you,and\n3,1990,zebra\n", None),
        ("word2,word1,x\ni,you,9.5\nand,you,1\nzebra,1990,3\n", None),
        ("s\tyou\ti\t9.5\ns\tyou\tand\t1\nr\t1990\tzebra\t3\n", "2,3,4"),
        ("a,b,r1,Mean\nyou,i,0,9.5\nyou,and,5,1\n1990,zebra,,3\n", "1,2,4"),
        ("Title\na,b,r1,Mean\nyou,i,0,9.5\nyou,and,5,1\n1990,zebra,,3\n", "A, b,mean"),
    ],
)  # fmt: skip
def test_layouts_of_ratings(content, columns):
    items = [["you", "i"], ["you", "and"], ["1990", "zebra"]]
    assert read(content, columns) == Benchmark("pairs", items, [9.5, 1, 3])


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (": royalty\nman king woman queen\n: verbs\ngo went do did\n", None),
        ("a,b,c,d\nman,king,woman,queen\ngo,went,do,did\n", None),
        ("type,word1,word2,word3,word4\nx,man,king,woman,queen\ny,go,went,do,did\n", None),
        ("x,man,king,woman,queen\ny,go,went,do,did\n", "2,3,4,5"),
        ("p,q,r,s,type\nman,king,woman,queen,x\ngo,went,do,did,y\n", "p,q,r,s"),
    ],
)
def test_layouts_of_analogies(content, columns):
    items = [["man", "king", "woman", "queen"], ["go", "went", "do", "did"]]
    assert read(content, columns) == Benchmark("analogies", items, [])


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("cat\tdog pet\nsun\tstar\n", None),
        ('Word,Relatives\ncat,"dog, pet"\nsun,star\n', None),
        ("noun\tcat\tdog pet\nnoun\tsun\tstar\n", "2,3"),
    ],
)
def test_layouts_of_lists(content, columns):
    items = [["cat", "dog", "pet"], ["sun", "star"]]
    assert read(content, columns) == Benchmark("lists", items, [])


@pytest.mark.parametrize(
    "content",
    [
        "word1,word2,rater1,rater2,mean\ncat,dog,6,8,7\nsun,pen,1,2,1.5\n",
        "word1,word2,similarity,relatedness\ncat,dog,6,8\nsun,pen,1,2\n",
        "s\tcat\tdog\t7\nr\tsun\tpen\t1\n",
        "cat dog 7 0.5\nsun pen 1 0.2\n",
        "17,cat,dog,7\n4,sun,pen,1\n",
        "royalty,man,king,woman,queen\nverbs,go,went,do,did\n",
    ],
)
def test_a_doubt_asks_for_columns(content):
    with pytest.raises(cooc.DataError, match=r"more than one way.*columns=, as in '\d"):
        read(content)


@pytest.mark.parametrize(
    ("content", "columns", "cause"),
    [
        ("you i 1\nyou and 2\nyou say\n", None, "line 3"),
        ("a,b,score\nyou,i,n/a\nyou,and,2\nyou,say,3\n", None, "line 2"),
        ("a,b,score\nyou,i,\nyou,and,2\nyou,say,3\n", None, "line 2"),
        ("word1,word2,score\nyou,i,high\nyou,and,low\n", None, "neither"),
        ("you,i,1\nyou,and,2,5\nyou,say,3\n", None, "line 2"),
        ("you i 1\n" * 20 + "you,i,1\n" * 30, None, "line 11"),
        ("p q r s\np q r s t\np q r s\n", None, "line 2"),
        ("sister\tbrother\tmother\nhouse\troom\n", None, "line 1: expected a word, one tab"),
        ("you 12\ni 7\n", None, "neither rated pairs"),
        ("", None, "neither"),
        ("", "1,2,3", "neither"),
        ("a,b,c\nyou,i,1\n", "a,b,mean", "no header.*mean.*1 'a', 2 'b'"),
        ("you,i,1\n", "1,2,4", "no column 4"),
        ("you,i,1\nyou,and,2\n", "1,3,2", "line|neither"),
    ],
)
def test_unreadable_benchmarks(content, columns, cause):
    with pytest.raises(cooc.DataError, match=cause):
        read(content, columns)


@pytest.mark.parametrize("columns", ["1", "1,1,3", "0,1,2", [1, 2, 3, 4, 5]])
def test_senseless_columns(hello, columns):
    Path("pairs.txt").write_text("you i 1\n", "utf-8")
    with pytest.raises(cooc.UsageError, match="columns="):
        cooc.evaluate(hello, "pairs.txt", columns=columns)


def test_no_coverage_gives_no_score(hello):
    for content in ("cat dog 1\nowl hen 2", "cat cats dog dogs", "cat\tdog owl"):
        Path("unknown.txt").write_text(content, "utf-8")
        assert cooc.evaluate(hello, "unknown.txt")[2:4] == (None, 0)


def test_the_command(hello_file):
    Path("pairs.txt").write_text("s You I 9\ns you and 1\ns you zebra 3\n", "utf-8")
    assert "--columns, as in '2,3,4'" in refusal("evaluate", hello_file, "pairs.txt")
    assert rows("evaluate", hello_file, "pairs.txt", "--columns", "2,3,4") == [
        ["pairs.txt", "spearman", "1.000000", "2", "3"]
    ]


def test_one_unknown_benchmark_among_a_hundred(hello_file):
    Path("known.txt").write_text("you i 9\nyou and 1\n", "utf-8")
    Path("unknown.txt").write_text("cat dog 9\nowl hen 1\n", "utf-8")
    files = ["known.txt"] * 99 + ["unknown.txt"]
    done = run("evaluate", hello_file, *files, "--format", "table", status=1)
    assert done.stdout.count("spearman") == 100
    assert "No item of unknown.txt" in done.stderr
