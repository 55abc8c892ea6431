"""What the network sees of a token: its word, suffixes, prefix and shape."""

import re
import unicodedata
from functools import lru_cache
from zlib import crc32

AFFIX_ROWS = 6000
FEATURES = 5
UNKNOWN_WORD = 0

_PLAIN = str.maketrans("‘’´“”„–−", "'''\"\"\"--")
_PENN_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{",
                 "-RCB-": "}", "``": '"', "''": '"', "—": "--", "…": "..."}  # fmt: skip
_DIGIT = re.compile(r"\d")
_REPEATS = re.compile(r"(.)\1\1+", re.DOTALL)


def plain(form: str) -> str:
    """The token with typewriter punctuation, and without its invisible characters."""
    if not form.isascii():
        visible = "".join(c for c in form if unicodedata.category(c) != "Cf") or form
        form = unicodedata.normalize("NFC", visible).translate(_PLAIN)
    return _PENN_ESCAPES.get(form, form)


def word_key(form: str) -> str:
    key = plain(form).lower()
    return key if key.isalpha() else _DIGIT.sub("0", key)


def features(form: str, words: dict[str, int]) -> tuple[int, ...]:
    """A row of the word table, then four rows of the affix table; the last is the shape's."""
    key, text = word_key(form), plain(form)
    kinds = text.translate(_ASCII_KINDS) if text.isascii() else "".join(map(_kind, text))
    return (
        words.get(key, UNKNOWN_WORD),
        crc32(f"2{key[-2:]}".encode()) % AFFIX_ROWS,
        crc32(f"3{key[-3:]}".encode()) % AFFIX_ROWS,
        crc32(f"p{key[:3]}".encode()) % AFFIX_ROWS,
        _shape_row(kinds),
    )


def _kind(c: str) -> str:
    return "X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c


_ASCII_KINDS = "".join(_kind(chr(code)) for code in range(128))


@lru_cache(4096)
def _shape_row(kinds: str) -> int:
    return crc32(b"s" + _REPEATS.sub(r"\1\1", kinds).encode()) % AFFIX_ROWS
