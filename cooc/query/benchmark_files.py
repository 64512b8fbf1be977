"""Reading the three kinds of benchmark. `docs/vectors.md` states the rules.

    cat dog 7.5                    a rated pair
    man king woman queen           an analogy
    sister⇥brother girl sibling    a word and its relatives

Where a table could be read in two ways, the user is asked for `--columns`.
"""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from cooc.base.arguments import StrPath
from cooc.base.errors import DataError, UsageError
from cooc.readers.field_names import field_key
from cooc.readers.lists import Row, read_rows
from cooc.readers.values import as_number

Kind = Literal["lists", "pairs", "analogies"]
_KIND_BY_COLUMNS: dict[int, Kind] = {2: "lists", 3: "pairs", 4: "analogies"}
_ITEM = {
    "lists": "a word, one tab, and its relatives with spaces between them",
    "pairs": "two words and a rating",
    "analogies": "four words",
}

_HEAD_ROWS = 10  # how far down the header may be
_SAMPLED_ROWS = 200  # enough to tell which columns hold words and which numbers

# What headers call the columns, in lower case.
_WORD_TITLE = re.compile(r"w(?:ord)?[ _]?([1-4a-d])")
_RATING_TITLE = re.compile(
    r"(human |mean |average )?\(?(score|rating|similarity|sim|relatedness|mean|simlex999)\)?"
)
_NUMBERING_TITLE = re.compile(r"|id|no\.?|number|index|row")
_WORDS_HEADER = re.compile(
    r"a b c d|w(ord)?[ _]?[1a] w(ord)?[ _]?[2b] .*"
    r"|(word|query) (relatives|related|neighbou?rs|synonyms)"
)


@dataclass(frozen=True)
class Benchmark:
    kind: Kind
    items: list[list[str]]  # two words, four, or a word and then its relatives
    ratings: list[float]  # only for pairs


def read_benchmark(path: StrPath, encoding: str, columns: Sequence[str | int] | None) -> Benchmark:
    name = os.fspath(path)
    if columns is not None and len(columns) not in _KIND_BY_COLUMNS:
        raise UsageError(
            "--columns must name two words and a rating, as in word1,word2,score or 2,3,4. "
            "Analogies take four columns, and neighbour lists two."
        )
    rows = [row for row in read_rows(path, encoding) if _has_content(row[1])]
    if columns is None:
        places = _find_columns(rows, name)
    else:
        places, rows = _given_columns(rows, columns, name)
    kind = _KIND_BY_COLUMNS[len(places)]
    width = _usual_width(rows)

    benchmark = Benchmark(kind, [], [])
    for number, cells in _without_header(rows, places, kind, width):
        if not _is_item(cells, places, kind, width):
            raise DataError(
                f"{name}, line {number}: expected {_ITEM[kind]}, not '{' '.join(cells)[:60]}'."
            )
        first, *others = (cells[place] for place in places)
        if kind == "pairs":
            benchmark.ratings.append(_number(others.pop()) or 0.0)
        elif kind == "lists":
            others = others[0].replace(",", " ").split()
        benchmark.items.append([first, *others])
    if not benchmark.items:
        raise _no_items(name)
    return benchmark


def _no_items(name: str) -> DataError:
    return DataError(
        f"{name} holds neither rated pairs (two words and a number), analogies (four words) nor "
        "neighbour lists (a word, a tab and its relatives), one to a line."
    )


def _number(cell: str) -> float | None:
    """A rating has no thousands, so any comma in it is a decimal comma."""
    number = as_number(cell.replace(",", "."))
    return None if number is None else float(number)


def _has_content(cells: list[str]) -> bool:
    """Not a comment, the name of a section of analogies, or a row with nothing but its number."""
    is_bare_number = len(cells) == 1 and cells[0].isdecimal()
    return not is_bare_number and not cells[0].startswith(("#", ":"))


def _sample(rows: list[Row]) -> list[list[str]]:
    """Rows from all over the table, the last first, so that items win a tie with the header."""
    return [cells for _, cells in rows[:: -max(1, len(rows) // _SAMPLED_ROWS)]]


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(map(len, _sample(rows)))
    return max(widths, key=widths.__getitem__, default=0)


def _is_item(cells: list[str], places: list[int], kind: Kind, width: int) -> bool:
    """A row with more cells than the others has been split wrongly, and its columns have moved."""
    if not max(places) < len(cells) or not all(cells[place] for place in places):
        return False
    if kind == "pairs":
        return _number(cells[places[2]]) is not None and not any(map(_number, cells[width:]))
    return len(cells) <= width


def _without_header(rows: list[Row], places: list[int], kind: Kind, width: int) -> list[Row]:
    """Titles may stand above the items, and then a header. Every row below that must be an item."""
    has_header = False
    for start, (_, cells) in enumerate(rows[:_HEAD_ROWS]):
        # A list with too many tabs is no title. It stays, so that its line is reported.
        if _is_item(cells, places, kind, len(cells) if kind == "lists" else width):
            chosen = field_key(" ".join(cells[place] for place in places))
            is_header = kind != "pairs" and _WORDS_HEADER.fullmatch(chosen)
            return rows[start + bool(is_header) :]
        if has_header:
            return rows[start:]
        has_header = len(cells) == width and all(cells[at] for at in places[:2] if at < width)
    return rows[_HEAD_ROWS:]


def _given_columns(
    rows: list[Row], columns: Sequence[str | int], name: str
) -> tuple[list[int], list[Row]]:
    """The places of the columns that the user names or numbers, and the rows below their header."""
    wanted = [field_key(str(column)) for column in columns]
    titles, header = {title for title in wanted if not title.isdecimal()}, []
    if titles:
        for start, (_, cells) in enumerate(rows[:_HEAD_ROWS], 1):
            header = list(map(field_key, cells))
            if titles <= set(header):
                rows = rows[start:]
                break
        else:
            raise DataError(
                f"{name} has no header with all of {', '.join(sorted(titles))}. "
                f"{_columns_of(rows)} --columns also takes their numbers, from 1."
            )
    places = [header.index(title) if title in titles else int(title) - 1 for title in wanted]
    if min(places) < 0 or len(set(places)) < len(places):
        raise UsageError("--columns must be different columns, which are numbered from 1.")
    if rows and max(places) >= max(len(cells) for _, cells in rows):
        raise DataError(f"{name} has no column {max(places) + 1}. {_columns_of(rows)}")
    return places, rows


def _columns_of(rows: list[Row]) -> str:
    width = _usual_width(rows)
    first = next((cells for _, cells in rows if len(cells) >= width), [])
    listed = ", ".join(f"{number} '{cell[:20]}'" for number, cell in enumerate(first[:12], 1))
    return f"Its columns begin {listed}."


def _find_columns(rows: list[Row], name: str) -> list[int]:
    """The places of the words and of any rating, if there is only one way to read the table."""
    # Such as ("word", "word", "number"). The commonest shape is that of the items.
    shapes = Counter(tuple(map(_content, cells)) for cells in _sample(rows))
    shape = max(shapes, key=shapes.__getitem__, default=())
    words = [place for place, content in enumerate(shape) if content == "word"]
    numbers = [place for place, content in enumerate(shape) if content == "number"]
    if len(words) < 2:
        raise _no_items(name)

    header = _header(rows, shape)
    titled = {
        match[1]: place
        for place in words
        if (match := _WORD_TITLE.fullmatch(header.get(place, "")))
    }
    if len(titled) in (2, 4):
        words = [titled[label] for label in sorted(titled)]
    numbers = [place for place in numbers if not _is_numbering(rows, place, header, words)]
    named = [place for place in numbers if _RATING_TITLE.fullmatch(header.get(place, ""))]

    if len(words) == 2 and numbers and (len(numbers) == 1 or named == numbers[:1]):
        return [*words, numbers[0]]
    if len(words) == 2 and not numbers and titled:  # pairs that have lost their ratings
        raise _no_items(name)
    if len(words) in (2, 4) and not numbers:
        return words
    what = "the two words and the rating" if numbers else "the words"
    example = words[-2:] + numbers[-1:] if numbers else words[-4 if len(words) > 4 else -2 :]
    raise DataError(
        f"{name} can be read in more than one way. {_columns_of(rows)} Say which hold {what} "
        f"with --columns, as in '{','.join(str(place + 1) for place in example)}'."
    )


def _content(cell: str) -> str:
    return "empty" if not cell else "word" if _number(cell) is None else "number"


def _header(rows: list[Row], shape: tuple[str, ...]) -> dict[int, str]:
    """The title of each column, or nothing if the table has no header."""
    for _, cells in rows[:_HEAD_ROWS]:
        titles = list(map(field_key, cells))
        is_shaped_like_item = tuple(map(_content, cells)) == shape
        if sum(bool(_WORD_TITLE.fullmatch(title)) for title in titles) > 1 or (
            len(cells) == len(shape) and not is_shaped_like_item and all(cells[-2:])
        ):
            return dict(enumerate(titles))
        if is_shaped_like_item:
            break
    return {}


def _is_numbering(rows: list[Row], place: int, header: dict[int, str], words: list[int]) -> bool:
    """Whether a column before the words numbers the rows, by its title or by rising in ones."""
    title = header.get(place)
    if place > min(words) or _RATING_TITLE.fullmatch(title or ""):
        return False
    if title is not None and _NUMBERING_TITLE.fullmatch(title):
        return True
    cells = [row[place] for _, row in rows if place < len(row)]
    numbers = [number for number in map(_number, cells) if number is not None]
    return len(numbers) > 1 and all(later - earlier == 1 for earlier, later in pairwise(numbers))
