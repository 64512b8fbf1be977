"""Ten times the text, a tight memory budget, `merge`, and a Dask cluster on this machine."""

from argparse import Namespace
from filecmp import cmp
from pathlib import Path

from distributed import LocalCluster

import cooc as api
from benchmarks import corpora
from benchmarks.agreement import same_matrix
from benchmarks.counting import median_run
from benchmarks.measuring import Command, cooc, heading, report, require

_MEGABYTES = 2**20 / 1e6  # in each M of --memory


def _build(corpus: object, output: str, *options: object) -> Command:
    return cooc("build", corpus, "--window", 5, "-o", output, *options)


def run(inputs: Namespace) -> None:
    heading("Scaling")
    corpus, ten = inputs.corpus, corpora.ten_copies(inputs.corpus)
    budget = "--memory", "600M"
    one = median_run(_build(corpus, "one.npz"))
    free = _build(ten, "free.npz", "--memory", "16G")()
    bounded = _build(ten, "ten.npz", *budget)()
    require(cmp("ten.npz", "free.npz", shallow=False), "with and without a budget")
    report("Ten copies, `--memory 600M`", bounded, "one copy", one, 1 / 12, 600 * _MEGABYTES)
    report("Ten copies, `--memory 16G`", free, "one copy", one, 1 / 10)
    _larger_than_memory()

    shards = corpora.split(corpus, 8)
    files = [f"shard-{shard.stem}.npz" for shard in shards]
    for shard, file in zip(shards, files, strict=True):
        _build(shard, file)()
    ours = median_run(cooc("merge", *files, "-o", "merged.npz"))
    whole = median_run(_build(shards[0].parent, "whole.npz"))
    same_matrix("merged.npz", "whole.npz")
    report("`merge` of eight shards", ours, "building them whole", whole, 1)
    _cluster(ten)


def _larger_than_memory() -> None:
    space = api.load("one.npz")
    word = space.vocabulary[space.vocabulary.commonest(500)[-1]]
    size = f"{Path('one.npz').stat().st_size / 1e6:,.0f} MB"
    for name, *arguments in [
        ("ppmi", "-o", "ppmi.npz"),
        ("similar", "--", word),
        ("export", "--to", "pairs", "--output=-"),
    ]:
        ours, free = (
            cooc(name, "one.npz", "--memory", limit, *arguments)() for limit in ("250M", "16G")
        )
        report(
            f"`{name}` of {size}, `--memory 250M`",
            ours,
            "`--memory 16G`",
            free,
            None,
            250 * _MEGABYTES,
        )


def _cluster(corpus: Path) -> None:
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = _build(corpus, "remote.npz", "--scheduler", cluster.scheduler_address)
        ours, local = remote(), _build(corpus, "local.npz", "--threads", 2)()
    require(cmp("remote.npz", "local.npz", shallow=False), "on the cluster and here")
    report("Ten copies on two one-thread workers", ours, "two threads here", local, 1 / 1.5)
