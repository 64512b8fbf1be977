"""CSV, TSV, xlsx and Parquet, and what every table shares."""

import csv
import datetime
import io
import json
import lzma
import sys
import zipfile

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers.helpers import error, read, settings, texts, write, write_xlsx
from support import cells_of

import cooc
from cooc.base import choices
from cooc.readers.formats import FORMATS
from cooc.readers.reading import read_sources, reading_cost
from cooc.readers.sources import named_source
from cooc.runtime.resources import Resources

CLEAN = 'id,review\n1,"Hot, ""strong""\ntea"\n2,\n3,Milk'
ROWS = [["id", "review"], [1, 'Hot, "strong"\ntea'], [2, None], [3, "Milk"]]
DOCUMENTS = [(1, 'Hot, "strong"\ntea', "1"), (2, "", "2"), (3, "Milk", "3")]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def save(kind, rows):
    header, *body = rows
    records = [dict(zip(header, row, strict=True)) for row in body]
    if kind == "xlsx":
        return write_xlsx("a.xlsx", sheet=rows)
    if kind == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), "a.parquet", 2)
        return "a.parquet"
    if kind == "jsonl":
        return write("a.jsonl", "\n".join(json.dumps(record, default=str) for record in records))
    if kind == "json":
        return write("a.json", json.dumps(records, indent=1, default=str))
    return write(f"a.{kind}", delimited(rows, delimiter={"csv": ",", "tsv": "\t"}[kind]))


def summary(path, **options):
    documents = read(path, text="review", **options)
    return [(one.row, one.text.strip().replace("\r", ""), one.fields["id"]) for one in documents]


each_kind = pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "json", "xlsx", "parquet"])


@each_kind
def test_every_kind_gives_the_same_documents(kind, monkeypatch):
    path = save(kind, ROWS)
    assert summary(path) == summary(path, block=3) == DOCUMENTS
    with open(path, "rb") as file:
        data = file.read()
    assert summary(write(f"B.{kind.upper()}.xz", lzma.compress(data))) == DOCUMENTS
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert summary("-", input=kind) == DOCUMENTS


@each_kind
def test_no_window_joins_two_rows(kind):
    space = cooc.build(save(kind, ROWS), text="review", tokenizer="words", window=(0, 5))
    assert space.words == ("hot", "strong", "tea", "milk")
    assert set(cells_of(space)) == {("hot", "strong"), ("hot", "tea"), ("strong", "tea")}


@each_kind
def test_choosing_the_text(kind):
    path = save(kind, ROWS)
    assert "--text. Its columns are: 'id', 'review'." in error(path)
    assert "no column 'body' for --text. Its columns are: 'id', 'review'" in error(
        path, text="body"
    )
    assert texts(path, text=("REVIEW", "id"))[1:] == ["2", "Milk\n\n3"]
    assert texts(save(kind, [["id", "Text"], [1, "tea"]])) == ["tea"]
    assert texts(save(kind, [["review"], ["a, b; c"], ["review"]])) == ["a, b; c", "review"]


@each_kind
def test_fields_are_the_text_that_csv_would_hold(kind):
    day = datetime.date(2014, 1, 8)
    path = save(kind, [["text", "n", "x", "day"], ["a", 7, 0.1, day], ["b", None, 2.5, None]])
    assert [one.fields for one in read(path)] == [
        {"n": "7", "x": "0.1", "day": "2014-01-08"},
        {"n": "", "x": "2.5", "day": ""},
    ]
    picked = read(path, where="X>1", with_fields=False)
    assert [(one.row, one.text, one.fields) for one in picked] == [(2, "b\n", {})]


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "json", "parquet"])
def test_a_cell_of_a_megabyte_within_the_least_memory(kind):
    long = 'tea, "milk"\n' * 90_000
    path = save(kind, [["id", "text"], [1, "a"], [2, long], [3, "b"]])
    assert texts(path, block=2**16, memory="200M") == ["a", long.strip(), "b"]


@pytest.mark.parametrize("kind", ["csv", "jsonl", "json"])
def test_a_row_that_does_not_fit_is_refused(kind):
    path = save(kind, [["id", "text"], [1, "tea " * 10**6]])
    assert "Raise --memory" in error(path, block=2**16, memory="200M")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n") + "\r\n\r\n",
        delimited(ROWS, lineterminator="\r"),
        delimited(ROWS, delimiter=";"),
        delimited(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
        "sep=|\n" + delimited(ROWS, delimiter="|"),
        CLEAN.replace("review", " Review\xa0"),
        "Our reviews, 2024\n\n" + CLEAN,
        "Review;\n;\n" + delimited(ROWS, delimiter=";"),
        "Exported:,today\n" + CLEAN,
        delimited([[*row, "", ""] for row in ROWS]) + ",,,\r\n",
        delimited([["", *row] for row in ROWS]),
        delimited([[number or "", *row] for number, row in enumerate(ROWS)]),
        CLEAN.replace("2,\n", "2\n\n,\nid,review\n# a note\n"),
        CLEAN.replace('1,"', '1, "').replace("id,", "id, "),
    ],
)
@pytest.mark.parametrize("block", [5, 2**20])
def test_tables_as_they_are_saved(content, block):
    assert summary(write("a.csv", content), block=block) == DOCUMENTS


cells = st.text('ab ,;"\n\té\u2028', max_size=8).map(lambda cell: f"x{cell}y")


@given(st.lists(st.tuples(cells, cells), max_size=150), st.sampled_from(",;|"), st.integers(1, 99))
def test_whatever_csv_writes_is_read_back(rows, delimiter, block):
    rows = [("a", "b")] * 600 * (block % 2) + rows  # past what is read at once to find the header
    path = write("a.csv", delimited([("note", "text"), *rows], delimiter=delimiter))
    found = [(one.fields["note"], one.text[:-1]) for one in read(path, block=block)]
    assert found == rows


@pytest.mark.parametrize("delimiter", ",\t")
def test_rows_after_odd_quotation_marks_keep_their_cells_and_lines(delimiter):
    rows = ('1,"a\nb"\n\n2,"c" d\n3,e\n' * 3).replace(",", delimiter)
    table = f"id{delimiter}text\n{rows}"
    stray = "c d" if delimiter == "," else '"c" d'
    assert texts(write("a.csv", table)) == ["a\nb", stray, "e"] * 3
    assert "line 17: this row has 3" in error(write("a.csv", table + delimiter.join("xyz")))


@pytest.mark.parametrize("block", [4, 2**20])
@pytest.mark.parametrize(
    "cells",
    [
        ['"never closed', "two", "six"],
        ["one", "two", '"last'],
        ['"opens', "two", 'closes"'],
        ['"Hi" she said', '5" disk', '"'],
    ],
)
def test_tsv_that_was_never_quoted(cells, block):
    cells = ["filler"] * 600 + cells
    path = write("a.tsv", "id\ttext\n" + "".join(f"1\t{cell}\n" for cell in cells))
    assert texts(path, block=block) == cells


def test_a_quotation_that_opens_on_the_last_line_of_a_run():
    path = write("a.csv", "id,text\n" + "1,x\n" * 9 + '5" disk,"hot\ntea"\n')
    assert texts(path)[9:] == ["hot\ntea"]


def test_a_stray_quotation_mark_in_csv_loses_no_text():
    path = write("a.csv", 'id,text\n1,"Hi" she said\n2,5" disk')
    assert texts(path) == ["Hi she said", '5" disk']


@pytest.mark.parametrize("block", [7, 2**20])
@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("4,Hot, strong\n5,x", "has 3 cells, but the header has 2"),
        ('4,Hot, strong\n5,"a\nb" c\n', "has 3 cells, but the header has 2"),
        ("rest of a cell\n5,x", "has 1 cell, but"),
        ('4,"cut off', "quotation mark"),
        ('4,"open\n5,x\n6,"y, z"\n', "quotation mark"),
    ],
)
def test_a_bad_row_is_an_error_with_its_line(row, problem, block):
    path = write("a.csv", f"Title\n\n{CLEAN}\n" + '9,"a\nb"\n' * 1000 + row)
    message = error(path, text="review", block=block)
    assert message.startswith("a.csv, line 2008: ")
    assert problem in message


def test_a_value_is_not_taken_for_the_header():
    path = write("a.csv", "Title\n\nid,type,body\n1,text,hello\n2,image,bye\n")
    assert "Its columns are: 'id', 'type', 'body'" in error(path)


def test_columns_with_one_name():
    path = write("a.csv", "text,Text,n,n\na,b,1,2")
    assert (texts(path, text="Text"), texts(path)) == (["b"], ["a"])
    assert read(path)[0].fields == {"Text.2": "b", "n": "1", "n.2": "2"}
    assert "two columns named 'TEXT'" in error(path, text="TEXT")
    assert "two columns named 'n'" in error(path, where="n=1")


def test_every_kind_that_input_takes_has_a_reader():
    assert tuple(FORMATS) == choices.INPUTS


def test_tables_without_rows():
    assert read(write("a.csv", ""), write("b.csv", "id,text\n"), write("c.json", "[]")) == []


def test_text_without_a_table_is_refused():
    assert "--input csv" in error(write("a.txt", CLEAN), text="review")
    assert texts("a.txt", write("b.csv", CLEAN), text="review")[0] == CLEAN


def test_batches_of_rows_keep_to_the_block_size(monkeypatch):
    monkeypatch.setattr(Resources, "block_bytes", 100)
    source = named_source(save("csv", [["text"], *[["hot tea"]] * 99, ["milk " * 99]]))
    sizes = [len(batch.text) for batch in read_sources([source], settings(), Resources.of(), False)]
    assert 50 < max(sizes) <= 150
    assert texts(source.path, block=100) == ["hot tea"] * 99 + [("milk " * 99).strip()]


def test_xlsx_that_understates_its_size():
    with zipfile.ZipFile(save("xlsx", ROWS)) as whole, zipfile.ZipFile("b.xlsx", "w") as copy:
        assert b'"A1:B4"' in whole.read("xl/worksheets/sheet1.xml")
        for name in whole.namelist():
            copy.writestr(name, whole.read(name).replace(b'"A1:B4"', b'"A1:A1"'))
    assert summary("b.xlsx") == DOCUMENTS


def test_xlsx_reserves_room_for_its_text():
    small = reading_cost([named_source(save("xlsx", ROWS))], settings())
    rows = [["text"], *([f"{number} " + "tea " * 2500] for number in range(100))]
    assert reading_cost([named_source(save("xlsx", rows))], settings()) > small + 10**6


def test_the_sheets_of_a_workbook():
    titled = [["Our reviews"], [], ["id", "Review"], *ROWS[1:3], [], [3, "Milk", None, "aside"]]
    assert summary(write_xlsx("a.xlsx", cover=[["Notes"], ["x"]], data=titled)) == DOCUMENTS
    assert "'id', 'Review'" in error("a.xlsx")
    one, two = [["text"], ["a_x000D_\nb"]], [["text"], [True]]
    documents = read(write_xlsx("b.xlsx", one=one, hidden=one, two=two))
    assert [(one.row, one.text, one.fields) for one in documents] == [
        (1, "a\r\nb\n", {"sheet": "one"}),
        (2, "true\n", {"sheet": "two"}),
    ]


def test_parquet_with_nested_and_binary_columns():
    columns = {
        "turns": [[{"say": b"Hi there"}, {"say": "café".encode()}], None],
        "user": [{"name": "Ann"}, None],
        "score": pyarrow.array([0.1, float("nan")], "float32"),
        "at": pyarrow.array([10**18 + 1, 0], "timestamp[ns]"),
        "__index_level_0__": [5, 6],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), "a.parquet")
    first, second = read("a.parquet", text="turns.say")
    assert (first.text, second.text) == ("Hi there\ncafé\n", "\n")
    assert first.fields == {"user.name": "Ann", "score": "0.1", "at": "2001-09-09 01:46:40"}
    assert second.fields == {"user.name": "", "score": "", "at": "1970-01-01"}


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "docx", "pdf"])
def test_a_damaged_file(kind):
    assert error(write(f"a.{kind}", "text")).startswith(f"Cannot read a.{kind}: it is cut off")


@pytest.mark.parametrize(
    ("name", "library", "module", "extra"),
    [
        ("a.parquet", "pyarrow", "parquet", "tables"),
        ("a.xlsx", "openpyxl", "workbooks", "tables"),
        ("a.xml", "lxml", "xml_documents", "documents"),
        ("a.pdf", "pypdfium2", "pdf", "documents"),
    ],
)
def test_a_missing_library_gives_the_install_command(name, library, module, extra, monkeypatch):
    monkeypatch.delitem(vars(FORMATS[name[2:]]), "reader", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"cooc.readers.{module}", raising=False)
    assert f"pip install 'cooc[{extra}]'" in error(write(name, "x"))
