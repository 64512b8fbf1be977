"""Every byte reaches the reader, however standard output is set up."""

import io
import os
import signal
import subprocess
import sys
import time

import pytest
from support import COOC, posix_only, run

import cooc
from cooc.runtime.streams import write_stdout

LONG_RESULTS = [["vocab", "many.npz"], ["export", "many.npz", "--to", "pairs", "-o", "-", "-q"]]


@pytest.fixture
def many_words():
    cooc.build(lines=[" ".join(f"{'word' * 9}{n}" for n in range(12_000))], output="many.npz")


class Trickle(io.RawIOBase):
    taken = b""

    def writable(self):
        return True

    def write(self, data):
        self.taken += bytes(data[:3])
        return len(data[:3])


def test_short_writes_are_finished_after_what_was_printed_before(monkeypatch):
    raw = Trickle()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BufferedWriter(raw), "utf-8"))
    print("first", end=" ")
    write_stdout("차를 마신다\n".encode())
    assert raw.taken.decode() == "first 차를 마신다\n"


def test_a_notebook_s_output_takes_no_bytes(monkeypatch, hello):
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    with pytest.raises(cooc.UsageError, match="Name a file with output="):
        cooc.export(hello, "pairs", "-")


@posix_only
@pytest.mark.parametrize("command", LONG_RESULTS)
def test_a_job_that_is_suspended_while_it_writes(many_words, command):
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen([COOC, *command], stdout=subprocess.PIPE, env=environment) as process:
        received = b""
        while data := os.read(process.stdout.fileno(), 30_000):
            received += data
            for number in (signal.SIGSTOP, signal.SIGCONT):
                process.send_signal(number)
                time.sleep(0.005)
    assert (process.returncode, received.decode()) == (0, run(*command).stdout)


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", LONG_RESULTS)
def test_a_full_pipe_that_does_not_block(many_words, command, unbuffered):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with subprocess.Popen([COOC, *command], stdout=writing, env=environment) as process:
        os.close(writing)
        with open(reading, "rb", buffering=0) as pipe:
            received = pipe.read(1)
            time.sleep(0.1)
            received += pipe.readall()
    assert (process.returncode, received.decode()) == (0, run(*command).stdout)


@posix_only
def test_queries_from_an_empty_pipe_that_does_not_block(hello_file):
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    command = [COOC, "similar", hello_file, "-", "--top", "1"]
    with subprocess.Popen(command, stdin=reading, stdout=subprocess.PIPE) as process:
        os.close(reading)
        with open(writing, "wb", buffering=0) as pipe:
            for word in (b"you", b"i"):
                pipe.write(word + b"\n")
                assert process.stdout.readline().startswith(word + b"\t1\t")
                time.sleep(0.1)
    assert process.returncode == 0
