"""The index as a file: its bytes, its size, and what happens when it is damaged or changed."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, cramped, posix_only, within_or_advised, zipf_text

import cooc
from cooc.model.paged import PagedArray
from cooc.runtime.budget import Scan
from cooc.search.sorting import sorted_rows
from cooc.storage.backlog import Backlog


def write_rows(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def test_the_bytes_do_not_depend_on_blocks_threads_or_memory(prose_text, monkeypatch):
    monkeypatch.setattr("cooc.search.recording._REMEMBERED_VALUES", 16 * 5)
    paragraphs = prose_text.split("\n\n")[:300]
    rows = [{"text": text, "id": n, "kind": n // 2 % 9} for n, text in enumerate(paragraphs)]
    rows[200]["late"] = "only here"
    write_rows("a.jsonl", rows)
    Path("b.txt").write_text(prose_text[:50_000], "utf-8")
    cooc.index(["a.jsonl", "b.txt"], "roomy.npz", threads=2)
    monkeypatch.setattr(Scan, "TOKENS", 1e-5)  # Everything waits on disk.
    with cramped(block=700):
        index = cooc.index(["a.jsonl", "b.txt"], "cramped.npz", threads=1)
    assert Path("roomy.npz").read_bytes() == Path("cramped.npz").read_bytes()

    shown = {line[4:] for line in cooc.kwic(index, "*", width=0, show=["id", "kind", "late"])}
    expected = {(str(row["id"]), str(row["kind"]), row.get("late", "")) for row in rows}
    assert shown == expected | {("", "", "")}


def test_it_is_at_most_three_times_the_text_and_numpy_opens_it(prose_text):
    cooc.index(lines=[prose_text])
    assert Path("corpus.npz").stat().st_size <= 3 * len(prose_text.encode())
    with np.load("corpus.npz", allow_pickle=False) as file:
        arrays = dict(file)
    assert arrays["text"].tobytes().decode().strip() == prose_text.strip()
    words = arrays["types"].tobytes().decode().split("\n")
    assert words[arrays["tokens"][0] >> 4] == prose_text.split()[0].lower()


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Three segments of tokens, and the words that they were made from."""
    words = zipf_text(2_200_000, 300_000).split()
    # Phrases that lie across two pages, across two segments, and at both ends.
    for position in (0, 1023, 2**20 - 1, 2**21 + 2047, len(words) - 2):
        words[position : position + 2] = ["w1", "needle"]
    path = tmp_path_factory.mktemp("large") / "large.npz"
    return cooc.index(lines=[" ".join(words)], output=path), np.array(words, object)


def test_postings_find_every_match_and_little_else_is_read(large, monkeypatch):
    index, words = large
    assert cooc.freq(index, "w1 needle")[0].count == 5
    for word in ["w90", "w150", "w400", "w2000", "w9999", words[-3]]:
        expected = [words[at + 1] for at in np.flatnonzero(words == word)]
        assert [line.right for line in cooc.kwic(index, word, width=1)] == expected

    pages, read = [], PagedArray._fill
    monkeypatch.setattr(
        PagedArray, "_fill", lambda *call: pages.append(len(call[-1])) or read(*call)
    )
    assert len(list(iter(cooc.kwic(index, "needle")))) == 5
    assert sum(pages) < 60  # of 2,149 for the tokens alone


@pytest.mark.parametrize(
    "question",
    [
        ["kwic", "w1", "--sort", "right", "--width", "2"],
        ["kwic", "*", "--sample", "5"],
        ["freq", "--ngram", "4", "--top", "1000"],
        ["phrases"],
        ["collocates", "*"],
    ],
    ids=lambda question: " ".join(question),
)
def test_peak_memory(large, question):
    within_or_advised(question[0], large[0].path, *question[1:])


def everything_in(path):
    index = cooc.load_index(path)
    lines = [list(cooc.kwic(index, query, show="year", width=2)) for query in ("*", "rare")]
    return lines, cooc.freq(index, by="year"), index.info()


def test_damage_anywhere_is_an_error_or_changes_nothing():
    texts = ["Rare " + "x" * 300 + ".", "tea and cake, " * 800]
    write_rows("a.jsonl", [{"text": text, "year": 1900 + n} for n, text in enumerate(texts)])
    cooc.index("a.jsonl")
    good, expected, refused = Path("corpus.npz").read_bytes(), everything_in("corpus.npz"), set()
    with zipfile.ZipFile("corpus.npz") as archive:
        members = archive.infolist()
    for number, member in enumerate(members):
        start = good.index(b"\x93NUMPY", member.header_offset)
        # the length of its zip header, its type, and its last byte
        for place in (member.header_offset + 28, start + 23, start + member.file_size - 1):
            bad = bytearray(good)
            bad[place] ^= 12
            Path(path := f"bad-{number}-{place}.npz").write_bytes(bad)
            try:
                assert everything_in(path) == expected
            except cooc.DataError as error:
                assert "damaged" in str(error)
                refused.add(member.filename)
    assert refused == {member.filename for member in members}


def test_a_query_checks_only_what_it_reads():
    cooc.index(lines=["First " + "filler " * 5000 + "Last"], output="good.npz")
    Path("bad.npz").write_bytes(Path("good.npz").read_bytes().replace(b"Last", b"Lost"))
    index = cooc.load_index("bad.npz")
    assert cooc.kwic(index, "first")[0].match == "First"
    with pytest.raises(cooc.DataError, match="'text' fails its checksum"):
        list(cooc.kwic(index, "last"))


@posix_only
@pytest.mark.parametrize("keep", [0.5, 1])
def test_a_file_that_changes_while_open_gives_an_error(keep):
    lines = cooc.kwic(cooc.index(lines=["one cat " * 3000]), "cat")
    cooc.index(lines=["two dog " * 3000], output="other.npz")
    other = Path("other.npz").read_bytes()
    Path("corpus.npz").write_bytes(other[: int(keep * len(other))])
    with pytest.raises(cooc.DataError, match="changed"):
        list(lines)


def test_indexing_again_leaves_the_first_index_valid():
    first, second = cooc.index(lines=["old text"]), cooc.index(lines=["new text"])
    assert [cooc.kwic(each, "text")[0].left for each in (first, second)] == ["old", "new"]


def test_a_failure_leaves_the_old_file(monkeypatch):
    cooc.index(lines=["old text"])
    before = Path("corpus.npz").read_bytes()
    with pytest.raises(cooc.DataError, match="no words"):
        cooc.index(lines=["— !"])
    monkeypatch.setattr("cooc.readers.selection.MAX_FIELDS", 3)
    write_rows("a.jsonl", [{"text": "a", f"key{n}": n} for n in range(4)])
    with pytest.raises(cooc.DataError, match="more than 3 fields"):
        cooc.index("a.jsonl")
    assert sorted(path.name for path in Path().iterdir()) == ["a.jsonl", "corpus.npz"]
    assert Path("corpus.npz").read_bytes() == before


def test_a_matrix_from_an_index_holds_no_text_or_fields():
    write_rows("a.jsonl", [{"text": "A Secret, Plan", "patient": "Kim-4711"}])
    cooc.build(cooc.index("a.jsonl"), output="matrix.npz")
    content = Path("matrix.npz").read_bytes().replace(b"\0", b"")
    assert b"secret" in content
    assert not any(text in content for text in (b"Secret", b"Kim-4711", b"patient"))


def test_the_sample_of_format_version_2_opens():
    index = cooc.load_index(ROOT / "tests/storage/version-2/index.npz")
    lines = cooc.kwic(index, "be", lemma=True, show="year", where="year>1900")
    assert list(lines) == [("sample.csv:1", "The cats", "were", "asleep.", "1901")]
    assert cooc.freq(index, top=1) == [("the", 2, pytest.approx(2e6 / 7), 2)]


def test_a_backlog_keeps_each_array_in_order():
    with Backlog(limit=1000) as backlog:
        for start in range(0, 300, 20):
            backlog.append("rising", np.arange(start, start + 20))
            backlog.append("small", [start // 20])
        assert [backlog.final_dtype(name) for name in backlog.names] == [np.uint16, np.uint8]
        assert np.concatenate(list(backlog.drain("rising"))).tolist() == list(range(300))
        assert np.concatenate(list(backlog.drain("small"))).tolist() == list(range(15))


def test_rows_are_sorted_through_the_disk():
    rows = [(f"가{number * 7919 % 1000}", number) for number in range(3000)]
    assert list(sorted_rows(rows, limit=20_000)) == sorted(rows)
