"""A wrong argument gets one of cooc's own errors, in Python's terms."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from support import HELLO

import cooc
from cooc.base.annotations import Size, checked
from cooc.base.arguments import StrPath
from cooc.base.arrays import F32


class Frame:
    """Like a DataFrame, it gives its column names to a loop."""

    columns = ("text",)

    def __iter__(self):
        return iter(self.columns)


@pytest.mark.parametrize(
    ("hint", "given", "expected"),
    [
        (int, np.int8(3), 3),
        (int, np.array(3), 3),
        (Size | None, 1e5, 100_000),
        (float, Fraction(3, 4), 0.75),
        (bool, np.True_, True),
        (bool, 0, False),
        (Literal["a", "b"], "b", "b"),
        (int | tuple[int, int], [np.int64(0), 2], (0, 2)),
        (tuple[str, ...], ["a"], ("a",)),
        (str | Iterable[str], np.array(["a", "b"]), ["a", "b"]),
        (Sequence[str], iter("ab"), ["a", "b"]),
        (Iterable[str] | Iterable[list[str]], ["a", ("b",)], ["a", ["b"]]),
        (Mapping[str, int], {"a": np.int32(1)}, {"a": 1}),
    ],
)
def test_values_arrive_as_python_s_own(hint, given, expected):
    assert repr(checked("x", given, hint)) == repr(expected)


def test_a_vector_is_not_taken_for_a_list_of_words():
    vector = np.ones(3)
    assert checked("x", vector, Iterable[str] | F32) is vector


@pytest.mark.parametrize(
    ("hint", "given", "message"),
    [
        (int, 2.0, "a whole number, not 2.0"),
        (int, True, "a whole number, not True"),
        (Size, 1.5, "a whole number, not 1.5"),
        (float, math.nan, "a number, not nan"),
        (float, 10**400, "a number, not a number this large"),
        (bool, "no", "True or False, not 'no'"),
        (bool, 2, "True or False, not 2"),
        (Literal["a", "b"], "c", "'a' or 'b', not 'c'"),
        (tuple[int, int], (1, 2, 3), "(a whole number, a whole number), not a tuple"),
        (Iterable[str], [1990], "a list in which each is a string, not 1990"),
        (Iterable[str], {"a": "b"}, "a list in which each is a string, not a dict"),
        (Iterable[str], Frame(), "a list in which each is a string, not a Frame"),
        (Iterable[list[str]], [["a", None]], "not None"),
        (Callable[[int, int], None], lambda one: None, "a function of 2 arguments, not a function"),
        (cooc.Space, "a.npz", "a Space, not 'a.npz'. Open the file with cooc.load()"),
        (cooc.Index, "a.npz", "an Index, not 'a.npz'. Open the file with cooc.load_index()"),
        (Iterable[StrPath], ["a\0b"], "which cannot be a file's name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_say_what_was_wanted(hint, given, message):
    with pytest.raises(cooc.UsageError, match=rf"^x (must be|holds) .*{re.escape(message)}\.$"):
        checked("x", given, hint)


def test_a_stream_is_checked_as_it_is_read():
    items = checked("lines", iter(["a", None]), Iterable[str])
    assert next(items) == "a"
    with pytest.raises(cooc.UsageError, match="Each of lines must be a string, not None"):
        next(items)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda space: cooc.similar(space, [1990]), "words must be .*, not 1990"),
        (lambda space: cooc.similar(space, math.nan), "words must be .*, not nan"),
        (lambda space: cooc.similar(space, "you", top=2.0), "top must be a whole number"),
        (lambda space: cooc.similar(space, "you", top=0), "top= must be at least 1"),
        (lambda space: cooc.similar(space, "you", topn=3), "topn"),
        (lambda space: cooc.similar("matrix.npz", "you"), r"cooc\.load"),
        (lambda space: cooc.build(lines={"a": "b c"}), "lines must be .*, not a dict"),
        (lambda space: cooc.build(lines=Frame()), "lines must be .*, not a Frame"),
    ],
)
def test_common_slips(hello, call, message):
    with pytest.raises(cooc.UsageError, match=message):
        call(hello)


@pytest.mark.parametrize("function", [cooc.build, cooc.index])
def test_text_in_the_wrong_parameter_is_pointed_to_the_right_one(function):
    for parameter in ("corpus", "lines", "documents"):
        with pytest.raises(cooc.UsageError, match="Give a data frame as table="):
            function(**{parameter: Frame()})
    for parameter in ("corpus", "lines"):
        for tokens in ([["a", "b"]], iter([("a", "b")]), np.array([["a", "b"]])):
            with pytest.raises(cooc.UsageError, match="Give lists of tokens as documents="):
                function(**{parameter: tokens})
        with pytest.raises(cooc.UsageError, match=r"not 7\.$"):
            function(**{parameter: [7]})


@pytest.mark.parametrize(
    ("written", "in_python"),
    [
        ("Lower --min-count or --top 5.", "Lower min_count= or top=5."),
        ("Give --memory 300M or more.", "Give memory='300M' or more."),
        ("Use -o, or add --force too.", "Use output=, or add force=True too."),
        ("--window must be --window whole.", "window= must be window='whole'."),
        ("(--to word2vec-binary)", "(to='word2vec-binary')"),
        ("Try --encoding utf-16-le.", "Try encoding='utf-16-le'."),
        ("'--top' is not in --old.npz", "'--top' is not in --old.npz"),
        ("Run `cooc build --top 5`", "Run `cooc build --top 5`"),
    ],
)
def test_errors_name_options_as_their_reader_would_type_them(written, in_python):
    error = cooc.UsageError(written)
    assert (error.for_command_line, str(error)) == (written, in_python)


ODD_VALUES = [
    *[None, True, -1, 0, 2.0, 10**30, math.nan, math.inf, 1j],
    *["", "a\0b", "\ud800", "x" * 400, "x" * 40_000, b"you", Path("missing"), object(), print],
    *[[], [1990], [None], [["you", 1]], {"you": 1}, Frame(), np.ones((2, 2)), np.array([])],
]
FUNCTIONS = [name for name in cooc.__all__ if inspect.isfunction(getattr(cooc, name))]


@pytest.fixture(scope="module")
def good_arguments(tmp_path_factory, hello):
    """For each public function, keywords with which it succeeds."""
    folder = tmp_path_factory.mktemp("arguments")
    (folder / "pairs.txt").write_text("you i 1\nyou say 2\nsay hello 4\n", "utf-8")
    (folder / "vectors.txt").write_text("2 2\na 1 0\nb 0 1\n", "utf-8")
    cooc.save(hello, folder / "hello.npz")
    pair, vectors = {"a": "you", "b": "i"}, cooc.svd(hello, dims=2)
    documents = [HELLO, "You say no and I say yes."]
    index = cooc.index(documents=documents, output=folder / "corpus.npz")
    return {
        "build": {"lines": [HELLO]},
        "index": {"lines": [HELLO]},
        "merge": {"files": [folder / "hello.npz"]},
        "load": {"path": folder / "hello.npz"},
        "load_index": {"path": folder / "corpus.npz"},
        "save": {"space": hello, "path": "saved.npz"},
        "ppmi": {"counts": hello},
        "svd": {"space": hello, "dims": 2},
        "similar": {"space": hello, "words": "you"},
        "similar_all": {"space": hello},
        "explain": {"space": hello, "neighbours": cooc.similar(hello, "you")},
        "cosine": {"space": hello, **pair},
        "analogy": {"space": hello, **pair, "c": "say"},
        "collocates": {"counts": hello, "words": "you"},
        "compare": {"counts": hello, **pair},
        "drift": {"old": hello, "new": hello},
        "evaluate": {"space": hello, "benchmark": folder / "pairs.txt"},
        "export": {"space": hello, "to": "pairs", "output": "pairs.tsv", "force": True},
        "plot": {"space": hello, "words": "you", "output": "plot.svg", "kind": "heatmap"},
        "embed": {"space": vectors, "texts": ["you say"]},
        "import_vectors": {"path": folder / "vectors.txt"},
        "kwic": {"index": index, "query": "say"},
        "freq": {"index": index},
        "keywords": {"target": index, "reference": index},
        "phrases": {"index": index},
    }


def finished(result):
    return list(result) if isinstance(result, Iterator) else result


@pytest.mark.parametrize("name", FUNCTIONS)
def test_no_argument_of_any_function_gives_a_raw_error(good_arguments, name, caplog):
    # Notes quote the arguments, and pytest-xdist cannot send a log with a lone surrogate in it.
    caplog.set_level("ERROR", "cooc")
    function, good = getattr(cooc, name), good_arguments[name]
    finished(function(**good))
    raw_errors = []
    for parameter in inspect.signature(function).parameters.values():
        for value in ODD_VALUES:
            if value is parameter.default:
                continue
            try:
                finished(function(**good | {parameter.name: value}))
            except cooc.CoocError as error:
                if re.search(r"(?<![\w`'])--[a-z]", re.sub("`.*?`", "", str(error))):
                    raw_errors.append(f"{parameter.name}={value!r}: {error}")
            except Exception as error:
                raw_errors.append(f"{parameter.name}={value!r}: {error!r}")
    assert not raw_errors, "\n".join(raw_errors)
