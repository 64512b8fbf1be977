"""The plan for memory, containers' limits, threads and BLAS."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import cooc
from cooc.runtime import containers, resources
from cooc.runtime.blas import ONE_THREAD, single_threaded_blas
from cooc.runtime.budget import MIB, Stage
from cooc.runtime.resources import Resources


@pytest.mark.parametrize("stage", Stage.__subclasses__())
def test_the_shares_of_a_stage_add_up_to_at_most_one(stage):
    shares = [getattr(stage, name) for name in dir(stage) if name.isupper()]
    assert min(shares) > 0
    assert math.fsum(shares) <= 1


def system(groups, mounts, files):
    """A folder that looks like the root of a Linux system."""
    mounts = ["22 1 8:1 / / rw - ext4 /dev/sda1 rw", *mounts]
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    files |= {"proc/self/cgroup": "\n".join(groups), "proc/self/mountinfo": "\n".join(mounts)}
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"{text}\n", "utf-8")
    return Path.cwd()


def version_1(resources, top="/"):
    return f"40 36 0:36 {top} /sys/fs/cgroup/{resources} rw shared:9 - cgroup cgroup rw,{resources}"


VERSION_2 = "30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate"
NO_LIMIT = 2**63 - 4096  # as version 1 writes it


@pytest.mark.parametrize(
    ("groups", "mounts", "files", "memory", "cores"),
    [
        pytest.param(
            ["0::/"], [VERSION_2], {"memory.max": 500, "cpu.max": "150000 100000"}, 500, 1.5,
            id="version 2",
        ),
        pytest.param(
            ["0::/"], [VERSION_2], {"memory.max": "max", "cpu.max": "max 100000"}, math.inf,
            math.inf, id="no limits",
        ),
        pytest.param(
            ["0::/pod/job/step"], [VERSION_2],
            {
                "pod/memory.max": 900, "pod/job/memory.high": 700, "pod/job/step/memory.max": 800,
                "pod/cpu.max": "200 100", "pod/job/step/cpu.max": "300 100",
                "other/memory.max": 1, "other/cpu.max": "1 100",
            },
            700, 2, id="version 2, nested",
        ),
        pytest.param(
            ["4:memory:/slurm/job", "3:cpu,cpuacct:/slurm", "2:cpuset:/other", "0::/"],
            [version_1("memory"), version_1("cpu,cpuacct"), version_1("cpuset")],
            {
                "memory/slurm/job/memory.limit_in_bytes": NO_LIMIT,
                "memory/slurm/memory.limit_in_bytes": 600,
                "cpu,cpuacct/cpu.cfs_quota_us": -1, "cpu,cpuacct/cpu.cfs_period_us": 100,
                "cpu,cpuacct/slurm/cpu.cfs_quota_us": 50,
                "cpu,cpuacct/slurm/cpu.cfs_period_us": 100,
            },
            600, 0.5, id="version 1, nested",
        ),
        pytest.param(
            ["4:memory:/docker/1f/job"], [version_1("memory", "/docker/1f")],
            {"memory/memory.limit_in_bytes": 500, "memory/job/memory.limit_in_bytes": 400},
            400, math.inf, id="version 1, mounted from the container's group",
        ),
        pytest.param(
            ["4:memory:/"], [version_1("memory")],
            {
                "memory/memory.limit_in_bytes": NO_LIMIT,
                "memory/memory.stat": "rss 5\nhierarchical_memory_limit 300\ntotal_rss 5",
            },
            300, math.inf, id="version 1, limited from out of sight",
        ),
    ],
)  # fmt: skip
def test_the_limits_of_control_groups(groups, mounts, files, memory, cores):
    root = system(groups, mounts, files)
    assert (containers.memory_limit(root), containers.core_limit(root)) == (memory, cores)


def test_a_system_with_no_control_groups():
    assert containers.memory_limit(Path.cwd()) == containers.core_limit(Path.cwd()) == math.inf


@pytest.mark.parametrize(("limit", "default"), [(math.inf, 2048), (800, 700), (64, 200)])
def test_a_container_lowers_only_the_defaults(monkeypatch, limit, default):
    monkeypatch.setattr(resources, "_container", lambda: resources._Limits(0.5, limit * MIB))
    chosen = Resources.of()
    assert (chosen.threads, chosen.budget.limit) == (1, default * MIB)
    chosen = Resources.of(3, "4G")
    assert (chosen.threads, chosen.budget.limit) == (3, 4096 * MIB)


def test_map_keeps_the_order_and_runs_only_a_little_ahead():
    taken = []
    items = (taken.append(number) or number for number in range(100))
    results = Resources.of(3, "2G").map(lambda number: -number, items)
    assert next(results) == 0
    assert 3 <= len(taken) <= 9
    assert list(results) == [-number for number in range(1, 100)]


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.fixture
def two_blas_threads(monkeypatch):
    for name in ONE_THREAD:
        monkeypatch.delenv(name, raising=False)
    import scipy.linalg  # noqa: F401  It brings a BLAS of its own.

    with threadpool_limits(2, "blas"):
        if blas_threads() != {2}:
            pytest.skip("threadpoolctl cannot control this BLAS")
        yield


def test_workers_have_one_blas_thread(two_blas_threads):
    with single_threaded_blas():
        with single_threaded_blas():
            pass
        assert list(Resources.of(2).map(lambda _: blas_threads(), range(4))) == [{1}] * 4
    assert blas_threads() == {2}


def test_jobs_on_two_threads_leave_blas_as_it_was(two_blas_threads):
    entered, may_leave = threading.Event(), threading.Event()

    def second_job():
        with single_threaded_blas():
            entered.set()
            may_leave.wait()

    with ThreadPoolExecutor(1) as pool:
        with single_threaded_blas():
            job = pool.submit(second_job)
            entered.wait()
        may_leave.set()
        job.result()
        assert blas_threads() == {2}


@pytest.mark.parametrize("job", ["svd", "similar_all"])
def test_heavy_jobs_limit_blas(two_blas_threads, prose, prose_vectors, monkeypatch, job):
    seen, plain_map = [], Resources.map

    def watched_map(self, function, items):
        def watched(item):
            if len(seen) < 50:
                seen.append(blas_threads())
            return function(item)

        return plain_map(self, watched, items)

    monkeypatch.setattr(Resources, "map", watched_map)
    cooc.svd(prose, dims=5) if job == "svd" else list(cooc.similar_all(prose_vectors))
    assert {1} in seen
    assert blas_threads() == {2}


def test_zipped_iterators_leave_blas_as_it_was(two_blas_threads, prose_vectors):
    pairs = zip(cooc.similar_all(prose_vectors), cooc.similar_all(prose_vectors), strict=True)
    next(pairs)
    assert blas_threads() == {2}
    assert np.all([one == other for one, other in pairs])
    assert blas_threads() == {2}
