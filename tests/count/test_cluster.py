"""A real Dask cluster on loopback: `dask scheduler` and `dask worker` processes."""

import gzip
import json
import logging
import os
import random
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import distributed
import pytest
import support
from hypothesis import given, settings
from hypothesis import strategies as st
from naive_units import assert_all_same
from support import IS_WINE, assert_same, refusal, run, wait_until, write_files, zipf_text

import cooc
from cooc.count.cluster.shards import cut_shards
from cooc.model.settings import Settings
from cooc.readers.sources import find_sources
from cooc.runtime.resources import Resources

pytestmark = pytest.mark.skipif(
    IS_WINE and distributed.metrics.time is not time.time,
    reason="Before Python 3.13, Dask waits for ever for Wine's clock to be as coarse as Windows'.",
)

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
IMPATIENT = os.environ | {"COOC_CLUSTER_TIMEOUT": "2"}


class Cluster(ExitStack):
    def __init__(self, folder, workers):
        super().__init__()
        self.folder, self.workers = folder, []
        file = folder / "scheduler.json"
        try:
            self.start("scheduler", "--port", "0", "--scheduler-file", file)
            wait_until(lambda: file.exists() and file.read_text().endswith("}"))
            self.address = json.loads(file.read_text())["address"]
            self.client = self.enter_context(distributed.Client(self.address, set_as_default=False))
            self.add_workers(workers)
        except BaseException:
            self.close()
            raise

    def start(self, *arguments):
        process = subprocess.Popen(
            [*DASK, *arguments, *LOCAL], cwd=self.folder, stderr=subprocess.DEVNULL
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def add_workers(self, count):
        options = "--nthreads", "1", "--no-nanny", "--local-directory", self.folder
        self.workers += [self.start("worker", self.address, *options) for _ in range(count)]
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), 2) as cluster:
        yield cluster


def assert_same_on(cluster, paths, shard_size, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cooc.count.cluster.coordinator._shard_size", lambda *_: shard_size)
        try:
            local = cooc.build(paths, **options)
        except cooc.DataError:
            with pytest.raises(cooc.DataError, match="No words are left"):
                cooc.build(paths, scheduler=cluster.address, **options)
        else:
            assert_all_same(cooc.build(paths, scheduler=cluster.address, **options), local)


@settings(max_examples=20)
@given(st.lists(support.texts, min_size=1, max_size=3), support.options, st.integers(8, 200))
def test_any_text_cut_anywhere_equals_the_local_build(cluster, texts, options, shard_size):
    assert_same_on(cluster, write_files(".", [*texts, "a a a"]), shard_size, **options)


def short_lines(size):
    """Text in which every kind of unit, and the run `a b`, often lies across a cut."""
    fragments = [*"aaabbbcd", "end.", "\n", "\n", "\r\n", "\n\n", "\n \r\n"]
    return " ".join(random.Random(1).choices(fragments, k=size))


@pytest.mark.parametrize("boundary", ["file", "paragraph", "sentence", "line"])
@pytest.mark.parametrize(
    "options",
    [
        {"window": "whole"},
        {"window": "whole", "documents": "line"},
        {"word_order": True, "min_count": 9, "window": 3, "weights": "harmonic"},
        {"phrases": ["a b"], "stopwords": ["b c"], "window": 2},
    ],
    ids=lambda options: ",".join(options),
)
def test_no_cut_falls_in_a_unit_or_a_phrase(cluster, options, boundary):
    assert_same_on(cluster, write_files(".", [short_lines(250)]), 45, boundary=boundary, **options)


@pytest.mark.parametrize(
    ("options", "shards"),
    [
        ({}, 9),
        ({"boundary": "sentence"}, 9),
        ({"window": "whole"}, 1),
        ({"window": "whole", "boundary": "line"}, 4),
        ({"window": "whole", "boundary": "sentence"}, 2),
        ({"stopwords": "so-called", "tokenizer": "words"}, 2),
        ({"phrases": "a b", "boundary": "line"}, 4),
        ({"tokenizer": "korean"}, 4),
        ({"tokenizer": "spacy:any"}, 2),
        ({"input": "csv"}, 1),
    ],
)
def test_a_file_is_cut_as_finely_as_is_safe(options, shards):
    line = "a b " * 49 + "a b\n"
    sources = find_sources(write_files(".", [line * 2 + "\n" + line])).sources
    cut = cut_shards(sources, 66, Settings.of(**options), Resources.of(1))
    assert len(cut) == shards


def test_tables_fields_and_lists(cluster, caplog):
    Path("a.csv").write_text("stars,review\n5,good film\n1,bad film\n", "utf-8")
    Path("b.jsonl").write_text('{"stars": 2, "review": "dull film"}\n', "utf-8")
    Path("c.txt").write_text("a film with no stars", "utf-8")
    files = ["a.csv", "b.jsonl", "c.txt"]
    assert_same_on(cluster, files, 9, text="review", where="stars>=5")
    with caplog.at_level(logging.INFO, "cooc"):
        lists = {"text": "review", "stopwords": ["bad", "dull", "absent"]}
        assert_same_on(cluster, files, 9, **lists)
    assert caplog.text.count("1 of the 3 entries") == 2
    with pytest.raises(cooc.DataError, match="stars>9"):
        cooc.build(files, text="review", where="stars>9", scheduler=cluster.address)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_command_writes_the_same_file(cluster, prose_text, encoding):
    Path("plain.txt").write_text(prose_text, encoding)
    with gzip.open("packed.gz", "wt", encoding=encoding) as file:
        file.write(prose_text)
    command = "build", "plain.txt", "packed.gz", "--preset", "prose", "--encoding", encoding
    run(*command, "-o", "local.npz")
    run(*command, "--scheduler", cluster.address)
    assert Path("matrix.npz").read_bytes() == Path("local.npz").read_bytes()


def test_korean(cluster):
    path, stages = support.SAMPLES / "maeul.txt", set()
    remote = cooc.build(
        path,
        tokenizer="korean",
        scheduler=cluster.address,
        progress=lambda stage, *_: stages.add(stage),
    )
    assert_same(remote, cooc.build(path, tokenizer="korean"))
    assert stages == {"Reading", "Counting"}


def test_a_workers_error_reaches_the_user(cluster):
    Path("bad.txt").write_bytes(b"fine words\n" * 100 + b"caf\xe9")
    assert "byte 1103: 0xe9" in refusal("build", "bad.txt", "--scheduler", cluster.address)


@support.posix_only
def test_paths_that_workers_cannot_see(cluster):
    assert "cannot read standard input" in refusal("build", "-", "--scheduler", cluster.address)
    with write_files(".", ["a b"])[0].open() as file:  # This path means another file to a worker.
        path, descriptors = f"/dev/fd/{file.fileno()}", [file.fileno()]
        message = refusal("build", path, "--scheduler", cluster.address, pass_fds=descriptors)
    assert f"cannot see {path}" in message


def test_a_worker_with_another_version(cluster):
    def set_version(version):
        __import__("cooc").__version__ = version

    worker = list(cluster.client.nthreads())[:1]
    cluster.client.run(set_version, "0.0.1", workers=worker)
    try:
        message = refusal("build", *write_files(".", ["a b"]), "--scheduler", cluster.address)
    finally:
        cluster.client.run(set_version, cooc.__version__, workers=worker)
    assert f"{worker[0]} has cooc 0.0.1" in message


def test_an_unreachable_scheduler():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        message = refusal(
            "build", *write_files(".", ["a b"]), "--scheduler", address, env=IMPATIENT
        )
    assert f"Cannot reach a Dask scheduler at {address}" in message


def test_no_workers_then_workers_killed_mid_run(tmp_path_factory):
    paths = write_files(".", [zipf_text(1_000_000, 30_000)])
    with Cluster(tmp_path_factory.mktemp("doomed"), 0) as cluster:
        assert "has no workers" in refusal(
            "build", *paths, "--scheduler", cluster.address, env=IMPATIENT
        )
        cluster.add_workers(3)
        victims = {"Reading": cluster.workers[0], "Counting": cluster.workers[1]}

        def kill(stage, *_):
            victims[stage].kill()

        remote = cooc.build(
            paths, window=5, scheduler=cluster.address, progress=kill, memory="270M"
        )
        assert all(victim.wait(10) for victim in victims.values())
    assert_same(remote, cooc.build(paths, window=5))
