"""PDF, through PDFium, a page at a time."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import IO

import pypdfium2

from cooc.base.errors import DataError
from cooc.readers.decoding import without_surrogates
from cooc.readers.opening import damage_as_error
from cooc.readers.request import Request

# PDFium keeps the fonts and pictures of every page that it has read until the file is closed, so
# the file is opened again after about this much of it.
_BYTES_PER_OPENING = 2**21
# What PDFium leaves where it joined a word that was hyphenated at the end of a line.
_JOINT = re.compile("[\x02\ufffe](\r\n)?")
_PDFIUM = threading.Lock()  # It may not be used from two threads at once, even on two files.


def read(request: Request) -> Iterator[str]:
    done, count, has_text = 0, 1, False
    with damage_as_error(request.source, "PDF"), request.seekable() as file:
        while done < count:
            pages, count = _read_pages(file, done)
            done += len(pages)
            request.report(done / max(1, count))
            has_text |= any(map(str.strip, pages))
            yield from pages
    if not has_text:
        raise DataError(
            f"{request.name} has no text, and may be scanned pictures. "
            "Run OCR on it, or skip it with --exclude."
        )


def _read_pages(file: IO[bytes], first: int) -> tuple[list[str], int]:
    """The text of the next few pages, and how many pages the file has."""
    texts, size = [], file.seek(0, os.SEEK_END)
    with _PDFIUM, closing(pypdfium2.PdfDocument(file)) as document:
        most = max(1, len(document) * _BYTES_PER_OPENING // size)
        for number in range(first, min(first + most, len(document))):
            with closing(document[number]) as page, closing(page.get_textpage()) as layer:
                text = without_surrogates(_JOINT.sub("", layer.get_text_range()))
            texts.append(text.replace("\r\n", "\n").strip("\n") + "\n")
        return texts, len(document)
