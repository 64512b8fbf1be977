"""Drawing a concordance for a screen: a line for each match, with the matches in one column."""

import os
import shutil
from collections.abc import Sequence

from cooc.base.escaping import visible

_GAP = "  "
_DIM, _HIGHLIGHT, _PLAIN = "\x1b[2m", "\x1b[1;36m", "\x1b[0m"
# The most of the screen that the document and fields may take together, and that the match may.
_LABELS_SHARE, _MATCH_SHARE = 0.35, 0.25
_NARROWEST_LABEL = 4


def draw(rows: Sequence[tuple[str, ...]], colour: bool) -> str:
    """`rows` have a document, left, match, right and fields. Whatever is too wide is cut."""
    screen = shutil.get_terminal_size((100, 24)).columns
    cells = (
        [visible(" ".join(cell.split())) for cell in column] for column in zip(*rows, strict=True)
    )
    documents, lefts, matches, rights, *fields = cells
    labels = [_without_shared_folder(documents), *fields]

    label_widths = _fitted([_widest(column) for column in labels], int(screen * _LABELS_SHARE))
    match_width = min(_widest(matches), int(screen * _MATCH_SHARE))
    room = max(0, screen - sum(label_widths) - match_width - len(_GAP) * (len(labels) + 2))
    left_width = min(_widest(lefts), max(room // 2, room - _widest(rights)))
    right_width = min(_widest(rights), room - left_width)

    colour = colour and not os.environ.get("NO_COLOR")
    dim, highlight, plain = (_DIM, _HIGHLIGHT, _PLAIN) if colour else ("", "", "")
    lines = []
    for left, match, right, document, *values in zip(lefts, matches, rights, *labels, strict=True):
        shown = [_fill(value, width) for value, width in zip(values, label_widths[1:], strict=True)]
        columns = [
            dim + _fill(_name(document, label_widths[0]), label_widths[0]) + plain,
            _fill(left, left_width, from_end=True),
            highlight + _fill(match, match_width) + plain,
            _fill(right, right_width),
            *(dim + value + plain for value in shown),
        ]
        lines.append(_GAP.join(columns).rstrip() + "\n")
    return "".join(lines)


def _without_shared_folder(documents: list[str]) -> list[str]:
    folder = documents[0][: max(map(documents[0].rfind, ("/", os.sep))) + 1]
    is_shared = all(document.startswith(folder) for document in documents)
    return [document.removeprefix(folder) for document in documents] if is_shared else documents


def _name(document: str, width: int) -> str:
    """A document's name in so many cells. Its row is kept, since that tells two lines apart."""
    file, colon, row = document.rpartition(":")
    if not (colon and row.isdigit()) or len(row) + 2 > width:
        return document
    return _fill(file, width - len(row) - 1).rstrip() + colon + row


def _fitted(widths: list[int], total: int) -> list[int]:
    """Take from the widest until they fit."""
    widths = [min(width, total) for width in widths]
    while sum(widths) > total and max(widths) > _NARROWEST_LABEL:
        widths[widths.index(max(widths))] -= 1
    return widths


def _widest(texts: list[str]) -> int:
    return max(map(_cells, texts))


def _cells(text: str) -> int:
    """The width on a screen, where Hangul and Han take two cells and combining marks none."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # Most English needs no more, and starts sooner without.

    return cell_len(text)


def _fill(text: str, width: int, from_end: bool = False) -> str:
    """Text in exactly so many cells. It keeps its start or its end, and a cut is marked."""
    if _cells(text) > width:
        # No text needs more than a few characters for each cell, even with combining marks.
        text = text[max(0, len(text) - 4 * width) :] if from_end else text[: 4 * width]
        while text and (excess := _cells(text) + 1 - width) > 0:
            drop = max(1, excess // 2)
            text = text[drop:] if from_end else text[:-drop]
        text = ("…" + text if from_end else text + "…") if width else ""
    padding = " " * (width - _cells(text.replace("…", ".")))
    return padding + text if from_end else text + padding
