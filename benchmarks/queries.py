"""`ppmi`, `similar`, `cosine`, `analogy` and `export`."""

from argparse import Namespace
from filecmp import cmp
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse import load_npz

import cooc as api
from benchmarks.agreement import same_matrix, same_neighbours
from benchmarks.counting import MAIN
from benchmarks.measuring import Command, Timing, call, cooc, heading, peer, race, report, require
from benchmarks.peers.ppmi import ppmi
from benchmarks.peers.similar import similar
from cooc.runtime.resources import usable_cores

_SAMPLE_STEP = 40  # Slow peers answer one query in so many, and that time is scaled up.
_EVERY_ANSWER = "--min-count", 1  # Peers keep no rare word out of their answers.
_OURS, _THEIRS = "ours.tsv", "theirs.tsv"


def run(inputs: Namespace) -> None:
    heading("Weighting and queries")
    cooc("build", inputs.corpus, *MAIN, "--close-gaps", "-o", "counts.npz")()
    _weighting()
    _sparse_queries()
    _all_on_sparse_matrices()

    heading("Queries on vectors")
    cooc("build", inputs.corpus, "--preset", "prose", "-o", "prose.npz")()
    cooc("svd", "prose.npz", "-o", "vectors.npz")()
    words = _save_for_gensim(api.load("vectors.npz"))
    _vector_queries(words)
    _cosines_and_analogies(words)

    heading("Writing")
    _word2vec(words)
    _long_results(inputs.corpus)


def _beside_slow(ours: Command, theirs: Command) -> tuple[Timing, Timing]:
    """A peer that takes seconds runs only once."""
    return race(ours)[0], theirs()


def _write_queries(queries: list[str]) -> str:
    Path("queries.txt").write_text("\n".join(queries) + "\n", "utf-8")
    return "queries.txt"


def _weighting() -> None:
    ours, theirs = race(
        cooc("ppmi", "counts.npz", "-o", "ppmi.npz"), peer("ppmi", "counts.npz", "theirs.npz")
    )
    same_matrix("ppmi.npz", "theirs.npz")
    report("`ppmi`", ours, "SciPy script", theirs, 2, (theirs.megabytes or 0) / 2)
    ours, theirs = race(
        call(lambda: api.ppmi(api.load("counts.npz"))), call(lambda: ppmi(load_npz("counts.npz")))
    )
    report("`ppmi` in Python, not saved", ours, "SciPy", theirs)


def _sparse_queries() -> None:
    vocabulary = api.load("counts.npz").vocabulary
    words = vocabulary.words_at(vocabulary.commonest(10_000)[9::10])
    word = words[len(words) // 20]
    for work, file in [("One query on counts", "counts.npz"), ("One query on PPMI", "ppmi.npz")]:
        ours, theirs = race(
            cooc("similar", file, "-", stdin=_write_queries([word]), stdout=_OURS),
            peer("similar", file, stdin="queries.txt", stdout=_THEIRS),
        )
        same_neighbours(_OURS, _THEIRS)
        report(work, ours, "SciPy script", theirs, 3)

    ours, theirs = _beside_slow(
        cooc("similar", "ppmi.npz", "-", stdin=_write_queries(words), stdout=_OURS),
        peer("similar", "ppmi.npz", stdin="queries.txt", stdout=_THEIRS),
    )
    same_neighbours(_OURS, _THEIRS)
    report(f"{len(words):,} queries on PPMI", ours, "SciPy script", theirs, 10)
    ours, theirs = race(
        call(lambda: api.similar(api.load("ppmi.npz"), word)),
        call(lambda: list(similar("ppmi.npz", [word]))),
    )
    report("Loading and one query in Python", ours, "SciPy", theirs)
    ours, plain = race(
        cooc("similar", "counts.npz", "--explain", "--", word),
        cooc("similar", "counts.npz", "--", word),
    )
    report("`similar --explain`", ours, "plain `similar`", plain, 1 / 1.5)


def _all_on_sparse_matrices() -> None:
    def beside_topn(file: str, step: int) -> tuple[Timing, Timing]:
        ours, theirs = _beside_slow(
            cooc("similar", file, "--all", "--top", 10, stdout=_OURS),
            peer("topn", file, usable_cores(), step, stdout=_THEIRS, times_itself=True),
        )
        same_neighbours(_OURS, _THEIRS)
        return ours, theirs.extended(step)

    ours, theirs = beside_topn("ppmi.npz", _SAMPLE_STEP)
    report("`similar --all` on PPMI", ours, "sparse_dot_topn, scaled", theirs, 2)

    # Either text has about 100,000 distinct words, and five cells for each at a window of 1.
    random = np.random.default_rng(0)
    odds = 1 / np.arange(1, 3_000_000)
    for spread, ids in [
        ("evenly spread", random.integers(0, 110_000, 260_000)),
        ("Zipf", random.choice(len(odds), 280_000, p=odds / odds.sum())),
    ]:
        api.build(lines=[" ".join(f"w{number}" for number in ids)], output="sparse.npz")
        ours, theirs = beside_topn("sparse.npz", 1)
        report(f"`similar --all`, five cells a row, {spread}", ours, "sparse_dot_topn", theirs, 2)


def _save_for_gensim(space: api.Space) -> list[str]:
    """Returns the words that have vectors, the commonest first."""
    ids = space.vocabulary.commonest()
    ids = ids[space.norms[ids] > 0]
    words = space.vocabulary.words_at(ids)
    vectors = KeyedVectors(space.vectors.shape[1])
    vectors.add_vectors(words, space.vectors[ids])
    vectors.save("vectors.kv")
    return words


def _gensim(job: str, *arguments: str) -> Command:
    return peer(
        "keyed_vectors",
        job,
        "vectors.kv",
        *arguments,
        stdin="queries.txt",
        stdout=_THEIRS,
        times_itself=True,
    )


def _vector_queries(words: list[str]) -> None:
    command = "similar", "vectors.npz", "--top", 10, *_EVERY_ANSWER
    queries = _write_queries([words[len(words) // 100]])
    ours, theirs = race(cooc(*command, "-", stdin=queries, stdout=_OURS), _gensim("similar"))
    same_neighbours(_OURS, _THEIRS)
    report("One query on vectors", ours, "gensim", theirs, 4)

    _write_queries(words[::_SAMPLE_STEP])
    ours, theirs = _beside_slow(cooc(*command, "--all", stdout=_OURS), _gensim("similar"))
    same_neighbours(_OURS, _THEIRS)
    theirs = theirs.extended(_SAMPLE_STEP)
    report("`similar --all` on vectors", ours, "gensim loop, scaled", theirs, 20)


def _cosines_and_analogies(words: list[str]) -> None:
    def require_same_scores(work: str) -> None:
        ours, theirs = (
            np.loadtxt(path, usecols=2, comments=None, encoding="utf-8")
            for path in (_OURS, _THEIRS)
        )
        require(ours.shape == theirs.shape and np.allclose(ours, theirs, atol=1e-5), work)

    pair = words[:200][-2:]
    ours, theirs = race(
        cooc("cosine", "vectors.npz", "--", *pair, stdout=_OURS), _gensim("cosine", *pair)
    )
    require_same_scores("the cosines")
    report("`cosine`", ours, "gensim", theirs)

    random, common = np.random.default_rng(0), words[:2000]
    questions = [" ".join(random.choice(common, 3, replace=False)) for _ in range(500)]
    for work, asked in [("`analogy`", questions[:1]), ("500 analogies", questions)]:
        stdin = _write_queries(asked)
        ours, theirs = (race if len(asked) == 1 else _beside_slow)(
            cooc("analogy", "vectors.npz", "-", *_EVERY_ANSWER, stdin=stdin, stdout=_OURS),
            _gensim("analogy"),
        )
        require_same_scores(f"the scores of {work}")
        report(work, ours, "gensim", theirs)


def _word2vec(words: list[str]) -> None:
    ours, theirs = _beside_slow(
        cooc("export", "vectors.npz", "--to", "word2vec", "-o", "ours.vec"),
        _gensim("export", "theirs.vec"),
    )
    exported = KeyedVectors.load_word2vec_format("ours.vec")
    is_exact = np.array_equal(exported.vectors, KeyedVectors.load("vectors.kv").vectors)
    require(is_exact and exported.index_to_key == words, "the exported vectors")
    report("`export --to word2vec`", ours, "gensim", theirs, 8)


def _long_results(corpus: Path) -> None:
    cells = len(api.build(corpus, max_vocab=5000, window=5, output="pairs.npz").rows.data)
    ours, theirs = _beside_slow(
        cooc("export", "pairs.npz", "--to", "pairs", "--output=-", stdout=_OURS),
        peer("write", "pairs", "pairs.npz", stdout=_THEIRS),
    )
    require(cmp(_OURS, _THEIRS, shallow=False), "the exported pairs")
    report(f"`export --to pairs`, {cells:,} cells", ours, "loop of f-strings", theirs, 2)

    api.svd(api.build(corpus, max_vocab=2000, window=5), dims=50, output="few.npz")
    ours, theirs = race(
        cooc("similar", "few.npz", "--all", "--top", 500, *_EVERY_ANSWER, stdout=_OURS),
        peer("write", "all", "few.npz", 500, stdout=_THEIRS),
    )
    same_neighbours(_OURS, _THEIRS)
    report("A million rows from `similar --all`", ours, "loop of f-strings", theirs, 2)
