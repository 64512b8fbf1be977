"""What HTML, XML and docx share: running text from a parser's events, with no tree in memory."""

import re

# What an element puts between the text before it and the text after it. The strongest one wins.
NOTHING, SPACE, LINE, PARAGRAPH = range(4)
_GAPS = ("", " ", "\n", "\n\n")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")


class Target:
    """Takes a parser's events. A format says what each element does by overriding `role`."""

    def __init__(self) -> None:
        self.open: list[tuple[str, int | None]] = []  # each element's name and role
        self._text: list[str] = []
        self._hidden = 0  # how many open elements hide their text
        self._gap, self._has_begun, self._joins = NOTHING, False, False

    def role(self, name: str, attributes: dict[str, str]) -> int | None:
        """The gap around an element, or None if its text is left out."""
        raise NotImplementedError

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition("}")[2]  # without its namespace
        role = None if self._hidden else self.role(name, attributes)
        self.open.append((name, role))
        if role is None:
            self._hidden += 1
        else:
            self.separate(role)

    def end(self, tag: str) -> None:
        _, role = self.open.pop()
        if role is None:
            self._hidden -= 1
        else:
            self.separate(role)

    def data(self, text: str) -> None:
        """Line ends and indentation in the source are not part of the text's layout."""
        is_tidy = "  " not in text and "\n" not in text and "\t" not in text  # quicker than `sub`
        self.write(text if is_tidy else _WHITE_SPACE.sub(" ", text))

    def write(self, text: str) -> None:
        if self._hidden:
            return
        if text.startswith(" "):
            self.separate(SPACE)
        if words := text.strip(" "):
            if self._has_begun and not self._joins:
                self._text.append(_GAPS[self._gap])
            self._text.append(words)
            self._gap = SPACE if text.endswith(" ") else NOTHING
            self._has_begun, self._joins = True, False

    def separate(self, gap: int) -> None:
        self._gap = max(self._gap, gap)

    def break_line(self) -> None:
        """Two in a row leave an empty line, which is how many pages mark a paragraph."""
        self._gap = PARAGRAPH if self._gap >= LINE else LINE

    def join(self) -> None:
        """The word goes on, whatever white space lies here."""
        self._joins = True

    def take(self) -> str:
        text, self._text = "".join(self._text), []
        return text

    def close(self) -> None:
        self._text.append("\n" * self._has_begun)
