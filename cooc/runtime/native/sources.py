"""Everything that the compiled kernels depend on, found without importing any of it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parents[2]
KERNEL_FILE_ENDING = "kernels.py"
CHECKS_BOUNDS = os.environ.get("COOC_CHECK_BOUNDS") == "1"

_LOADER = "cooc.runtime.native.library"  # It has no say in what is compiled.
# Parsing the files would take ten times as long. All imports are absolute.
_IMPORT = re.compile(r"\n *(?:from (cooc[\w.]*) import (\([^)]*\)|.*)|import (cooc[\w.]*))")


def kernel_modules() -> list[str]:
    """The name of each module of kernels, at any depth."""
    modules = []
    for folder, subfolders, files in os.walk(PACKAGE):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        for file in files:
            if file.endswith(KERNEL_FILE_ENDING) and file.removesuffix(".py").isidentifier():
                path = Path(folder, file).relative_to(PACKAGE.parent)
                modules.append(".".join(path.with_suffix("").parts))
    return sorted(modules)


def kernel_sources() -> dict[str, str]:
    """The source of the kernels, of their compiler, and of all that these import from cooc.

    Numba freezes a constant into the code, so a change to an imported module counts too.
    """
    sources: dict[str, str] = {}
    waiting = [*kernel_modules(), "cooc.runtime.native.compiler"]
    while waiting:
        module = waiting.pop()
        if module not in (*sources, _LOADER) and (file := _file_of(module)):
            sources[module] = file.read_text("utf-8")
            waiting += _imported_by(sources[module])
    return sources


def _imported_by(source: str) -> Iterator[str]:
    """`from cooc.base import arrays` gives `cooc.base` and `cooc.base.arrays`."""
    for parent, names, module in _IMPORT.findall("\n" + source):
        yield module or parent
        yield from (f"{parent}.{name}" for name in re.findall(r"\w+", names))


def _file_of(module: str) -> Path | None:
    path = os.path.join(PACKAGE.parent, *module.split("."))
    files = (f"{path}.py", os.path.join(path, "__init__.py"))
    return next((Path(file) for file in files if os.path.isfile(file)), None)
