"""What several test modules need."""

import ctypes.util
import os
import re
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import cooc
from cooc.runtime.budget import MIB, parse_size
from cooc.runtime.resources import Resources

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_corpora"
COOC = str(Path(sysconfig.get_path("scripts"), "cooc"))
HELLO = "You say goodbye and I say hello."

IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
# Libraries that are written in Rust need a part of Windows that an old Wine lacks.
loads_rust = pytest.mark.skipif(
    IS_WINE and not ctypes.util.find_library("bcryptprimitives"),
    reason="This Wine lacks bcryptprimitives.dll.",
)


def gensim(module):
    """A peer that several tests compare with."""
    if sys.version_info >= (3, 14):
        return pytest.importorskip(f"gensim.{module}")
    return import_module(f"gensim.{module}")


_FRAGMENTS = [
    *"aabbcc..AB",
    *["ab", "3", "14", ",", "'", "’", "—", "é", "e\u0301", "가", "\u1100\u1161", "中", "कि", "Σ"],
    *["muchlongerthaneightbytes", "muchlongerthaneightbyteZ"],
    *" " * 12,
    *["\n", "\n", "\n\n", "\r\n", "\r", "\t", "\xa0", "\u3000", "\ufeff", "\0", "\u2028", "\x85"],
]
texts = st.lists(st.sampled_from(_FRAGMENTS), max_size=120).map("".join)
windows = st.tuples(st.integers(0, 4), st.integers(0, 4)).filter(any)
_word_lists = st.none() | st.lists(st.sampled_from(["a", "b", "c", ".", "é", "가"]), min_size=1)
SHARD_OPTIONS = {
    "window": windows,
    "weights": st.sampled_from(["flat", "linear", "harmonic"]),
    "boundary": st.sampled_from(["file", "paragraph", "line"]),
    "tokenizer": st.sampled_from(["period", "words", "whitespace"]),
    "keep_case": st.booleans(),
    "stopwords": _word_lists,
    "vocab": _word_lists,
}
PRUNING_OPTIONS = {"min_count": st.integers(1, 3), "max_vocab": st.integers(1, 8)}
options = st.fixed_dictionaries(
    {}, optional=SHARD_OPTIONS | PRUNING_OPTIONS | {"close_gaps": st.booleans()}
)


@st.composite
def small_spaces(draw):
    """Counts of a few short words, so that ties and empty rows are common."""
    lines = draw(st.lists(st.text("abcdefghij", min_size=1, max_size=9), min_size=1, max_size=12))
    return cooc.build(
        lines=[" ".join(line) for line in lines],
        boundary="line",
        window=draw(windows),
        weights=draw(SHARD_OPTIONS["weights"]),
    )


def cells_of(space):
    matrix, words = space.matrix.tocoo(), space.words
    cells = zip(matrix.row, matrix.col, matrix.data.tolist(), strict=True)
    return {(words[row], words[column]): value for row, column, value in cells}


def assert_same(one, other):
    assert one.words == other.words
    assert one.counts.tolist() == other.counts.tolist()
    for name in ("indptr", "indices", "data"):
        np.testing.assert_array_equal(
            getattr(one.rows, name), getattr(other.rows, name), strict=True
        )


def write_files(folder, contents):
    paths = [Path(folder, f"{number:03}.txt") for number in range(len(contents))]
    for path, text in zip(paths, contents, strict=True):
        path.write_bytes(text.encode())
    return paths


def zipf_text(tokens, words, seed=0):
    ids = np.random.default_rng(seed).zipf(1.1, tokens) % words
    spellings = np.array([f"w{number}" for number in range(words)], object)
    return " ".join(spellings[ids])


@contextmanager
def cramped(block=2**20, segment=2**30, band=2**19):
    """Cut a small job as finely as a huge one would be."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Resources, "block_bytes", block)
        patch.setattr(Resources, "band_cells", band)
        patch.setattr("cooc.count.local.MAX_SEGMENT_TOKENS", segment)
        yield


def run(*arguments, status=0, stdin=b"", **settings):
    """Run the real executable. Its output comes back as text, with its line ends untouched."""
    command = [COOC, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=120, **settings)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr
    assert done.returncode == status, done.stderr
    return done


def rows(*arguments, **settings):
    return [line.split("\t") for line in run(*arguments, **settings).stdout.splitlines()]


def refusal(*arguments, status=1, **settings):
    """The error of a command that must fail and leave the working folder as it was."""

    def snapshot():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = snapshot()
    done = run(*arguments, status=status, **settings)
    assert snapshot() == before
    assert done.stdout == ""
    assert 1 <= len(done.stderr.splitlines()) <= 2
    return done.stderr


# A child inherits the peak of the process that starts it, so a small process does the starting.
_MEASURE = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
unit = 1 if sys.platform == "darwin" else 1024
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit)
"""


def _measured(*arguments, stdin=b"", program=COOC):
    """A command's exit code, its standard error and its peak memory in MiB."""
    pytest.importorskip("resource", reason="needs POSIX to measure a child's memory")
    command = [sys.executable, "-c", _MEASURE, program, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, check=True, timeout=600)
    status, peak = map(int, done.stdout.split())
    return status, done.stderr.decode(), peak / MIB


def peak_memory(*arguments, stdin=b"", program=COOC):
    """The peak memory, in MiB, of a command that must succeed."""
    status, errors, peak = _measured(*arguments, stdin=stdin, program=program)
    assert status == 0, errors
    return peak


def within_or_advised(*arguments, memory="200M", stdin=b""):
    """Check that a command keeps to --memory, or refuses and advises a size that it then keeps to.

    A refusal must stay within the limit too. Returns the size at which the command ran.
    """
    status, errors, peak = _measured(*arguments, "--memory", memory, stdin=stdin)
    assert peak <= parse_size(memory) / MIB, f"peak of {peak:.0f}M at --memory {memory}: {errors}"
    if status == 0:
        return memory
    advice = re.search(r"Give --memory (\d+M)", errors)
    assert advice and "Traceback" not in errors, errors
    peak = peak_memory(*arguments, "--memory", advice[1], stdin=stdin)
    assert peak <= parse_size(advice[1]) / MIB, f"peak of {peak:.0f}M at the advised {advice[1]}"
    return advice[1]


def on_terminal(command, columns=100):
    """All that a successful command sends to its terminal."""
    pty = pytest.importorskip("pty", reason="needs POSIX terminals", exc_type=ImportError)
    screen, terminal = pty.openpty()
    path = f"{Path(COOC).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"COLUMNS": str(columns), "TERM": "xterm", "PATH": path}
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # which is how a terminal says that it has closed
            while data := os.read(screen, 4096):
                shown += data
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode().replace("\r\n", "\n")


def without_colour(shown):
    return re.sub(r"\x1b\[[\d;]*m", "", shown)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
