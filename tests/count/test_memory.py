"""--memory bounds the peak of the real process."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import COOC, refusal, run, zipf_text

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in KiB on Linux")

# A child inherits the peak of the process that starts it, so a small one does that.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def peak(*arguments):
    command = [sys.executable, "-c", MEASURE, COOC, *arguments, "--memory", "200M", "--quiet"]
    return int(subprocess.check_output(command))


def test_a_matrix_larger_than_memory_from_one_long_line():
    Path("line.txt").write_text(zipf_text(6_000_000, 100_000))
    run("build", "line.txt", "--window", 8, "-o", "free.npz")
    assert Path("free.npz").stat().st_size > 200 * 2**20
    assert peak("build", "line.txt", "--window", "8", "--threads", "64") <= 200
    assert Path("matrix.npz").read_bytes() == Path("free.npz").read_bytes()
    assert peak("ppmi", "matrix.npz") <= 200
    assert peak("similar", "matrix.ppmi.npz", *(f"w{i}" for i in range(1, 9))) <= 200
    assert peak("export", "matrix.npz", "--to", "glove", "-o", "records") <= 200
    assert peak("drift", "matrix.npz", "free.npz", "--min-count", "2000") <= 200
    assert peak("merge", "matrix.npz", "free.npz", "-o", "twice.npz") <= 200
    for path in Path().iterdir():
        path.unlink()


def test_a_vocabulary_that_cannot_fit_is_refused():
    words = " ".join(map(str, range(600_000))).encode()
    message = refusal("build", "-", "--memory", "200M", stdin=words)
    assert "words does not fit in --memory" in message
