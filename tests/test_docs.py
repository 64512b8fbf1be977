"""The manual's examples run and give what it shows, and its other claims hold."""

import doctest
import re
import runpy
from pathlib import Path

import pytest
from support import ROOT, SAMPLES, on_terminal, without_colour

import cooc

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)


def lasting(shown):
    """What does not depend on the machine's speed: no times, and no progress bars."""
    lines = without_colour(shown).split("\n")
    lines = [line.split("\x1b[2K")[-1] for line in lines if "━" not in line.split("\x1b[2K")[-1]]
    return re.sub(r"in \d+\.\d s", "", "\n".join(lines))


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_shell_examples(page):
    Path("sample_corpora").symlink_to(SAMPLES)
    _, *examples = re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)
    assert examples
    for example in examples:
        command, expected = example.replace("\n> ", " ").split("\n", 1)
        assert lasting(on_terminal(["bash", "-o", "pipefail", "-c", command])) == lasting(expected)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "cooc/__init__.py"])
def test_python_examples(page):
    text = cooc.__doc__ if page.endswith(".py") else read(page)
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert result.attempted
    assert not result.failed


def test_the_file_format_example(hello, hello_file):
    exec(blocks("docs/file-format.md", "python")[0], names := {})
    assert (names["words"], names["matrix"].sum()) == (list(hello.words), 14)


def test_the_command_reference_is_current():
    reference = runpy.run_path(ROOT / "docs/generate_commands.py")["reference"]()
    assert read("docs/commands.md") == reference + "\n", "run `make docs`"


def test_every_public_name_is_documented():
    assert [name for name in cooc.__all__ if f"`{name}" not in read("docs/python.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in read(target).lower()
