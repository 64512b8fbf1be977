"""What every kind of cooc file has: a version, a kind, settings, and errors for damage."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cooc.base.errors import DataError, UsageError, os_errors_as
from cooc.model.origin import Origin
from cooc.runtime.resources import Resources
from cooc.storage.npz import NpzReader

FORMAT_VERSION = 2


def kind_of(path: Path) -> str | None:
    """The kind of a cooc file, or None for any other file."""
    try:
        with opened(path, Resources.of(1)) as archive:
            return archive.read("kind").item()
    except DataError:
        return None


def repeats_among(paths: Iterable[str]) -> str | None:
    """A warning if some paths lead to the same file, as `a.npz` and `./a.npz` do."""
    seen: set[object] = set()
    repeated = []
    for path in paths:
        with os_errors_as(f"Cannot read {path}", "Check the path and its permissions."):
            status = os.stat(path)
        # Some network and cloud drives give every file the number 0.
        file = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
        if file in seen:
            repeated.append(path)
        seen.add(file)
    if not repeated:
        return None
    others = f" There are {len(repeated):,} such repeats." if len(repeated) > 1 else ""
    return f"{repeated[0]} is given more than once, and is counted each time.{others}"


@contextmanager
def opened(path: Path, resources: Resources) -> Iterator[NpzReader]:
    """A cooc file of a known version. An exception while reading it is reported as damage."""
    with os_errors_as(f"Cannot read {path}", "Give a file that cooc made."):
        if path.exists() and not path.is_file():
            raise DataError(f"{path} is not a regular file. Give a .npz file that cooc made.")
        file = path.open("rb")
    with file:
        if (start := file.read(2)) != b"PK":
            what = "is a text file or other data" if start else "is empty"
            raise DataError(
                f"{path} {what}, not a cooc .npz file. To count a text, run `cooc build` on it."
            )
        with damage_errors(path):
            archive = NpzReader(file, resources)
            _check_version(archive, path)
            yield archive


@contextmanager
def damage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (DataError, MemoryError):
        raise
    except Exception as error:  # zipfile, NumPy and json each fail in many ways on bad bytes
        cause = str(error).replace("File is not a zip file", "its end is missing")
        raise DataError(
            f"{path} is cut off or damaged: {cause[:200]}. Copy or build it again."
        ) from error


def _check_version(archive: NpzReader, path: Path) -> None:
    if "format_version" not in archive and "settings" not in archive:
        what = "a bare SciPy matrix" if "indptr" in archive or "format" in archive else "an archive"
        raise DataError(
            f"{path} is {what} with no vocabulary, not a cooc file. Make one with `cooc build`."
        )
    version = int(archive.read("format_version").item())
    if version > FORMAT_VERSION:
        raise DataError(
            f"{path} has the newer format version {version}, and this cooc reads up to "
            f"{FORMAT_VERSION}. Upgrade cooc."
        )


def expect(condition: object, name: str) -> None:
    if not condition:
        raise ValueError(f"its array '{name}' does not match the rest")


def _migrate_word_lists(build: dict[str, Any]) -> None:
    """In version 1, spaces joined a list's entries, and each matched only a token spelled like it.

    Where today's tokenizer may read an entry as something else, as `period` does `e.g.`, the file
    gets edition 0 of the rules, which `merge` does not mix with today's.
    """
    for name in ("stopwords", "vocab"):
        if entries := build[name]:
            build[name] = entries.replace(" ", "\n")
            has_inner_period = any("." in entry[1:] for entry in entries.split())
            tokenizer = build["tokenizer"]
            if tokenizer == "korean" or (tokenizer == "period" and has_inner_period):
                build["rules"] = 0


def read_origin(archive: NpzReader, path: Path) -> Origin:
    steps = json.loads(archive.read("settings").item())
    expect({"build", "corpus", "ppmi", "svd"} <= steps.keys(), "settings")
    if archive.read("format_version").item() == 1:
        _migrate_word_lists(steps["build"])
    # The checksum has passed, so whatever is not understood here was written on purpose.
    try:
        origin = Origin.from_json(json.dumps(steps))
        if unknown := steps.keys() - origin.as_dict().keys():
            raise KeyError(", ".join(sorted(unknown)))
    except (KeyError, TypeError, UsageError) as error:
        setting = str(error.args[0]).rstrip(".").rpartition("keyword argument ")[2]
        raise DataError(
            f"{path} has a setting from a later version of cooc ({setting[:200]}). To open it, "
            "upgrade cooc."
        ) from error
    return origin
