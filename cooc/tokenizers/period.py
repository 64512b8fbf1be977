"""`period`: the textbook's rule, which lowercases and puts a space before every period."""

from cooc.tokenizers.protocols import Rules


class Period(Rules):
    def split(self, lines: str) -> str:
        return lines.replace(".", " .")

    def tokenize(self, lines: str) -> tuple[str, str]:
        # The textbook lowercases first, and a Greek sigma's small form depends on what follows it.
        return self.split(lines), self.split(self.normalize(lines))
