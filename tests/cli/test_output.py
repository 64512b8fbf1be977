import csv
import io
import json
import os
import subprocess

import pytest
from support import COOC, on_terminal, posix_only, rows, run, without_colour

import cooc
from cooc.cli import cli

ODD = ["[unk]", "[/x]", ":smile:", "\x1b[31mred", "\u202eevil", '=1+"2"', "@a,b", "-x", "차", "%s"]


@pytest.fixture
def odd_file():
    cooc.build(lines=[" ".join(ODD)], output="odd.npz")
    return "odd.npz"


def test_tsv_and_json_give_words_unaltered(odd_file):
    forced = os.environ | {"FORCE_COLOR": "1"}
    assert [word for _, word, _ in rows("vocab", odd_file, env=forced)] == ODD
    lines = run("vocab", odd_file, "--format", "json").stdout.splitlines()
    assert list(map(json.loads, lines)) == [
        {"id": i, "word": w, "count": 1} for i, w in enumerate(ODD)
    ]


def test_csv_is_safe_for_spreadsheets(odd_file):
    text = run("show", odd_file, "--format", "csv").stdout
    assert text.startswith("\ufeffword,")
    header, *table = csv.reader(io.StringIO(text))
    guarded = [f"'{word}" if word[0] in "=@-" else word for word in ODD]
    assert header[1:] == [row[0] for row in table] == guarded


@pytest.mark.parametrize(
    "style", [[], ["--format", "tsv"], ["--format", "json"], ["--format", "csv"]]
)
def test_on_a_terminal_words_are_only_text(odd_file, style):
    shown = on_terminal([COOC, "vocab", odd_file, *style])
    assert ("│" in shown) == (not style)
    assert all(word in shown for word in ["[unk]", "[/x]", ":smile:", "[31mred", "evil"])
    assert "\x1b[31m" not in shown
    assert "\u202e" not in shown


def test_errors_quote_words_as_text(odd_file):
    assert "\x1b" not in run("similar", odd_file, "\x1b[31mrex", status=1).stderr


def test_a_narrow_table_cuts_nothing_short():
    cooc.build(lines=["x" * 150 + " a"], output="long.npz")
    shown = without_colour(on_terminal([COOC, "vocab", "long.npz"], columns=40))
    assert shown.count("x") == 150
    assert max(map(len, shown.splitlines())) <= 40


def test_long_and_short_results_have_the_same_form(prose):
    cooc.save(prose, "prose.npz")
    assert rows("similar", "prose.npz", "--all")[:5] == rows("similar", "prose.npz", prose.words[0])


def test_show_stays_readable_on_a_big_matrix(prose):
    cooc.save(prose, "prose.npz")
    shown = run("show", "prose.npz")
    assert len(shown.stdout.splitlines()) == 11
    assert "10 commonest" in shown.stderr


def test_info_shows_every_setting():
    options = ["--window=0,2", "--weights=linear", "--keep-case", "--max-vocab=2", "--close-gaps"]
    summary = run("build", "-", *options, stdin=b"a b a c").stderr
    assert summary.startswith(
        "4 tokens, 2 words, 3 cells.\nPruned 1 word (1 token).\nWrote matrix.npz in"
    )
    facts = dict(rows("info", "matrix.npz"))
    assert [facts[key] for key in ("window", "weights", "keep_case", "max_vocab")] == [
        "0,2",
        "linear",
        "true",
        "2",
    ]
    settings = {option.name for option in cli.commands["build"].params}
    assert settings - set(facts) == {
        "corpus",
        "output",
        "force",
        "scheduler",
        "threads",
        "memory",
        "quiet",
    }


@pytest.mark.parametrize(
    "command", [["similar", "--all", "--top", "50"], ["export", "--to", "pairs", "-o", "-"]]
)
def test_a_closed_pipe_is_no_error(prose, command):
    cooc.save(prose, "prose.npz")
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([COOC, *command, "prose.npz"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix_only
def test_progress_bars_show_on_a_terminal_only():
    slow = ["sh", "-c", f"(echo a; sleep 1.5; echo b) | {COOC} build -"]
    assert "Counting" in on_terminal(slow)
    assert b"Counting" not in subprocess.run(slow, capture_output=True, check=True).stderr


def test_quiet_leaves_only_errors():
    assert run("build", "-", "--quiet", stdin=b"a b").stderr == ""


@pytest.mark.parametrize("make", [cooc.build, cooc.index])
def test_info_cuts_a_long_list_short_only_in_a_table(make):
    make(lines=["a b c"], phrases=[f"a {letter}" for letter in "bcdefghijklm"], output="file.npz")
    whole = " ".join(f"a_{letter}" for letter in "bcdefghijklm")
    assert dict(rows("info", "file.npz"))["phrases"] == whole
    assert "a_j a_k … (12 words)" in run("info", "file.npz", "--format=table").stdout
