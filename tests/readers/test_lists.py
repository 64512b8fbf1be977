import json
import tracemalloc

import pyarrow
import pyarrow.parquet
import pytest
from readers.helpers import write, write_xlsx
from support import run

import cooc
from cooc.readers.lists import read_entries, read_rows

WORDS = ["the", "café", "isn't"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "the\ncafé\nisn't\n"),
        ("a.txt", "\ufeffthe\r\ncafé\xa0 \r\n\r\nisn't"),
        ("a.txt", "the\rcafé\risn't\r"),
        ("a.txt", "the café isn't"),
        ("a.txt", "the\tcafé\tisn't\n"),
        ("a.txt", "# common words\nthe café isn't\n"),
        ("a.txt", "#open the bar\nthe # and\ncafé\nisn't\n"),
        ("a.txt", " | An open list\nthe\t| and, is\ncafé\t|bar\nisn't\n"),
        ("a.txt", '"the"\n"café"\n"isn\'t"\n'),
        ("a.txt", "the 20\ncafé 3\nisn't 1\n"),
        ("a.txt", "the\t20\ncafé\t3\nisn't\t1\n"),
        ("a.txt", json.dumps(WORDS, indent=1)),
        ("a.json", json.dumps(WORDS)),
        ("a.json", json.dumps({"language": "en", "words": WORDS})),
        ("a.json", json.dumps([{"source": "x", "word": word} for word in WORDS])),
        ("a.jsonl", "\n".join(map(json.dumps, WORDS))),
        ("a.csv", ",word\n0,the\n1,café\n2,isn't"),
        ("a.csv", ",0\n0,the\n1,café\n2,isn't"),
        ("a.csv", "Word\nthe\ncafé\nisn't"),
        ("a.csv", "the\ncafé\nisn't"),
        ("a.csv", "the,café,isn't"),
        ("a.csv", 'My list;\n;\nterm;note\nthe;"a\nb"\ncafé;\n;x\nisn\'t;c'),
        ("a.tsv", "word\tsource\nthe\tSMART\ncafé\tSMART\nisn't\tSMART"),
        ("a.tsv", '"word"\n"the"\n"café"\n"isn\'t"'),
    ],
)
def test_lists_as_people_save_them(name, content):
    assert read_entries(write(name, content)) == WORDS


def test_lists_in_workbooks_and_parquet():
    write_xlsx("a.xlsx", sheet=[["n", "Stop words"], *enumerate(WORDS)])
    pyarrow.parquet.write_table(pyarrow.table({"n": [1, 2, 3], "word": WORDS}), "a.parquet")
    assert read_entries("a.xlsx") == read_entries("a.parquet") == WORDS


@pytest.mark.parametrize(
    "entries",
    [
        ["the", "and", "of", "state of the art"],
        ["so-called", "e.g.", "我们", "however,", "을/JKO"],
        ["however,"],
        ["word", "term"],
        ["#tea", "#", "|", '"', "[", "3,5"],
    ],
)
def test_each_line_is_an_entry(entries):
    assert read_entries(write("a.txt", "\n".join(entries))) == entries


@pytest.mark.parametrize("line", ["{}", "{} 5", "7\t{}\t5", '{{"id": 7, "word": "{}"}}'])
def test_a_long_list_takes_little_more_memory_than_its_entries(line):
    words = [f"w{number}" for number in range(20_000)]
    path = write("a.txt", "\n".join(map(line.format, words)))
    read_entries(write("first.txt", "imports"))
    tracemalloc.start()
    entries = read_entries(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert entries == words
    assert peak < 130 * len(words)


def test_phrases():
    assert read_entries(write("a.txt", "new york\n"), one_line="entry") == ["new york"]
    path = write("a.txt", "apollo 11\nwindows 10\n")
    assert read_entries(path, one_line="entry") == ["apollo 11", "windows 10"]


@pytest.mark.parametrize("style", ["tsv", "csv", "json"])
def test_the_output_of_vocab(style):
    space = cooc.build(lines=['word # " =a -1 \'b "c" x,y | 7 "'], tokenizer="whitespace")
    cooc.save(space, "a.npz")
    output = run("vocab", "a.npz", "--format", style).stdout
    for name in (f"a.{style}", "a.txt"):
        assert sorted(read_entries(write(name, output))) == sorted(space.words)


@pytest.mark.parametrize(
    ("content", "entries"),
    [
        ("word\t9\t1.5\t2\nnew york\t3\t0.5\t1\n", ["word", "new york"]),
        ("news\ttea\t9\t1.5\t2\nsport\tgoal\t3\t0.5\t1\n", ["tea", "goal"]),
        ("new york\t3\t-0.5\n", ["new york"]),
        ("phrase,count,score\r\nnew york,3,0.5\r\n'-a b,1,1\r\n", ["new york", "-a b"]),
        ('{"phrase": "new york", "count": 3, "score": 0.5}\n', ["new york"]),
        ("0\t1990\t5\n1\t2000\t4\n", ["1990", "2000"]),
        ("# 55\n| 3\n", ["#", "|"]),
        ("# names\n봉준호\tNNP\t3.0\n기생충\n사귀\tVV\n", ["봉준호/NNP", "기생충", "사귀/VV"]),
        ("봉준호\tNNP\n기생충\n괴물\n", ["봉준호/NNP", "기생충", "괴물"]),
    ],
)
def test_lists_with_other_columns(content, entries):
    assert read_entries(write("a.txt", content)) == entries


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("the,and,is", "one word on each line"),
        ("the, and, is\nof\nto", "one word on each line"),
        ('"","x"\n"1","and"', "one word on each line"),
        ("the\tSMART\nand\tSMART", "'word', in a header"),
        ('{"en": ["the"], "fr": ["le"]}', "several lists"),
    ],
)
def test_ambiguous_lists_are_refused(content, advice):
    with pytest.raises(cooc.DataError, match=advice):
        read_entries(write("a.txt", content))


def test_a_list_shares_the_encoding_of_its_corpus():
    assert read_entries(write("a.txt", "café", "cp1252"), "cp1252") == ["café"]
    with pytest.raises(cooc.DataError, match="Save it as cp1252"):
        read_entries(write("a.txt", "café"), "cp1252")
    with pytest.raises(cooc.DataError, match="UTF-16"):
        read_entries(write("a.txt", "the\nand\n", "utf-16-le"))


@pytest.mark.parametrize(
    "rows",
    ["a\tb c\t4,5\t\nd\te\t1", 'a,b c,"4,5"\nd,e,1', "a; b c; 4,5\nd;e;1", "a|b c|4,5\r\nd|e|1"],
)
def test_rows_with_their_line_numbers(rows):
    path = write("a.txt", f"# a note, this\nTitle\n\n{rows}")
    assert read_rows(path) == [(2, ["Title"]), (4, ["a", "b c", "4,5"]), (5, ["d", "e", "1"])]


def test_rows_between_spaces_and_in_json():
    assert read_rows(write("a.txt", "a b 4,5\nc d 1,5")) == [
        (1, ["a", "b", "4,5"]),
        (2, ["c", "d", "1,5"]),
    ]
    rows = read_rows(write("a.json", '[{"a": "x", "n": 1.5}]'))
    assert [cells for _, cells in rows] == [["a", "n"], ["x", "1.5"]]
