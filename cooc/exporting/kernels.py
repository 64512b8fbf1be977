"""The kernel that writes lines of two words and a number."""

import numpy as np

from cooc.base.arrays import F64, I64, U8
from cooc.base.ranking import DECIMALS, STEPS
from cooc.runtime.native import inline, kernel

_TAB, _LINE_FEED, _MINUS, _POINT, _ZERO = b"\t\n-.0"


@kernel
def write_lines(
    count: int, left_text: U8, left_starts: I64, left_sizes: I64, ranks: I64, has_ranks: int,
    right_text: U8, right_starts: I64, right_sizes: I64, values: F64, has_decimals: int, out: U8,
) -> int:  # fmt: skip
    """Write `left⇥rank⇥right⇥value` lines, and return their length. Sizes include a line feed."""
    end = 0
    for line in range(count):
        end = _put_word(out, end, left_text, left_starts[line], left_sizes[line])
        if has_ranks:
            end = _put_whole(out, end, ranks[line])
            end = _put_byte(out, end, _TAB)
        end = _put_word(out, end, right_text, right_starts[line], right_sizes[line])
        if has_decimals:
            end = _put_decimal(out, end, values[line])
        else:
            end = _put_whole(out, end, int(values[line]))
        end = _put_byte(out, end, _LINE_FEED)
    return end


@inline
def _put_byte(out: U8, end: int, byte: int) -> int:
    out[end] = byte
    return end + 1


@inline
def _put_word(out: U8, end: int, text: U8, start: int, size: int) -> int:
    """The word, with a tab in place of its line feed."""
    for offset in range(size):
        if text[start + offset] == _LINE_FEED:
            break
        end = _put_byte(out, end, text[start + offset])
    return _put_byte(out, end, _TAB)


@inline
def _put_digits(out: U8, end: int, number: int, digits: int) -> int:
    for place in range(end + digits - 1, end - 1, -1):
        out[place] = _ZERO + number % 10
        number //= 10
    return end + digits


@inline
def _put_whole(out: U8, end: int, number: int) -> int:
    digits, rest = 1, number // 10
    while rest:
        digits, rest = digits + 1, rest // 10
    return _put_digits(out, end, number, digits)


@inline
def _put_decimal(out: U8, end: int, value: float) -> int:
    """As "%.6f" does. For 2.9999996, the fraction rounds up to a million and carries: 3.000000."""
    if value < 0:
        end = _put_byte(out, end, _MINUS)
    whole = int(abs(value))
    steps = int(np.rint((abs(value) - whole) * STEPS))
    end = _put_whole(out, end, whole + steps // STEPS)
    end = _put_byte(out, end, _POINT)
    return _put_digits(out, end, steps % STEPS, DECIMALS)
