"""`whitespace`: for text that is tokenized already."""

from cooc.tokenizers.protocols import Rules


class Whitespace(Rules):
    def split(self, lines: str) -> str:
        return lines
