"""The `text` format: plain text, in which a blank line ends a sentence."""

import re
from collections.abc import Iterator

import pyarrow as pa

from sddm.core.errors import SddmError
from sddm.core.files import Passage
from sddm.core.options import option
from sddm.ingest.block import Block
from sddm.ingest.markup import (
    is_web_page,
    is_wikiextractors,
    without_doc_tags,
    without_formatting,
    without_wiki_markup,
)
from sddm.ingest.prose import WORDS, cut_sentences, split_words
from sddm.ingest.source import Format, Source

MAX_WORDS_WITHOUT_AN_END = 1_000_000
_OPEN_BRACKET = re.compile(r"\[[^\[\]\n]{1,60}\n\Z")


def read(source: Source) -> Iterator[Block]:
    words, last_line = pa.RecordBatch.from_pylist([], WORDS), -1
    opening, source = source.opening()
    if is_web_page(opening):
        raise SddmError(
            f"{source.name} is a web page, which is not read; save its text as plain text, as "
            "with the library trafilatura"
        )
    wiki = is_wikiextractors(opening)
    for passage in _with_whole_notes(source.passages):
        text = without_doc_tags(passage.text)
        text = without_formatting(without_wiki_markup(text) if wiki else text)
        added = split_words(text, passage.line, last_line, wiki or source.sentence_per_line)
        last_line = added["line"][-1].as_py() if len(added) else last_line
        words = pa.concat_batches([words, added])
        block, words = cut_sentences(words, source.sentence_per_line, more=not passage.last)
        if len(block.lines):
            yield block
        elif len(words) > MAX_WORDS_WITHOUT_AN_END:
            raise SddmError(
                f"{source.name}, line {words['line'][0]}: the sentences here run on for more than "
                f"{MAX_WORDS_WITHOUT_AN_END:,} words; if each line is a sentence, "
                f"set {option('sentence_per_line', True)}"
            )


def _with_whole_notes(passages: Iterator[Passage]) -> Iterator[Passage]:
    """A passage whose last line leaves a bracket open is joined to the next."""
    for passage in passages:
        while not passage.last and _OPEN_BRACKET.search(passage.text[-100:]):
            following = next(passages)
            passage = Passage(passage.line, passage.text + following.text, following.last)
        yield passage


FORMAT = Format(
    read,
    # Any lines may be text, so it is refused only where another format fits over half of them.
    lambda lines: 0.25,
    "text",
    bytes_per_token=5,
    options=("sentence_per_line",),
    # A blank line, or a full stop after a word too long for an abbreviation and before a capital.
    boundary=rb"\n[ \t\r]*\n| [a-z]{7,}[.?!]\r?\n(?=[A-Z][a-z])",
)
