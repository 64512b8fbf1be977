"""Refusing files whose words alone would overrun `--memory`, before any of them is read.

A job reserves its memory after it has loaded its files, when it knows exactly what it needs. That
is too late if loading was already too much.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from cooc.runtime.budget import MIB, Reduce
from cooc.runtime.resources import Resources
from cooc.storage.loading import vocabulary_sizes
from cooc.storage.opening import kind_of

_LOADED_BYTES_PER_WORD = 28  # beside its text, as `Space.fixed_bytes` counts it
# The job is not known yet, so the advice is what the hungriest one needs, which is `svd`.
_JOB_BYTES_PER_WORD = 200
_JOB_NEED = Reduce.SOLVER, 1024 * MIB


def require_room_to_load(paths: Iterable[str | None], memory: int | str | None) -> None:
    """Paths that are not matrices or vectors are passed over. Opening them says what is wrong."""
    files = [Path(path) for path in paths if path and os.path.isfile(path)]
    resources = Resources.of(1, memory)
    sizes = [vocabulary_sizes(file) for file in files if kind_of(file) not in (None, "index")]
    words = sum(words for words, _ in sizes)
    loaded = _LOADED_BYTES_PER_WORD * words + sum(text_bytes for _, text_bytes in sizes)
    if loaded > resources.budget.spare:
        size = loaded + _JOB_BYTES_PER_WORD * words
        resources.reserve(size, f"A vocabulary of {words:,} words", _JOB_NEED)
