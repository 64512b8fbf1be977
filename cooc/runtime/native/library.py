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
from cooc.runtime.native.machine import processor, target_machine
from cooc.runtime.native.sources import CHECKS_BOUNDS, PACKAGE, kernel_sources

_DIGEST_BYTES = 32
_loading = threading.Lock()
log = logging.getLogger(__name__)


def _cache_paths() -> list[Path]:
    """Where the object file may be kept, best first."""
    # The processor is in the name because the nodes of a cluster share a home but not a model.
    target = processor(), llvm.get_process_triple(), llvm.llvm_version_info, CHECKS_BOUNDS
    key = sha256(repr(target).encode())
    for module, source in sorted(kernel_sources().items()):
        key.update(f"{module}\0{source}\0".encode())
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folders = [Path(chosen)] if chosen else [PACKAGE / "__pycache__", Path(user_cache, "cooc")]
    return [folder / f"cooc-kernels-{key.hexdigest()[:16]}.bin" for folder in folders]


def _compile() -> bytes:
    import subprocess

    log.warning("Compiling cooc's kernels for this machine. This happens once and takes a moment.")
    # Settings meant for the user's own Numba code, such as NUMBA_DISABLE_JIT, must not apply.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    environment["COOC_CHECK_BOUNDS"] = str(int(CHECKS_BOUNDS))
    environment["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)])
    command = [sys.executable, "-P", "-m", "cooc.runtime.native.compiler"]
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        output = done.stderr.decode(errors="replace").strip() or "it was killed"
        cause = output.splitlines()[-1]
        error = DataError(f"Numba could not compile the kernels: {cause}. Try reinstalling cooc.")
        error.add_note(output)  # for whoever is writing a kernel, in the traceback
        raise error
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
