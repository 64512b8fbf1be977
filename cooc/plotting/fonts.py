"""Installed fonts that have a glyph for every character of the labels."""

from contextlib import suppress

import regex
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from cooc.base.errors import DataError

_BUNDLED = "DejaVu Sans"  # It comes with matplotlib.
_UNUSABLE = OSError, RuntimeError, ValueError  # a font removed, damaged, or made of bitmaps
_ADVICE = [
    (r"\p{Hangul}", "a Korean font", "fonts-nanum or fonts-noto-cjk"),
    (r"[\p{Han}\p{Hiragana}\p{Katakana}]", "Noto Sans CJK", "fonts-noto-cjk"),
    (r"\p{Emoji}", "an emoji font without colour", "fonts-symbola"),
    (r"(?s).", "a Noto font that has it", "fonts-noto"),
]


def families_for(labels: list[str]) -> list[str]:
    """Font families, in the order in which matplotlib should try them for each character."""
    families, missing = [_BUNDLED], set("".join(labels))
    missing -= _covered(_file_of(_BUNDLED), missing)
    for family in _candidates(missing) if missing else []:
        if missing and (covered := _covered(_file_of(family), missing)):
            families.append(family)
            missing -= covered
    for label in labels:
        for character in filter(missing.__contains__, label):
            _, font, package = next(row for row in _ADVICE if regex.match(row[0], character))
            raise DataError(
                f"No installed font can draw {character} (U+{ord(character):04X}) in '{label}'. "
                f"Install {font} (on Debian or Ubuntu, the package {package})."
            )
    return families


def _candidates(characters: set[str]) -> list[str]:
    """Families with some of the characters: those with most first, and of those the plainest."""
    manager = font_manager.fontManager
    # matplotlib lists the fonts once, and never notices those installed later.
    for path in sorted(set(font_manager.findSystemFonts()) - {f.fname for f in manager.ttflist}):
        with suppress(*_UNUSABLE):
            manager.addfont(path)
    ranked = sorted(
        (-len(covered), not ("Sans" in font.name or "Gothic" in font.name), font.name)
        for font in manager.ttflist
        # A last-resort font claims every character, and draws a box for it.
        if "lastresort" not in font.name.lower().replace(" ", "")
        and (covered := _covered(font.fname, characters))
    )
    return list(dict.fromkeys(name for *_, name in ranked))


def _file_of(family: str) -> str:
    return font_manager.findfont(font_manager.FontProperties(family=[family]))


def _covered(path: str, characters: set[str]) -> set[str]:
    with suppress(*_UNUSABLE):
        if (font := FT2Font(path)).scalable:
            return {character for character in characters if font.get_char_index(ord(character))}
    return set()
