"""Every question for an index, against a naive scan of the same documents."""

import csv
import math
from collections import Counter, defaultdict
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cache
from itertools import count
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from support import assert_same, cells_of, cramped

import cooc
from cooc.runtime.resources import Resources
from cooc.search.scope import Scope
from cooc.search.tally import count_words
from cooc.search.windows import count_windows

COMMON = ["a", "b", "c", "ab", "abc", "ba", "가", "é"]
RARE = [f"r{number}" for number in range(200)]
LONG = "l" * 300
GAPS = [" "] * 20 + [", ", " — ", "\n", "\n", "\n\n", " " + "-" * 300 + " "]
SIZES = [0, 1, 2, 5, 40, 700, 1024, 2500]  # The long documents cross pages.

_numbers = count()


class Token:
    def __init__(self, word, start, stop, line, paragraph):
        self.word, self.start, self.stop = word, start, stop
        self.unit = {"file": 0, "line": line, "paragraph": paragraph}


class Document:
    """Random text that knows its own tokens, so that no tokenizer is taken on trust."""

    def __init__(self, random, row):
        self.name, self.year = f"table.csv:{row}", random.randrange(1841, 1875)
        self.text, self.tokens = random.choice(["", '"']), []
        line = paragraph = 0
        for number in range(random.choice(SIZES)):
            gap = random.choice(GAPS) if number else ""
            line, paragraph = line + ("\n" in gap), paragraph + (gap == "\n\n")
            word = random.choice(random.choices([COMMON, RARE, [LONG]], [90, 9, 1])[0])
            start = len(self.text + gap)
            self.text += gap + random.choice([word, word.upper()])
            self.tokens.append(Token(word, start, len(self.text), line, paragraph))
        self.text += random.choice(["", "!)"])
        self.words = [token.word for token in self.tokens]

    def matches(self, query, boundary="file"):
        slots = [word.split("|") for word in query.split()]
        for start in range(len(self.words) - len(slots) + 1):
            stop = start + len(slots)
            pairs = zip(self.words[start:stop], slots, strict=True)
            fits = all(any(fnmatchcase(word, form) for form in forms) for word, forms in pairs)
            if fits and self.tokens[start].unit[boundary] == self.tokens[stop - 1].unit[boundary]:
                yield start, stop

    def window(self, start, stop, sides, boundary):
        places = [*range(start - sides[0], start), *range(stop, stop + sides[1])]
        unit = self.tokens[start].unit[boundary]
        inside = [self.tokens[at] for at in places if 0 <= at < len(self.tokens)]
        return [token.word for token in inside if token.unit[boundary] == unit]

    def line(self, start, stop, width):
        first, last = start - width, stop + width - 1
        places = [
            self.tokens[first].start if first > 0 else 0,
            self.tokens[start].start,
            self.tokens[stop - 1].stop,
            self.tokens[last].stop if last < len(self.tokens) - 1 else len(self.text),
        ]
        parts = (self.text[places[i] : places[i + 1]] for i in range(3))
        return (self.name, *(" ".join(part.split()) for part in parts), str(self.year))


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    @cache
    def make(seed):
        random, folder = Random(seed), tmp_path_factory.mktemp("corpus")
        documents = [Document(random, row) for row in range(1, 13)]
        with open(folder / "table.csv", "w", encoding="utf-8", newline="") as file:
            rows = [(document.year, document.text) for document in documents]
            csv.writer(file).writerows([("year", "text"), *rows])
        with pytest.MonkeyPatch.context() as patch, cramped(block=random.choice([300, 5000])):
            patch.chdir(folder)
            index = cooc.index("table.csv", folder / "corpus.npz")
        return index, documents

    return make


@contextmanager
def in_batches_of(tokens):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Scope, "batch_tokens", tokens)
        yield


def selected(documents, before):
    """The documents before a year, and the condition for them. None if they have no words."""
    kept = [document for document in documents if before is None or document.year < before]
    if before is None or not any(document.words for document in kept):
        return documents, None
    return kept, f"year<{before}"


def known_words(documents):
    return list(dict.fromkeys(word for document in documents for word in document.words))


seeds = st.integers(0, 5)
batches = st.sampled_from([1024, 2048, 2**18])
years = st.none() | st.integers(1845, 1870)
sides = st.tuples(st.integers(0, 6), st.sampled_from([0, 1, 4, 1000])).filter(any)
boundaries = st.sampled_from(["file", "line", "paragraph"])
query_words = st.sampled_from([*COMMON, *RARE[:8], "*", "a*", "*b*", "r1*", "a|r3", "l*|c|*a"])
queries = st.lists(query_words, min_size=1, max_size=3).map(" ".join)
stop_lists = st.none() | st.lists(st.sampled_from(COMMON), min_size=1, max_size=3)


@settings(max_examples=60)
@given(
    seeds, batches, years, queries, st.sampled_from([0, 1, 3, 8]), boundaries,
    st.none() | query_words, st.tuples(st.integers(0, 4), st.integers(0, 4)).filter(any),
    st.sampled_from(["position", "left", "right"]), st.none() | st.integers(1, 30),
)  # fmt: skip
def test_kwic(corpora, seed, batch, before, query, width, boundary, near, window, sort, top):
    index, documents = corpora(seed)
    chosen, where = selected(documents, before)
    expected = []
    for document in chosen:
        for start, stop in document.matches(query, boundary):
            words = document.window(start, stop, window, boundary)
            if near and not any(fnmatchcase(w, form) for w in words for form in near.split("|")):
                continue
            keys = {
                "position": [],
                "left": document.words[max(0, start - 5) : start][::-1],
                "right": document.words[stop : stop + 5],
            }
            shown = max(width, *window) if near else width
            expected.append((keys[sort], document.line(start, stop, shown)))
    expected = [line for _, line in sorted(expected, key=lambda pair: pair[0])]

    options = {"near": near, "window": window, "boundary": boundary, "sort": sort, "top": top}
    with in_batches_of(batch):
        try:
            lines = cooc.kwic(index, query, width=width, where=where, show="year", **options)
        except cooc.WordError:
            assert not expected
            return
        assert list(map(tuple, lines)) == expected[:top]
        assert (lines.total, len(lines)) == (len(expected), len(expected[:top]))


@settings(max_examples=60)
@given(seeds, batches, years, queries, sides, boundaries, stop_lists)
def test_counts_in_windows(corpora, seed, batch, before, query, window, boundary, stopwords):
    if window[1] > 100:  # which the naive scan can afford only for a rare word
        query = "r1*|r2 " + query.split()[0]
    index, documents = corpora(seed)
    chosen, where = selected(documents, before)
    counts, holders, matches, tokens = Counter(), defaultdict(set), 0, 0
    for document in chosen:
        for start, stop in document.matches(query, boundary):
            words = document.window(start, stop, window, boundary)
            matches, tokens = matches + 1, tokens + len(words)
            for word in (word for word in words if word not in (stopwords or ())):
                counts[word] += 1
                holders[word].add(document.name)
    frequencies = Counter(word for document in chosen for word in document.words)

    with in_batches_of(batch):
        scope = Scope.of(index, Resources.of(), where, stopwords=stopwords)
        if not matches:
            with pytest.raises(cooc.WordError):
                count_windows(scope, query, window, boundary)
            return
        found = count_windows(scope, query, window, boundary)
    words = scope.vocabulary.words_at(found.ids)
    columns = zip(found.counts, found.documents, found.frequencies, strict=True)
    assert dict(zip(words, columns, strict=True)) == {
        word: (counts[word], len(holders[word]), frequencies[word]) for word in counts
    }
    assert (found.matches, found.window_tokens) == (matches, tokens)
    assert scope.tokens == frequencies.total()


@settings(max_examples=25)
@given(
    seeds, batches, years, st.tuples(st.integers(0, 4), st.integers(0, 4)).filter(any),
    st.sampled_from(["file", "line", "paragraph", "sentence"]),
    st.sampled_from([None, ["b"], ["b c", "ab"], ["c b ab", "b c"]]),
)  # fmt: skip
def test_a_collocates_count_is_the_matrixs(corpora, seed, batch, before, window, boundary, stops):
    index, documents = corpora(seed)
    _, where = selected(documents, before)
    options = {"window": window, "boundary": boundary, "stopwords": stops, "where": where}
    matrix = cooc.build(index.path.with_name("table.csv"), tokenizer="words", **options)
    with cramped(block=3000):
        assert_same(cooc.build(index, **options), matrix)
    if "a" not in matrix.words:
        return
    with in_batches_of(batch):
        scope = Scope.of(index, Resources.of(), where, stopwords=stops, boundary=boundary)
        found = count_windows(scope, "a", window, boundary)
    words = scope.vocabulary.words_at(found.ids)
    row = {column: value for (word, column), value in cells_of(matrix).items() if word == "a"}
    assert dict(zip(words, found.counts.tolist(), strict=True)) == row
    assert found.frequencies.tolist() == [matrix.counts[matrix.id(word)] for word in words]


@settings(max_examples=30)
@given(seeds, batches, years, st.lists(queries, min_size=1, max_size=3))
def test_freq_of_queries(corpora, seed, batch, before, terms):
    index, documents = corpora(seed)
    chosen, where = selected(documents, before)
    expected = []
    for decade in sorted({document.year // 10 * 10 for document in chosen}):
        group = [document for document in chosen if document.year // 10 * 10 == decade]
        tokens = sum(len(document.words) for document in group)
        for term in terms:
            counts = [len(list(document.matches(term))) for document in group]
            rate = pytest.approx(1e6 * sum(counts) / (tokens or 1))
            expected.append((str(decade), term, sum(counts), rate, sum(map(bool, counts))))
    with in_batches_of(batch):
        assert cooc.freq(index, terms, by="year:10", where=where) == expected


@contextmanager
def with_small_tables(is_small):
    """Make the sketch noisy, and split the count into ranges, as a huge corpus would."""
    with pytest.MonkeyPatch.context() as patch:
        if is_small:
            patch.setattr("cooc.search.runs._FEWEST_COUNTER_BITS", 5)
            patch.setattr("cooc.search.runs._SKETCH_SHARE", 0)
            patch.setattr("cooc.search.runs._TABLE_SHARE", 0.0001)
        yield


@settings(max_examples=60)
@given(
    seeds, batches, years, st.integers(1, 6), st.sampled_from([1, 3, 20, 10**9]),
    st.booleans(), st.integers(1, 3), stop_lists, st.booleans(),
)  # fmt: skip
def test_commonest_runs(corpora, seed, batch, before, size, top, grouped, min_docs, stops, small):
    index, documents = corpora(seed)
    chosen, where = selected(documents, before)
    first_seen = known_words(documents)
    counts, holders = defaultdict(Counter), defaultdict(set)
    for document in chosen:
        group = str(document.year // 10 * 10) if grouped else ""
        for run in zip(*(document.words[step:] for step in range(size)), strict=False):
            if not set(run) & set(stops or ()):
                counts[group][run] += 1
                holders[group, run].add(document.name)
    expected = []
    for group in sorted(counts):
        runs = [run for run in counts[group] if len(holders[group, run]) >= min_docs]
        runs.sort(key=lambda run: (-counts[group][run], list(map(first_seen.index, run))))
        for run in runs[:top]:
            expected.append((group, " ".join(run), counts[group][run], len(holders[group, run])))

    options = {"top": top, "min_docs": min_docs, "stopwords": stops, "where": where}
    with in_batches_of(batch), with_small_tables(small):
        rows = cooc.freq(index, ngram=size, by="year:10" if grouped else None, **options)
    assert [(getattr(r, "group", ""), r.term, r.count, r.documents) for r in rows] == expected


@settings(max_examples=10)
@given(seeds, batches, years)
def test_each_words_spread_over_documents(corpora, seed, batch, before):
    index, documents = corpora(seed)
    chosen, where = selected(documents, before)
    each = [Counter(document.words) for document in chosen]
    table = np.array([[counts[word] for counts in each] for word in known_words(documents)])
    with in_batches_of(batch):
        tally = count_words(Scope.of(index, Resources.of(), where))
    assert tally.counts.tolist() == table.sum(axis=1).tolist()
    assert tally.documents.tolist() == (table > 0).sum(axis=1).tolist()
    assert tally.squares.tolist() == (table**2).sum(axis=1).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_keywords(corpora, seed):
    index, documents = corpora(seed)
    target = [document for document in documents if document.year < 1860]
    ours = Counter(word for document in target for word in document.words)
    theirs = Counter(word for document in documents for word in document.words) - ours
    expected = {}
    for word, here in ours.items():
        there, holders = theirs[word], sum(word in document.words for document in target)
        if here / ours.total() > there / theirs.total() and holders >= 2:
            table = [[here, ours.total() - here], [there, theirs.total() - there]]
            g2 = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
            ratio = math.log2(here / ours.total() / ((there or 0.5) / theirs.total()))
            expected[word] = pytest.approx((g2, ratio, here, there, holders), abs=2e-6)
    rows = cooc.keywords(index, where="year<1860", min_docs=2, top=10**6)
    assert expected
    assert {row.word: row[2:] for row in rows} == expected
    assert [row.score for row in rows] == sorted((row.score for row in rows), reverse=True)


def naive_phrases(sentences, min_count):
    counts = Counter(
        tuple(words[start : start + size])
        for words in sentences
        for size in range(1, 6)
        for start in range(len(words) - size + 1)
    )
    tokens, bound = sum(map(len, sentences)), {}
    for run, seen in counts.items():
        if len(run) > 1 and seen >= min_count:
            chance = max(counts[run[:cut]] * counts[run[cut:]] for cut in range(1, len(run)))
            pmi = math.log2(seen * tokens / chance)
            if (npmi := pmi / math.log2(tokens / seen)) >= (0.5 if pmi >= 7 else 0.7):
                bound[run] = npmi
    inner = ((part, run) for run in bound for part in (run[1:], run[:-1]))
    fragments = {part for part, run in inner if 3 * counts[run] >= 2 * counts[part]}
    return {
        " ".join(run): pytest.approx((counts[run], npmi * math.log2(1 + counts[run])), abs=2e-6)
        for run, npmi in bound.items()
        if len(run) <= 4 and run not in fragments
    }


@settings(max_examples=10)
@given(st.randoms(use_true_random=True), batches, st.integers(1, 6), st.booleans())
def test_phrases(random, batch, min_count, small):
    words = [f"w{number}" for number in range(400)]
    idioms = [random.sample(words[:150], random.randint(2, 6)) for _ in range(25)]
    idioms += [idiom[1:] for idiom in idioms[:8]]

    def sentence():
        parts = (
            random.choice(idioms) if random.random() < 0.1 else [random.choice(words)]
            for _ in range(8)
        )
        return [word for part in parts for word in part]

    sentences = [sentence() for _ in range(500)]
    text = " ".join(" ".join(each).capitalize() + "!" for each in sentences)
    index = cooc.index(lines=[text], output=f"{next(_numbers)}.npz")
    with in_batches_of(batch), with_small_tables(small):
        rows = cooc.phrases(index, min_count=min_count)
    assert len(rows) > 5
    assert {row.phrase: row[1:] for row in rows} == naive_phrases(sentences, min_count)
    assert rows == sorted(rows, key=lambda row: -row.score)


def test_spans_at_the_limit_of_a_byte():
    # A tagger's tokens can touch, so that the advance is the length of the token before.
    words = [letter * length for length in (1, 253, 254, 255, 256) for letter in "xy"]
    rows = (f"{n}\t{w}\t_\tX\t_\t_\t0\t_\t_\tSpaceAfter=No\n" for n, w in enumerate(words, 1))
    Path("a.conllu").write_text("".join(rows) + "\n", "utf-8")
    lines = cooc.kwic(cooc.index("a.conllu"), "*", width=0)
    assert [line.match for line in lines] == words


def test_a_stop_entry_that_leaves_the_window_and_the_page_is_still_dropped():
    filler = ["x"] * 1020
    words = [*filler, "x", "x", "x", "of", "course", "key", *filler, "key", "of", "course", *filler]
    assert words[1023] == words[2047] == "of"
    index = cooc.index(lines=[" ".join(words)])
    with in_batches_of(1024):
        found = cooc.collocates(index, "key", window=1, stopwords=["of course"])
    assert [(row.word, row.count) for row in found] == [("x", 2)]


def test_a_phrase_at_the_start_of_a_block_is_counted_once():
    words = [f"w{number}" for number in range(6 * 1024)]
    for start in range(1024, len(words), 1024):
        words[start : start + 3] = ["hall", "of", "fame"]
    with in_batches_of(1024):
        found = cooc.phrases(cooc.index(lines=[" ".join(words)]))
    assert [row[:2] for row in found] == [("hall of fame", 5)]
