"""Bytes into text, and errors that say where that failed."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from cooc.base.errors import DataError
from cooc.base.records import record
from cooc.model.documents import Documents
from cooc.model.settings import ReadingSettings
from cooc.readers.cutting import count_line_ends
from cooc.readers.opening import Input
from cooc.readers.sources import Source
from cooc.runtime.resources import Resources

SNIFFED_BYTES = 2**12
"""How much of a file's start `refuse_other_contents` looks at."""

_UNPACK = (
    "a tar, zip or .npz archive, not text. To count the files in one, unpack it and give the "
    "folder. Name the kind of an xlsx or docx file with --input"
)
_OTHER_CONTENTS = {
    rb"PK\x03\x04.{26}mimetype": "an OpenDocument or EPUB file. Save it as docx, xlsx or text",
    rb"PK\x03\x04|.{257}ustar(?:\0|  \0)": _UNPACK,
    rb"\xd0\xcf\x11\xe0": (
        "a doc, xls or hwp file, or has a password. Save it as docx, xlsx or text, without one"
    ),
    rb"%PDF-\d": "a PDF. Give --input pdf",
    rb"PAR1\x15": "a Parquet table. Give --input parquet",
    rb"\{\\rtf1": "RTF. Save it as docx or text",
}
_SIGNATURE = re.compile(b"|".join(b"(%b)" % signature for signature in _OTHER_CONTENTS), re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


@record
class Undecoded(Documents):
    """A batch of plain text that is taken for UTF-8 until a chunk of it fails to decode."""

    source: Source | None = None


def check_utf8(batch: Documents) -> None:
    """Raise the error for the first byte of a batch that is not UTF-8, if there is one."""
    if isinstance(batch, Undecoded) and batch.source and batch.unchecked_from:
        require_utf8(batch.text, batch.source, *batch.unchecked_from)


def _line_at(source: Source, byte: int) -> int:
    """The number of the line that holds a byte, found by reading the file again."""
    line, last = 1, b""
    for data in Input(source, Resources.of(threads=1)).read(2**20):
        data = data[:byte]
        line += count_line_ends(data) - (last + data[:1] == b"\r\n")
        byte, last = byte - len(data), data[-1:]
        if not byte:
            break
    return line


def require_utf8(data: bytes, source: Source, line: int | None, byte: int) -> None:
    """Check bytes that start at a given line and byte of a source."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        if line is None:
            line = 0 if source.start else _line_at(source, byte)
        line += count_line_ends(data[: error.start])
        bad = data[error.start : error.end]
        raise undecodable(source, line, byte + error.start, bad, "UTF-8") from None


def undecodable(source: Source, line: int, byte: int, bad: bytes, encoding: str) -> DataError:
    # Someone who reads from the middle of a file cannot know the line.
    place = f"byte {byte}" if source.start else f"line {line}, byte {byte}"
    return DataError(
        f"{source.name}, {place}: 0x{bad[:4].hex()} is not valid {encoding}. Name the file's "
        "encoding with --encoding (such as cp949, cp1252 or utf-16), or add "
        "--encoding-errors replace."
    )


def is_strict_utf8(reading: ReadingSettings) -> bool:
    return (reading.encoding, reading.encoding_errors) == ("utf-8", "strict")


def decode_text(data: Iterable[bytes], source: Source, reading: ReadingSettings) -> Iterator[str]:
    """The text of a source's bytes, with every kind of line end as a line feed."""
    decoder = codecs.getincrementaldecoder(reading.encoding)(reading.encoding_errors)
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line, position = 1, source.start
    for block in chain(filter(None, data), [b""]):
        position += len(block)
        try:
            text = newlines.decode(decoder.decode(block, final=not block), final=not block)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(reading.encoding, "replace")
            line += newlines.decode(before, final=True).count("\n")
            byte = position - len(error.object) + error.start
            bad = error.object[error.start : error.end]
            raise undecodable(source, line, byte, bad, reading.encoding) from None
        except UnicodeError as error:  # such as UTF-16 with no byte-order mark
            raise DataError(f"{source.name}: {error}. Check --encoding.") from None
        line += text.count("\n")
        yield text


def encode_text(text: str, place: str, reading: ReadingSettings) -> bytes:
    """UTF-8. A Python or JSON string can hold half of a UTF-16 pair, which UTF-8 cannot."""
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        if reading.encoding_errors == "replace":
            return without_surrogates(text).encode()
        raise DataError(
            f"{place}: {text[error.start]!a} is half of a character, which is not valid text. "
            "Fix it, or add --encoding-errors replace."
        ) from None


def without_surrogates(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def refuse_other_contents(head: bytes, source: Source, encoding: str) -> None:
    """Refuse what would decode, at least with --encoding-errors replace, into nonsense."""
    if match := _SIGNATURE.match(head):
        advice = list(_OTHER_CONTENTS.values())[match.groups().index(match[0])]
        raise DataError(f"{source.name} is {advice}.")
    if not encoding.startswith(("utf-16", "utf-32")) and (wide := _wide_encoding(head)):
        raise DataError(
            f"{source.name} seems to be {wide[:6].upper()}, not {encoding.upper()}. "
            f"Give --encoding {wide}."
        )


def _wide_encoding(head: bytes) -> str | None:
    """The name of the UTF-16 or UTF-32 codec that a file is plainly in."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" not in head:
        return None
    for order, high in (("le", head[1::2]), ("be", head[::2])):
        # In an alphabetic script, every high byte is small: 0x00 for Latin, 0x04 for Cyrillic.
        # A quarter of the characters may be others, such as curly quotes and emoji.
        is_alphabetic = len(high) >= 4 and sum(byte < 0x20 for byte in high) >= 0.75 * len(high)
        text = head.decode(f"utf-16-{order}", "ignore")
        # Korean or Chinese has large bytes, but is not UTF-8, and has UTF-16's white space.
        is_wide = is_alphabetic or (not is_utf8(head) and (" " in text or "\n" in text))
        if is_wide and "\0" not in text:
            return f"utf-16-{order}"
        if re.fullmatch(rb"(?s)(..\0\0){4,}" if order == "le" else rb"(?s)(\0\0..){4,}", head):
            return f"utf-32-{order}" if head.strip(b"\0") else None
    return None


def is_utf8(head: bytes) -> bool:
    """Whether the start of a file is. It may end inside a character."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return False
    return True
