import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cooc
from cooc.cli import rendering
from cooc.cli.rendering import Printer


def writes(style, columns, rows, watch_files=False, **settings):
    written = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rendering, "write_stdout", written.append)
        patch.setenv("COLUMNS", "60")
        if not watch_files:  # Another test may have left a changed file open.
            patch.setattr("cooc.runtime.paging._MAPPED", [])
        Printer(None, style, columns, **settings).print(rows)
    return written


def printed(*arguments, **settings):
    return b"".join(writes(*arguments, **settings)).decode()


def naive_cell(value):
    if isinstance(value, float):
        return format(value, ".6f")
    if isinstance(value, str):
        return " ".join(f"<{value}>".splitlines())[1:-1].replace("\t", " ")
    return "" if value is None else str(value)


texts = st.text("a%차\t\n\r\x0c\x85\u2028", max_size=3)
values = st.one_of(texts, st.integers(), st.floats(-9, 9), st.none())


@given(st.lists(st.tuples(texts, st.integers())) | st.lists(st.tuples(values, values)))
def test_tsv_has_a_line_for_each_row_whatever_its_cells_hold(rows):
    expected = "".join("\t".join(map(naive_cell, row)) + "\n" for row in rows)
    assert printed("tsv", ["a", "b"], rows) == expected


def test_csv_and_json_keep_tabs_and_line_ends():
    row = ("a\tb\nc", -1.5)
    table = csv.reader(io.StringIO(printed("csv", ["x", "y"], [row]), newline=""))
    assert list(table) == [["\ufeffx", "y"], [row[0], "-1.500000"]]
    assert json.loads(printed("json", ["x", "y"], [row])) == {"x": row[0], "y": -1.5}


def test_csv_guards_formulas_but_not_numbers():
    numbers = ["-3", "+1", "-0.5", "-.5", "-4,5", "-1,234.5", "-1E-5", "-20%"]
    formulas = [
        "=3",
        "@3",
        "-",
        "-3+4",
        "-3-4",
        "-E5",
        "-1e",
        "-inf",
        "-3\n=4",
        "－3",
        "-３",
        "\t3",
    ]
    text = printed("csv", ["x"], [(cell,) for cell in numbers + formulas])
    _, *cells = (cell for [cell] in csv.reader(io.StringIO(text, newline="")))
    assert cells == numbers + [f"'{formula}" for formula in formulas]


def test_no_rows_give_only_the_header_of_a_csv_file():
    found = [printed(style, ["x", "y"], []) for style in ("table", "tsv", "csv", "json")]
    assert found == ["", "", "\ufeffx,y\r\n", ""]


def test_titles_are_for_tables_only():
    arguments = ["left", "right", "score"], [("a", "b\nc", None), ("longer", "longer", 3)]
    settings = {"titles": {"score": "logDice"}}
    assert printed("table", *arguments, **settings).splitlines()[1:5] == [
        "│ left   │ right  │ logDice │",
        "├────────┼────────┼─────────┤",
        "│ a      │ b c    │         │",
        "│ longer │ longer │       3 │",
    ]
    for style in ("csv", "json"):
        assert printed(style, *arguments, **settings) == printed(style, *arguments)


def test_a_wide_table_is_split_and_repeats_its_first_column():
    columns = ["word", *(f"column{number}" for number in range(10))]
    shown = printed("table", columns, [("tea", *range(10))])
    assert max(map(len, shown.splitlines())) <= 60
    assert shown.count("tea") == shown.count("╭") == 2
    assert all(name in shown for name in columns)


@pytest.mark.parametrize("cell", ["x" * 2**19, ["x" * 2**19]], ids=["word", "list"])
def test_long_words_are_written_a_few_at_a_time(cell):
    sizes = list(map(len, writes("tsv", ["rank", "word"], [(1, cell)] * 9)))
    assert max(sizes) < 2**20 + 100
    assert sum(sizes) == 9 * (2**19 + 3)


def test_rows_are_held_back_if_their_file_has_changed(hello_file):
    def rows():
        space = cooc.load(hello_file)
        with open(hello_file, "ab") as file:
            file.write(b"more")
        yield (space,)

    with pytest.raises(cooc.DataError, match="was changed"):
        printed("tsv", ["a"], rows(), watch_files=True)


@pytest.mark.parametrize(("numbers", "number"), [(3, "2658.694709"), (4, "2658.695")])
def test_a_table_is_tightened_before_it_is_split(numbers, number):
    columns = ["rank", "word", *"abcd"[:numbers]]
    shown = printed("table", columns, [(1, "gentleman", *[2658.694709] * numbers)])
    assert max(map(len, shown.splitlines())) <= 60
    assert shown.splitlines()[3].split() == ["1", "gentleman", *[number] * numbers]


def test_a_split_table_repeats_the_word_of_each_row():
    columns = ["query", "rank", "word", *(f"column{number}" for number in range(6))]
    shown = printed("table", columns, [("tea", 1, "green", *range(6))])
    assert shown.count("tea") == shown.count("green") == shown.count("╭") == 2
