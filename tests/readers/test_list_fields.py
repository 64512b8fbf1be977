"""A field that holds a list: conditions and groups see its items."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from readers.helpers import error, read, write
from support import within_or_advised

import cooc
from cooc.readers.values import items_of
from cooc.search.selection import has_lists

TAGS = [["a", "b"], ["a"], ["a b"], [], None, ["b", 'it\'s, "c"'], ["ab", None]]
YEARS = [[1999, 2011], [2001], [2002, 2003], [], None, [10], [9]]
COLUMNS = {"text": [f"w{row}" for row in range(len(TAGS))], "tags": TAGS, "years": YEARS}


@pytest.fixture(params=["jsonl", "parquet", "csv", "pandas", "arrays", "polars", "arrow"])
def corpus(request):
    """The same rows, as arguments for `build` or `index`."""
    pandas, arrow = map(pytest.importorskip, ["pandas", "pyarrow"])
    if request.param == "jsonl":
        rows = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]
        return {"corpus": write("a.jsonl", "\n".join(map(json.dumps, rows)))}
    if request.param == "parquet":
        pandas.DataFrame(COLUMNS).to_parquet("a.parquet")
        return {"corpus": "a.parquet"}
    if request.param == "csv":
        pandas.DataFrame(COLUMNS).to_csv("a.csv")
        return {"corpus": "a.csv"}
    if request.param == "polars":
        return {"table": pytest.importorskip("polars").DataFrame(COLUMNS)}
    tables = {
        "pandas": pandas.DataFrame(COLUMNS),
        "arrow": arrow.table(COLUMNS),
        "arrays": arrow.table(COLUMNS).to_pandas(),
    }
    return {"table": tables[request.param]}


def test_a_condition_sees_each_item(corpus):
    whole = cooc.index(**corpus)
    for where, rows in [
        ("tags=a", [0, 1]),
        ("tags!=b", [1, 2, 3, 4, 6]),
        ("tags=a b", [2]),
        ("tags=ab|b", [0, 5, 6]),
        ("tags!=a|b", [2, 3, 4, 6]),
        ('tags=it\'s, "c"', [5]),
        ("tags=", [3, 4]),
        ("tags!=", [0, 1, 2, 5, 6]),
        (["tags=a", "tags=b"], [0]),
        ("years>2002", [0, 2]),
        ("years<=10", [5, 6]),
    ]:
        expected = [f"w{row}" for row in rows]
        assert list(cooc.build(**corpus, where=where).words) == expected, where
        assert list(cooc.build(whole, where=where).words) == expected, where
        assert [row.term for row in cooc.freq(whole, where=where)] == expected, where
        some = cooc.index(**corpus, where=where, output="some.npz")
        assert [row.term for row in cooc.freq(some)] == expected, where


@pytest.mark.parametrize(
    ("value", "items"),
    [
        (' ["a"," b ",null,""] ', ["a", "b"]),
        ('[1.50, true, ["x"]]', ["1.50", "true", "x"]),
        (r'["\ud83d\ude00"]', ["😀"]),
        (r"""['a', "it's", 'b\tc']""", ["a", "it's", "b\tc"]),
        ("['a' 'b'\n 'c']", ["a", "b", "c"]),
        ("[]", [""]),
        *((text, [text]) for text in ["[deleted]", "a, b", '[{"a": 1}]', "[1] [2]", r"['\x']"]),
        ("[" * 5000 + "]" * 5000, ["[" * 5000 + "]" * 5000]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_how_a_list_is_written(value, items):
    assert items_of(value) == items


def test_a_value_in_brackets_is_found_as_it_is_written():
    path = write("a.csv", 'text,range\na,"[0,10]"\nb,"(10,20]"\nc,[deleted]')
    assert [one.row for one in read(path, where="range=[0,10]|[deleted]")] == [1, 3]
    assert [one.row for one in read(path, where="range!=[0,10]")] == [2, 3]


def test_lists_of_objects_sets_and_metadata():
    row = {"text": ["hot", "tea"], "by": [{"name": "Ann Lee"}, {"name": "Bo"}]}
    [document] = read(write("a.jsonl", json.dumps(row)), where="by.name=Bo")
    assert (document.text, document.fields) == ("hot tea\n", {"by.name": '["Ann Lee", "Bo"]'})
    write("about.jsonl", '{"file": "b", "tags": ["x", "y"]}')
    assert len(read(write("b.txt", "tea"), metadata="about.jsonl", where="tags=y")) == 1
    assert "No document" in error("b.txt", metadata="about.jsonl", where="tags!=y")
    columns = {"text": [["a"], ("b", "c"), np.array(["d"])], "tags": [{"y", "x"}, ("y",), "x"]}
    table = pytest.importorskip("pandas").DataFrame(columns)
    assert cooc.build(table=table, where="tags=y").words == ("a", "b", "c")


def index_of(rows):
    return cooc.index(write("a.jsonl", "\n".join(map(json.dumps, rows))))


def test_a_near_miss_suggests_an_item(caplog):
    index = index_of([{"text": "a", "tags": ["poetry", "prose"]}])
    with pytest.raises(cooc.DataError, match="Did you mean 'poetry'"):
        cooc.freq(index, where="tags=poetri")
    cooc.freq(index, where="tags=poetry|prose")
    assert not caplog.messages


@pytest.mark.parametrize(("by", "step"), [("n", 1), ("n:10", 10)])
def test_a_document_counts_once_in_the_group_of_each_item(by, step):
    draw = random.Random(0)
    rows = [
        {
            "text": draw.choices("abc", k=draw.randint(1, 6)),
            "n": draw.choices(range(40), k=draw.randint(0, 4)),
            "half": number % 2,
        }
        for number in range(300)
    ]
    texts = {}
    for row in rows[1::2]:
        for label in {str(n // step * step) for n in row["n"]} or [""]:
            texts.setdefault(label, []).append(row["text"])
    expected = []
    for label in sorted(texts, key=lambda label: int(label or 99)):
        for word in "ab":
            counts = [text.count(word) for text in texts[label]]
            rate = pytest.approx(1e6 * sum(counts) / sum(map(len, texts[label])))
            expected.append((label, word, sum(counts), rate, np.count_nonzero(counts)))
    index = index_of(rows)
    assert cooc.freq(index, ["a", "b"], by=by, where="half=1") == expected
    assert has_lists(index, by)
    assert not has_lists(index, "half")


def test_the_commonest_words_need_groups_that_do_not_overlap():
    index = index_of([{"text": "tea", "tags": ["a"]}, {"text": "milk", "tags": ["a", "b"]}])
    with pytest.raises(cooc.DataError, match=r"several groups.* Name the words"):
        cooc.freq(index, by="tags")
    assert cooc.freq(index, by="tags", where="tags!=b") == [("a", "tea", 1, 1e6, 1)]


def test_many_different_lists_keep_to_the_memory():
    lines = (f'{{"text": "a", "n": [{n % 400}, {400 + n // 400}]}}\n' for n in range(100_000))
    Path("a.jsonl").write_text("".join(lines), "utf-8")
    cooc.index("a.jsonl")
    assert within_or_advised("freq", "corpus.npz", "a", "--by", "n") != "200M"
