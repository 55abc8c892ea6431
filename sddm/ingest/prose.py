"""Running text, cut into sentences and tokens.

A word here is a run of characters between spaces. Python looks at each distinct word of a passage
once; all else is done on arrays.
"""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sddm.ingest.block import Block, among, matches
from sddm.ingest.markup import without_notes
from sddm.ingest.stops import find_stops
from sddm.ingest.tokens import PREFIXED, tokenise
from sddm.lexicon.lemmas import listed_lemmas

_PLAIN = {"‘": "'", "’": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "‐": "-", "‑": "-"}
_PLAIN |= {"\xad\n": "-\n"}  # a soft hyphen shows where its line ends
_PLAIN |= {"…": "...", "\ufeff": "", "\xad": "", "\u200b": "", "—": " — ", "´": "'", "‚": "'"}
_PLAIN |= {"«": '"', "»": '"', "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"}
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f]")  # with terminals' colour codes
_DASH = re.compile("--+")
# The space is missing after a stop, as in "the cat.The dog", and no address or file name goes on.
_GLUED = re.compile(
    r"""[.?!](?<=[^\sA-Z.][.?!])["')\]]?"""
    r"""(?=\[|["(]?(?:[A-Z][a-z]|[AI][ '])(?!\w{0,40}(?:[@/_(]|\.[a-z])))"""
)
# No typesetter leaves one letter on a line, so that of e-mail is the word's own.
_HALVES = re.compile(r"([^\W\d_]{2,})-\n([^\W\d_]{2,})")
_ADDRESS = re.compile(r"(?:://|@|www\.)\S*\Z")
# A line that ends in one of these was wrapped, whatever follows.
_UNFINISHED = r"^(?:an?|the|of|and|or|to|in|on|at|by|for|from|with|that|as|is|was|Mrs?\.|Dr\.)$|,$"
_HYPHEN = r"[\pL\pN]-$"

SAME_LINE, NEW_LINE, NEW_PARAGRAPH = range(3)
# A row a word, with what comes before it: SAME_LINE, NEW_LINE or NEW_PARAGRAPH.
WORDS = pa.schema([("spelling", pa.string()), ("line", pa.int64()), ("gap", pa.int64())])


def read_documents(texts: Sequence[str], numbers: Sequence[int], sentence_per_line: bool) -> Block:
    """The sentences of whole texts, each with its text's number for a line.

    Collections of pages put one line break after a heading or paragraph, so a break ends a
    sentence unless the words around it show that the line was wrapped.
    """
    texts = [text.replace("\r\n", "\n").replace("\r", "\n") for text in texts]
    words = split_words("\n\n".join(texts), 0, -2, sentence_per_line)
    spellings, lines, gaps = words["spelling"], words["line"].to_numpy(), words["gap"].to_numpy()
    broken, gaps = np.flatnonzero(gaps == NEW_LINE), gaps.copy()
    wrapped = matches(spellings.take(broken), r"^\p{Ll}")
    wrapped |= matches(spellings.take(broken - 1), rf"{_UNFINISHED}|{_HYPHEN}")
    gaps[broken[~wrapped]] = NEW_PARAGRAPH
    owners = np.searchsorted(np.cumsum([text.count("\n") + 2 for text in texts]), lines, "right")
    words = pa.record_batch([spellings, np.array(numbers, np.int64)[owners], gaps], WORDS)
    return cut_sentences(words, sentence_per_line)[0]


def split_words(text: str, line: int, last_line: int, paragraph_per_line: bool) -> pa.RecordBatch:
    """For a text that starts on `line`, where the word before it was on `last_line`."""
    text = unicodedata.normalize("NFC", _CONTROL.sub("", text))
    for mark, plain in _PLAIN.items():
        text = text.replace(mark, plain)
    text = _DASH.sub(r" \g<0> ", _GLUED.sub(_unglued, without_notes(text)))
    words = pc.utf8_split_whitespace(pc.split_pattern([text], "\n").values)
    filled = pc.binary_length(words.values).to_numpy() > 0
    lines = (line + pc.list_parent_indices(words).to_numpy())[filled]
    gaps = np.minimum(np.diff(lines, prepend=last_line), NEW_PARAGRAPH)
    if paragraph_per_line:
        gaps[gaps == NEW_LINE] = NEW_PARAGRAPH
    return pa.record_batch([words.values.filter(filled), lines, gaps], WORDS)


def cut_sentences(
    words: pa.RecordBatch, sentence_per_line: bool, more: bool = False
) -> tuple[Block, pa.RecordBatch]:
    """Sentences, and the words held back because `more` words may change where theirs end."""
    words = _rejoin_hyphens(words)
    closing = np.roll(words["gap"].to_numpy() == NEW_PARAGRAPH, -1)
    closing[-1:] = True
    last, stops = find_stops(words["spelling"], closing)
    ends = np.flatnonzero(closing if sentence_per_line else last) + 1
    bounds = np.append(0, ends[:-3] if more else ends)

    coded = words["spelling"][: bounds[-1]].dictionary_encode()
    kinds = pa.array(2 * coded.indices.to_numpy() + stops[: bounds[-1]]).dictionary_encode()
    numbers, has_stop = np.divmod(kinds.dictionary.to_numpy(), 2)
    cut = list(map(tokenise, coded.dictionary.take(numbers).to_pylist(), has_stop.tolist()))
    tokens = pa.array(cut, pa.list_(pa.string())).take(kinds.indices)
    lines = words["line"].to_numpy()[bounds[:-1]]
    return Block(lines, tokens.offsets.to_numpy()[bounds], tokens.values), words[bounds[-1] :]


def _unglued(stop: re.Match[str]) -> str:
    in_address = _ADDRESS.search(stop.string, max(0, stop.start() - 200), stop.start())
    return stop[0] if in_address else f"{stop[0]} "


def _rejoin_hyphens(words: pa.RecordBatch) -> pa.RecordBatch:
    """Put together the words that were wrapped at a hyphen, but not "pre- and post-war"."""
    wrapped = np.flatnonzero(words["gap"].to_numpy()[1:] == NEW_LINE) + 1
    before, after = words["spelling"].take(wrapped - 1), words["spelling"].take(wrapped)
    joined = matches(before, _HYPHEN) & matches(after, r"^[\pL\pN]")
    joined &= ~among(after, "and", "or", "to")
    starts = np.delete(np.arange(len(words) + 1), wrapped[joined])
    pieces = words["spelling"]
    if joined.any():
        halves = (half.filter(joined).to_pylist() for half in (before, after))
        broken = np.isin(np.arange(len(words)), wrapped[joined] - 1)
        pieces = pc.replace_with_mask(pieces, broken, pa.array(map(_first_half, *halves)))
    spellings = pc.binary_join(pa.ListArray.from_arrays(starts, pieces), "")
    return words.drop_columns("spelling").take(starts[:-1]).add_column(0, "spelling", spellings)


def _first_half(start: str, end: str) -> str:
    """Without its hyphen if the halves make a listed word: "exam-ple", but not "well-known".

    A prefix before a whole word, as in "re-run", is as often written with one.
    """
    if not (halves := _HALVES.search(f"{start[-40:]}\n{end[:40]}".lower())):
        return start
    first, second = halves.groups()
    prefixed = PREFIXED.fullmatch(f"{first}-{second}") and listed_lemmas(second)
    return start[:-1] if listed_lemmas(first + second) and not prefixed else start
