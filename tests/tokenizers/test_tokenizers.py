import sys
import unicodedata

import naive
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, cells_of, write_files

import cooc
from cooc.readers.cutting import SEPARATORS
from cooc.tokenizers.protocols import Rules
from cooc.tokenizers.queries import tokenize

LONG = "가" * 400


@pytest.mark.parametrize(
    ("text", "tokenizer", "tokens"),
    [
        ("Hi.\nBye.\n", "period", "hi . bye ."),
        ("Hi.\r\nBye.\r\n", "period", "hi . bye ."),
        ("Hi.\rBye.\r", "period", "hi . bye ."),
        ("Pi is 3.14, said the U.S. team", "period", "pi is 3 .14, said the u .s . team"),
        ("Pi is 3.14, said the U.S. team", "whitespace", "pi is 3.14, said the u.s. team"),
        ("“Don’t,” she said—3.14 times.", "words", "don't she said 3.14 times"),
        ("'tis the dogs' 1,000th a.b", "words", "tis the dogs 1,000th a b"),
        ("हिन्दी भाषा, น้ำ 中文abc", "words", "हिन्दी भाषा น้ำ 中文 abc"),
        ("I ❤\ufe0f tea", "words", "i tea"),
        ("10\xa0km far\u3000away", "period", "10 km far away"),
        ("\ufeffTea tea", "period", "tea tea"),
        ("나는 차를 마신다.", "period", "나는 차를 마신다 ."),
        (unicodedata.normalize("NFD", "나는 차를 마신다."), "period", "나는 차를 마신다 ."),
        (f"{LONG}나 {LONG}다", "period", f"{LONG}나 {LONG}다"),
        ("나는 차를 마셨다.", "korean", "나 는 차 를 마시 었 다 ."),
        (
            unicodedata.normalize("NFD", "나는 차를\xa0마셨다."),
            "korean",
            "나 는 차 를 마시 었 다 .",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_tokens(text, tokenizer, tokens):
    space = cooc.build(write_files(".", [text]), tokenizer=tokenizer, window=(0, 1))
    words, cells = naive.count([tokens], window=(0, 1), tokenizer="whitespace")
    assert list(zip(space.words, space.counts, strict=True)) == list(words.items())
    assert cells_of(space) == cells


def test_every_kind_of_white_space_separates():
    spaces = [c for c in map(chr, range(sys.maxunicode + 1)) if c.isspace()] + ["\0", "\ufeff"]
    assert sorted(spaces) == sorted(SEPARATORS)
    space = cooc.build(lines=["a".join(spaces)])
    assert (space.words, space.counts.tolist()) == (("a",), [len(spaces) - 1])


@given(st.text(st.characters(codec="utf-8")), st.sampled_from(["period", "whitespace"]))
def test_any_character(text, tokenizer):
    expected = naive.count([f"a {text}"], tokenizer=tokenizer)[0]
    assert cooc.build(lines=[f"a {text}"], tokenizer=tokenizer).words == tuple(expected)


def tokens_of(text, **options):
    """The tokens of a corpus, which a query's reading of the same text must equal."""
    counts = cooc.build(lines=[text], tokenizer="words", window=(0, 1), **options)
    [tokens] = tokenize([text], counts.origin.build.tokens)
    words, cells = naive.count([" ".join(tokens)], (0, 1), tokenizer="whitespace", keep_case=True)
    assert (counts.words, cells_of(counts)) == (tuple(words), cells)
    return " ".join(tokens)


@pytest.mark.parametrize(
    ("text", "language", "tokens"),
    [
        ("ﬁeld field gar\xadden garden \u200eＡ１", None, "field field garden garden a1"),
        ('می\u200cروم צה״ל צה"ל col·lecció', None, 'می\u200cروم צה״ל צה"ל col·lecció'),
        ('ශ්\u200dරී a\u200c "b"', None, "ශ්\u200dරී a b"),
        ("İyi iyi I", None, "iyi iyi i"),
        ("IŞIK ışık İyi", "tr", "ışık ışık iyi"),
        ("L’eau eau jusqu'ici aujourd'hui", "fr-CA", "l' eau eau jusqu' ici aujourd'hui"),
        ("dell'acqua un'ora po'", "it", "dell' acqua un' ora po"),
        ("l'eau", "en", "l'eau"),
        ("学生喜欢绿茶。北京 大学", None, "学生 喜欢 绿茶 北京 大学"),
        ("ฉันชอบกินข้าว", None, "ฉัน ชอบ กิน ข้าว"),
        ("_dined_ 3.14 don’t end.Next 1990's", None, "dined 3.14 don't end next 1990's"),
        (
            "제2차 제2차(大戰)은 서울·부산 ICT·IoT tv를",
            None,
            "제2차 제2차 大戰 은 서울 부산 ict iot tv를",
        ),
        ("ΟΔΟΣ.Α οδος", None, "οδος α οδος"),
    ],
)
def test_words_in_any_language(text, language, tokens):
    assert tokens_of(text, language=language) == tokens


def test_a_query_is_read_as_the_corpus_was():
    counts = cooc.build(lines=["Mr. Bennet's sister, too"], tokenizer="words")
    assert [counts.id(typed) for typed in ("Mr.", "“Bennet’s", "sister,")] == [0, 1, 2]
    assert "sister, too" not in counts


def test_a_dictionary_gives_lemmas_to_the_corpus_its_lists_and_its_queries():
    text = "The Mice went to Paris and don't go zorping"
    assert (
        tokens_of(text, language="en", lemma=True) == "the mouse go to paris and don't go zorping"
    )
    counts = cooc.build(
        lines=[text], tokenizer="words", language="en", lemma=True, stopwords=["mice"]
    )
    assert "mouse" not in counts
    assert counts.id("Went") == counts.id("go")


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"lemma": True}, cooc.DataError, "has none"),
        ({"tokenizer": "words", "language": "zh", "lemma": True}, cooc.DataError, "has none"),
        ({"tokenizer": "words", "language": "en", "pos": "NOUN"}, cooc.DataError, "has none"),
        ({"language": "en"}, cooc.UsageError, "tokenizer='words'"),
        ({"tokenizer": "words", "language": "English"}, cooc.UsageError, "a code such as"),
        ({"user_words": ["a"]}, cooc.UsageError, "tokenizer='korean'"),
        ({"pos": "NOUNS"}, cooc.UsageError, "must be one of ADJ"),
        ({"tokenizer": "spacy"}, cooc.UsageError, "spacy:MODEL"),
        ({"tokenizer": "words:x"}, cooc.UsageError, "not 'words:x'"),
    ],
)
def test_options_that_the_tokenizer_cannot_honour(options, error, cause):
    with pytest.raises(error, match=cause):
        cooc.build(lines=["a b"], **options)


@pytest.mark.parametrize(
    "marked",
    [
        'Mr. Li ran.| "Hi!"| She paid 3.5 dollars, e.g. to J. Smith of the U.S. army.|',
        "so said I.| (what?)| no capitals...| fine",
        "他来了。|“好吗？”|是",
        "좋았다..|또 볼까?|응 end.Next",
    ],
)
def test_sentences(marked):
    sentences = [sentence for sentence in marked.split("|") if sentence]
    options = {"tokenizer": "words", "window": 20}
    found = cooc.build(lines=["".join(sentences)], boundary="sentence", **options)
    assert_same(found, cooc.build(lines=sentences, boundary="line", **options))


def test_a_long_run_of_combining_marks_is_normalized_in_short_parts(monkeypatch):
    normalize, longest = unicodedata.normalize, []
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, text: longest.append(len(text)) or normalize(form, text),
    )
    word = "x" + "\u0301\u0316" * 40_000
    for tokenizer in ("period", "words"):
        assert sorted(cooc.build(lines=[word], tokenizer=tokenizer).words[0]) == sorted(word)
    assert max(longest) <= 4096


class Letters(Rules):
    """It gives three words for each byte."""

    def split(self, lines):
        return "".join(letter if letter == "\n" else f" {letter}" * 3 for letter in lines)


def test_rules_may_give_more_words_than_bytes(monkeypatch):
    monkeypatch.setattr("cooc.scan.pipeline.tokenizer_for", Letters)
    counts = cooc.build(lines=["ab" * 50 + " "] * 2000)
    assert (counts.words, counts.counts.tolist()) == (("a", "b"), [300_000] * 2)
