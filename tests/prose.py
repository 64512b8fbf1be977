"""Generated text with the statistics of prose, the same under every version of Python.

A few words are very common and most are rare. Each noun has a topic, and favours some of that
topic's adjectives and verbs, so that words have real neighbours and collocates.
"""

import random
import textwrap
from itertools import accumulate, product

NOUNS = """class function statement string attribute expression object method name value module
    list type argument number sequence instance variable operator block exception key item file
    line code frame scope loop pattern integer format index slice tuple set table result error
    character clause""".split()  # noqa: SIM905
ADJECTIVES = """new local global empty simple special first last single current default built-in
    positional optional mutable abstract nested numeric decimal binary""".split()  # noqa: SIM905
VERBS = """returns defines calls contains raises creates binds accepts evaluates supports yields
    matches assigns imports deletes compares executes describes converts holds
    """.split()  # noqa: SIM905
DETERMINERS = ["the", "a", "this", "each", "any", "its", "no"]
PREPOSITIONS = ["of", "in", "to", "for", "with", "by", "from", "on", "as"]
CONJUNCTIONS = ["and", "if", "or", "when", "but", "so"]
SYLLABLES = list(map("".join, product("bdfgklmnprstvz", "aeiou")))
TOPICS = 12


class Writer:
    """Draws only through `random()`, the one method whose results Python promises to keep."""

    def __init__(self):
        self.random = random.Random(0).random
        # Zipf's law, for any list of up to this length.
        self.zipf = list(accumulate(1 / rank for rank in range(1, 1000)))
        self.nouns = self.by_topic(NOUNS, 1500, "")
        self.adjectives = self.by_topic(ADJECTIVES, 500, "ic")
        self.verbs = self.by_topic(VERBS, 500, "tes")
        self.favourites = {
            noun: (self.some_of(adjectives), self.some_of(verbs))
            for nouns, adjectives, verbs in zip(
                self.nouns, self.adjectives, self.verbs, strict=True
            )
            for noun in nouns
        }

    def any(self, words):
        return words[int(self.random() * len(words))]

    def common(self, words):
        point = self.random() * self.zipf[len(words) - 1]
        return next(word for word, end in zip(words, self.zipf, strict=False) if point < end)

    def some_of(self, words):
        """Only from the first few, so that each is shared by many nouns."""
        return [self.any(words[:8]) for _ in range(5)]

    def by_topic(self, real, invented, ending):
        """The real words come first in each topic, and so are the commonest."""
        stems = (
            "".join(self.any(SYLLABLES) for _ in range(self.any([2, 3]))) for _ in range(invented)
        )
        words = list(dict.fromkeys([*real, *(stem + ending for stem in stems)]))
        return [words[topic::TOPICS] for topic in range(TOPICS)]

    def noun(self, topic):
        return self.common(self.nouns[topic] if self.random() < 0.85 else self.any(self.nouns))

    def phrase(self, noun, topic):
        adjectives = self.favourites[noun][0] if self.random() < 0.75 else self.adjectives[topic]
        adjective = [self.common(adjectives)] if self.random() < 0.75 else []
        return " ".join([self.common(DETERMINERS), *adjective, noun])

    def clause(self, topic):
        subject = self.noun(topic)
        verbs = self.favourites[subject][1] if self.random() < 0.75 else self.verbs[topic]
        verb = self.common(verbs) if self.random() < 0.85 else "is"
        text = f"{self.phrase(subject, topic)} {verb} {self.phrase(self.noun(topic), topic)}"
        if self.random() < 0.5:
            text += f" {self.common(PREPOSITIONS)} {self.phrase(self.noun(topic), topic)}"
        if self.random() < 0.3:
            text += f", {self.common(CONJUNCTIONS)} {self.clause(topic)}"
        return text

    def paragraph(self):
        topic = self.any(range(TOPICS))
        forms = ["{}."] * 12 + ["({}.)", "“{}?”", "{} — don’t ask!", "{} (café, 3.14):"]
        sentences = [
            self.any(forms).format(self.clause(topic).capitalize())
            for _ in range(self.any([1, 2, 3, 4, 5]))
        ]
        return textwrap.fill(" ".join(sentences), break_on_hyphens=False)


def prose_text():
    """About 70,000 words, in hard-wrapped paragraphs."""
    writer = Writer()
    return "\n\n".join(writer.paragraph() for _ in range(1900))
