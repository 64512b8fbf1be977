"""What a job may use (threads and memory), and how it runs work in parallel."""

import math
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypedDict, TypeVar

from cooc.errors import UsageError, require_range

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, the work done and the total if that is known."""

MIB = 2**20
# Python, NumPy, the kernels, and the pages of mapped files that are in use.
_OVERHEAD = 120 * MIB
_LEAST_SPARE = 80 * MIB
_LEAST_PER_THREAD = 32 * MIB


class ResourceOptions(TypedDict, total=False):
    """Keywords that every heavy function takes. None of them changes a result."""

    threads: int | None
    memory: int | str
    progress: Progress | None


def parse_size(size: int | str) -> int:
    """Bytes from a size such as 600M, 1.5G or 2GiB."""
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?(?:([KMGT])I?)?B?", str(size).strip().upper())
    if not match:
        raise UsageError(f"--memory must be a size such as 600M or 2G, not {size!r}.")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def format_size(size: float) -> str:
    return f"{math.ceil(size / MIB)}M"


def usable_cores() -> int:
    """The cores that the scheduler or container grants, which may be fewer than the host has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # no control group, or a quota of "max"
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, math.ceil(quota / period))
    return cores or 1


def single_threaded_blas() -> AbstractContextManager[object]:
    """cooc runs matrix products on its own threads, so that --threads holds and results repeat."""
    if os.environ.get("OPENBLAS_NUM_THREADS") == "1":  # as the command line sets it
        return nullcontext()
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


@dataclass(frozen=True)
class Resources:
    threads: int
    memory: int
    progress: Progress
    overhead: int

    @classmethod
    def of(
        cls, threads: int | None = None, memory: int | str = "2G", progress: Progress | None = None
    ) -> "Resources":
        threads = usable_cores() if threads is None else threads
        require_range("--threads", threads, 1)
        size = parse_size(memory)
        return cls(threads, size, progress or (lambda *_: None), 0).setting_aside(_OVERHEAD)

    def setting_aside(self, size: int, purpose: str = "") -> "Resources":
        """What is left after a fixed cost, with no more threads than that can feed."""
        rest = replace(self, overhead=self.overhead + size)
        if rest.spare < _LEAST_SPARE:
            raise UsageError(f"--memory must be at least {rest.memory_for(_LEAST_SPARE)}{purpose}.")
        return replace(rest, threads=min(rest.threads, rest.spare // _LEAST_PER_THREAD))

    @property
    def spare(self) -> int:
        """The bytes that a job may spend on its own arrays."""
        return self.memory - self.overhead

    def memory_for(self, spare: float) -> str:
        """The --memory that would leave this many bytes spare."""
        return format_size(spare + self.overhead)

    @property
    def block_bytes(self) -> int:
        """Text in a block: blocks get a quarter of memory, and their arrays are up to 50-fold."""
        return min(self.spare // 4 // 50 // self.threads, 2**20)

    @property
    def band_cells(self) -> int:
        """Cells in a band of rows: bands in flight get an eighth of memory, and fit the cache."""
        return min(self.spare // 8 // self.threads // 96, 2**19)

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """`map` on threads. Items start in order, and only a few run ahead of the consumer."""
        ahead = 3 * self.threads - 2
        pending: deque[Future[Result]] = deque()
        pool = ThreadPoolExecutor(self.threads)
        try:
            for item in items:
                pending.append(pool.submit(function, item))
                if len(pending) >= ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            # Ctrl-C must not wait for a kernel to return.
            pool.shutdown(wait=False, cancel_futures=True)

    def run(
        self, stage: str, function: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[Result]:
        """`map`, reporting progress."""
        for done, result in enumerate(self.map(function, items), 1):
            self.progress(stage, done, len(items))
            yield result

    def each(self, function: Callable[[Item], object], items: Iterable[Item]) -> None:
        """`map` for functions that work in place."""
        deque(self.map(function, items), maxlen=0)
