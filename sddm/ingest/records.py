"""What the formats with a document in each record share."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sddm.core.errors import SddmError
from sddm.core.options import option
from sddm.ingest.block import Block
from sddm.ingest.markup import is_web_page, without_formatting
from sddm.ingest.prose import read_documents
from sddm.ingest.source import Source

OPTIONS = ("sentence_per_line", "text_field", "where")
BETWEEN_PARAGRAPHS = "\n\n"  # which are the items of a field that is a list
_WEB_PAGE = "it is a whole web page, and not the page's text"


class Record(NamedTuple):
    line: int
    text: str  # of a bad record, whatever shows how much was lost
    fault: str | None = None


def read_records(records: list[Record], source: Source) -> Block:
    """A bad record is one rejected sentence."""
    records = [r._replace(fault=_WEB_PAGE) if is_web_page(r.text) else r for r in records]
    texts = ["?" if record.fault else without_formatting(record.text) for record in records]
    block = read_documents(texts, [record.line for record in records], source.sentence_per_line)
    for line, text, fault in records:
        if fault:
            reject = {"reason": "bad record", "detail": fault, "tokens": len(text.split())}
            block.faults[int(np.searchsorted(block.lines, line))] = reject
    return block


def no_text_field(source: Source, fields: Iterable[str]) -> SddmError:
    return SddmError(
        f'{source.name} has no field "{source.text_field}" that holds text; set '
        f"{option('text_field')} to one of its fields: "
        f"{', '.join(list(fields)[:50]) or 'there are none'}"
    )
