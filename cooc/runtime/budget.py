"""The plan for `--memory`: fixed costs first, and then named shares of what is left.

A job goes through one or more stages, and each class below divides one stage's spare memory. A
module asks for its share by name, and sizes its blocks, bands or batches to fit.
"""

import math
import re
from dataclasses import replace

from cooc.base.errors import DataError, UsageError
from cooc.base.records import record

MIB = 2**20
DEFAULT_LIMIT = 2048 * MIB

# Python, NumPy, the kernels, and the pages of mapped files that are in use.
_PROCESS_BYTES = 120 * MIB
# With less than this, blocks and bands would be too small to be worth their overhead.
_LEAST_SPARE = 80 * MIB
LEAST_LIMIT = _PROCESS_BYTES + _LEAST_SPARE
# The smallest budget may spend this much of its spare memory on fixed costs, so that a small file
# opens within it.
_LEEWAY = 16 * MIB
LEAST_SHARED = _LEAST_SPARE - _LEEWAY
"""What every job has left for its shares."""


class Stage:
    """Shares of spare memory that are in use together, and so must not add up to more than 1."""


class Scan(Stage):
    """Reading text and turning it into token ids."""

    WORDS = 0.45  # the table of distinct words, which has to fit
    BLOCKS = 0.2  # text and its arrays, on their way through the threads
    READER = 0.125  # a decompressor's window, or a table's batch of rows
    MEMO = 0.125  # how each chunk was tokenized
    TOKENS = 0.1  # ids that wait to be counted or saved; the rest go to disk


class Count(Stage):
    """Filling a matrix, from token ids or from other matrices."""

    INPUT = 0.625  # arrays for each word, and a segment of tokens or the matrices being added
    BANDS = 0.125  # rows on their way through the threads
    TOKENS = Scan.TOKENS
    VALUES = 0.125  # finished cells that wait for their place in the file


class Worker(Stage):
    """Counting one shard on a worker of a cluster."""

    SEGMENT = 0.5  # tokens and their positions
    SHARD = 0.5  # the tokens that the segment is cut from, and the bands counted from it


class Stream(Stage):
    """Going through a matrix a band at a time: weighting, saving, embedding and export."""

    WORDS = 0.5  # arrays with an entry for each word, which have to fit
    RESULTS = 0.25  # the best rows so far, or text on its way out
    BANDS = Count.BANDS
    VALUES = Count.VALUES


class Score(Stage):
    """Scoring the pairs of a matrix: collocation, drift, networks and pictures."""

    WORDS = 0.75  # each word's totals, with the scores or pixels, all of which have to fit
    BANDS = Count.BANDS


class Reduce(Stage):
    """Finding dense vectors."""

    SOLVER = 0.625  # the matrix that is fitted, and the solver's basis
    THREADS = 0.25  # each thread's working arrays
    BANDS = Count.BANDS


class Nearest(Stage):
    """Searching for the nearest words."""

    ROWS = 0.375  # the whole matrix stays resident if it fits
    WORDS = 0.25  # arrays with an entry for each word, which have to fit
    BATCHES = 0.25  # queries, their shortlists and their answers
    BANDS = Count.BANDS


class Lookup(Stage):
    """Asking an index."""

    TALLIES = 0.5  # counts of words, runs of words and documents
    PAGES = 0.25  # tokens on their way through the threads
    RESULTS = 0.25  # matches that wait to be sorted or sampled


def parse_size(size: int | str) -> int:
    """Bytes from a size such as 600M, 1.5G or 2GiB."""
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?(?:([KMGT])I?)?B?", str(size).strip().upper())
    if not match:
        raise UsageError(f"--memory must be a size such as 600M or 2G, not {size!r}.")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def format_size(size: float) -> str:
    return f"{math.ceil(size / MIB)}M"


@record
class Budget:
    limit: int
    fixed: int = _PROCESS_BYTES

    @classmethod
    def of(cls, limit: int) -> "Budget":
        budget = cls(limit)
        if budget.spare < _LEAST_SPARE:
            raise UsageError(f"--memory must be at least {budget._limit_for(_LEAST_SPARE)}.")
        return budget

    @property
    def spare(self) -> int:
        """What is left for the shares."""
        return self.limit - self.fixed

    def share(self, fraction: float) -> int:
        """The bytes in one of a stage's shares."""
        return int(self.spare * fraction)

    def reserve(self, size: int, what: str, *needs: tuple[float, float]) -> "Budget":
        """What is left after a fixed cost, such as a tagger's model or a loaded vocabulary.

        Each of `needs` is a share and the bytes that must fit in it. Name all of a job's needs in
        one call, so that a refusal advises a size that is enough for every one of them.
        """
        rest = replace(self, fixed=self.fixed + size)
        least = max([LEAST_SHARED, *(needed / share for share, needed in needs)])
        if rest.spare < least:
            raise DataError(
                f"{what} does not fit in --memory {format_size(self.limit)}. "
                f"Give --memory {rest._limit_for(least + MIB)} or more."
            )
        return rest

    def _limit_for(self, spare: float) -> str:
        return format_size(self.fixed + spare)
