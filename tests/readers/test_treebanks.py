import pytest
from readers.helpers import error, read, settings, write

import cooc
from cooc.readers.reading import read_sources
from cooc.readers.sources import named_source
from cooc.runtime.resources import Resources


def word(place, form, lemma="_", pos="_", tag="_", misc="_"):
    return f"{place}\t{form}\t{lemma}\t{pos}\t{tag}\t_\t_\t_\t_\t{misc}"


TREEBANK = "\n".join(
    [
        "# global.columns = ID FORM",
        "# newdoc id = one",
        "# meta::genre = news",
        "# sent_id = 1",
        "# text = Cafés  don't.",
        "# text_fr = Non.",
        word(1, "Cafés", "café", "NOUN", "NNS"),
        word("2-3", "don't", misc="SpaceAfter=No"),
        word(2, "do", "do", "AUX", "VB"),
        word(3, "n't", "not", "PART", "RB"),
        word(3.1, "open", "open", "VERB"),
        word(4, ".", ".", "PUNCT", "."),
        "",
        "# newpar",
        word("1-2", "del"),
        word(1, "de", "de", "ADP"),
        word(2, "el", "el", "DET"),
        word(3, "10 000", misc="Gloss=x|SpaceAfter=No"),
        word(4, "#"),
        "",
        "# newdoc",
        "# text = not these words",
        word(1, "Tea"),
    ]
)


@pytest.mark.parametrize("block", [1, 2**20])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_words_keep_their_places_in_the_text_as_written(block, line_end):
    first, second = read(write("a.conllu", TREEBANK.replace("\n", line_end)), block=block)
    assert (first.row, first.fields) == (1, {"id": "one", "genre": "news"})
    assert first.text == "Cafés  don't.\n\ndel 10 000#\n"
    assert first.tokens == [
        ("Cafés", "Cafés", "café", "NOUN", "NNS"),
        ("do", "do", "do", "AUX", "VB"),
        ("n't", "n't", "not", "PART", "RB"),
        (".", ".", ".", "PUNCT", "."),
        ("de", "del", "de", "ADP", ""),
        ("el", "del", "el", "DET", ""),
        ("10 000", "10 000", "10 000", "", ""),
        ("#", "#", "#", "", ""),
    ]
    assert (second.row, second.text, second.tokens[0][:2]) == (2, "Tea\n", ("Tea", "Tea"))


def test_sentences_are_the_treebanks():
    source = named_source(write("a.conllu", TREEBANK))
    [batch] = read_sources([source], settings(), Resources.of(), False)
    assert batch.tagged.sentences.tolist() == [0, 4, 8]


def test_where_picks_documents():
    [document] = read(write("a.conllu", TREEBANK), where="genre!=news", with_fields=False)
    assert (document.row, document.text) == (2, "Tea\n")


def test_a_file_without_newdoc_is_one_document():
    [document] = read(write("a.conllu", f"{word(1, 'a')}\n\n{word(1, 'b')}\n\n"), block=1)
    assert (document.row, document.text) == (None, "a\nb\n")


@pytest.mark.parametrize("line", ["plain words", "2\tcut\toff", word("x", "a")])
def test_a_bad_line(line):
    assert error(write("a.conllu", f"{word(1, 'a')}\n{line}")).startswith("a.conllu, line 2: ")


def test_words_are_counted_and_tags_are_not():
    path = write("a.conllu", TREEBANK)
    assert cooc.build(path, tokenizer="words").words[:4] == ("cafés", "do", "n't", "de")
    assert cooc.build(path, lemma=True, pos=["NOUN", "PART"]).words == ("café", "not")
