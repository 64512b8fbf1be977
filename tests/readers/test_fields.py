"""--where, --name-fields and --metadata."""

import pickle
from decimal import Decimal

import pytest
from readers.helpers import error, gather, read, settings, texts, write, write_xlsx

import cooc
from cooc.readers.conditions import parse_condition
from cooc.readers.reading import Matches, read_sources
from cooc.readers.sources import named_source
from cooc.readers.values import as_date, as_number
from cooc.runtime.resources import Resources


@pytest.mark.parametrize(
    ("condition", "kept", "dropped"),
    [
        ("n<=4", ["4", " 4.0", "-1", "3,5", "４", "−2", "$3"], ["10", "10,0", "", "-", "1e3"]),
        ("n > 4", ["10", "1,234.5", "1.234,5", "1 000", "1.000.000"], ["4", "", "NA", "n/a"]),
        ("n>4", ["5"], ["unknown", "없음"]),
        ("n<=4점", ["4점", "3.5점", "-1점", "2 점"], ["10점", "4.25점", "", "NA"]),
        ("n>4 stars", ["10 Stars", "5 stars"], ["1 star", "4 stars", "n/a"]),
        ("n<★9", ["★2"], ["★10"]),
        ("n<=4/10", ["3/10"], ["10/10"]),
        ("a<ch-9.txt", ["ch-2.txt", "b.txt"], ["ch-10.txt", "d.txt"]),
        ("a=4", ["4"], ["4a"]),
        ("n=7|8", ["7", "007", "8.0"], ["78", ""]),
        ("n!=7|8", ["9", "", "seven"], ["7.0", "8"]),
        ("n=12345678901234567891", ["12345678901234567891"], ["12345678901234567892"]),
        ("a==Zoë|'Ann Lee'", ["Zoe\u0308", "Ann Lee\xa0"], ["zoë", "Ann"]),
        ("a<M", ["Austen", "9"], ["Scott", "M", ""]),
        ("a=", ["", " "], ["x"]),
        (r"a=x\|y=z", ["x|y=z"], ["x"]),
        ("a=Pride and Prejudice", ["Pride and Prejudice"], ["Pride"]),
        ("a=true", ["TRUE", "True"], ["false"]),
        ("d>=2014", ["2014-01-08", "8.1.2015"], ["2013-12-31", "31/12/2013"]),
        ("d<2014-02-01", ["2014/1/9", "Jan 9, 2014", "20140109"], ["2014.10.1", "NaT", "3/3/2014"]),
        ("d=2014-01-08", ["2014-01-08T00:00:00Z", "2014년 1월 8일"], ["2014-01-09 10:00"]),
        ("d=2014-01-08", ["2014-01-08T10:00:00", "8 Jan 2014 11:59 PM"], ["2014-01-07T23:59"]),
        ("d!=2014-01-08", ["2014-01-09T00:00:00"], ["2014-01-08T10:00:00"]),
        ("d<=2014-01-08", ["2014-01-08T10:00:00"], ["2014-01-09T00:00:00"]),
        ("d>8 Jan 2014", ["2014-01-09T00:00:00"], ["2014-01-08T10:00:00"]),
        ("d>2014-01-08 00:00", ["2014-01-08T10:00:00"], ["2014-01-08"]),
        ("d<=2014-01", ["2014-01-31T10:00:00"], ["2014-02-01"]),
        ("d=2014", ["2014-12-31", "2014"], ["2015-01-01"]),
        ("d>Jan 9, 2014", ["2014-01-10", "Feb 1, 2014"], ["2014-01-08", "Mar 1, 2013", "unknown"]),
        ("d<=2014", ["2014-12"], ["2015-01"]),
        ("d=2014", ["2014-12"], ["2015-01"]),
        ("d>=2014-01-01", ["2014", "2014-01"], ["2013", "2013-12"]),
        ("d=2014-01-01", ["2014-01-01"], ["2014", "2014-01"]),
        ("d<2015", ["2014-12-31T23:59", "2014-12"], ["2015-01-01"]),
        ("d>2014-01-08 09:30", ["2014-01-08T10:00", "8 Jan 2014 1:00 PM"], ["2014-01-08 9:30:00"]),
    ],
)
def test_conditions(condition, kept, dropped):
    assert list(filter(parse_condition(condition).holds, kept + dropped)) == kept


@pytest.mark.parametrize(
    ("condition", "values"),
    [
        ("n>5", ["1,234"]),
        ("n>5", ["50%"]),
        ("n>100", ["4,5", "25.000"]),
        ("d<2014-02-01", ["01/03/2014"]),
        ("d<2014-02-01", ["13/01/15"]),
        ("d<2014-02-01", ["41647"]),
        ("d<2014-02-01", ["2014"]),
    ],
)
def test_ambiguous_values_are_refused(condition, values):
    with pytest.raises(cooc.DataError, match=values[-1]):
        parse_condition(condition).select(values)


def test_numbers_and_dates_with_one_reading():
    assert list(map(as_number, ["4,5", "1,234", "nan"])) == [Decimal("4.5"), None, None]
    assert list(map(as_date, ["13/1/2014", "2/1/2014", "2014"])) == ["2014-01-13", None, None]


@pytest.mark.parametrize("text", ["n", "=4", "n=>4", "n<>4", "n<", "n<1|2", "1<n<5", "a=b and n<4"])
def test_malformed_conditions(text):
    with pytest.raises(cooc.UsageError, match="where"):
        parse_condition(text)


TABLE = "Rating,text\n10,good\n2,bad\n,none\n4,dull\n"


def test_all_conditions_must_hold():
    path = write("a.csv", TABLE)
    assert [one.row for one in read(path, where="rating<=4")] == [2, 4]
    assert texts(path, where=("rating<=4", "RATING>2", "file=a.csv")) == ["dull"]


@pytest.mark.parametrize("value", ["4점", "4 stars", "★4", "four"])
def test_numbers_are_not_ordered_against_text(value):
    message = error(write("a.csv", TABLE), where=f"rating<={value}")
    assert f"{value!r} is not a number, but rating holds numbers such as 10." in message


@pytest.mark.parametrize(
    ("condition", "value", "message"),
    [
        ("n<=4", "10점", "n is '10점', which is not read as a number.*'n<=4점'"),
        ("n>4", "4 stars", "not read as a number.*'n>4 stars'"),
        ("n<=4", "2014-04-05", r"not read as a number. Save the field as plain numbers\.$"),
        ("year<1850", "c. 1900", "not read as a number.*'year<c. 1850'"),
        ("d<2014-02-01", "March 2013", "'March 2013', which is not read as a date"),
        ("d<2014/2", "2014-01-08", "'2014/2' is not a date, but d holds dates"),
    ],
)
def test_text_is_not_ordered_against_a_number_or_date(condition, value, message):
    with pytest.raises(cooc.DataError, match=message):
        parse_condition(condition).holds(value)


def test_ratings_with_a_unit_in_an_index():
    index = cooc.index(write("a.csv", "rating,text\n10점,good\n2점,bad"))
    with pytest.raises(cooc.DataError, match="'rating<=4점'"):
        cooc.freq(index, where="rating<=4")
    assert [row.term for row in cooc.freq(index, where="rating<=4점")] == ["bad"]


def test_a_title_may_be_a_number():
    path = write("a.csv", "title,text\n1984,a\nEmma,b\nPersuasion,c")
    assert texts(path, where="title<M") == ["a", "b"]


def test_an_unknown_field_lists_the_fields():
    message = error(write("a.csv", TABLE + "never,read,row"), where="score!=4")
    assert message == "No document has the field 'score'. The fields are: 'file', 'Rating'."
    assert "The fields are: 'file'." in error(write("a.txt", "x"), where="score<4")


def test_a_field_that_only_some_files_have():
    paths = write("a.txt", "notes"), write("b.csv", TABLE), write("c.csv", "rating,text\n1,awful")
    assert texts(*paths, "a.txt", where="rating<3") == ["bad", "awful"]
    assert read(*paths)[-1].fields == {"Rating": "1"}


def test_no_match():
    message = error(write("a.csv", TABLE), where="rating>10")
    assert "No document matches --where 'rating>10'. Values of Rating include '10', '2'" in message
    assert "No document matches" in error("a.csv", where=("file=b.csv", "rating=2"))


def test_a_shard_may_match_nothing():
    reading, shards = settings(where="rating=2"), [Matches(), Matches()]
    for path, matches in zip([write("a.txt", "x"), write("b.csv", TABLE)], shards, strict=True):
        gather(read_sources([named_source(path)], reading, Resources.of(), False, matches))
    sum(pickle.loads(pickle.dumps(shards)), Matches()).require_some(reading)
    with pytest.raises(cooc.DataError, match="No document has the field"):
        shards[0].require_some(reading)


def test_a_column_named_file():
    path = write("a.csv", "file,text\nx.wav,hi\ny.wav,bye")
    assert read(path, where="file=a.csv")[0].fields == {"table.file": "x.wav"}
    assert texts(path, where="table.file=y.wav", with_fields=False) == ["bye"]


@pytest.mark.parametrize(
    ("pattern", "name", "fields"),
    [
        ("{a}_{t}_{y}.txt", "Austen_Emma_1815.TXT", {"a": "Austen", "t": "Emma", "y": "1815"}),
        ("{a}_{t+}_{y}", "A_Lady_Susan_1871.txt", {"a": "A", "t": "Lady_Susan", "y": "1871"}),
        ("{a}_*", "A_Lady_Susan.txt", {"a": "A"}),
        ("{a} ({y}).*", "Mr. B (1900).txt", {"a": "Mr. B", "y": "1900"}),
        ("{genre}/{t}.txt", "old/news/x.txt", {"genre": "news", "t": "x"}),
    ],
)
def test_name_fields(pattern, name, fields):
    write(f"books/{name}", "x")
    assert read("books", name_fields=pattern)[0].fields == fields
    assert read(f"books/{name}", name_fields=pattern)[0].fields == fields


def test_names_that_do_not_fit():
    pattern = "{author}_{title}_{year}.txt"
    assert "--exclude" in error(write("README.txt", "x"), name_fields=pattern)
    assert "'{title+}'" in error(write("A_Lady_Susan_1871.txt", "x"), name_fields=pattern)
    for wrong in ("author", "{a}_{A}", "{a}_{b", "{file}"):
        assert error("README.txt", name_fields=wrong).startswith("--name-fields")


def test_files_that_do_not_match_are_not_read():
    paths = write("a_1800.txt", b"\xff"), write("b_1900.csv", TABLE), write("c_1900.txt", "x")
    where = "year>1850", "rating!=10|2|4"
    assert texts(*paths, name_fields="{t}_{year}", where=where) == ["none", "x"]


@pytest.mark.parametrize(
    "names", [("old/a.txt", "b.txt"), ("a", "b"), ("books\\old\\a.txt", "./b")]
)
def test_metadata(names):
    write("books/old/a.txt", "one")
    write("books/b.txt", "two")
    rows = [["File", "Year"], [names[0], 1800], [names[1], 1900], ["other.txt", 0]]
    saved = "\n".join(f"{file};{year}" for file, year in rows)
    for table in (write("about.txt", saved), write_xlsx("about.xlsx", sheet=rows)):
        [document] = read("books", metadata=table, where="year<1850")
        assert (document.text, document.fields) == ("one", {"Year": "1800"})


def test_metadata_corrects_names():
    paths = write("a_1.txt", "x"), write("b_2.txt", "y")
    table = write("about.csv", "file,N\na_1.txt,5\nb_2.txt,")
    documents = read(*paths, name_fields="*_{n}", metadata=table)
    assert [one.fields for one in documents] == [{"n": "5"}, {"n": "2"}]


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("name,year\na.txt,1", "no column 'file' for --metadata"),
        ("file,year\nb.txt,1", "no row whose file is 'a.txt'"),
        ("file,year\na.txt,1\na.txt,2", "two rows"),
    ],
)
def test_metadata_that_does_not_fit(table, problem):
    assert problem in error(write("a.txt", "x"), metadata=write("about.csv", table))


@pytest.mark.parametrize("command", [cooc.build, cooc.index])
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", ""), ("a.json", "[]"), ("a.csv", ""), ("a.csv", "text,score"), ("a.conllu", "")],
)
def test_where_is_not_blamed_for_an_empty_file(command, name, content):
    messages = []
    for where in (None, "score>=2"):
        with pytest.raises(cooc.DataError) as raised:
            command(write(name, content), where=where)
        messages.append(str(raised.value))
    assert messages[0] == messages[1]
    full = write("b.jsonl", '{"text": "a"}')
    assert error(full, name, where="score>=2").startswith("No document")
