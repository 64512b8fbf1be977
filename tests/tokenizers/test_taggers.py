"""Lemmas and parts of speech, from each of their four sources."""

import sys
from pathlib import Path

import pytest
from support import SAMPLES, assert_same, cells_of, cramped, loads_rust, run

import cooc
from cooc.scan import tagging
from cooc.tokenizers import japanese, korean
from cooc.tokenizers import spacy as spacy_tokenizer

TREEBANK = """# text = The dogs ran.
1\tThe\tthe\tDET\tDT\t_\t2\tdet\t_\t_
2\tdogs\tdog\tNOUN\tNNS\t_\t3\tnsubj\t_\t_
3\tran\trun\tVERB\tVBD\t_\t0\troot\t_\tSpaceAfter=No
4\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_

# text = A run
1\tA\ta\tDET\tDT\t_\t2\tdet\t_\t_
2\trun\trun\tNOUN\tNN\t_\t0\troot\t_\t_
"""


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    """A real spaCy pipeline that knows a few words, and tells two of them apart by context."""
    spacy = pytest.importorskip("spacy")
    pipeline, folder = spacy.blank("en"), tmp_path_factory.mktemp("model")
    ruler = pipeline.add_pipe("attribute_ruler")
    for word, lemma, pos in [
        ("dogs", "dog", "NOUN"),
        ("ran", "run", "VERB"),
        ("run", "run", "VERB"),
    ]:
        ruler.add([[{"LOWER": word}]], {"LEMMA": lemma, "POS": pos})
    ruler.add([[{"LOWER": "a"}, {"LOWER": "run"}]], {"POS": "NOUN"}, index=1)
    pipeline.to_disk(folder)
    return f"spacy:{folder}"


def counted(counts):
    return dict(zip(counts.words, counts.counts.tolist(), strict=True))


def test_korean_lemmas_and_parts_of_speech():
    counts = cooc.build(lines=["영화가 좋았다"], tokenizer="korean", lemma=True, pos="noun,ADJ")
    assert counts.words == ("영화", "좋다")
    assert counts.id("좋다") == counts.id("좋았다") == 1
    assert (counts.info()["tokens"], counts.info()["excluded_tokens"]) == (5, 3)


def test_a_korean_root_and_suffix_are_one_adjective():
    options = {"lines": ["영화가 지루하다", "깔끔한 연출, 지루했다"], "tokenizer": "korean"}
    assert counted(cooc.build(**options, lemma=True, pos="ADJ")) == {"지루하다": 2, "깔끔하다": 1}
    stems = cooc.build(**options)
    assert stems.words[stems.id("지루하다")] == "지루"


def test_a_korean_stop_list_may_name_verbs_by_their_dictionary_forms():
    options = {
        "lines": ["바다를 보았다", "바 에서 보다"],
        "tokenizer": "korean",
        "pos": "NOUN,VERB",
    }
    assert "보" in cooc.build(**options).words
    assert cooc.build(**options, stopwords=["보다", "바다"]).words == ("바",)


def test_embedding_keeps_the_parts_of_speech_that_the_corpus_kept():
    lines = ["영화가 좋았다", "나쁜 영화를 보러 갔다", "좋은 배우가 간다", "나쁜 배우"]
    counts = cooc.build(lines=lines, tokenizer="korean", window=9, pos="NOUN,ADJ,VERB")
    assert "가" in counts.words
    one, other = cooc.embed(cooc.svd(counts), ["영화가 좋았다", "영화 좋다"])
    assert one.any()
    assert one.tolist() == other.tolist()


def test_korean_is_asked_for_as_people_type_it():
    counts = cooc.build(lines=["예쁜 꽃을 본다", "바 에 간다"], tokenizer="korean")
    assert [counts.words[counts.id(word)] for word in ("ㄴ", "ㄴ다", "예쁘다")] == [
        "ᆫ",
        "ᆫ다",
        "예쁘",
    ]
    assert "바" in counts
    assert "바다" not in counts


def test_korean_stop_lists():
    options = {"lines": ["예쁜 꽃을 본다", "이 아이가 사람이 좋다"], "tokenizer": "korean"}
    before = counted(cooc.build(**options))
    after = counted(cooc.build(**options, stopwords=["ㄴ", "을/JKO", "이/JKS", "꽃/VV"]))
    assert {
        word: before[word] - after.get(word, 0)
        for word in before
        if before[word] != after.get(word)
    } == {"ᆫ": 1, "을": 1, "이": 1}
    assert after["이"] == 1


def test_user_words_stay_whole():
    options = {"lines": ["어제 사랑과전쟁을 봤다"], "tokenizer": "korean"}
    assert "사랑과전쟁" not in cooc.build(**options).words
    assert cooc.build(**options, user_words=["사랑과전쟁"], pos="PROPN").words == ("사랑과전쟁",)


def test_korean_is_the_same_at_any_block_size_and_line_end():
    text = (SAMPLES / "maeul.txt").read_text("utf-8")
    options = {"tokenizer": "korean", "window": 2, "boundary": "paragraph"}
    whole = cooc.build(lines=[text], **options)
    assert cooc.similar(cooc.ppmi(whole), "강아지")[0].word == "고양이"
    Path("windows.txt").write_bytes(text.replace("\n", "\r\n").encode("cp949"))
    with cramped(block=16):
        assert_same(cooc.build("windows.txt", encoding="cp949", **options), whole)


@loads_rust
def test_japanese():
    pytest.importorskip("sudachipy")
    options = {"lines": ["私は映画を見ました。映画 を見る。"], "tokenizer": "japanese"}
    assert cooc.build(**options).words == (
        "私",
        "は",
        "映画",
        "を",
        "見",
        "まし",
        "た",
        "。",
        "見る",
    )
    counts = cooc.build(
        **options, lemma=True, pos="NOUN,VERB", close_gaps=True, boundary="sentence"
    )
    assert cells_of(counts) == {("映画", "見る"): 2, ("見る", "映画"): 2}


@loads_rust
def test_a_japanese_line_longer_than_sudachi_takes():
    pytest.importorskip("sudachipy")
    counts = cooc.build(lines=["映画を見る。" * 5000], tokenizer="japanese")
    assert counted(counts) == dict.fromkeys(["映画", "を", "見る", "。"], 5000)


@loads_rust
def test_japanese_tokens_are_found_where_they_are_written():
    pytest.importorskip("sudachipy")
    index = cooc.index(lines=["㍿の ｱｲｽは100,771円。", "", "映画"], tokenizer="japanese")
    for word in ("100,771", "円", "映画"):
        [line] = cooc.kwic(index, word)
        assert line.match == word


def test_a_tagger_that_reads_ahead_loses_no_batch_and_no_error():
    sentence = "1\t책\t책\tNOUN\t_\t_\t0\troot\t_\t_\n"
    files = {"a.txt": "영화\n" * 50 + "\n" * 200 + "배우\n", "b.conllu": sentence, "c.txt": "바다"}
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")
    with cramped(block=16):
        counts = cooc.build(list(files), tokenizer="korean")
        assert counted(counts) == {"영화": 50, "배우": 1, "책": 1, "바다": 1}
        Path("c.txt").write_bytes("바다\n".encode() * 300 + b"\xff")
        with pytest.raises(cooc.DataError, match=r"c\.txt, line 301"):
            cooc.build(list(files), tokenizer="korean")


def test_spacy_forgets_all_but_its_first_words(tiny_model, monkeypatch):
    options = {"lines": [f"Dogs ran {n}." for n in range(300)], "tokenizer": tiny_model}
    vocabulary = spacy_tokenizer._pipeline(tiny_model.partition(":")[2]).vocab
    with monkeypatch.context() as patch:
        patch.setattr(spacy_tokenizer, "_WORDS_REMEMBERED", 0)
        forgetful = cooc.build(**options)
    assert "299" not in vocabulary.strings
    assert_same(cooc.build(**options), forgetful)
    assert "299" in vocabulary.strings


def test_spacy_reads_across_a_wrapped_line(tiny_model):
    text = "The dogs ran on a\r\nrun.\r\n\r\nDogs   run"
    options = {"lines": [text], "tokenizer": tiny_model, "lemma": True}
    assert counted(cooc.build(**options, pos="NOUN")) == {"dog": 2, "run": 1}
    with cramped(block=4):
        assert counted(cooc.build(**options, pos="VERB")) == {"run": 2}
    assert cooc.build(**options).id("ran") == 2


def test_processes_tag_as_one_does(tiny_model, monkeypatch):
    started = []
    import loky

    executor = loky.ProcessPoolExecutor
    monkeypatch.setattr(
        loky, "ProcessPoolExecutor", lambda n, **rest: started.append(n) or executor(n, **rest)
    )
    monkeypatch.setattr(tagging, "BATCH_BYTES", 64)
    options = {"documents": [f"Dogs ran a run {n}." for n in range(100)], "tokenizer": tiny_model}
    assert_same(cooc.build(**options, threads=2), cooc.build(**options, threads=1))
    assert started == [2]


def test_a_missing_spacy_model_is_named():
    pytest.importorskip("spacy")
    with pytest.raises(cooc.DataError, match="spacy download xx_absent"):
        cooc.build(lines=["a b"], tokenizer="spacy:xx_absent")


def test_a_pipeline_that_gives_no_lemmas_is_refused():
    pytest.importorskip("spacy")
    for option in ({"lemma": True}, {"pos": "NOUN"}):
        with pytest.raises(cooc.DataError, match="has no component"):
            cooc.build(lines=["a b"], tokenizer="spacy:blank:en", **option)


def test_a_treebank_brings_its_own_tokens():
    Path("a.conllu").write_text(TREEBANK, "utf-8")
    assert cooc.build("a.conllu").words == ("the", "dogs", "ran", ".", "a", "run")
    assert "." not in cooc.build("a.conllu", tokenizer="words").words
    assert counted(cooc.build("a.conllu", lemma=True, pos="NOUN,VERB")) == {"dog": 1, "run": 2}
    assert counted(cooc.build("a.conllu", lemma=True, stopwords=["run/VERB"]))["run"] == 1
    assert "dog" not in cooc.build("a.conllu", lemma=True, stopwords=["dogs"]).words
    joined = cooc.build("a.conllu", lemma=True, phrases=["dog run"], pos="VERB")
    assert joined.words == ("dog_run",)
    assert "--pos dropped 4 tokens." in run("build", "a.conllu", "--pos", "noun").stderr


def test_lists_of_tokens_are_taken_as_they_are():
    counts = cooc.build(documents=[["New York", "3.14", "", "a\nb"], ["3.14"]])
    assert counted(counts) == {"new_york": 1, "3.14": 2, "a_b": 1}
    assert counts.matrix.sum() == 4


@pytest.mark.parametrize(
    ("tokenizer", "library", "loader"),
    [
        ("korean", "kiwipiepy", korean._kiwi),
        ("japanese", "sudachipy", japanese._sudachi),
        ("spacy:en", "spacy", spacy_tokenizer._pipeline),
    ],
)
def test_a_missing_library_names_its_extra(monkeypatch, tokenizer, library, loader):
    loader.cache_clear()
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(cooc.DataError, match=rf"pip install 'cooc\[{tokenizer.split(':')[0]}\]'"):
        cooc.build(lines=["차"], tokenizer=tokenizer)
