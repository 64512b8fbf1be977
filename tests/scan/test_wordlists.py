import unicodedata
from pathlib import Path

import pytest
from support import run

import cooc

TEXT = ["The café isn’t open and the bar is"]


@pytest.mark.parametrize(
    "content",
    [
        "the\ncafé\nisn't\n",
        "\ufeffTHE\r\nCafé \r\n\r\nisn’t",
        unicodedata.normalize("NFD", "the\rcafé\xa0\risn't\r"),
        "# common words\nthe café isn't\n",
        "#open the bar\nthe # and\ncafé\nisn't\n",
        " | An open list\nthe    | and, is\ncafé |bar\nisn't\n",
        '"the"\n"café"\n"isn\'t"\n',
        "the 20\ncafé 3\nisn't 1\n",
    ],
)
def test_lists_as_people_save_them(content):
    Path("list.txt").write_bytes(content.encode())
    stopped = cooc.build(lines=TEXT, tokenizer="words", stopwords="list.txt")
    assert stopped.words == ("open", "and", "bar", "is")
    listed = cooc.build(lines=TEXT, tokenizer="words", vocab="list.txt")
    assert listed.words == ("the", "café", "isn't")


def test_the_output_of_vocab_is_a_list(hello_file):
    Path("list.tsv").write_text(run("vocab", hello_file).stdout)
    assert cooc.build(lines=["1 i say 2 words"], vocab="list.tsv").words == ("i", "say")


def test_hashtags_and_marks_are_words():
    Path("list.txt").write_text("#tea\n#a #b\n#\n|\nso,\nx\n")
    assert cooc.build(lines=["#tea #a #b # | so, y"], stopwords="list.txt").words == ("y",)


@pytest.mark.parametrize("content", ["the,and,is", "the, and, is\nof\nto", '"","x"\n"1","and"'])
def test_a_list_with_commas_is_ambiguous(content):
    Path("list.txt").write_text(content)
    with pytest.raises(cooc.DataError, match="one word on each line"):
        cooc.build(lines=TEXT, stopwords="list.txt")


def test_a_list_shares_the_encoding_of_its_corpus():
    Path("corpus.txt").write_text("café noir", "cp1252")
    Path("list.txt").write_text("café", "cp1252")
    assert cooc.build("corpus.txt", encoding="cp1252", stopwords="list.txt").words == ("noir",)
    Path("list.txt").write_text("café", "utf-8")
    with pytest.raises(cooc.DataError, match="Save it as cp1252"):
        cooc.build("corpus.txt", encoding="cp1252", stopwords="list.txt")
