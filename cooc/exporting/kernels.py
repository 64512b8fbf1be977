"""Kernels that write numbers as text: lines of two words and a number, and vectors."""

import numpy as np

from cooc.base.arrays import F32, F64, I64, U8
from cooc.base.ranking import DECIMALS, STEPS
from cooc.runtime.native import inline, kernel

_TAB, _LINE_FEED, _SPACE, _MINUS, _POINT, _ZERO, _E = b"\t\n -.0e"

POWERS = range(-40, 60)
"""The powers of ten that bring any float32 to a whole number of six to nine digits."""
_UNIT = POWERS.index(0)
_MOST_DECIMALS = 14
LONGEST_NUMBER = len("-0. ") + _MOST_DECIMALS
_ROUNDING = 1e-15  # more than a power of ten and one division can be off in float64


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


@kernel
def write_vectors(values: F32, rows: int, dims: int, powers: F64, out: U8) -> int:
    """Write each row of finite numbers as a line, and return the length. See `POWERS`."""
    end = 0
    for row in range(rows):
        for cell in range(row * dims, (row + 1) * dims):
            end = _put_float32(out, end, values[cell], powers)
            end = _put_byte(out, end, _SPACE)
        out[end - 1] = _LINE_FEED
    return end


@inline
def _put_float32(out: U8, end: int, value: float, powers: F64) -> int:
    """`-0.25` or `1.0`, but `3e-20` for a number that is very small or large."""
    if value < 0:
        end = _put_byte(out, end, _MINUS)
    digits, decimals = _fewest_digits(abs(value), powers) if value else (0, 1)
    if 1 <= decimals <= _MOST_DECIMALS:
        scale = int(powers[_UNIT + decimals])
        end = _put_byte(out, _put_whole(out, end, digits // scale), _POINT)
        return _put_digits(out, end, digits % scale, decimals)
    end = _put_byte(out, _put_whole(out, end, digits), _E)
    if decimals > 0:
        end = _put_byte(out, end, _MINUS)
    return _put_whole(out, end, abs(decimals))


@inline
def _fewest_digits(value: float, powers: F64) -> tuple[int, int]:
    """The digits that read back as this float32, and how many are decimals: (25, 2) for 0.25.

    If fewer than six will do, rounding to six gives them, followed by zeros. Nine always do.
    """
    power = _UNIT + 6
    while value * powers[power] >= 1e6:
        power -= 1
    while value * powers[power] < 1e5:
        power += 1
    while True:
        rounded = np.rint(value * powers[power])
        back = rounded / powers[power]
        if np.float32(back * (1 - _ROUNDING)) == value == np.float32(back * (1 + _ROUNDING)):
            break
        power += 1
    digits, decimals = int(rounded), power - _UNIT
    while digits % 10 == 0 and decimals != 1:
        digits, decimals = digits // 10, decimals - 1
    return digits, decimals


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
    rest, ten = np.uint64(number), np.uint64(10)  # Unsigned division is the quicker.
    for place in range(end + digits - 1, end - 1, -1):
        out[place] = np.uint64(_ZERO) + rest % ten
        rest //= ten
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
