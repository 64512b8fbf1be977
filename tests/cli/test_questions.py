"""Queries on standard input, and --separate."""

import subprocess
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import COOC, HELLO, rows, run

import cooc
from cooc.cli import cli, questions

# For each command that answers queries one by one: a good query, and one that fails.
QUERIES = {
    "similar": ("you", "zebra"),
    "cosine": ("you i", "you zebra"),
    "analogy": ("you say i", "you say"),
    "collocates": ("you", "zebra"),
    "compare": ("you i", "zebra i"),
    "kwic": ("say", "zebra"),
    "freq": ("say", "zebra"),
}
ONE_ANSWER_FOR_ALL = {"show", "plot", "drift"}


def test_other_queries_are_answered_after_an_unknown_word(hello_file):
    typed = b"\xef\xbb\xbfYou \r\n\r\nhelo\r\ni"
    done = run("similar", hello_file, "-", "--top", 1, "-q", stdin=typed, status=1)
    assert done.stdout == "you\t1\tgoodbye\t0.707107\ni\t1\tgoodbye\t1.000000\n"
    assert "Did you mean hello?" in done.stderr


def test_questions_of_several_words(hello_file):
    found = rows("cosine", hello_file, "-", stdin=b"you i\nyou\nyou zebra\ni\tgoodbye\n", status=1)
    assert found == [["you", "i", "0.707107"], ["i", "goodbye", "1.000000"]]
    assert "Give 2 words" in run("cosine", hello_file, "you", status=2).stderr
    assert run("cosine", hello_file, "you", "i", "--separate").stdout == "you\ti\t0.707107\n\n"


def test_tabs_let_a_word_hold_spaces(monkeypatch):
    monkeypatch.setattr(questions, "_arriving_lines", lambda: [["new york\tparis", "a  b"]])
    batches = questions.question_batches(("-",), 2, reporter=None)
    assert list(batches) == [[("new york", "paris"), ("a", "b")]]


@given(st.lists(st.text("ab\r\n", min_size=1, max_size=4)))
def test_lines_are_the_same_however_they_arrive(reads):
    arriving = chain(map(str.encode, reads), [b""])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(questions, "read_stdin", lambda _: next(arriving))
        assert list(chain(*questions._arriving_lines())) == "".join(reads).splitlines()


def test_an_endless_line_is_refused(hello_file):
    assert "over 2M" in run("similar", hello_file, "-", stdin=b"a" * 2**22, status=1).stderr


def test_every_command_that_takes_queries_has_separate():
    for name, command in cli.commands.items():
        takes_queries = any(
            getattr(parameter.type, "func", None) is questions.as_word and parameter.nargs == -1
            for parameter in command.params
        )
        if takes_queries and name not in ONE_ANSWER_FOR_ALL:
            assert "separate" in [parameter.name for parameter in command.params], name
            assert name in QUERIES


@pytest.mark.parametrize("name", QUERIES)
def test_a_dialogue_never_blocks(hello_file, name):
    def ask(query):
        process.stdin.write(f"{query}\r\n".encode())
        return b"".join(iter(lambda: process.stdout.readline() or b"\n", b"\n")).decode()

    file = hello_file
    if name in ("kwic", "freq"):
        cooc.index(lines=[HELLO], output=(file := "corpus.npz"))
    good, bad = QUERIES[name]
    expected = run(name, file, "-", stdin=good.encode()).stdout
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([COOC, name, file, "-", "--separate"], bufsize=0, **pipes) as process:
        assert ask(good) == expected != ""
        assert ask(bad) in ("", "zebra\t0\t0.000000\t0\n")
        assert ask("") == ""
        assert ask(good) == expected
        assert process.communicate()[0] == b""


def test_each_query_is_answered_before_the_next_arrives(hello_file):
    command = [COOC, "similar", hello_file, "-", "--top", "1"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        for word in (b"you", b"i"):
            process.stdin.write(word + b"\n")
            assert process.stdout.readline().startswith(word + b"\t1\tgoodbye")
