"""From a query as it is typed to the runs of types that it stands for.

Under the `words` tokenizer, `a|the so-called machine*` is one run of four slots:

    {a, the}   {so}   {called}   {machine, machinery, machines}

An alternative of several tokens, as in `so-called|alleged`, gives a run of its own.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from cooc.base.arrays import I64, U32, Mask
from cooc.base.errors import UsageError, WordError
from cooc.model.corpus import BREAK_BITS
from cooc.model.paged import distinct
from cooc.search.scope import Scope
from cooc.tokenizers import tokenizer_for
from cooc.tokenizers.protocols import Tagger
from cooc.tokenizers.queries import normalize, spellings, tokenize

MAX_QUERY_WORDS = 100
MAX_RUNS = 64

_WORD = re.compile(r"(?:\\.|\S)+", re.S)
_SYMBOL = re.compile(r"\\[*|\\\s]|.", re.S)  # Any other backslash stands for itself.
_LONGEST_PHRASE = 6  # tokens that are tried as one joined by `--phrases`
_LONGEST_CUT_TEXT = 40  # characters that are tried as several of a treebank's tokens
_MOST_CUTS = 7  # With the tokenizer's own, two such words stay within MAX_RUNS.


@dataclass(eq=False, repr=False)
class Slot:
    """The types that may stand at one position of a match."""

    types: I64 | None  # None for any
    type_count: int

    @cached_property
    def _is_member(self) -> Mask:
        is_member = np.zeros(self.type_count, bool)
        is_member[self.types] = True
        return is_member

    def accepts(self, tokens: U32) -> Mask:
        if self.types is None:
            return np.ones(len(tokens), bool)
        if len(self.types) == 1:  # the usual case, and five times as fast
            return tokens >> BREAK_BITS == int(self.types[0])
        return self._is_member.take(tokens >> BREAK_BITS)


Run = tuple[Slot, ...]


class Pattern(NamedTuple):
    runs: list[Run]
    unknown: list[str]  # If there are no runs, these words of the query are the reason.

    @property
    def longest(self) -> int:
        return max(map(len, self.runs), default=1)

    def match(self, tokens: U32, starts: I64, boundary_bit: int) -> tuple[I64, I64]:
        """Those of `starts` at which a match begins, and where the longest one there stops."""
        lengths = np.zeros(len(starts), np.int64)
        for run in sorted(self.runs, key=len):
            alive = np.arange(len(starts))
            for step, slot in enumerate(run):
                here = tokens.take(starts[alive] + step, mode="clip")
                fits = slot.accepts(here)
                alive = alive[fits & (here & boundary_bit == 0) if step else fits]
            lengths[alive] = len(run)
        found = np.flatnonzero(lengths)
        return starts[found], starts[found] + lengths[found]

    def possible_starts(self, tokens: U32) -> I64:
        first, *others = dict.fromkeys(run[0] for run in self.runs)
        may_start = first.accepts(tokens)
        for slot in others:
            may_start |= slot.accepts(tokens)
        return np.flatnonzero(may_start)

    def require_known(self, scope: Scope) -> "Pattern":
        if self.runs:
            return self
        from cooc.model.suggestions import close_spellings

        word, advice = self.unknown[0], " `cooc vocab` lists its words."
        if spaced := _with_spaces(word, scope):
            advice = f' Put spaces between its tokens, as in "{spaced}".'
        if "*" in word:
            raise WordError(f"No word in {scope.index.name} matches '{word}'.{advice}")
        if close := close_spellings(scope.vocabulary, normalize(word, scope.settings)):
            advice = f" Did you mean {', '.join(close)}?" + (advice if spaced else "")
        raise WordError(f"'{word}' is not in the vocabulary of {scope.index.name}.{advice}")


def _with_spaces(word: str, scope: Scope) -> str | None:
    """An unknown word as the several tokens that the index may have: `don't` as `do n't`.

    This is only advice. To search for it unasked would count `may be` as `maybe`.
    """
    if "*" in word:
        literals = tokenize(word.split("*"), scope.settings, lemma=False)
        return "*".join(map(" ".join, literals)) if max(map(len, literals)) > 1 else None
    cuts = _cuts(normalize(word, scope.settings), scope)
    return " ".join(cuts[0]) if cuts and len(cuts[0]) > 1 else None


def _cuts(text: str, scope: Scope) -> list[list[str]]:
    """Ways to cut text into words of a treebank, the fewest words first: 見られ is [見, られ]."""
    has_tagger = isinstance(tokenizer_for(scope.settings), Tagger)
    is_treebank = "pos" in scope.index.columns and not has_tagger
    if not is_treebank or len(text) > _LONGEST_CUT_TEXT:
        return []
    vocabulary = scope.index.vocabulary_of("word")
    cuts: list[list[list[str]]] = [[[]]]  # for each prefix of the text
    for stop in range(1, len(text) + 1):
        ids = vocabulary.find([text[start:stop] for start in range(stop)])
        known = [start for start, found in enumerate(ids) if found is not None]
        longer = [[*cut, text[start:stop]] for start in known for cut in cuts[start]]
        cuts.append(sorted(longer, key=len)[:_MOST_CUTS])
    return cuts[-1]


def compile_query(query: str, scope: Scope) -> Pattern:
    words = [_alternatives(word) for word in _WORD.findall(query)]
    if not 0 < len(words) <= MAX_QUERY_WORDS:
        raise UsageError(f"A query must have from 1 to {MAX_QUERY_WORDS} words, not {len(words)}.")
    reader = _Reader(scope)
    runs: list[Run] = [()]
    # Plain words in a row are read together, since they may be one phrase, or guide a tagger.
    for is_plain, neighbours in groupby(words, key=lambda word: len(word) == len(word[0]) == 1):
        if is_plain:
            choices = [reader.plain_runs([word[0][0] for word in neighbours])]
        else:
            choices = [reader.alternative_runs(word) for word in neighbours]
        for endings in choices:
            runs = [run + ending for run in runs for ending in endings]
            if len(runs) > MAX_RUNS:
                raise UsageError(
                    f"The query '{query}' can be read in more than {MAX_RUNS} ways. Split it up."
                )
    return Pattern(runs, reader.unknown)


def _alternatives(word: str) -> list[list[str]]:
    """Each alternative as the plain text between its stars: `a|b*c` is [["a"], ["b", "c"]]."""
    alternatives = [[""]]
    for symbol in _SYMBOL.findall(word):
        if symbol == "|":
            alternatives.append([""])
        elif symbol == "*":
            alternatives[-1].append("")
        else:
            alternatives[-1][-1] += symbol[-1]
    if [""] in alternatives:
        raise UsageError(
            f"'{word}' has nothing on one side of a |. Write a|b without spaces, or \\| for the "
            "character itself."
        )
    return alternatives


class _Reader:
    """Finds typed words in a scope's vocabulary."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._settings = scope, scope.settings
        self.unknown: list[str] = []

    def plain_runs(self, words: list[str]) -> list[Run]:
        return [tuple(map(self._slot, reading)) for reading in self._readings(words)]

    def alternative_runs(self, alternatives: list[list[str]]) -> list[Run]:
        """One run for all the alternatives of one token, and one for each longer alternative."""
        readings: list[list[I64]] = []
        for literals in alternatives:
            if not any(literals):
                return [(Slot(None, self._scope.index.type_count),)]
            has_star = len(literals) > 1
            readings += self._wildcard_readings(literals) if has_star else self._readings(literals)
        singles = [reading[0] for reading in readings if len(reading) == 1]
        merged = [[distinct(np.concatenate(singles))]] if singles else []
        longer = [reading for reading in readings if len(reading) > 1]
        return [tuple(map(self._slot, reading)) for reading in merged + longer]

    def _slot(self, word_ids: I64) -> Slot:
        types = word_ids
        if self._scope.word_ids is not None:
            is_wanted = np.zeros(len(self._scope.vocabulary), bool)
            is_wanted[word_ids] = True
            types = np.flatnonzero(is_wanted[self._scope.word_ids])
        return Slot(types, self._scope.index.type_count)

    def _readings(self, words: list[str]) -> list[list[I64]]:
        """The ways in which some plain words can stand in the corpus: word ids for each token."""
        found = [self._find(word) for word in words]
        if all(map(len, found)):
            readings = [found]
            tokens = [self._scope.vocabulary[int(ids[0])] for ids in found]
        else:  # perhaps `so-called`, or a language that is written without spaces
            [tokens] = tokenize([" ".join(words)], self._settings)
            readings = [[self._ids_of(token) for token in tokens]] if tokens else []
            text = normalize("".join(words), self._settings)
            if len(tokens) > len(words) and "".join(tokens) == text:  # written without spaces
                cuts = (cut for cut in _cuts(text, self._scope) if cut != tokens)
                readings += [list(map(self._ids_of, cut)) for cut in cuts]
        if len(tokens) > 1 and self._settings.phrases:
            readings.append(self._with_phrases(tokens))
        readings = [reading for reading in readings if all(map(len, reading))]
        if not readings:
            self.unknown += [word for word, ids in zip(words, found, strict=True) if not len(ids)]
        return readings

    def _with_phrases(self, tokens: Sequence[str]) -> list[I64]:
        """The tokens as `--phrases` would have joined them: from the left, and longest first."""
        joined, start = [], 0
        while start < len(tokens):
            stops = dict.fromkeys([len(tokens), *range(start + _LONGEST_PHRASE, start, -1)])
            for stop in stops:
                if len(ids := self._ids_of("_".join(tokens[start:stop]))):
                    break
            joined.append(ids)
            start = stop
        return joined

    def _find(self, word: str) -> I64:
        """The ids of the likeliest single token that a typed word stands for."""
        for spelling in spellings(word, self._settings):
            if len(ids := self._ids_of(spelling)):
                return ids
        return np.zeros(0, np.int64)

    def _ids_of(self, token: str) -> I64:
        """A token's id. Under `--lemma`, a form that is no lemma stands for its commonest."""
        index, lemma_ids = self._scope.index, self._scope.word_ids
        [found] = self._scope.vocabulary.find([token])
        if found is None and self._settings.lemma and lemma_ids is not None:
            [form] = index.vocabulary_of("word").find([token])
            if form is not None:
                # One stray tag, such as `is` for `in`, must not bring in all of another word.
                types = index.ids_by_type("word") == form
                found = int(np.bincount(lemma_ids[types], index.type_counts[types]).argmax())
        return np.array([] if found is None else [found], np.int64)

    def _wildcard_readings(self, literals: list[str]) -> list[list[I64]]:
        first, *middle, last = (
            re.escape(normalize(literal, self._settings).encode(errors="surrogatepass"))
            for literal in literals
        )
        # Each middle literal keeps its first chance, so many stars cost no backtracking.
        body = first + b"".join(b"(?>.*?%b)" % literal for literal in middle) + b".*" + last
        vocabulary = self._scope.vocabulary
        # A search that starts with a line feed and plain letters is much faster than one for `^`.
        later = re.finditer(b"\n%b(?=\n)" % body, vocabulary.text)
        starts = np.fromiter((match.start() + 1 for match in later), vocabulary.starts.dtype)
        ids = vocabulary.starts.searchsorted(starts)
        if re.match(b"%b\n" % body, vocabulary.text):
            ids = np.append(0, ids)
        if not len(ids):
            self.unknown.append("*".join(literals))
        return [[ids]] if len(ids) else []
