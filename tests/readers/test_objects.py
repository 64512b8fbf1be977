"""lines=, documents= and table=."""

import datetime
from importlib import import_module

import numpy as np
import pandas
import pytest
from readers.helpers import gather, settings
from support import loads_rust

import cooc
from cooc.readers.reading import read_documents, read_lines, read_table
from cooc.runtime.resources import Resources


@pytest.fixture(params=[8, 2**20], autouse=True)
def block(request, monkeypatch):
    monkeypatch.setattr(Resources, "block_bytes", request.param)


def read(reader, value, **options):
    return gather(reader(value, settings(**options), Resources.of(), True))


def test_lines_are_one_file():
    lines = ["hot tea\n", "", "and\r", "", "milk"]
    assert [one.text for one in read(read_lines, lines)] == ["hot tea\n\nand\r\n\nmilk\n"]
    assert [one.row for one in read(read_lines, iter(lines), documents="line")] == [1, 3, 5]


def test_strings_are_documents():
    strings = ["hot tea and milk", "", "a\nb"]
    found = [(one.row, one.text) for one in read(read_documents, iter(strings))]
    assert found == [(row, text + "\n") for row, text in enumerate(strings, 1)]


def test_lists_of_tokens():
    long = [f"w{number}" for number in range(9000)]
    documents = read(read_documents, [["café", "", "New York"], [], np.array(["a"]), long])
    assert [one.text for one in documents] == [
        "café New_York\n",
        "\n",
        "a\n",
        " ".join(long) + "\n",
    ]


@pytest.mark.parametrize("wrong", [[None], [b"tea"], [["a", 1]], [{"text": "a"}], ["a", ["b"]]])
def test_what_is_no_document(wrong):
    with pytest.raises(cooc.UsageError, match="documents="):
        read(read_documents, wrong)


@pytest.mark.parametrize(
    ("reader", "value"),
    [
        (read_lines, ["a \udcff"]),
        (read_documents, ["a \udcff"]),
        (read_documents, [["a", "\udcff"]]),
    ],
)
def test_half_a_character(reader, value):
    with pytest.raises(cooc.DataError, match="encoding_errors"):
        read(reader, value)
    assert read(reader, value, encoding_errors="replace")[0].text == "a \ufffd\n"


@pytest.mark.parametrize(
    ("name", "maker"),
    [
        ("pandas", "DataFrame"),
        pytest.param("polars", "DataFrame", marks=loads_rust),
        ("pyarrow", "table"),
    ],
)
def test_tables(name, maker, monkeypatch):
    make = getattr(import_module(name), maker)
    monkeypatch.setattr(Resources, "block_bytes", 2**12)
    columns = {
        "Review": ["hot tea", None, "milk"] * 700,
        "n": [1, None, 3] * 700,
        "x": np.array([0.1, np.nan, 2] * 700, np.float32),
        "day": [datetime.datetime(2014, 1, 8), None, None] * 700,
        "user": [{"name": "Ann"}, None, None] * 700,
    }
    documents = read(read_table, make(columns), text="review")
    assert [one.text for one in documents] == ["hot tea\n", "\n", "milk\n"] * 700
    assert documents[0].fields == {"n": "1", "x": "0.1", "day": "2014-01-08", "user.name": "Ann"}
    assert set(documents[1].fields.values()) == {""}
    picked = read(read_table, make(columns), text="review", where="n>1")
    assert [one.row for one in picked] == list(range(3, 2101, 3))
    with pytest.raises(cooc.DataError, match=r"with text=\. Its columns are: 'Review', 'n'"):
        read(read_table, make(columns))


def test_a_named_index_is_a_field():
    table = pandas.DataFrame({"year": [1900], "text": ["a"]}).set_index("year")
    assert read(read_table, table)[0].fields == {"year": "1900"}


@loads_rust
def test_a_lazy_table():
    with pytest.raises(cooc.UsageError, match="collect"):
        read(read_table, import_module("polars").LazyFrame({"text": ["a"]}))


def test_what_does_not_apply():
    with pytest.raises(cooc.UsageError, match="metadata= does not apply"):
        read(read_lines, ["a"], metadata="about.csv")
    for documents in (["a"], [["a"]]):
        with pytest.raises(cooc.DataError, match="No document has the field"):
            read(read_documents, documents, where="year=1900")
