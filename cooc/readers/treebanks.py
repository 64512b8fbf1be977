"""CoNLL-U, the format of Universal Dependencies: a word on each line, with its annotation."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS, parse_comment_line, parse_line

from cooc.model.documents import Documents
from cooc.readers.request import Request
from cooc.readers.tagged import TaggedBatch

# Features and dependencies stay as they are written, which saves most of the parser's time.
_PARSERS = {"id": DEFAULT_FIELD_PARSERS["id"]}
_PARSERS |= dict.fromkeys(DEFAULT_FIELDS[1:], lambda cells, place: cells[place])

Word = tuple[str, str, str, str]  # its form, lemma, part of speech and tag


@dataclass
class _Token:
    """What is written without a break. It is one word, or several as `del` is `de` and `el`."""

    form: str
    has_space_after: bool
    words: list[Word] = field(default_factory=list)


@dataclass
class _Sentence:
    tokens: list[_Token] = field(default_factory=list)
    text: str = ""
    begins_paragraph: bool = False
    document: dict[str, str] | None = None  # the fields of the document that it begins
    in_heading: bool = False  # whether a comment is still about that document
    last_joined: int = 0  # the id of the last word in the latest token of several words


def read(request: Request) -> Iterator[Documents]:
    """A sentence is a line of the text, and `newpar` and `newdoc` begin what they say."""
    batch, selection = TaggedBatch(request), request.selection
    number, kept, has_newdoc = 0, False, False
    for sentence in _sentences(request):
        if sentence.document is not None or not number:
            number, has_newdoc = number + 1, sentence.document is not None
            given = sentence.document or {}
            fields = {name: value for name, value in given.items() if selection.wants(name)}
            kept = bool(selection.keep({name: [value] for name, value in fields.items()}, 1)[0])
            if kept:
                batch.begin_document(number, fields)
        elif kept and sentence.begins_paragraph:
            batch.add_text(b"\n")
        if kept:
            _add(sentence, batch)
        if batch.is_full:
            yield batch.take(numbered=has_newdoc)
    if not batch.is_empty:
        yield batch.take(numbered=has_newdoc)


def _sentences(request: Request) -> Iterator[_Sentence]:
    sentence, size = _Sentence(), 0
    for number, line in enumerate(chain(chain.from_iterable(request.lines()), [""]), 1):
        size += len(line)
        request.require_row_fits(size, number, ", or put an empty line after each sentence")
        line = line.strip(" \t\r\n\ufeff")
        if not line:
            if sentence.tokens:
                yield sentence
                sentence = _Sentence()
            size = 0
        elif line.startswith("#"):
            _note_comment(line, sentence)
        else:
            try:
                _note_word(line, sentence)
            except ParseException:
                raise request.error(
                    number, "this is not CoNLL-U, which has a number and nine more columns."
                ) from None


def _note_comment(line: str, sentence: _Sentence) -> None:
    """Comments from `newdoc` up to the sentence's own are a heading: the document's fields."""
    for key, value in parse_comment_line(line):
        if key.partition(" ")[0] == "newdoc":
            sentence.document, sentence.in_heading = sentence.document or {}, True
        elif key.partition(" ")[0] in ("newpar", "sent_id", "text"):
            sentence.begins_paragraph |= key.startswith("newpar")
            sentence.in_heading = False
        if key == "text":
            sentence.text = value or ""
        name = key.removeprefix("newdoc").removeprefix("meta::").strip()
        if sentence.in_heading and sentence.document is not None and name and value:
            sentence.document[name] = value


def _note_word(line: str, sentence: _Sentence) -> None:
    cells = parse_line(line, DEFAULT_FIELDS, _PARSERS)
    if len(cells) < len(DEFAULT_FIELDS) or cells["id"] is None:
        raise ParseException(line)
    place, form = cells["id"], cells["form"]
    token = _Token(form, "SpaceAfter=No" not in cells["misc"])
    if isinstance(place, tuple):
        # `2-3` is a token of several words. `2.1` is an empty node, which is not written.
        if place[1] == "-":
            sentence.tokens.append(token)
            sentence.last_joined = place[2]
        return
    if place > sentence.last_joined or not sentence.tokens:
        sentence.tokens.append(token)
    lemma = form if cells["lemma"] == "_" else cells["lemma"]
    pos, tag = ("" if cells[name] == "_" else cells[name] for name in ("upos", "xpos"))
    sentence.tokens[-1].words.append((form, lemma, pos, tag))


def _add(sentence: _Sentence, batch: TaggedBatch) -> None:
    text = sentence.text.encode()
    if (spans := _spans(sentence.tokens, text)) is None:  # There is no `# text`, or a wrong one.
        written = (token.form + " " * token.has_space_after for token in sentence.tokens)
        text = "".join(written).rstrip(" ").encode()
        spans = _spans(sentence.tokens, text)
    if spans:
        words = [word for token in sentence.tokens for word in token.words]
        batch.add_sentence(text + b"\n", words, spans)
    else:
        batch.add_text(text + b"\n")


def _spans(tokens: list[_Token], text: bytes) -> list[tuple[int, int]] | None:
    """The start and size of each word. None if the tokens are not in the text, in order.

    `do` and `n't` each have their own letters of `don't`, but `de` and `el` share all of `del`.
    """
    spans, end = [], 0
    for token in tokens:
        written = token.form.encode()
        if (start := text.find(written, end)) < 0:
            return None
        end = start + len(written)
        forms = [word[0].encode() for word in token.words]
        if b"".join(forms) != written:
            spans += [(start, len(written))] * len(forms)
            continue
        for form in forms:
            spans.append((start, len(form)))
            start += len(form)
    return spans
