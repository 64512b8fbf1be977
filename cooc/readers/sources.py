"""Finding what to read. A folder gives the same files, in the same order, on every system."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import PurePath
from typing import IO

from cooc.base.arguments import StrPath
from cooc.base.choices import COMPRESSION_SUFFIXES
from cooc.base.errors import DataError, os_errors_as
from cooc.base.records import record

STDIN = "-"

# Hidden names, Office's lock files, and what Windows and macOS leave in folders.
_LITTER = re.compile(r"\..*|~\$.*|desktop\.ini|(eh)?thumbs\.db|icon\r|__macosx", re.I | re.S)
_NOT_TEXT_EXTENSIONS = re.compile(
    r"""\.( png | jpe?g | gif | bmp | tiff? | webp | heic | avif | ico | svg | eps | psd
          | mp[34] | m4a | wav | flac | ogg | mov | avi | mkv | webm | ttf | otf | woff2?
          | npz | npy | graphml | pkl | pickle | pyc | exe | dll | dylib | lnk | sqlite3? )""",
    re.VERBOSE,
)
_NOT_TEXT_SIGNATURES = re.compile(
    rb"\x89PNG | \xff\xd8\xff | GIF8[79]a[^\0]{0,8}\0 | \x93NUMPY | \x7fELF | SQLite[ ]format[ ]3\0"
    rb"| PK\x03\x04 .{26} \w+\.npy",  # an .npz archive, such as cooc's own
    re.VERBOSE | re.DOTALL,
)
_SNIFFED_BYTES = 2048
_PDF_TAIL_BYTES = 2**18  # A plot names its creator just before the PDF's index of objects.


@record
class Source:
    """A file, a pipe or standard input; or the bytes `start:stop` of a plain file."""

    path: str
    size: int | None  # on disk; None for a stream
    start: int = 0
    stop: int | None = None
    file: str = ""  # the field `file`, which is the same on every system
    given: str | None = None  # the path as the user wrote it, once `path` is absolute
    in_folder: bool = False  # whether it was found in a folder, not named

    @property
    def name(self) -> str:
        """What errors call it."""
        return "standard input" if self.path == STDIN else self.given or self.path

    @property
    def identity(self) -> str | int:
        """What `os.stat` takes to find this source."""
        return 0 if self.path == STDIN else self.path

    @property
    def length(self) -> int | None:
        """How many bytes are to be read, if that is known."""
        return self.size if self.stop is None else self.stop - self.start

    @cached_property
    def extension(self) -> str:
        """`.csv` for `Reviews.CSV.xz`."""
        return os.path.splitext(without_compression(self.path))[1].lower()

    def absolute(self) -> "Source":
        """The same source by a path that holds in any working folder, for a worker."""
        return replace(self, path=os.path.abspath(self.path), given=self.name)


@record
class Found:
    sources: list[Source]
    skipped: int  # names in folders; a skipped folder counts once


def find_sources(
    paths: Iterable[StrPath], exclude: Iterable[str] = (), besides: Iterable[StrPath] = ()
) -> Found:
    """Every source under some paths, in reading order. A missing or unreadable one is an error.

    A path that is named is always read. In a folder, what is plainly not text is skipped, and so
    are matches of `exclude` and the files `besides`, such as the job's own metadata table.
    """
    globs = [_portable(glob).replace("\\", "/").removeprefix("./").rstrip("/") for glob in exclude]
    # `*` also matches slashes here, so `**/` adds nothing but would demand a folder.
    globs += [glob.replace("**/", "") for glob in globs]
    others = {os.path.realpath(path) for path in besides}
    entries: list[Source | None] = []
    for path in paths:
        if path != STDIN and os.path.isdir(path):
            entries += _walk(os.fspath(path), "", globs, others, parents=())
        else:
            entries.append(named_source(path))
    sources = [entry for entry in entries if entry]
    return Found(sources, skipped=len(entries) - len(sources))


def named_source(path: StrPath) -> Source:
    """One file or pipe, or standard input."""
    path = os.fspath(path)
    if path == STDIN:
        return Source(path, None, file=STDIN)
    file = _portable(os.path.basename(path))
    with os_errors_as(f"Cannot read {path}", "Check the path and its permissions."):
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise DataError(f"{path} is a folder. Name a file in it.")
        if not stat.S_ISREG(status.st_mode):
            return Source(path, None, file=file)
        os.close(os.open(path, os.O_RDONLY))  # so that a long job does not fail at its last file
    return Source(path, status.st_size, file=file)


def refuse_repeated_streams(sources: list[Source]) -> None:
    streams = [source.name for source in sources if source.size is None]
    if len(streams) > len(set(streams)):
        raise DataError(f"{max(streams, key=streams.count)} can be read only once. Name it once.")


def without_compression(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSION_SUFFIXES) else name


def path_tails(path: str) -> list[str]:
    """`a/b/c.txt`, `b/c.txt` and `c.txt`: the names by which a user may refer to a file."""
    names = [_portable(name) for name in PurePath(path).parts]
    return ["/".join(names[first:]).replace("//", "/") for first in range(len(names))]


def is_own_pdf(file: IO[bytes]) -> bool:
    """Whether a PDF is a picture that `plot` drew."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - _PDF_TAIL_BYTES))
    return b"/Creator (cooc)" in file.read()


def _portable(name: str) -> str:
    """A name as valid Unicode in NFC, since macOS may store the same name decomposed."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def _walk(
    folder: str, prefix: str, globs: list[str], others: set[str], parents: tuple[str, ...]
) -> Iterator[Source | None]:
    """A source for each file in a folder, and None for each name that is skipped."""
    real = os.path.realpath(folder)  # Inode numbers would not do: some drives give only 0.
    if real in parents:  # a link that loops back
        return
    with os_errors_as(f"Cannot read {folder}", "Check the path and its permissions."):
        entries = sorted((_portable(one.name), one.name, one) for one in os.scandir(folder))
    for portable, name, entry in entries:
        path, file = entry.path, prefix + portable
        if _LITTER.fullmatch(name) or _is_excluded(path, file, globs):
            yield None
        # The listing tells plain files apart, which saves asking the system about each.
        elif not entry.is_file(follow_symlinks=False) and os.path.isdir(path):
            yield from _walk(path, f"{file}/", globs, others, (*parents, real))
        elif others and os.path.realpath(path) in others:
            yield None
        else:
            with os_errors_as(f"Cannot read {path}", "Fix that, or skip it with --exclude."):
                status = os.stat(path)
                source = Source(path, status.st_size, file=file, in_folder=True)
                # A pipe that is merely lying in a folder would block for ever.
                is_text = stat.S_ISREG(status.st_mode) and _may_be_text(source)
            yield source if is_text else None


def _is_excluded(path: str, file: str, globs: list[str]) -> bool:
    """A glob may match the name, the path within the folder, or the path with the folder."""
    if not globs:
        return False
    whole = _portable(PurePath(path).as_posix())
    return any(fnmatchcase(name, glob) for glob in globs for name in (*path_tails(file), whole))


def _may_be_text(source: Source) -> bool:
    if _NOT_TEXT_EXTENSIONS.fullmatch(source.extension):
        return False
    with open(source.path, "rb", buffering=0) as file:
        start = file.read(_SNIFFED_BYTES)
        if start.startswith(b"%PDF-"):  # which is a document, unless cooc drew it
            return not is_own_pdf(file)
    # Binary vectors and GloVe's records have no signature, but they are full of control codes.
    is_binary = source.extension == ".bin" and re.search(rb"[\0-\x08]", start)
    return not is_binary and not _NOT_TEXT_SIGNATURES.match(start)
