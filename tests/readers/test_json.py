import gzip
import io
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers.helpers import error, read, texts, words, write

RECORDS = [{"id": 1, "text": "hot tea"}, {"id": 2, "text": "milk"}]


def test_escapes_and_keys_are_not_words():
    path = write("a.jsonl", r'{"id": 7, "text": "Caf\u00e9 opens.\nTea"}')
    assert words(path) == ["Café", "opens.", "Tea"]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        "\ufeff" + "\r\n".join(map(json.dumps, RECORDS)),
        "".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps({"about": {"v": 1}, "tags": [{"a": 1}], "data": RECORDS}),
        json.dumps({"train": RECORDS[:1], "test": RECORDS[1:]}),
        json.dumps({"first": RECORDS[0], "second": RECORDS[1]}),
        json.dumps({"id": [1, 2], "text": ["hot tea", "milk"]}),
        json.dumps({"id": {"0": 1, "1": 2}, "text": {"0": "hot tea", "1": "milk"}}),
    ],
)
def test_the_shapes_of_a_table(content):
    found = [(one.row, one.text, one.fields) for one in read(write("a.json", content))]
    assert found == [(1, "hot tea\n", {"id": "1"}), (2, "milk\n", {"id": "2"})]


def test_one_object_is_one_document():
    path = write("a.json", json.dumps({"replies": RECORDS, "text": "post"}))
    assert texts(path) == ["post"]
    assert texts(path, text="replies.text") == ["hot tea\nmilk"]
    assert "'id', 'text'" in error(write("b.json", json.dumps({"data": RECORDS})), text="body")


@pytest.mark.parametrize("named", [False, True])
def test_an_object_too_long_to_hold_is_streamed(named):
    rows = [{"text": f"{number} " + "tea " * 250} for number in range(3000)]
    whole = dict(enumerate(rows)) if named else {"v": 1, "tags": [{"a": 1}], "data": rows, "z": []}
    path = write("a.json", json.dumps(whole))
    assert texts(path, memory="200M", block=2**16) == [row["text"].strip() for row in rows]


values = st.none() | st.booleans() | st.integers() | st.floats() | st.text('a"\\é😀\n', max_size=9)


@given(st.lists(st.tuples(st.text('a "\\é😀\n', max_size=30), values)), st.integers(1, 50))
def test_values_may_be_cut_anywhere(rows, block):
    records = json.dumps([{"text": text, "x": value} for text, value in rows])
    documents = read(write("a.json", " " * 4090 + records), block=block)
    assert [one.text[:-1] for one in documents] == [text for text, _ in rows]


def test_rows_may_differ():
    lines = [
        '{"id": 1, "user": {"name": "Ann"}, "tags": ["a", "b"]}',
        "",
        '{"text": null, "user": "Bo", "score": NaN}',
        '{"Text": ["hot", "tea"], "ID": 12345678901234567890}',
        '"only text"',
    ]
    documents = read(write("a.jsonl", "\n".join(lines)))
    assert [one.text for one in documents] == ["\n", "\n", "hot tea\n", "only text\n"]
    assert [{name: value for name, value in one.fields.items() if value} for one in documents] == [
        {"id": "1", "user.name": "Ann", "tags": '["a", "b"]'},
        {"user": "Bo"},
        {"id": "12345678901234567890"},
        {},
    ]
    assert [one.row for one in read("a.jsonl", where="user.name=Ann", with_fields=False)] == [1]


def test_the_only_key_must_stay_the_only_one():
    assert "'id', 'body'" in error(write("a.jsonl", '{"id": 1}\n{"id": 2, "body": "tea"}'))


@pytest.mark.parametrize("block", [9, 2**20])
@pytest.mark.parametrize("bad", ['{"text": "cut', '{"text": "a"} {"text": "b"}', "[" * 10**5, "{"])
def test_a_bad_line(bad, block):
    path = write("a.jsonl", '{"text": "a"}\n' * 500 + f'{bad}\n{{"text": "z"}}\n')
    assert error(path, block=block).startswith("a.jsonl, line 501: this is not valid JSON")


@pytest.mark.parametrize("block", [9, 2**20])
@pytest.mark.parametrize("end", ['{"text": "cut', '{"text": "a"}', '{"text" 1}, "b"]', '"a" "b"]'])
def test_bad_json(end, block):
    path = write("a.json", "[\n" + '{"text": "a"},\n' * 500 + end)
    assert error(path, block=block).startswith("a.json, line 502: this is not valid JSON")


def test_rows_without_keys_are_refused():
    assert "row 1: each row must be an object" in error(write("a.json", '[["id", "text"]]'))


def test_half_an_emoji():
    path = write("a.jsonl", '{"text": "ok"}\n' + r'{"text": "cut \ud83d", "by": "\ud83d"}')
    assert "row 2" in error(path)
    last = read(path, encoding_errors="replace")[1]
    assert (last.text, last.fields) == ("cut \ufffd\n", {"by": "\ufffd"})


def test_keys_that_are_data():
    rows = (json.dumps({"text": "a", "seen": {f"w{number}": 1}}) for number in range(2100))
    path = write("a.jsonl", "\n".join(rows))
    assert len(read(path, with_fields=False)) == 2100
    assert "more than 2,000 fields" in error(path, block=2**12)


@pytest.mark.parametrize("block", [9, 2**20])
@pytest.mark.parametrize("between", ["\n\n", '"b"\n"c"\n'])
def test_a_line_that_is_no_row(between, block):
    path = write("a.jsonl", '{"text":"a"}\n' + between + "[1]")
    assert error(path, block=block).startswith("a.jsonl, line 4: each row must be an object")


def test_rows_that_lack_the_text_key_are_counted(caplog):
    caplog.set_level("INFO", "cooc")
    path = write("a.jsonl", '{"text":"a"}\n{"Text":""}\n{"text":null}\n{"body":"c"}\n{}')
    assert texts(path) == ["a", "", "", "", ""]
    assert caplog.messages == ["a.jsonl has no key 'text', and so no text, in 2 of 5 rows."]


def test_jsonl_that_is_read_as_text_gets_one_hint(caplog, monkeypatch):
    data = b'{"text": "tea"}\r\n{"text": "milk"}'
    paths = [write(f"part-000{number}.gz", gzip.compress(data)) for number in range(2)]
    read(*paths, input="text")
    read(write("a.txt", "{tea} and milk"), write("b.txt", "{tea}"), write("c.txt", "[1]"))
    assert not caplog.messages
    assert words(*paths) == data.decode().split() * 2
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\xef\xbb\xbf" + data)))
    read("-")
    assert [hint.split(" starts")[0] for hint in caplog.messages] == [paths[0], "standard input"]
    assert "--input jsonl" in caplog.messages[0]
