"""The recipe of docs/vectors.md, written the slow and obvious way."""

import unicodedata
from collections import defaultdict
from itertools import permutations

import naive
import numpy as np


def context_matrix(counts, common):
    """The five weighted matrices side by side, with the `common` words as contexts."""
    matrices = [naive.ppmi(counts.matrix.toarray().astype(float), 0.75)]
    for cells, scale in zip(counts.word_order, [0.9, 0.675], strict=True):
        right = cells.dense(len(counts)).astype(float)
        matrices += [scale * naive.ppmi(right, 0.75), scale * naive.ppmi(right.T, 0.75)]
    return np.hstack([matrix[:, common] for matrix in matrices])


def ngrams(word):
    marked = f"<{unicodedata.normalize('NFD', word)}>"
    runs = {marked[i : i + n] for n in range(3, 7) for i in range(len(marked) - n + 1)}
    return runs | {letter for letter in word if "\u3400" <= letter <= "\u9fff"}


def guesses(asked, words, counts, units):
    """For each word that is asked for, the unit vector that the other words' spellings give."""
    teachers, trusts = defaultdict(list), counts / (counts + 40)
    for number, word in enumerate(words):
        for ngram in ngrams(word) if units[number].any() else ():
            teachers[ngram].append(number)
    cosines, weights = units @ units.T, {}
    for ngram, numbers in teachers.items():
        if pairs := list(permutations(numbers, 2)):
            first, second = np.array(pairs).T
            agreement = np.average(cosines[first, second], weights=trusts[first] * trusts[second])
            weights[ngram] = max(agreement, 0) ** 0.5 / (trusts[numbers].sum() + 0.5)
    sums = np.zeros((len(asked), units.shape[1]))
    for row, word in zip(sums, asked, strict=True):
        for ngram in ngrams(word) & weights.keys():
            others = [number for number in teachers[ngram] if words[number] != word]
            row += weights[ngram] * trusts[others] @ units[others]
    return naive.units(sums)


def vectors(counts, dims, common, strongest=None):
    matrix = context_matrix(counts, common)
    fitted = matrix[common]
    if strongest:
        fitted = np.where(fitted >= np.sort(fitted)[:, [-strongest]].clip(1.25), fitted, 0)
    _, values, right = np.linalg.svd(fitted, full_matrices=False)
    units = naive.units(matrix @ right[:dims].T * values[:dims] ** (0.25 - 1))
    units = naive.units(units - units.mean(axis=0))
    spelled = guesses(counts.words, counts.words, counts.counts, units)
    cosines, shares = units @ spelled.T, counts.counts / counts.counts.sum()
    record = shares @ cosines.diagonal() - shares @ cosines @ shares
    return naive.units(units + round(min(2.1 * max(record - 0.06, 0), 1), 2) * spelled)
