"""Queries, groups and keywords as people type them, on corpora small enough to read."""

import json
from pathlib import Path

import pytest
from rich.cells import cell_len
from support import COOC, on_terminal, refusal, rows, run, within_or_advised, without_colour

import cooc

BOOKS = """\
author,year,date,text
Ash,1851,2014-01-08,"The so-called Machine,
in New York, was grey."
Ash,1859,2014-02-09,A gray machinery of machines in New York.
Oak,1902,2015-02-01,=1+1 said the young man.
Elm,n/a,,The young woman of York.
"""
TAGGED = [
    ("She", "she", "PRON"), ("saw", "see", "VERB"), ("old", "old", "ADJ"), ("saws", "saw", "NOUN"),
    ("and", "and", "CCONJ"), ("sees", "see", "VERB"), ("new", "new", "ADJ"),
    ("ones", "one", "NOUN"),
]  # fmt: skip


@pytest.fixture
def books():
    Path("books.csv").write_text(BOOKS, "utf-8")
    return cooc.index("books.csv")


def treebank(tokens, spaces_after=None):
    """An index of one sentence. Only the tokens numbered in `spaces_after` are followed by one."""
    lines = [
        f"{n}\t{word}\t{lemma}\t{pos}\t_\t_\t0\t_\t_\t"
        + ("_" if spaces_after is None or n in spaces_after else "SpaceAfter=No")
        for n, (word, lemma, pos) in enumerate(tokens, 1)
    ]
    Path("a.conllu").write_text("\n".join(lines) + "\n\n", "utf-8")
    return cooc.index("a.conllu")


def matches(index, query, **options):
    return [line.match for line in cooc.kwic(index, query, **options)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("MACHINE", ["Machine"]),
        ("Machine*", ["Machine", "machinery", "machines"]),
        ("*a*h*s", ["machines"]),
        ("t*e", ["The", "the", "The"]),
        ("gr*y|young", ["grey", "gray", "young", "young"]),
        ("grey|unheard", ["grey"]),
        ("so-called", ["so-called"]),
        ("so-called|gray machine*", ["so-called Machine", "gray machinery"]),
        ("so|so-called", ["so-called"]),
        ("machine * new", ["Machine, in New"]),
        ("grey *", []),  # The next word is in another document.
    ],
)
def test_queries(books, query, expected):
    assert matches(books, query) == expected


def test_a_backslash_makes_a_symbol_plain():
    index = cooc.index(lines=[r"a*b axb a|b * c\d (.)"], tokenizer="whitespace")
    for query in (r"a\*b", r"a\|b", r"\*", r"c\d"):
        assert matches(index, query) == [query.replace(r"\*", "*").replace(r"\|", "|")]
    assert matches(index, "(.*") == ["(.)"]


def test_many_stars_take_no_time():
    with pytest.raises(cooc.WordError, match="No word"):
        cooc.kwic(cooc.index(lines=["a" * 5000]), "*a" * 30 + "*b")


def test_a_query_finds_a_joined_phrase(books):
    index = cooc.index("books.csv", "joined.npz", phrases=["new york"])
    assert matches(index, "new york") == matches(index, "new_york") == ["New York"] * 2
    assert matches(index, "in new york *") == ["in New York, was"]
    assert matches(index, "york") == ["York"]


def test_lemmas_and_parts_of_speech():
    index = treebank(TAGGED)
    assert matches(index, "saw") == ["saw"]
    assert (
        matches(index, "see", lemma=True) == matches(index, "sees", lemma=True) == ["saw", "sees"]
    )
    assert matches(index, "saw", lemma=True) == ["saws"]  # It is a lemma itself.
    found = cooc.freq(index, lemma=True, pos="verb,adj")
    assert [row[:3] for row in found] == [("see", 2, 250e3), ("old", 1, 125e3), ("new", 1, 125e3)]
    before = cooc.collocates(index, "saws|ones", window=(2, 0), pos="ADJ")
    assert sorted(row.word for row in before) == ["new", "old"]

    index = cooc.index("a.conllu", "lemmas.npz", lemma=True, pos="VERB")
    assert [row.term for row in cooc.freq(index)] == ["see"]
    assert matches(index, "old saw") == ["old saws"]
    assert len(cooc.freq(index, lemma=False, pos=[])) == len(TAGGED)


def test_a_context_does_not_end_inside_a_word():
    words = ["정말", "배우", "들", "의", "연기", "좋", "았", "다", "또", "봄"]
    index = treebank([(word, word, "X") for word in words], spaces_after=(1, 4, 5, 8, 9))
    assert cooc.kwic(index, "연기", width=1)[0][1:] == ("배우들의", "연기", "좋았다")
    unspaced = treebank([(word, word, "X") for word in "一二三四五六七八九十" * 3], spaces_after=())
    assert cooc.kwic(unspaced, "五", width=1)[1][1:] == ("四", "五", "六")


def test_a_huge_gap_is_cut():
    [line] = cooc.kwic(cooc.index(lines=["a" + " —" * 10**5 + " b"]), "b")
    assert set(line.left) == {" ", "—"}
    assert len(line.left.encode()) <= 2**16


def test_a_sample_is_spread_and_repeats():
    index = cooc.index(lines=[f"x {number}" for number in range(5000)])
    lines = cooc.kwic(index, "x", sample=100, width=1)
    numbers = [int(line.right) for line in lines]
    assert (len(lines), len(set(numbers)), lines.total) == (100, 100, 5000)
    assert numbers == sorted(numbers)
    assert 35 < sum(number < 2500 for number in numbers) < 65
    by_right = cooc.kwic(index, "x", sample=100, width=1, sort="right", top=3)
    assert [line.right for line in by_right] == sorted(map(str, numbers))[:3]


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("Author", {"Ash": 2, "Elm": 1, "Oak": 0}),
        ("year:10", {"1850": 2, "1900": 0, "": 1}),
        ("year:2.5", {"1850": 1, "1857.5": 1, "1900": 0, "": 1}),
        ("year:year", {"1851": 1, "1859": 1, "1902": 0, "": 1}),
        ("date:year", {"2014": 2, "2015": 0, "": 1}),
        ("date:month", {"2014-01": 1, "2014-02": 1, "2015-02": 0, "": 1}),
    ],
)
def test_groups(books, by, expected):
    assert [(row.group, row.count) for row in cooc.freq(books, "york", by=by)] == [
        *expected.items()
    ]


def test_groups_of_numbers_are_in_order_of_size():
    Path("a.csv").write_text("n,text\n10,a\n9,a\n-3,a\n", "utf-8")
    index = cooc.index("a.csv")
    assert [row.group for row in cooc.freq(index, "a", by="n")] == ["-3", "9", "10"]
    assert [row.group for row in cooc.freq(index, "a", by="n:5")] == ["-5", "5", "10"]


def test_every_way_to_name_the_reference_agrees(books):
    expected = cooc.keywords(books, where="author=Ash")
    assert [row[4:] for row in expected if row.word == "new"] == [(2, 0, 2)]
    assert cooc.keywords(books, against="author!=Ash") == expected
    assert cooc.keywords(books, where="author=Ash", against="file=books.csv") == expected
    others = cooc.index("books.csv", "others.npz", where="author!=Ash")
    assert cooc.keywords(books, others, where="author=Ash") == expected
    assert cooc.keywords(books, books, where="author=Ash", against="author!=Ash") == expected
    counts = cooc.build(books, where="author=Ash"), cooc.build(others)
    assert cooc.keywords(*counts) == [row._replace(documents=None) for row in expected]
    unlisted = [row.word for row in expected if row.word != "new"]
    for files, where in [(counts, None), ([books], "author=Ash")]:
        found = cooc.keywords(*files, where=where, stopwords=iter(["New"]))
        assert [row.word for row in found] == unlisted
    with pytest.raises(cooc.DataError, match="different tokenizer"):
        cooc.keywords(counts[0], cooc.build("books.csv"))


def test_a_target_of_one_document_can_still_lose_the_words_of_one_document(books):
    assert "woman" in [row.word for row in cooc.keywords(books, where="author=Elm")]
    found = cooc.keywords(books, where="author=Elm", min_docs=3)
    assert {row.word for row in found} == {"the", "york"}


def test_phrases_feed_back_into_a_matrix():
    lines = [f"a{n} b{n} Rio de Janeiro c{n} is Hot! Dog d{n} e{n}" for n in range(40)]
    cooc.index(lines=lines)
    Path("phrases.tsv").write_text(run("phrases", "corpus.npz").stdout, "utf-8")
    assert [row[:2] for row in rows("phrases", "corpus.npz")] == [
        ["is hot", "40"],
        ["rio de janeiro", "40"],
    ]
    assert "rio_de_janeiro" in cooc.build("corpus.npz", phrases="phrases.tsv")


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("kwic corpus.npz machin", 1, "Did you mean machine"),
        ("kwic corpus.npz york --show writer", 1, "'file', 'author', 'year', 'date'"),
        ("kwic corpus.npz york --where year>2000", 1, "No document matches --where 'year>2000'"),
        ("kwic corpus.npz york --lemma", 1, "--language"),
        ("kwic corpus.npz york|", 2, "nothing on one side"),
        ("kwic books.csv york", 1, "`cooc index books.csv`"),
        ("freq matrix.npz", 1, "needs an index"),
        ("freq corpus.npz york --ngram 2", 2, "no query"),
        ("freq corpus.npz --by date:10", 1, "cannot round '2014-01-08'"),
        ("freq corpus.npz --by year:0", 2, "year:10"),
        ("keywords corpus.npz", 2, "something to compare with"),
        ("keywords corpus.npz --where file=books.csv", 1, "Nothing is left"),
        ("keywords matrix.npz matrix.npz --min-docs 2", 1, "need an index"),
    ],
)
def test_refusals(books, hello_file, command, status, message):
    assert message in refusal(*command.split(), status=status)


def test_text_stays_text_in_every_format(books):
    [row] = rows("kwic", "corpus.npz", "new", "york", "--top", 1, "--show", "year")
    assert row[1:] == ["The so-called Machine, in", "New York", ", was grey.", "1851"]
    assert ",'=1+1,said," in run("kwic", "corpus.npz", "said", "--format", "csv").stdout
    line = json.loads(
        run("kwic", "corpus.npz", "said", "--show", "author", "--format", "json").stdout
    )
    assert list(line) == ["document", "left", "match", "right", "author"]
    assert rows("freq", "corpus.npz", "york", "unheard") == [
        ["york", "3", "107142.857143", "3"],
        ["unheard", "0", "0.000000", "0"],
    ]


def test_vocab_and_info_read_an_index(books):
    assert rows("vocab", "corpus.npz")[:2] == [["0", "the", "3"], ["1", "so", "1"]]
    facts = dict(rows("info", "corpus.npz"))
    assert (facts["kind"], facts["document_count"], facts["tokens"]) == ("index", "4", "28")
    assert facts["fields"] == "file,author,year,date"


def test_vocab_prints_words_that_look_like_formats():
    cooc.build(lines=["100% %d %d"], output="matrix.npz")
    assert rows("vocab", "matrix.npz") == [["0", "100%", "1"], ["1", "%d", "2"]]


@pytest.mark.parametrize("command", ["show", "vocab", "info"])
def test_contents_stay_within_memory(command):
    cooc.build(lines=[" ".join(f"{n}{'x' * 2**19}" for n in range(30))], output="matrix.npz")
    within_or_advised(command, "matrix.npz")


@pytest.mark.parametrize("columns", [40, 81])
def test_a_terminal_gets_forty_lines_with_their_matches_in_one_column(columns):
    sides = [
        "배우들의 연기가 정말 좋았다 " * 3,
        "学生喜欢绿茶 " * 4,
        "short ",
        "e\u0301 \x1b[31m " * 9,
    ]
    cooc.index(documents=[f"{side}KEY {side}" for side in sides] * 11)
    shown = on_terminal([COOC, "kwic", "corpus.npz", "key"], columns)
    assert shown.count("\x1b[1;36mKEY") == 40
    assert "\x1b[31m" not in shown
    assert "40 of 44 matches" in shown
    # A slow start leaves the codes that cleared a progress bar.
    lines = [line.split("\x1b[2K")[-1] for line in without_colour(shown).splitlines()]
    lines = [line.replace("\x1b[?25h", "") for line in lines if "KEY" in line]
    assert len({cell_len(line.split("KEY")[0]) for line in lines}) == 1
    assert max(map(cell_len, lines)) == columns
    assert len(rows("kwic", "corpus.npz", "key")) == 44


def test_a_form_stands_for_its_commonest_lemma():
    stray, be = [("is", "in", "ADP"), *[("in", "in", "ADP")] * 5], [("was", "be", "AUX")]
    index = treebank([*stray, *be, ("is", "be", "AUX"), ("is", "be", "VERB")])
    assert matches(index, "is", lemma=True) == ["was", "is", "is"]


@pytest.mark.parametrize("by", ["author:10", "author:year"])
def test_a_field_of_names_cannot_be_rounded(books, by):
    with pytest.raises(cooc.DataError, match=r"rounds numbers or dates.*'Ash'"):
        cooc.freq(books, "york", by=by)


@pytest.mark.parametrize(
    ("where", "notes"),
    [
        ("author!=ash", ["No document's author is 'ash'. Did you mean 'Ash'?"]),
        ("author=Ash|Oakk", ["No document's author is 'Oakk'. Did you mean 'Oak'?"]),
        ("year!=1852", ["No document's year is '1852'."]),
        ("year=1851.0|1859", []),
        (["year<1900", "author!=Oak"], []),
    ],
)
def test_a_value_that_no_document_has_is_noted(books, caplog, where, notes):
    caplog.clear()
    cooc.freq(books, "york", where=where)
    assert caplog.messages == notes


def test_selecting_nothing_suggests_a_spelling(books):
    with pytest.raises(cooc.DataError, match="Did you mean 'Ash'"):
        cooc.freq(books, "york", where="author=ash")


def test_a_word_of_several_tokens_is_shown_with_spaces(books):
    with pytest.raises(cooc.WordError, match=r'"so call\*"'):
        cooc.kwic(books, "so-call*")
    words = ["do", "n't", "見", "られ", "ら", "れ"]
    index = treebank([(word, word, "X") for word in words], spaces_after={2})
    with pytest.raises(cooc.WordError, match="do n't"):
        cooc.kwic(index, "don't")
    assert matches(index, "do n't") == ["don't"]
    assert matches(index, "見られ") == matches(index, "見られ", lemma=True) == ["見られ"]


def test_empty_answers_name_their_cause():
    Path("a.txt").write_text("new york is far from old york", "utf-8")
    cooc.index("a.txt")
    for name, *words in (["collocates", "york"], ["compare", "new", "old"], ["phrases"]):
        assert "only 1 document." in run(name, "corpus.npz", *words, "--min-docs", 2).stderr
    done = run("kwic", "corpus.npz", "new", "--near", "old", "--window", 1)
    assert "0 matches for 'new' near 'old'." in done.stderr
    assert "--kind trend" in refusal("plot", "corpus.npz", "york", "--by", "file", status=2)


def test_a_table_gives_no_score_to_a_pair_never_seen():
    cooc.index(lines=["red wine", "green tea"])
    command = ["compare", "corpus.npz", "red", "green", "--window", "1", "--boundary", "line"]
    assert rows(*command)[0] == ["a", "wine", "14.000000", "0.000000", "1", "0"]
    cells = run(*command, "--format", "table").stdout.splitlines()[3].split("│")[1:-1]
    assert list(map(str.strip, cells)) == ["red", "wine", "14.000000", "1", "", "0"]


def test_a_byte_order_mark_is_white_space_in_a_line():
    Path("a.txt").write_text("\ufeffone two\ufeffthree\0four", "utf-8")
    [line] = cooc.kwic(cooc.index("a.txt"), "two")
    assert line[1:] == ("one", "two", "three four")


def test_a_mistake_in_against_is_not_blamed_on_where():
    index = cooc.index(documents=["hot tea", "cold milk"])
    for ask, files in [(cooc.keywords, 1), (cooc.keywords, 2), (cooc.drift, 2)]:
        with pytest.raises(cooc.DataError, match="No document matches against="):
            ask(*[index] * files, against="file=other")
    with pytest.raises(cooc.DataError, match="against= selects every document"):
        cooc.keywords(index, against="file=documents")
