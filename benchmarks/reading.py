"""Tables beside the same text as plain lines, and a table of a gigabyte in little memory."""

import csv
import json
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from sklearn.feature_extraction.text import CountVectorizer

import cooc as api
from benchmarks.agreement import same_matrix
from benchmarks.measuring import Command, call, cooc, heading, race, report, require
from cooc.tokenizers.queries import chunks_of

_COPIES = 10
_MEMORY = 600  # MiB


def run(inputs: Namespace) -> None:
    heading("Reading")
    with open(inputs.corpus, encoding="utf-8") as file:
        paragraphs = [line.rstrip("\n") for line in file if line.strip()]
    _beside_plain_lines("paragraphs", paragraphs)
    if inputs.reviews:
        with open(inputs.reviews, encoding="utf-8", newline="") as file:
            reviews = [" ".join(row["review"].split()) for row in csv.DictReader(file)]
    else:  # Short rows are the harder case, since each row has a cost of its own.
        reviews = [" ".join(paragraph.split()[:12]) for paragraph in paragraphs]
    _beside_plain_lines("reviews", reviews)
    _workbook(reviews)
    _token_lists(paragraphs[: len(paragraphs) // 5])
    _large_table(paragraphs)


def _build(corpus: str, *options: object) -> Command:
    return cooc("build", corpus, "-o", f"{corpus}.npz", *options)


def _write_csv(path: str, texts: Iterable[str]) -> None:
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "rating", "text"])
        writer.writerows((number, number % 10, text) for number, text in enumerate(texts))


def _beside_plain_lines(name: str, texts: list[str]) -> None:
    with open("rows.txt", "w", encoding="utf-8") as file:
        file.writelines(text + "\n" for text in texts)
    with open("rows.jsonl", "w", encoding="utf-8") as file:
        for number, text in enumerate(texts):
            row = {"id": number, "rating": number % 10, "text": text}
            file.write(json.dumps(row, ensure_ascii=False) + "\n")
    _write_csv("rows.csv", texts)
    plain, from_csv, from_jsonl = race(
        _build("rows.txt", "--documents", "line"), _build("rows.csv"), _build("rows.jsonl")
    )
    same_matrix("rows.csv.npz", "rows.txt.npz")
    same_matrix("rows.jsonl.npz", "rows.txt.npz")
    report(f"{len(texts):,} {name} as CSV", from_csv, "plain lines", plain, 1 / 1.5)
    report(f"{len(texts):,} {name} as JSONL", from_jsonl, "plain lines", plain, 1 / 2)


def _workbook(texts: list[str]) -> None:
    book = Workbook()
    book.active.append(["id", "rating", "text"])
    texts = [ILLEGAL_CHARACTERS_RE.sub(" ", text).lstrip("=") for text in texts]
    for number, text in enumerate(texts):
        book.active.append([number, number % 10, text])
    book.save("rows.xlsx")
    _write_csv("rows.csv", texts)
    from_xlsx, from_csv = race(_build("rows.xlsx"), _build("rows.csv"))
    same_matrix("rows.xlsx.npz", "rows.csv.npz")
    report(f"{len(texts):,} reviews as xlsx", from_xlsx, "CSV", from_csv)


def _token_lists(texts: list[str]) -> None:
    lists = list(map(chunks_of, texts))
    options = {"tokenizer": "whitespace", "keep_case": True}
    vectorizer = CountVectorizer(analyzer=list)
    ours, theirs = race(
        call(lambda: api.build(documents=lists, **options)), call(lambda: vectorizer.fit(lists))
    )
    words = set(api.build(documents=lists, **options).words)
    require(words == set(vectorizer.vocabulary_), "the words")
    work = f"{len(lists):,} lists of tokens, in Python"
    report(work, ours, "scikit-learn, only numbering them", theirs, 2)


def _large_table(texts: list[str]) -> None:
    _write_csv("large.csv", texts * _COPIES)
    bounded = _build("large.csv", "--memory", f"{_MEMORY}M")()
    free = cooc("build", "large.csv", "-o", "free.npz", "--memory", "16G")()
    same_matrix("large.csv.npz", "free.npz")
    work = f"{Path('large.csv').stat().st_size / 1e6:,.0f} MB of CSV, `--memory {_MEMORY}M`"
    report(work, bounded, "`--memory 16G`", free, None, _MEMORY * 2**20 / 1e6)
    Path("large.csv").unlink()
