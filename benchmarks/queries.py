"""`ppmi`, queries on sparse files, and writing many rows."""

from argparse import Namespace
from filecmp import cmp
from pathlib import Path

from scipy.sparse import load_npz

import cooc as api
from benchmarks import corpora
from benchmarks.agreement import same_matrix, same_neighbours
from benchmarks.counting import MAIN
from benchmarks.measuring import call, cooc, heading, peer, race, report, require
from benchmarks.peers.ppmi import ppmi
from benchmarks.peers.similar import similar


def run(inputs: Namespace) -> None:
    heading("Weighting and queries")
    cooc("build", inputs.corpus, *MAIN, "--close-gaps", "-o", "counts.npz")()
    ours, theirs = race(
        cooc("ppmi", "counts.npz", "-o", "ppmi.npz"), peer("ppmi", "counts.npz", "theirs.npz")
    )
    same_matrix("ppmi.npz", "theirs.npz")
    report("`ppmi`", ours, "SciPy script", theirs, 2, (theirs.megabytes or 0) / 2)
    ours, theirs = race(
        call(lambda: api.ppmi(api.load("counts.npz"))), call(lambda: ppmi(load_npz("counts.npz")))
    )
    report("`ppmi` in Python, not saved", ours, "SciPy", theirs)

    vocabulary = api.load("counts.npz").vocabulary
    words = vocabulary.spell(vocabulary.commonest(10_000)[9::10])
    word, other = words[len(words) // 20], words[len(words) // 20 + 1]
    for work, file, queries, target in [
        ("One query on counts", "counts.npz", [word], 2.5),
        ("One query on PPMI", "ppmi.npz", [word], 2.5),
        ("1,000 queries on PPMI", "ppmi.npz", words, 10),
    ]:
        Path("queries.txt").write_text("\n".join(queries) + "\n", "utf-8")
        ours, theirs = race(
            cooc("similar", file, "-", stdin="queries.txt", stdout="ours.tsv"),
            peer("similar", file, stdin="queries.txt", stdout="theirs.tsv"),
        )
        same_neighbours("ours.tsv", "theirs.tsv")
        report(work, ours, "SciPy script", theirs, target)
    ours, theirs = race(
        call(lambda: api.similar(api.load("ppmi.npz"), word)),
        call(lambda: list(similar("ppmi.npz", [word]))),
    )
    report("Loading and one query in Python", ours, "SciPy", theirs)

    evidence = {
        "`collocates`": cooc("collocates", "counts.npz", "--", word),
        "`compare`": cooc("compare", "counts.npz", "--", word, other),
        "`similar --explain`": cooc("similar", "counts.npz", "--explain", "--", word),
    }
    plain, *timings = race(cooc("similar", "counts.npz", "--", word), *evidence.values())
    for work, timing in zip(evidence, timings, strict=True):
        report(work, timing, "plain `similar`", plain, 1 / 1.5)
    old, new = (
        cooc("build", half, *MAIN, "--close-gaps", "-o", f"{half.stem}.npz")
        for half in corpora.split(inputs.corpus, 2)
    )
    building, ours = race(lambda: old() + new(), cooc("drift", "00000.npz", "00001.npz"))
    report("`drift` between halves", ours, "building them", building, 1)
    _million_rows(inputs.corpus)


def _million_rows(corpus: Path) -> None:
    api.build(
        lines=[f"word{number}" for number in range(10**6)], window=(0, 1), output="million.npz"
    )
    api.svd(api.build(corpus, max_vocab=2000, window=5), dims=50, output="few.npz")
    for work, command, loop in [
        ("`vocab`", ["vocab", "million.npz"], ["vocab", "million.npz"]),
        (
            "`export`",
            ["export", "million.npz", "--to", "pairs", "--output=-"],
            ["pairs", "million.npz"],
        ),
        ("`similar --all`", ["similar", "few.npz", "--all", "--top", 500], ["all", "few.npz", 500]),
    ]:
        ours, theirs = race(
            cooc(*command, stdout="ours.tsv"), peer("write", *loop, stdout="theirs.tsv")
        )
        if loop[0] == "all":
            same_neighbours("ours.tsv", "theirs.tsv")
        else:
            require(cmp("ours.tsv", "theirs.tsv", shallow=False), f"the rows of {work}")
        report(f"A million rows from {work}", ours, "loop of f-strings", theirs, 1)
