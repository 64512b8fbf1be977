"""The packages depend on each other only as the architecture page says."""

import ast
import re

import pytest
from support import ROOT

# `"King" in space` has to read a word as queries do. The architecture page names this exception.
UPWARD = {"model/space.py": {"query"}}


def depths():
    """Each package's row in the page's first table."""
    table = (ROOT / "docs/architecture.md").read_text("utf-8").split("## ")[0]
    rows = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    return {name: depth for depth, row in enumerate(rows) for name in re.findall(r"\w+", row)}


def imported(source):
    """What some code imports from cooc: a package's name, or "" for the public API."""
    modules = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            modules += [f"{node.module}.{alias.name}" for alias in node.names]
    paths = [[*module.split("."), ""] for module in modules]
    return {path[1] for path in paths if path[0] == "cooc"} - {"__version__"}


@pytest.mark.parametrize(
    "source",
    ["import cooc.cli.tables", "from cooc import cli", "def f():\n    from cooc.cli import main"],
)
def test_every_form_of_import_is_seen(source):
    assert imported(source) == {"cli"}


def test_imports_run_down_the_layers():
    depth = depths()
    for file in ROOT.glob("cooc/*/**/*.py"):
        home = file.relative_to(ROOT / "cooc").parts[0]
        allowed = UPWARD.get(file.relative_to(ROOT / "cooc").as_posix(), set())
        for package in imported(file.read_text("utf-8")) - allowed:
            # The public API lies above every package but the command line.
            assert depth.get(package, depth["cli"]) >= depth[home], f"{file} imports {package!r}"


def test_no_module_lies_outside_a_package():
    assert sorted(file.name for file in ROOT.glob("cooc/*.py")) == ["__init__.py", "__main__.py"]
