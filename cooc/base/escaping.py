"""Showing users' text where it could otherwise act as a command."""

import re
from collections.abc import Callable

# Controls, line separators, bidirectional overrides, surrogates, and what XML forbids.
_UNSAFE = re.compile(
    "[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str, quote: Callable[[str], str] = ascii) -> str:
    """Text with each character that a terminal, picture or XML file would obey as an escape."""
    return _UNSAFE.sub(lambda match: quote(match[0])[1:-1], text)
