"""What a job may use (threads and memory), and how it runs work in parallel."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeVar

from cooc.base.errors import require_range
from cooc.base.records import record
from cooc.runtime import containers
from cooc.runtime.blas import inherit_limit
from cooc.runtime.budget import DEFAULT_LIMIT, LEAST_LIMIT, MIB, Budget, Count, Scan, parse_size

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, the work done and the total if that is known."""

_LEAST_PER_THREAD = 32 * MIB  # With less, a thread's blocks and bands are too small to pay.
_BYTES_PER_BLOCK_BYTE = 50  # the most that the scanner's arrays take for a byte of text
_BYTES_PER_BAND_CELL = 96  # the most that a cell costs on its way through a thread
MOST_BAND_CELLS = 2**19  # which fit the cache
_MOST_MEMORY = 2**50  # More than any machine has, and its shares still fit NumPy's integers.
# The rest is for what the system charges to a container too, such as output on its way to disk.
_SHARE_OF_CONTAINER = 7 / 8


def usable_cores() -> int:
    """The cores that the scheduler or container grants, which may be fewer than the host has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cores or 1, _container().cores))


def default_memory() -> int:
    """The bytes that a job may use when it is given no --memory."""
    return int(max(LEAST_LIMIT, min(DEFAULT_LIMIT, _container().memory * _SHARE_OF_CONTAINER)))


class _Limits(NamedTuple):
    cores: float
    memory: float


@cache
def _container() -> _Limits:
    return _Limits(containers.core_limit(), containers.memory_limit())


@record
class Resources:
    """Made once for each job, from its `threads`, `memory` and `progress` arguments."""

    threads: int
    budget: Budget
    progress: Progress
    most_block_bytes: int = MIB  # which fits the cache

    @classmethod
    def of(
        cls,
        threads: int | None = None,
        memory: int | str | None = None,
        progress: Progress | None = None,
    ) -> "Resources":
        threads = usable_cores() if threads is None else threads
        require_range("--threads", threads, 1)
        limit = default_memory() if memory is None else min(parse_size(memory), _MOST_MEMORY)
        budget = Budget.of(limit)
        return cls(threads, budget, progress or (lambda *_: None))._within(budget)

    def _within(self, budget: Budget) -> "Resources":
        """With no more threads than a budget can feed."""
        threads = min(self.threads, budget.spare // _LEAST_PER_THREAD)
        return replace(self, budget=budget, threads=threads)

    def reserve(self, size: int, what: str, *needs: tuple[float, float]) -> "Resources":
        """What is left after a fixed cost. See `Budget.reserve`."""
        return self._within(self.budget.reserve(size, what, *needs))

    def share(self, fraction: float) -> int:
        """The bytes in one of the shares that `budget.py` names."""
        return self.budget.share(fraction)

    @property
    def block_bytes(self) -> int:
        """The text in a block."""
        affordable = self.share(Scan.BLOCKS) // self.threads // _BYTES_PER_BLOCK_BYTE
        return min(affordable, self.most_block_bytes)

    @property
    def band_cells(self) -> int:
        """The cells in a band."""
        affordable = self.share(Count.BANDS) // self.threads // _BYTES_PER_BAND_CELL
        return min(affordable, MOST_BAND_CELLS)

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """`map` on threads. Items start in order, and only a few run ahead of the consumer."""
        if isinstance(items, Sized) and len(items) <= 1:  # as in most quick queries
            yield from map(function, items)
            return
        from concurrent.futures import Future, ThreadPoolExecutor

        # One item runs on each thread. Two more for each extra thread let the others go on
        # while the oldest item is slow.
        ahead = self.threads + 2 * (self.threads - 1)
        pending: deque[Future[Result]] = deque()
        pool = ThreadPoolExecutor(self.threads, initializer=inherit_limit)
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
