"""Timing whole processes and function calls, and printing each result beside its target."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
# Settings such as PYTHONUNBUFFERED would slow one side or the other.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
_ENVIRONMENT |= {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
_MOST_RUNS, _ENOUGH_SECONDS = 9, 5

# A child inherits the peak memory of whatever starts it, so a small process does that.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - started, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float | None = None
    inner_seconds: float | None = None  # of the part that a peer times by itself

    def __add__(self, other: "Timing") -> "Timing":
        """One process after the other."""
        return Timing(self.seconds + other.seconds, max(self.megabytes or 0, other.megabytes or 0))

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s" + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")

    def extended(self, times: float) -> "Timing":
        """The time if the peer had done its inner part so many times."""
        assert self.inner_seconds is not None
        return replace(self, seconds=self.seconds + (times - 1) * self.inner_seconds)


@dataclass(frozen=True)
class Command:
    arguments: tuple[Any, ...]
    stdin: Any = os.devnull
    stdout: Any = os.devnull
    times_itself: bool = False

    def __call__(self) -> Timing:
        if "-o" in self.arguments:  # Deleting the last result is not part of the work.
            Path(self.arguments[self.arguments.index("-o") + 1]).unlink(missing_ok=True)
        os.sync()  # nor is writing out what an earlier command left in the cache
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, self.arguments)]
        with open(self.stdin, "rb") as stdin, open(self.stdout, "wb") as stdout:
            done = subprocess.run(
                launch, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, env=_ENVIRONMENT
            )
        if done.returncode:
            sys.exit(f"{self.arguments} failed:\n{done.stderr.decode()}")
        *said, seconds, peak = done.stderr.split()
        megabytes = int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6
        return Timing(float(seconds), megabytes, float(said[-1]) if self.times_itself else None)


def cooc(*arguments: Any, **streams: Any) -> Command:
    return Command((Path(sys.executable).with_name("cooc"), *arguments), **streams)


def peer(module: str, *arguments: Any, **streams: Any) -> Command:
    return Command((sys.executable, "-m", f"benchmarks.peers.{module}", *arguments), **streams)


def call(function: Callable[[], object]) -> Callable[[], Timing]:
    def timed() -> Timing:
        started = time.perf_counter()
        function()
        return Timing(time.perf_counter() - started)

    return timed


def race(*rivals: Callable[[], Timing]) -> list[Timing]:
    """The median run of each rival. They take turns, and a slow one runs fewer times."""
    runs: list[list[Timing]] = [[] for _ in rivals]
    for _ in range(_MOST_RUNS):
        for rival, done in zip(rivals, runs, strict=True):
            if sum(run.seconds for run in done) < _ENOUGH_SECONDS:
                done.append(rival())
    medians = [statistics.median_high(run.seconds for run in done) for done in runs]
    return [
        next(run for run in done if run.seconds == median)
        for done, median in zip(runs, medians, strict=True)
    ]


def require(agree: object, what: str) -> None:
    if not agree:
        sys.exit(f"The results differ: {what}")


def heading(title: str, *columns: str) -> None:
    columns = columns or ("Work", "cooc", "Peer", "Its cost", "Speed-up", "Target")
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def verdict(target: str, met: bool) -> str:
    return target if met else f"{target} **missed**"


def report(
    work: str,
    ours: Timing,
    rival: str,
    theirs: Timing,
    speed_up: float | None = None,
    megabytes: float | None = None,
) -> None:
    """`speed_up` is the least that is aimed at, and `megabytes` the most."""
    ratio, targets = theirs.seconds / ours.seconds, []
    if speed_up:
        targets.append(verdict(f"{speed_up:.3g}×", ratio >= speed_up))
    if megabytes:
        targets.append(verdict(f"{megabytes:,.0f} MB", (ours.megabytes or 0) <= megabytes))
    row(work, ours, rival, theirs, f"{ratio:.3g}×", ", ".join(targets))
