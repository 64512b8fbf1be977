"""What batch jobs meet. The old output survives whole, and nothing temporary is left."""

import ctypes
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import (
    COOC,
    HELLO,
    assert_same,
    linux_only,
    posix_only,
    refusal,
    run,
    wait_until,
    windows_only,
    write_files,
    zipf_text,
)

import cooc


def limited(kind, most):
    import resource

    return lambda: resource.setrlimit(getattr(resource, kind), (most, most))


def bound_by_permissions():
    """Root ignores file modes unless it gives up these two capabilities."""
    drop_capability, override, read_search = 24, 1, 2
    for capability in (override, read_search):
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


@pytest.fixture(scope="module")
def large_corpus(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("large"), [zipf_text(1_500_000, 50_000)])[0]


@posix_only
@pytest.mark.parametrize("stage", ["reading", "writing"])
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_signals(hello_file, large_corpus, stage, name, status):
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
        process.send_signal(getattr(signal, name))
        assert (process.wait(), process.stderr.read()) == (status, b"")
    assert Path(hello_file).read_bytes() == old
    assert os.listdir() == [hello_file] or name == "SIGKILL"


# Ctrl-C goes to every process on a console, so this runs on one of its own.
PRESS_CTRL_C = """
import ctypes, glob, os, signal, subprocess, sys, time
cooc, corpus, stage = sys.argv[1:]
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # A parent may have turned it off.
signal.signal(signal.SIGINT, lambda *_: None)
command = [cooc, "build", "-", "--window", "60", "--memory", "300M"]
process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
process.stdin.write(open(corpus, "rb").read())
if stage == "writing":
    process.stdin.close()
    while not glob.glob(".cooc-*"):
        time.sleep(0.005)
else:
    time.sleep(1)  # until it waits for more
os.kill(0, signal.CTRL_C_EVENT)
print(process.wait(30), process.stderr.read())
"""


@windows_only
@pytest.mark.parametrize("stage", ["reading", "writing"])
def test_ctrl_c_on_windows(hello_file, large_corpus, stage):
    old = Path(hello_file).read_bytes()
    command = [sys.executable, "-c", PRESS_CTRL_C, COOC, large_corpus, stage]
    own_console = subprocess.CREATE_NO_WINDOW
    done = subprocess.run(command, input=b"", capture_output=True, creationflags=own_console)
    assert done.stdout.split() == [b"130", b"b''"], done.stderr
    assert (os.listdir(), Path(hello_file).read_bytes()) == ([hello_file], old)


@posix_only
@pytest.mark.parametrize(("memory", "place"), [("2G", "matrix.npz"), ("200M", "temporary folder")])
def test_a_full_disk(hello_file, large_corpus, memory, place):
    message = refusal(
        *("build", large_corpus, large_corpus, "--memory", memory),
        env=os.environ | {"TMPDIR": os.getcwd()},
        preexec_fn=limited("RLIMIT_FSIZE", 2**20),
    )
    assert place in message
    assert "File too large" in message


@linux_only
def test_a_full_disk_under_standard_output(hello_file):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([COOC, "vocab", hello_file], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (
        1,
        b"Error: Cannot write the results: No space left on device.\n",
    )


@linux_only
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


@posix_only
def test_many_files_under_a_low_open_file_limit():
    paths = write_files(".", [f"a b{number}" for number in range(500)])
    run("build", ".", preexec_fn=limited("RLIMIT_NOFILE", 16))
    assert_same(cooc.load("matrix.npz"), cooc.build(paths))


@posix_only
def test_closed_standard_streams(hello):
    run("build", *write_files(".", [HELLO]), preexec_fn=lambda: os.closerange(0, 3))
    assert_same(cooc.load("matrix.npz"), hello)


@linux_only
def test_only_the_granted_cores_are_used():
    script = "from cooc.runtime.resources import Resources; print(Resources.of().threads)"
    one_core = {min(os.sched_getaffinity(0))}
    command = [sys.executable, "-c", script]
    assert (
        subprocess.check_output(command, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
        == b"1\n"
    )
