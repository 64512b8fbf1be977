"""The object file that holds the compiled kernels: finding it, making it once and loading it."""

import logging
import os
import sys
import threading
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from cooc.base.errors import DataError

PACKAGE = Path(__file__).parents[2]
_DIGEST_BYTES = 32
_loading = threading.Lock()
log = logging.getLogger(__name__)


def kernel_files() -> list[Path]:
    return sorted(PACKAGE.rglob("*kernels.py"))


def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(name, features, opt=3, jit=True)


def _cache_paths() -> list[Path]:
    """Where the object file may be kept, best first."""
    # The processor is in the name because the nodes of a cluster share a home but not a model.
    key = sha256(repr((_processor(), llvm.get_process_triple(), llvm.llvm_version_info)).encode())
    for file in [
        *kernel_files(),
        *sorted(PACKAGE.glob("runtime/native/*.py")),
        PACKAGE / "base/arrays.py",
    ]:
        key.update(file.read_bytes())
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folders = [Path(chosen)] if chosen else [PACKAGE / "__pycache__", Path(user_cache, "cooc")]
    return [folder / f"cooc-kernels-{key.hexdigest()[:16]}.bin" for folder in folders]


def _compile() -> bytes:
    import subprocess

    log.warning("Compiling cooc's kernels for this machine. This happens once and takes a moment.")
    environment = {name: value for name, value in os.environ.items() if name[:6] != "NUMBA_"}
    environment["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)])
    command = [sys.executable, "-P", "-m", "cooc.runtime.native.compiler"]
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or ["it was killed"]
        raise DataError(f"Numba could not compile the kernels: {lines[-1]}. Try reinstalling cooc.")
    return done.stdout


def _object_code() -> bytes:
    paths = _cache_paths()
    # The leading digest exposes a file that was cut off, or that another first run is writing.
    for path in paths:
        with suppress(OSError):
            stored = path.read_bytes()
            if sha256(code := stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
                return code
    code = _compile()
    for path in paths:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(sha256(code).digest() + code)
            return code
    log.warning("The kernels could not be saved. Set NUMBA_CACHE_DIR to a writable folder.")
    return code


@cache
def _engine() -> Any:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(_object_code()))
    engine.finalize_object()
    return engine


def address_of(symbol: str) -> int:
    with _loading:
        address = _engine().get_function_address(symbol)
    if not address:
        raise TypeError(f"no kernel was compiled for these array types: {symbol}")
    return address


def load_kernels() -> None:
    """Load the kernels now, so that any compiling comes before the progress bars and threads."""
    with _loading:
        _engine()
