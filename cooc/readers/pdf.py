"""PDF, through PDFium, a page at a time."""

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

# PDFium keeps the fonts and pictures of every page that it has read until the file is closed.
_PAGES_PER_OPENING = 16
# What PDFium leaves where it joined a word that was hyphenated at the end of a line.
_JOINT = re.compile("[\x02\ufffe](\r\n)?")
_PDFIUM = threading.Lock()  # It may not be used from two threads at once, even on two files.


def read(request: Request) -> Iterator[str]:
    done, count, has_text = 0, 1, False
    with damage_as_error(request.source, "PDF"), request.seekable() as file:
        while done < count:
            pages, count = _read_pages(file, done)
            done += _PAGES_PER_OPENING
            request.report(min(1, done / count))
            has_text |= any(map(str.strip, pages))
            yield from pages
    if not has_text:
        raise DataError(
            f"{request.name} has no text, and may be scanned pictures. "
            "Run OCR on it, or skip it with --exclude."
        )


def _read_pages(file: IO[bytes], first: int) -> tuple[list[str], int]:
    """The text of the next few pages, and how many pages the file has."""
    texts = []
    with _PDFIUM, closing(pypdfium2.PdfDocument(file)) as document:
        for number in range(first, min(first + _PAGES_PER_OPENING, len(document))):
            with closing(document[number]) as page, closing(page.get_textpage()) as layer:
                text = without_surrogates(_JOINT.sub("", layer.get_text_range()))
            texts.append(text.replace("\r\n", "\n").strip("\n") + "\n")
        return texts, len(document)
