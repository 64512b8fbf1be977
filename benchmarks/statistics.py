"""`collocates`, `compare`, `drift` and `plot`."""

import sys
from argparse import Namespace
from pathlib import Path

import networkx

import cooc as api
from benchmarks import corpora
from benchmarks.counting import MAIN
from benchmarks.measuring import Command, cooc, heading, peer, race, report, require


def run(inputs: Namespace) -> None:
    heading("Collocates, drift and pictures")
    cooc("build", inputs.corpus, *MAIN, "-o", "counts.npz")()
    vocabulary = api.load("counts.npz").vocabulary
    common = [word for word in vocabulary.words_at(vocabulary.commonest(1000)) if word.isalpha()]
    _on_a_matrix(*common[-2:])
    _on_an_index(inputs.corpus, common[-1])
    _drift(inputs.corpus, common[100:110])  # Only the 500 commonest words are drift's contexts.
    _network(inputs.corpus)


def _rows(path: str) -> list[list[str]]:
    return [line.split("\t") for line in Path(path).read_text("utf-8").split("\n")[:-1]]


def _on_a_matrix(word: str, other: str) -> None:
    ours, theirs = race(
        cooc("collocates", "counts.npz", word, stdout="ours.tsv"),
        peer("collocates", "counts.npz", 10, word, stdout="theirs.tsv"),
    )
    same = [row[2:] for row in _rows("ours.tsv")] == [row[1:] for row in _rows("theirs.tsv")]
    require(same, "the collocates")
    report("`collocates` on counts", ours, "SciPy script", theirs, 2)

    # The peer only scores both words' contexts. It does not sort them into sides.
    ours, theirs = race(
        cooc("compare", "counts.npz", word, other, stdout="ours.tsv"),
        peer("collocates", "counts.npz", 10, word, other),
    )
    peer("collocates", "counts.npz", 10**9, word, other, stdout="theirs.tsv")()
    known = {(query, context): score for query, context, score, *_ in _rows("theirs.tsv")}
    for _, context, *scores, _, _ in _rows("ours.tsv"):
        expected = [known.get((query, context), "0.000000") for query in (word, other)]
        require(scores == expected, f"the scores of {context}")
    report("`compare` on counts", ours, "SciPy script", theirs, 2)


def _on_an_index(corpus: Path, word: str) -> None:
    """`counts.npz` has the same tokenizer and windows, so it must hold the same counts."""
    cooc("index", corpus, "--tokenizer", "period", "-o", "corpus.npz")()
    ours, floor = race(
        cooc("collocates", "corpus.npz", word, "--boundary", "line", stdout="ours.tsv"),
        Command((sys.executable, "-c", "import numpy, click")),
    )
    cooc("collocates", "counts.npz", word, "--top", 10**9, stdout="theirs.tsv")()
    known = {row[2]: row[3:5] for row in _rows("theirs.tsv")}
    agreeing = [row for row in _rows("ours.tsv") if known.get(row[2]) == row[3:5]]
    pruned = [row for row in _rows("ours.tsv") if row[2] not in known]
    require(agreeing and len(agreeing) + len(pruned) == 10, "the index's collocates")
    report("`collocates` on an index", ours, "importing NumPy and click", floor, 1 / 1.5)


def _drift(corpus: Path, contexts: list[str]) -> None:
    """The two methods score differently, so they must agree on a word whose change is planted."""
    halves = corpora.split(corpus, 2)
    for half, its_contexts in zip(halves, [contexts[:5], contexts[5:]], strict=True):
        with half.open("a", encoding="utf-8") as file:
            file.writelines(f"\n{its_contexts[n % 5]} plantedword" for n in range(2000))
        cooc("build", half, *MAIN, "-o", f"{half.stem}.npz")()
    files = [f"{half.stem}.npz" for half in halves]
    ours, theirs = race(
        cooc("drift", *files, stdout="ours.tsv"), peer("drift", *files, stdout="theirs.tsv")
    )
    require("plantedword" in [row[1] for row in _rows("ours.tsv")], "cooc misses the change")
    require(["plantedword"] in _rows("theirs.tsv"), "the peer misses the change")
    report("`drift` between halves", ours, "SciPy script, by PPMI cosine", theirs, 2)


def _network(corpus: Path) -> None:
    text = corpora.split(corpus, 4)[0]
    whole = "--tokenizer", "whitespace", "--window", "whole", "--boundary", "line"
    count = cooc("build", text, *whole, "--max-vocab", 1000, "-o", "units.npz")
    draw = cooc("plot", "units.npz", "--kind", "network", "-o", "ours.png")
    ours, theirs = race(
        lambda: count() + draw(), peer("network", text, "theirs.png", stdout="theirs.tsv")
    )
    cooc("export", "units.npz", "--to", "graphml", "--top", 60, "-o", "network.graphml")()
    graph = networkx.read_graphml("network.graphml")
    pairs = {frozenset(graph.nodes[node]["label"] for node in edge) for edge in graph.edges}
    require(pairs == set(map(frozenset, _rows("theirs.tsv"))), "the network's pairs")
    report("From text to a network's picture", ours, "scikit-learn, NetworkX", theirs, 2)
