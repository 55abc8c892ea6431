"""What stands in running text and is no part of its sentences: notes, and markup."""

import html
import re

# Brackets in a row, with the pages that may follow a reference: [3][4], [3], [5] or [3]:12–14.
_BRACKETS = r"\[(?: ?\[update\]|[^\[\]\n]{1,60}(?:\n[^\[\]\n]{1,60})?)\]"
_PAGES = r"(?::\d+(?:[–-]\d+)?|:[^\S\n]\d+(?:[–-]\d+)?(?=\s+[A-Z]|\n|\Z))?"
_RUN = re.compile(rf"{_BRACKETS}{_PAGES}(?:(?:[,–-] ?(?=\[\d))?{_BRACKETS}{_PAGES})*")
_NOTE = re.compile(
    r"""\[\s*(?:
        \d+(?:\s*[,;–-]\s*\d+)* | \^\w+ | (?:n|nb|fn|ref|note|footnote|[a-z]+-alpha)\.?\s*\d+
      | (?:[\w–-]+\s+){1,4}(?:needed|required|verification|link|discuss)
      | (?-i:[a-z])[\w-]*(?:\s+[\w-]+){0,3}\?
      | sic | \[?update | edit(?:\s[^\]]*source)? | not\sin\scitation\sgiven
    )\s*\]""",
    re.VERBOSE | re.IGNORECASE,
)
_WORD_END = re.compile(r"""(?:[\w,;:?!%)]|(?<!\.)\.)["']{0,2}\Z""")
_RAISED = re.compile(r"""[.,;:?!]["')]?([⁰¹²³⁴-⁹†‡]+)""")

_DOC_TAG = re.compile(r"^ *</?doc(?: .*)?> *$", re.MULTILINE)
_ARTICLE = re.compile(r"^ *<doc .*\btitle=", re.MULTILINE)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&"}
_LEFT_BEHIND = re.compile(
    r"</?(?:a|b|i|br|hr|d[dlt]|[ou]l|li|t[dhr]|table|div|span|small|su[bp]|ref|poem|nowiki|h\d"
    r"|blockquote|onlyinclude|includeonly|noinclude|templatestyles)(?: [^<>\n]*)?/?>"
    r"|^(?:Section|BULLET)::::-?",
    re.MULTILINE,
)

_WEB_PAGE = re.compile(r"(?i)[\s\ufeff]*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])")
# None of these spans lines, so a text gives the same wherever it is cut.
_ATTRIBUTES = r"(?: +[\w:-]+ ?=[^<>\n]{0,1000}| *)/?>"
_INLINE_TAG = re.compile(
    rf"(?i)</?(?:[abiu]|em|strong|span|font|small|big|su[bp]|code|tt|cite|abbr|mark){_ATTRIBUTES}"
)
_BLOCK_TAG = re.compile(
    r"(?i)<!--[^<>\n]{0,1000}-->|</?(?:p|[bh]r|div|h[1-6]|[oud]l|li|d[dt]|table|tbody|t[dhr]|img"
    rf"|blockquote|pre|center|section|article){_ATTRIBUTES}"
)
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,9}|#\d{2,6}|#[xX][\dA-Fa-f]{2,5});")
_LINK = re.compile(
    r"(!?)\[([^\[\]\n]{0,300})\]\((?:[a-z]+:|[./#]|[\w-]+[./])(?:[^()\n]|\(\w*\)){0,500}\)"
)
_STARRED = re.compile(r"(\*(?<![\w*]\*)\*{0,2})([^\W_](?:[^*\n]{0,300}[^\s*])?)\1(?![\w*])")
_HEADING_MARK = re.compile(r"^(?:#{2,6} |# (?=\D))", re.MULTILINE)


def is_web_page(opening: str) -> bool:
    """Its scripts and menus cannot be told from its text by tags alone."""
    return bool(_WEB_PAGE.match(opening))


def without_formatting(text: str) -> str:
    """Without the HTML and Markdown that are left in prose. Every word stays on its line."""
    if "<" in text:
        text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text))
    for _ in range(2 * ("](" in text)):  # a link may hold an image
        text = _LINK.sub(lambda link: "" if link[1] else link[2], text)
    if "# " in text:
        text = _HEADING_MARK.sub("", text)
    return _ENTITY.sub(_character, _STARRED.sub(r"\2", text))


def _character(entity: re.Match[str]) -> str:
    found = html.unescape(entity[0])
    if len(found) > 2:  # no entity: html takes "&notes;" for "¬es;"
        return entity[0]
    return " " if found.isspace() else found


def without_notes(text: str) -> str:
    """Without references and editors' notes. Every word stays on its line."""
    text = _RAISED.sub(lambda mark: mark[0].removesuffix(mark[1]) + " ", text)
    return _RUN.sub(_unless_note, text)


def _unless_note(run: re.Match[str]) -> str:
    """Brackets hold a note if it has a known form, or if they hang on the end of a word.

    Those of "[his] muse", "[T]he" and "colo[u]r" hold words of the sentence.
    """
    following = run.string[run.end() : run.end() + 1]
    hangs = _WORD_END.search(run.string, max(0, run.start() - 3), run.start())
    if hangs and run[0] in ("[ed]", "[ing]"):  # a quotation's "tak[ing]"
        return run[0][1:-1]
    if _NOTE.match(run[0]) or (hangs and not following.islower() and ".]" not in run[0]):
        return "\n" * run[0].count("\n") + " " * following.isalnum()
    return run[0]


def is_wikiextractors(opening: str) -> bool:
    return bool(_ARTICLE.search(opening))


def without_doc_tags(text: str) -> str:
    """A line that is only `<doc ...>` or `</doc>` becomes a blank one."""
    return _DOC_TAG.sub("", text) if "doc" in text else text


def without_wiki_markup(text: str) -> str:
    """WikiExtractor escapes four characters, and leaves some of an article's HTML behind."""
    for entity, character in _ENTITIES.items():
        text = text.replace(entity, character)
    return _LEFT_BEHIND.sub(" ", text)
