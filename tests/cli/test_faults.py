"""What batch jobs meet. The old output survives whole, and nothing temporary is left."""

import ctypes
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import (
    COOC,
    HELLO,
    ROOT,
    assert_same,
    refusal,
    rows,
    run,
    wait_until,
    write_files,
    zipf_text,
)

import cooc

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process controls")


def limited(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def bound_by_permissions():
    """Root ignores file modes unless it gives up these two capabilities."""
    drop_capability, override, read_search = 24, 1, 2
    for capability in (override, read_search):
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


@pytest.fixture(scope="module")
def large_corpus(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("large"), [zipf_text(1_500_000, 50_000)])[0]


@pytest.mark.parametrize("stage", ["reading", "writing"])
@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_signals(hello_file, large_corpus, stage, number, status):
    old = Path(hello_file).read_bytes()
    process = subprocess.Popen(
        [COOC, "build", "-", "--window", "60", "--memory", "300M"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": os.getcwd()},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with process:
        process.stdin.write(large_corpus.read_bytes())
        if stage == "writing":
            process.stdin.close()
            wait_until(lambda: any(Path().glob(".cooc-*")))
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (status, b"")
    assert Path(hello_file).read_bytes() == old
    assert os.listdir() == [hello_file] or number == signal.SIGKILL


@pytest.mark.parametrize(("memory", "place"), [("2G", "matrix.npz"), ("200M", "temporary folder")])
def test_a_full_disk(hello_file, large_corpus, memory, place):
    message = refusal(
        *("build", large_corpus, large_corpus, "--memory", memory),
        env=os.environ | {"TMPDIR": os.getcwd()},
        preexec_fn=limited(resource.RLIMIT_FSIZE, 2**20),
    )
    assert place in message
    assert "File too large" in message


def test_a_full_disk_under_standard_output(hello_file):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([COOC, "vocab", hello_file], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (
        1,
        b"Error: Cannot write the results: No space left on device.\n",
    )


def test_an_unreadable_file_and_an_unwritable_folder(hello_file):
    fine, secret = write_files(".", ["a b", "c d"])
    secret.chmod(0)
    Path("locked").mkdir(0o555)
    message = run("build", fine, secret, status=1, preexec_fn=bound_by_permissions).stderr
    assert f"Cannot read {secret}: Permission denied" in message
    message = run(
        "build", fine, "-o", "locked/a.npz", status=1, preexec_fn=bound_by_permissions
    ).stderr
    assert "Cannot write locked/a.npz: Permission denied" in message
    assert sorted(os.listdir()) == ["000.txt", "001.txt", "locked", hello_file]


def test_many_files_under_a_low_open_file_limit():
    paths = write_files(".", [f"a b{number}" for number in range(500)])
    run("build", ".", preexec_fn=limited(resource.RLIMIT_NOFILE, 16))
    assert_same(cooc.load("matrix.npz"), cooc.build(paths))


def test_closed_standard_streams(hello):
    run("build", *write_files(".", [HELLO]), preexec_fn=lambda: os.closerange(0, 3))
    assert_same(cooc.load("matrix.npz"), hello)


def test_an_ascii_locale():
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    Path("차.txt").write_text("차를 마신다 커피를 마신다", "utf-8")
    run("build", "차.txt", "-o", "차.npz", env=environment)
    assert rows("similar", "차.npz", "차를", env=environment)[0][:3] == ["차를", "1", "커피를"]
    assert "커피를" in run("vocab", "차.npz", "--format", "table", env=environment).stdout


def test_only_the_granted_cores_are_used():
    script = "from cooc.runtime.resources import Resources; print(Resources.of().threads)"
    one_core = {min(os.sched_getaffinity(0))}
    command = [sys.executable, "-c", script]
    assert (
        subprocess.check_output(command, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
        == b"1\n"
    )


def test_a_read_only_install_and_home(hello, tmp_path):
    shutil.copytree(ROOT / "cooc", "site/cooc", ignore=shutil.ignore_patterns("__pycache__"))
    for folder in ("home", "temporary"):
        Path(folder).mkdir()
    for folder in [Path("home"), *Path("site").rglob("")]:
        folder.chmod(0o555)
    places = {"PYTHONPATH": "site", "HOME": "home", "TMPDIR": "temporary"}
    environment = {name: str(tmp_path / folder) for name, folder in places.items()}
    done = run("build", "-", stdin=HELLO.encode(), env=environment, preexec_fn=bound_by_permissions)
    assert "Set NUMBA_CACHE_DIR" in done.stderr
    assert_same(cooc.load("matrix.npz"), hello)
    assert os.listdir("temporary") == []


def test_many_first_runs_at_once_and_a_damaged_cache(hello, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    [path] = write_files(".", [HELLO])
    commands = [[COOC, "build", path, "-q", "-o", f"{number}.npz"] for number in range(4)]
    processes = [subprocess.Popen(command, env=environment) for command in commands]
    for number, process in enumerate(processes):
        assert process.wait() == 0
        assert_same(cooc.load(f"{number}.npz"), hello)
    assert "Compiling" not in run("build", path, env=environment).stderr
    [cached] = Path("cache").iterdir()
    cached.write_bytes(cached.read_bytes()[:1000])
    assert "Compiling" in run("build", path, env=environment).stderr
