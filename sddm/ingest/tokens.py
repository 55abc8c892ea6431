"""Tokens as the English Web Treebank has them, since the built-in labeller learnt from it.

The web treebank differs from the Penn Treebank in keeping addresses and emoticons whole, in cutting
at hyphens and slashes, and in leaving quotes as they are.
"""

import re
from collections.abc import Iterator

from sddm.ingest.block import MAX_TOKEN_CHARACTERS

_WHOLE = re.compile(
    r"""(
        (?:https?://|ftp://|\bwww\.)[^<>"()\[\]]*[\w/=]
      | (?<![\w.+-])\w[\w.+-]*@[\w.-]*\w
      | (?<!\w)[:;]-?[()DP](?!\w)
      | \b[A-Z]{1,3}&[A-Z]{1,3}\b
      | -[LR][RSC]B- | (?<![.?!])\.*[?!][.?!]* | -{2,} | \*+ | ={2,} | _{2,} | <+ | >+ | `` | ''
    )""",
    re.VERBOSE,
)
_JOINT = re.compile(r"((?<=[^\W\d])[-/]|[-/](?=[^\W\d])|[£€¥°~=+|•–])")
# The treebank does not cut at the hyphen after one of these, nor at the slash in w/o.
PREFIXED = re.compile(
    r"(?i)(?:anti|bi|co|counter|de|e|ex|extra|inter|intra|mid|mis|multi|neo|non|over|post|pre|pro"
    r"|pseudo|re|semi|sub|tri|un|vice)-\w+|[bw]/[co]?"
)
# Most words are letters with a mark or two around them, and need no more than this.
_ORDINARY = re.compile(r"""(["(]?)([A-Za-z]+?)(n't|'s|)([,;:.!?]?)([")]?)""")
_FUSED = {
    **{
        f"{verb}nt": len(verb)
        for verb in "do does did ca wo ai is was are were has have had could would should".split()  # noqa: SIM905
    },
    **{"cannot": 3, "gimme": 3, "gonna": 3, "gotta": 3, "lemme": 3, "wanna": 3, "more'n": 4},
    "d'ye": 1,
    **{"im": 1, "ive": 1, "hes": 2, "shes": 3, "thats": 4, "youre": 3, "theyre": 4, "whats": 4},
}
_LAST_STOP = re.compile(r"""(?<!\.)\.(?=[\])}"'_*]*$)""")
_APART = re.compile(
    r"""[;@#$%&"`«»“”‘’„\u2012-\u2015()\[\]{}] | [:,](?!\d) | \.{2,}
      | (?<![^\W_])_ | _(?![^\W_])  # _emphasis_, as in plain text
      | (?<![^\W_])'(?=\w)(?!(?:s|d|m|ll|re|ve|n)(?![^\W_]))  # an opening quote
      | \b(?:cannot|gimme|gonna|gotta|lemme|more'n|d'ye)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_CLITICS = re.compile(r"(.*?[^'])('ll|'LL|'re|'RE|'ve|'VE|n't|N'T|)('[sSmMdD]|)('|)")
_UNIT = re.compile(r"(?i)([\d.,:]*\d)([ap]m|[ckm]?m|k|[km]?g|ft|lbs?|oz|ml|mph)")


def tokenise(word: str, last: bool) -> list[str]:
    """The tokens of a run of characters between spaces. `last`: its final stop is a token."""
    if len(word) > MAX_TOKEN_CHARACTERS or (word.isalpha() and word.lower() not in _FUSED):
        return [word]
    match = _ORDINARY.fullmatch(word)
    if match and (last or match[4] != ".") and match[2].lower() not in _FUSED:
        return list(filter(None, match.groups()))
    tokens: list[str] = []
    for number, piece in enumerate(_WHOLE.split(word)):
        tokens += [piece] if number % 2 else filter(None, _cut(piece, last))
    return tokens


def _cut(piece: str, last: bool) -> Iterator[str]:
    piece = _LAST_STOP.sub(" . ", piece) if last else piece
    for run in _APART.sub(r" \g<0> ", piece).split():
        clitics = _CLITICS.fullmatch(run)
        for token in clitics.groups() if clitics else [run]:
            if cut := _FUSED.get(token.lower()):
                yield from (token[:cut], token[cut:])
            elif measure := _UNIT.fullmatch(token):
                yield from measure.groups()
            else:
                yield from [token] if PREFIXED.fullmatch(token) else _JOINT.split(token)
