"""The corpus that the scanner gives: its tokens, their breaks, and where each is written."""

import unicodedata
from pathlib import Path

import naive
import pytest
import support
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, cramped, run, within_or_advised, write_files

import cooc
from cooc.model.corpus import BREAK_BITS
from cooc.model.settings import Settings
from cooc.readers.reading import read_documents
from cooc.runtime.resources import Resources
from cooc.scan import scanner
from cooc.scan.pipeline import Pipeline


def scanned(documents, **options):
    """Each token's word with its text as written, and the whole text."""
    settings = Settings.of(**options)
    pipeline = Pipeline(settings, Resources.of(), for_index=True)
    batches = read_documents(documents, settings.reading, pipeline.resources, with_fields=False)
    types, text, tokens = [], b"", []
    for block in pipeline.for_index(batches):
        types += [line.split(b"\xff")[0].decode() for line in block.new_types.split(b"\n")[:-1]]
        text += block.written.text
        spans = zip(block.tokens, block.written.starts, block.written.ends, strict=True)
        tokens += [(types[token >> BREAK_BITS], text[a:b].decode()) for token, a, b in spans]
    return tokens, text.decode()


@given(
    st.lists(support.texts, max_size=3),
    st.sampled_from(["period", "words", "whitespace"]),
    st.sampled_from([4, 30, 2**19]),
)
def test_each_token_knows_where_it_is_written(texts, tokenizer, block):
    with cramped(block):
        tokens, text = scanned(texts, tokenizer=tokenizer, keep_case=True)
    assert [word for word, _ in tokens] == naive.tokenize(" ".join(texts), tokenizer, True)
    assert all(naive.tokenize(written, tokenizer, True) == [word] for word, written in tokens)
    assert naive.chunks(text) == naive.chunks(" ".join(texts))


@pytest.mark.parametrize("block", [4, 2**19])
def test_phrases_and_morphemes_know_where_they_are_written(block):
    with cramped(block):
        phrases, _ = scanned(["In “NEW\r\nYork”, ﬁne"], tokenizer="words", phrases="new york")
        morphemes, _ = scanned(["😀 좋았다", "꽃을"], tokenizer="korean")
    assert phrases == [("in", "In"), ("new_york", "NEW\r\nYork"), ("fine", "ﬁne")]
    assert [written for _, written in morphemes] == ["😀", "좋", "았", "다", "꽃", "을"]


def test_counts_are_the_same_after_the_memo_is_emptied(prose_text, monkeypatch):
    options = {"lines": [prose_text], "tokenizer": "words", "boundary": "sentence", "window": 2}
    whole, memos, memo = cooc.build(**options), [], scanner.Memo
    monkeypatch.setattr(scanner, "_MAX_MEMO_BYTES", memo().nbytes + 8000)
    monkeypatch.setattr(scanner, "Memo", lambda: memos.append(1) or memo())
    with cramped(block=2000):
        assert_same(cooc.build(**options, threads=3), whole)
    assert len(memos) > 10


@given(st.lists(st.lists(support.texts.map(lambda text: text[:5]), max_size=6), max_size=4))
@pytest.mark.parametrize("tokenizer", ["period", "words"])
def test_a_callers_tokens_are_not_cut_again(tokenizer, documents):
    written = ["_".join(naive.chunks(token)) for document in documents for token in document]
    kept = [token for token in written if any(map(str.isalnum, token)) or tokenizer == "period"]
    spelled = {token: unicodedata.normalize("NFC", token).lower() for token in kept}
    if tokenizer == "words":
        spelled = {token: word.replace("’", "'") for token, word in spelled.items()}
    tokens, _ = scanned(documents, tokenizer=tokenizer)
    assert tokens == [(spelled[token], token) for token in kept if token]


def test_only_a_real_text_at_the_textbooks_settings_is_pointed_to_the_preset(prose_text):
    [path] = write_files(".", [prose_text])
    summary = run("build", path).stderr
    assert "`cooc build 000.txt --preset prose` and then `cooc svd matrix.npz`" in summary
    summary = run("build", path, "--where", "file!=1", "-o", "my.npz").stderr
    assert (
        "000.txt --where 'file!=1' -o my.npz --preset prose` and then `cooc svd my.npz`" in summary
    )
    assert "--preset" not in run("build", path, "--window", 2).stderr
    assert "--preset" not in run("build", "-", stdin=support.HELLO.encode()).stderr


def test_a_vocabulary_too_large_is_refused_with_a_size_that_works():
    Path("words.txt").write_text(" ".join(f"w{n}" for n in range(2_000_000)))
    assert within_or_advised("build", "words.txt", memory="200M") != "200M"


def test_a_stop_list_of_a_million_words():
    Path("list.txt").write_text("\n".join(f"w{n}" for n in range(1_000_000)))
    within_or_advised("build", *write_files(".", ["w1 a b"]), "--stopwords", "list.txt")


def test_long_runs_of_periods_on_many_threads():
    Path("periods.txt").write_text(("." * 2**20 + "\n") * 40)
    within_or_advised("build", "periods.txt", "--threads", "64", memory="400M")


@pytest.mark.parametrize(
    "options", [["--tokenizer=korean"], ["--tokenizer=words", "--language=de", "--lemma"]]
)
def test_models_and_dictionaries_count_towards_memory(options):
    within_or_advised("build", support.SAMPLES / "maeul.txt", *options)
