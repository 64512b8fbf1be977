"""What a user meets in the shell: help, completion, wildcards and names in any script."""

import os
import pkgutil
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from support import COOC, assert_same, refusal, rows, run, windows_only, write_files

import cooc
from cooc.cli import cli
from cooc.cli.commands import SECTIONS
from cooc.cli.paths import expand


def test_help_lists_every_command_under_a_purpose():
    modules = pkgutil.iter_modules(cooc.cli.__path__, "cooc.cli.")
    defined = [
        command.name
        for module in modules
        for command in getattr(import_module(module.name), "COMMANDS", [])
    ]
    assert sorted(defined) == sorted(cli.commands)
    shown = run("--help").stdout
    for title, names in SECTIONS.items():
        lines = shown.split(f"\n{title}:\n")[1].split("\n\n")[0].splitlines()
        assert [line.split()[0] for line in lines] == list(names)
        assert not any(line.endswith("...") for line in lines)


def test_version_and_examples():
    assert run("--version").stdout == f"cooc {cooc.__version__}\n"
    for name, command in cli.commands.items():
        assert f"cooc {name} " in command.help


def test_an_unknown_command():
    assert "No such command 'simlar'" in refusal("simlar", status=2)


def modules_after(*arguments):
    """The command line ends with `os._exit`, so that is the moment to look."""
    script = (
        "import os, sys; from cooc.cli import main\n"
        "os._exit = lambda _: print(*sys.modules, file=sys.stderr)\n"
        "main()"
    )
    command = [sys.executable, "-c", script, *arguments]
    return set(subprocess.run(command, input="", capture_output=True, text=True).stderr.split())


def test_help_and_queries_import_little(hello_file):
    heavy = {"click", "numpy", "rich", "scipy", "numba", "llvmlite", "concurrent.futures"}
    assert modules_after("--help") & heavy == {"click"}
    query = modules_after("similar", hello_file, "you")
    assert query & heavy == {"click", "numpy"}
    assert "cooc.cli.counting" not in query


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("cooc sim", "plain,similar"),
        ("cooc similar a.npz --form", "plain,--format"),
        ("cooc similar a.npz --format j", "plain,json"),
        ("cooc similar ma", "file,ma"),
        ("cooc build a.txt bo", "file,bo"),
        ("cooc build a.txt --stopwords st", "file,st"),
        ("cooc build a.txt -o ou", "file,ou"),
        ("cooc similar a.npz yo", ""),
    ],
)
def test_completion(typed, offered):
    asked = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    done = run(env=os.environ | asked | {"_COOC_COMPLETE": "bash_complete"})
    assert done.stdout.strip() == offered


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_completion_scripts(shell):
    script = run(env=os.environ | {"_COOC_COMPLETE": f"{shell}_source"}).stdout
    assert f"_COOC_COMPLETE={shell}_complete" in script


def test_wildcards():
    Path("old [1]").mkdir()
    for name in ("b.txt", "a.txt", "차.txt", "c.csv", "old [1]/d.txt"):
        Path(name).touch()
    assert expand("*.txt") == expand("?.txt") == ["a.txt", "b.txt", "차.txt"]
    assert list(map(Path, expand("old [1]/*") + expand("**/d.*"))) == [Path("old [1]/d.txt")] * 2
    assert [expand(name) for name in ("[ab].txt", "-")] == [["[ab].txt"], ["-"]]
    with pytest.raises(cooc.DataError, match=r"No file matches '\*\.npz'"):
        expand("*.npz")


@windows_only
def test_windows_expands_file_names_and_not_queries():
    Path("shards").mkdir()
    paths = write_files(".", ["walk walked", "walks far"])
    for path in paths:
        cooc.build(path, output=f"shards/{path.stem}.npz")
    run("merge", r"shards\*.npz", "-o", "all.npz")
    assert_same(cooc.load("all.npz"), cooc.build(paths))
    assert "matches 2 files" in refusal("info", "shards/*.npz", status=2)
    Path("walking").touch()
    run("index", "*.txt")
    assert len(rows("kwic", "corp*.npz", "walk*")) == 3


def test_korean_names_and_arguments_give_utf_8_with_line_feeds():
    """Whatever the locale or code page says."""
    settings = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    environment = os.environ | settings | {"PYTHONIOENCODING": "cp1252"}
    Path("차.txt").write_text("차를 마신다 커피를 마신다", "utf-8")
    assert "Wrote 차.npz" in run("build", "차.txt", "-o", "차.npz", env=environment).stderr
    question = "similar", "차.npz", "차를", "-", "없다", "--top", 1
    done = run(*question, stdin="차를".encode(), env=environment, status=1)
    assert done.stdout == "차를\t1\t커피를\t1.000000\n" * 2
    assert "'없다' is not in the vocabulary of 차.npz" in done.stderr
    assert "커피를" in run("vocab", "차.npz", "--format", "table", env=environment).stdout


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")
def test_bash_takes_the_completion_script():
    script = f"""
        eval "$(_COOC_COMPLETE=bash_source {COOC})"
        COMP_WORDS=(cooc coll) COMP_CWORD=1
        _cooc_completion {COOC}
        echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.check_output(["bash", "-c", script]) == b"collocates\n"
