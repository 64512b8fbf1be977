"""The kernels' compiler and cache, tried on a copy of the package that has only toy kernels."""

import inspect
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

from cooc.runtime.native import intrinsics, kernel, sources

# More stack than Windows hands out at once, so that the function has to probe for it.
LARGE_FRAME = "".join(
    f"    a{n} = local_floats()\n    a{n}[index] = {n}\n    total += a{n}[other]\n"
    for n in range(20)
)
TOYS = f"""
from cooc.base.arrays import I32, U8
from cooc.deep import (
    constants,
)
from cooc.runtime.native import inline, kernel
from cooc.runtime.native.intrinsics import *

@kernel
def constant() -> int:
    return constants.ANSWER

@inline
def _read(array, index):
    return array[index]

@kernel
def read(array: I32, index: int) -> int:
    return _read(array, index)

@kernel
def write(array: I32, index: int) -> int:
    array[index] += 1
    return 0

@kernel
def fill(array: U8, size: int) -> int:  # LLVM turns this into a call of the C library's memset.
    for index in range(size):
        array[index] = 7
    return array[0]

@kernel
def use(which: int, array: U8, index: int) -> int:
    if which == 0:
        return eight_bytes(array, index)
    if which == 1:
        return bytes_between(array, index, 0, 0)
    if which == 2:
        store_eight_bytes(array, index, eight_bytes(array, 0))
    if which == 4:
        return common_prefix(array, 0, array, index)
    prefetch(array, index)
    return 0

@kernel
def local(index: int, other: int) -> int:
    total = 0.0
{LARGE_FRAME}
    return int(total)
"""
PRELUDE = """
import numpy as np
from cooc.deep.er.toy_kernels import *
from cooc.runtime.native import OverrunError
numbers, text = np.arange(10, dtype=np.int32), np.zeros(100, np.uint8)
frozen = np.frombuffer(bytes(40), np.int32)
"""
OUTCOMES = {
    "read(numbers, 9)": "9",
    "read(numbers, 10)": "read used array[10], in an array of 10",
    "read(numbers, -1)": "read used array[-1], in an array of 10",
    "read(numbers[:5], 5)": "read used array[5], in an array of 5",
    "read(numbers[:0], 0)": "read used array[0], in an array of 0",
    "write(numbers, 10)": "write used array[10], in an array of 10",
    "read(frozen, 0)": "0",
    "write(frozen, 0)": "write used array[0], in a read-only array of 10",
    "use(0, text, 92)": "0",
    "use(0, text, 93)": "use used array[100], in an array of 100",
    "use(1, text, 36)": "-1",
    "use(1, text, 37)": "use used array[100], in an array of 100",
    "use(2, text, 92)": "0",
    "use(2, text, 93)": "use used array[100], in an array of 100",
    "use(3, text, 10**6)": "0",
    "use(4, text, 84)": "16",
    "use(4, text, 85)": "use used array[100], in an array of 100",
    "local(63, 63)": "190",
    "local(64, 0)": "local raised an exception, or overran a local array",
    "fill(text[:50], 51)": "fill used array[50], in an array of 50",
    "text[50]": "0",  # The stray write did not happen.
}


@pytest.fixture
def package():
    for name in ("base", "runtime"):
        ignored = shutil.ignore_patterns("__pycache__", "*kernels.py")
        shutil.copytree(
            ROOT / "cooc" / name, f"cooc/{name}", ignore=ignored, copy_function=shutil.copy
        )
    Path("cooc/deep/er").mkdir(parents=True)
    files = {
        "__init__.py": "",
        "deep/constants.py": "import cooc.deep.further as further\nANSWER = further.ANSWER",
        "deep/further.py": "ANSWER = 1",
        "deep/unrelated.py": "",
        "deep/er/toy_kernels.py": TOYS,
    }
    for name, source in files.items():
        Path("cooc", name).write_text(source, "utf-8")


def start(script, **settings):
    settings = {"NUMBA_CACHE_DIR": "cache", "COOC_CHECK_BOUNDS": ""} | settings
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-c", PRELUDE + script]
    return subprocess.Popen(command, env=os.environ | settings, encoding="utf-8", **pipes)


def outcome(process):
    """What it printed, and whether it had to compile."""
    printed, errors = process.communicate()
    assert process.returncode == 0, errors
    return printed.replace("cooc.deep.er.toy_kernels.", "").splitlines(), "Compiling" in errors


def test_every_kind_of_overrun_is_caught(package):
    script = (
        f"for call in {list(OUTCOMES)}:\n"
        "    try: print(eval(call))\n"
        "    except OverrunError as error: print(error)"
    )
    printed, _ = outcome(start(script, COOC_CHECK_BOUNDS="1"))
    assert dict(zip(OUTCOMES, printed, strict=True)) == OUTCOMES


def test_the_toys_use_every_intrinsic_that_takes_an_array():
    for name, function in inspect.getmembers(intrinsics, inspect.isfunction):
        assert f"{name}(" in TOYS or "NDArray" not in repr(function.__annotations__)


def test_the_cache_follows_all_that_kernels_import_and_survives_damage(package):
    script = "print(constant(), fill(text, 100), local(5, 5))"
    first_runs = [start(script), start(script)]
    assert [outcome(process)[0] for process in first_runs] == [["1 7 190"]] * 2
    [cached] = Path("cache").iterdir()
    Path("cooc/deep/unrelated.py").write_text("ANSWER = 3", "utf-8")
    assert outcome(start(script)) == (["1 7 190"], False)
    cached.write_bytes(cached.read_bytes()[:1000])
    assert outcome(start(script)) == (["1 7 190"], True)
    Path("cooc/deep/further.py").write_text("ANSWER = 22", "utf-8")
    assert outcome(start(script)) == (["22 7 190"], True)


def test_a_read_only_install_and_then_a_read_only_home(package):
    Path("cooc/__pycache__").touch()  # Nobody can make a file in a file.
    settings = {"NUMBA_CACHE_DIR": "", "NUMBA_DISABLE_JIT": "1"}
    assert outcome(start("print(constant())", XDG_CACHE_HOME="home", **settings)) == (["1"], True)
    assert len(os.listdir("home/cooc")) == 1
    homeless = start("print(constant())", XDG_CACHE_HOME="cooc/__pycache__", **settings)
    printed, errors = homeless.communicate()
    assert printed == "1\n"
    assert "Set NUMBA_CACHE_DIR" in errors


def test_the_cache_key_misses_no_module_that_the_real_kernels_load():
    script = (
        f"import sys, {', '.join(sources.kernel_modules())}\n"
        "print(*[name for name, module in sys.modules.items()"
        " if name.startswith('cooc.') and not hasattr(module, '__path__')])"
    )
    command = [sys.executable, "-c", script]
    loaded = subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout
    assert set(sources.kernel_modules()) < set(loaded.split()) <= set(sources.kernel_sources())


def test_a_kernel_that_would_not_be_found_is_refused():
    def stray() -> int:
        return 0

    with pytest.raises(TypeError, match=r"ends in kernels\.py"):
        kernel(stray)
