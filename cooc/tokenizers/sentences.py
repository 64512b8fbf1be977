"""Where sentences end.

The rule looks at one chunk only. So it gives the same sentences for every tokenizer and in text
without capitals, and the scanner applies it once for each distinct chunk.
"""

import re

# A period after one of these titles and short forms ends no sentence.
_ABBREVIATIONS = (
    "mr", "mrs", "ms", "dr", "st", "prof", "rev", "hon", "capt", "col", "gen", "lt", "sgt",
    "jr", "sr", "messrs", "mme", "mlle", "mt", "vs", "cf", "vol", "fig", "pp",
)  # fmt: skip
_NOT_AFTER_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
_CLOSERS = r"""[)\]"'’”»_*」』）]*+"""
_END = rf"""(?x)
    [.!?。！？｡।॥؟۔።။។]
    (?: (?<=\.) (?= {_CLOSERS} (?: \s | $ | [가-힣] ))
        (?i: {_NOT_AFTER_ABBREVIATION} )
        (?<! \b[A-HJ-Z]\. )         # an initial, as in J. Smith; but "said I." is an end
        (?<! \.[A-Za-z]\. )         # e.g. and U.S.
        {_CLOSERS}
      | (?<=[!?]) {_CLOSERS} (?= \s | $ | [가-힣\u3041-\u9fff] )
      | (?<![.!?]) [。！？]*+ {_CLOSERS}   # Other scripts need no space after their full stop.
    )
"""


def sentence_ends(text: str) -> list[int]:
    """The place after each sentence, in characters: [11, 17] for `Mr. Li ran. "Hi!" 3.5`."""
    return [match.end() for match in re.finditer(_END, text)]
