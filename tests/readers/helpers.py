"""Putting batches together again as whole documents, while checking what `Documents` promises."""

import sys
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from cooc.base.errors import CoocError
from cooc.model.settings import ReadingSettings
from cooc.readers.cutting import SEPARATORS
from cooc.readers.decoding import check_utf8
from cooc.readers.reading import read_sources, reading_cost
from cooc.readers.sources import find_sources
from cooc.runtime.resources import Resources

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


@dataclass
class Document:
    file: str
    row: int | None
    fields: dict
    text: str = ""
    tokens: list = field(default_factory=list)  # word, as written, lemma, part of speech, tag


def gather(batches):
    documents = []
    for batch in batches:
        check_utf8(batch)
        starts = batch.starts.tolist()
        assert starts == sorted(set(starts))
        assert max(starts, default=0) <= len(batch.text)
        assert batch.rows is None or len(batch.rows) == len(starts)
        if continued := batch.text[: [*starts, None][0]].decode():
            if documents:
                assert documents[-1].text[-1] in SEPARATORS, "a word was cut"
                assert not (documents[-1].text[-1] == "\r" and continued[0] == "\n")
                documents[-1].text += continued
            else:
                assert continued.isspace()
        earlier = len(documents)
        for number, start in enumerate(starts):
            fields = {
                name: values if isinstance(values, str) else values[number]
                for name, values in batch.fields.items()
            }
            row = None if batch.rows is None else int(batch.rows[number])
            text = batch.text[start : [*starts, None][number + 1]].decode()
            documents.append(Document(batch.file, row, fields, text))
        if tagged := batch.tagged:
            assert tagged.starts.tolist() == sorted(tagged.starts)
            for (word, *rest), start, end in zip(
                tagged.tokens, tagged.starts, tagged.ends, strict=True
            ):
                owner = documents[earlier - 1 + sum(begins <= start for begins in starts)]
                owner.tokens.append((word, batch.text[start:end].decode(), *rest))
    return documents


def settings(**options):
    for name in ("text", "where", "exclude"):
        if isinstance(options.get(name), str):
            options[name] = (options[name],)
    return ReadingSettings(**options)


def read(*paths, block=2**20, memory=None, with_fields=True, **options):
    reading = settings(**options)
    sources = find_sources(paths, reading.exclude).sources
    reading_cost(sources, reading)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Resources, "block_bytes", block)
        return gather(read_sources(sources, reading, Resources.of(1, memory), with_fields))


def texts(*paths, **options):
    return [document.text.strip().replace("\r\n", "\n") for document in read(*paths, **options)]


def words(*paths, **options):
    return " ".join(texts(*paths, **options)).split()


def error(*paths, **options):
    with pytest.raises(CoocError) as raised:
        read(*paths, **options)
    return raised.value.for_command_line


def write(name, content, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return name


def with_window(bits, text):
    stream = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: bits})
    return stream.compress(text.encode()) + stream.flush()


def write_xlsx(name, **sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


def write_docx(name, body, main="word/document.xml", **notes):
    spaces = 'xmlns:w="urn:w" xmlns:mc="urn:mc"'
    relationship = f'<Relationship Type="urn:x/officeDocument" Target="/{main}"/>'
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{relationship}</Relationships>")
        archive.writestr(main, f"<w:document {spaces}><w:body>{body}</w:body></w:document>")
        for kind, text in notes.items():
            note = f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"
            archive.writestr(f"word/{kind}.xml", f"<w:notes {spaces}>{note}</w:notes>")
    return name


def write_pdf(name, pages):
    """The least that is a PDF. Each page is a list of lines of ASCII."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for lines in pages:
        drawn = "BT /F 10 Tf 12 TL 50 750 Td " + " ".join(f"({line})'" for line in lines) + " ET"
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * page} 0 R" for page in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body, index = ["%PDF-1.4\n"], ["0000000000 65535 f \n"]
    size = len(body[0])
    for number, content in enumerate(objects, 1):
        index.append(f"{size:010} 00000 n \n")
        body.append(f"{number} 0 obj\n{content}\nendobj\n")
        size += len(body[-1])
    trailer = f"trailer<</Size {len(index)}/Root 1 0 R>>\nstartxref\n{size}\n%%EOF\n"
    return write(name, f"{''.join(body)}xref\n0 {len(index)}\n{''.join(index)}{trailer}")
