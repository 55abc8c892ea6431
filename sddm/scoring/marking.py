"""A sentence as it was typed, cut at the verbs and nouns that were read in it."""

import re
from collections import Counter
from dataclasses import dataclass, field

from sddm.lexicon.typed import typed_spans
from sddm.scoring.stimuli import ArgumentFit, StimulusFit

_CLOSING = re.compile(r"[.,;:!?)”]+")


@dataclass
class Piece:
    text: str
    start: int  # in the sentence
    is_rated: bool = True  # or else it is context, or a question that was left out
    is_verb: bool = False
    arguments: list[ArgumentFit] = field(default_factory=list)  # of which it is the head
    occurrence: int = 1  # among the heads that are spelled alike
    closing: str = ""  # the marks right after a verb or a head

    @property
    def is_replaceable(self) -> bool:
        return any(one.weighed and one.fit.value is not None for one in self.arguments)


def marked(result: StimulusFit) -> list[Piece]:
    """The pieces' texts and closing marks, joined, are the sentence."""
    text, read = result.sentence, result.mentions
    if not (read and read.tokens):
        return [Piece(text, 0)]
    spans = typed_spans(read.tokens, text)
    words: dict[int, Piece] = {}  # by their last tokens

    def word(first: int, last: int) -> Piece:
        start = spans[first][0]
        return words.setdefault(last, Piece(text[start : spans[last][1]], start))

    for mention, argument in zip(read.all, result.arguments, strict=True):
        if mention.places and mention.verb_place is not None:
            word(mention.places[0], mention.places[-1]).arguments.append(argument)
            word(mention.verb_place, mention.verb_place).is_verb = True
    rated = read.rated or range(len(spans))
    start = _word_start(text, spans[rated[0]][0]) if rated[0] else 0
    later = (at for at, end in spans[rated.stop :] if end > at)
    stop = _word_start(text, next(later, len(text)))
    pieces, at, seen = [Piece(text[:start], 0, False)], start, Counter[str]()
    for _, piece in sorted(words.items()):
        end = piece.start + len(piece.text)
        piece.start = max(piece.start, at)  # a compound's first part may be marked itself
        piece.text = text[piece.start : end]
        seen[piece.text.casefold()] += bool(piece.arguments)
        piece.occurrence = seen[piece.text.casefold()]
        pieces += [Piece(text[at : piece.start], at), piece]
        piece.closing = marks[0] if (marks := _CLOSING.match(text, max(at, end))) else ""
        at = max(at, end) + len(piece.closing)
    stop = max(at, stop)
    pieces += [Piece(text[at:stop], at), Piece(text[stop:], stop, False)]
    return [piece for piece in pieces if piece.text]


def _word_start(text: str, letter: int) -> int:
    """Before any opening quotation mark."""
    while 0 < letter < len(text) and text[letter - 1] in "\"'“‘([":
        letter -= 1
    return letter
