import sys
import unicodedata
from pathlib import Path

import naive
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLES, assert_same, cells_of, cramped, write_files

import cooc
from cooc.tokenizers import korean
from cooc.tokenizers.rules import SEPARATORS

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
        ("हिन्दी भाषा, น้ำ 中文abc", "words", "हिन्दी भाषा น้ำ 中 文 abc"),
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


def test_korean_is_the_same_at_any_block_size_and_line_end(monkeypatch):
    text = (SAMPLES / "maeul.txt").read_text("utf-8")
    options = {"tokenizer": "korean", "window": 2, "boundary": "paragraph"}
    whole = cooc.build(lines=[text], **options)
    assert cooc.similar(cooc.ppmi(whole), "강아지")[0].word == "고양이"
    Path("windows.txt").write_bytes(text.replace("\n", "\r\n").encode("cp949"))
    monkeypatch.setattr(korean, "PIECE_BYTES", 20)
    with cramped(block=16):
        assert_same(cooc.build("windows.txt", encoding="cp949", **options), whole)


def test_without_kiwi_the_extra_is_named(monkeypatch):
    korean._kiwi.cache_clear()
    monkeypatch.setitem(sys.modules, "kiwipiepy", None)
    with pytest.raises(cooc.DataError, match=r"pip install 'cooc\[korean\]'"):
        cooc.build(lines=["차"], tokenizer="korean")
