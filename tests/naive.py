"""The definitions in the manual, written the slow and obvious way. Shares no code."""

import math
import re
import unicodedata
from collections import Counter
from fractions import Fraction
from itertools import groupby

import numpy as np
from icu4py.breakers import WordBreaker


def is_han(character):
    return unicodedata.name(character, "").startswith("CJK UNIFIED IDEOGRAPH")


def is_letter(character):
    return unicodedata.category(character)[0] in "LMN" and not is_han(character)


def find_words(text):
    """The `words` rule, for text whose only script without spaces is Han."""
    words = []
    for han, characters in groupby(text, is_han):
        run = "".join(characters)
        if han:
            words += WordBreaker(run, "und")
            continue
        open_word = False
        for previous, character, following in zip(" " + run, run, run[1:] + " ", strict=False):
            in_number = character in ".," and previous.isdecimal() and following.isdecimal()
            joins = is_letter(following) and (character in "'’" or in_number)
            if open_word and (is_letter(character) or joins):
                words[-1] += character
            elif open_word := character.isalnum():
                words.append(character)
    return words


def chunks(text):
    return text.replace("\0", " ").replace("\ufeff", " ").split()


def tokenize(text, tokenizer="period", keep_case=False):
    def cased(text):
        return text if keep_case else text.lower()

    tokens = []
    for chunk in chunks(unicodedata.normalize("NFC", text)):
        if tokenizer == "words":
            tokens += [cased(word).replace("’", "'") for word in find_words(chunk)]
        else:
            tokens += (
                cased(chunk).replace(".", " .") if tokenizer == "period" else cased(chunk)
            ).split()
    return tokens


def units_of(text, boundary):
    """The parts of one file that windows stay within. Sentences here end only in `!`."""
    lines = re.split(r"\r\n|\r|\n", text)
    if boundary == "line":
        return lines
    parts = [""]
    for line in lines:
        if boundary != "file" and not tokenize(line):
            parts.append("")
        for chunk in chunks(line):
            parts[-1] += " " + chunk
            if boundary == "sentence" and chunk.endswith("!"):
                parts.append("")
    return parts


def joined(tokens, phrases):
    """Tokens with each phrase, a list of tokens, as one."""
    result = []
    while tokens:
        size = max((len(run) for run in phrases if tokens[: len(run)] == run), default=1) or 1
        result.append("_".join(tokens[:size]))
        tokens = tokens[size:]
    return result


def covered(tokens, runs):
    """For each token, whether it lies in one of some runs."""
    result = [False] * len(tokens)
    for start in range(len(tokens)):
        for run in runs:
            if tokens[start : start + len(run)] == run:
                result[start : start + len(run)] = [True] * len(run)
            result[start] |= tokens[start] == "_".join(run)
    return result


def count(
    texts,
    window=(1, 1),
    weights="flat",
    boundary="file",
    tokenizer="period",
    keep_case=False,
    min_count=1,
    max_vocab=None,
    stopwords=None,
    vocab=None,
    close_gaps=False,
):
    """Each kept word with its count, in id order, and the cells by pair of words."""
    parts = [part for text in texts for part in units_of(text, boundary)]
    parts = [tokenize(part, tokenizer, keep_case) for part in parts]
    seen = Counter(token for part in parts for token in part)
    kept = [
        word
        for word in seen
        if seen[word] >= min_count and word not in (stopwords or ()) and word in (vocab or seen)
    ]
    commonest = set(sorted(kept, key=lambda word: -seen[word])[:max_vocab])
    words = {word: seen[word] for word in kept if word in commonest}

    cells = Counter()
    for part in parts:
        tokens = [token for token in part if token in words or not close_gaps]
        for at, word in enumerate(tokens):
            for size, step in zip(window, (-1, 1), strict=True):
                for distance in range(1, size + 1):
                    other = at + step * distance
                    if 0 <= other < len(tokens) and word in words and tokens[other] in words:
                        cells[word, tokens[other]] += weight(weights, distance, size)
    return words, {pair: float(value) for pair, value in cells.items()}


def weight(weights, distance, size):
    if weights == "linear":
        return Fraction(size - distance + 1, size)
    return Fraction(1, distance) if weights == "harmonic" else 1


def ppmi(counts, smoothing=1.0, shift=1.0):
    rows, columns = counts.sum(axis=1), counts.sum(axis=0) ** smoothing
    result = np.zeros(counts.shape)
    for a, b in np.argwhere(counts):
        ratio = counts[a, b] * columns.sum() / (rows[a] * columns[b])
        result[a, b] = max(0, math.log2(ratio) - math.log2(shift))
    return result


def units(matrix):
    matrix = np.asarray(matrix, float)
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.where(lengths, lengths, 1)


def ranked(scores, top, excluded):
    ids = [i for i in range(len(scores)) if i not in excluded]
    return sorted(ids, key=lambda i: (-round(scores[i], 6), i))[:top]
