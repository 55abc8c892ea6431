"""Notes in brackets, markup, typesetters' hyphens, and WikiExtractor's files."""

import io
import json
import textwrap
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sddm.core import files
from sddm.core.errors import SddmError
from sddm.ingest import read_corpus
from sddm.ingest.parts import Part
from tests.ingest.reading import layer, rejects, rows

CLEAN = ["The miller sold the flour , and left .", "The boy kicked a ball ."]
KNOWN = [
    "[12]", "[3][4]", "[3], [5]", "[1, 7–9]", "[8]:21–23", "[^2]", "[note 2]", "[nb 1]", "[who?]",
    "[citation needed]", "[Citation needed]", "[better source needed]", "[according to whom?]",
    "[dubious – discuss]", "[failed verification]", "[lower-alpha 3]", "[ [update]]", "[sic]",
]  # fmt: skip
HANGING = ["[a]", "[iv]", "[disputed]", "[unreliable medical source]", "[b][2]"]


@pytest.mark.parametrize("note", [*KNOWN, *(f" {note}" for note in KNOWN), *HANGING])
def test_a_note_leaves_the_clean_sentences(note):
    text = f"The miller{note} sold the flour,{note} and left.{note} The boy kicked a ball{note}."
    assert layer(text, "text") == CLEAN
    assert layer(json.dumps({"text": text.replace(" The", "The") + note}), "jsonl") == CLEAN


def test_an_ending_in_brackets_joins_its_word():
    assert layer("She risk[ed] tak[ing] it.", "text") == ["She risked taking it ."]


def test_the_stop_before_pages_or_a_long_bracket_ends_its_sentence():
    assert layer("We ate.[1]:\u200a45 We left.[2]: 7", "text") == ["We ate .", "We left ."]
    assert layer("We saw[3]: 12 men", "text") == ["We saw : 12 men"]
    assert layer(f"We ate.[{'So on ' * 20}]", "text")[0] == "We ate ."


def test_raised_marks():
    assert layer("It is 9 m². So it was.¹² We left,† too.", "text") == [
        "It is 9 m² .",
        "So it was .",
        "We left , too .",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "She was [his] muse.",
        "He said:[T]he end.",
        "And so...[he] gave in.",
        "The colo[u]r faded.",
        "He left.[She stayed behind.]",
        "He left. [Did she know?]",
        "[The chef] [peeled] [the candle]",
    ],
)
def test_brackets_that_hold_words_of_the_text_stay(text):
    assert "".join(layer(text, "text")).replace(" ", "") == text.replace(" ", "")


@given(st.integers(18, 70), st.integers(1, 60))
def test_a_wrapped_note_wherever_the_passages_end(width, passage):
    text = "The miller sold the flour, and left.[citation needed] The boy kicked a ball.[note 2]"
    wrapped = textwrap.fill(text, width)
    with patch.object(files, "PASSAGE_CHARACTERS", passage):
        found = rows(wrapped, "text")
    assert [" ".join(row["forms"]) for row in found] == CLEAN
    assert found[1]["line"] == 1 + wrapped[: wrapped.rindex("The")].count("\n")


WIKI = """<doc id="7" url="https://wiki.example/?curid=7" title="Mills of the "U.S."">
Mills of the U.S.
Millers grind wheat &amp; rye. They sell it.<br>Bakers buy it.
Life in the U.S.
Millers rise early
Section::::Tools
iPods are not among them.
</dl>

</doc>
<doc id="8" revid="3" url="https://wiki.example/?curid=8" title="Rye">
Rye

Rye is a &lt;a href="grass"&gt;grass&lt;/a&gt;.
</doc>
"""
ARTICLES = [
    (2, "Mills of the U.S ."),
    (3, "Millers grind wheat & rye ."),
    (3, "They sell it ."),
    (3, "Bakers buy it ."),
    (4, "Life in the U.S ."),
    (5, "Millers rise early"),
    (6, "Tools"),
    (7, "iPods are not among them ."),
    (12, "Rye"),
    (14, "Rye is a grass ."),
]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_wikiextractors_files(ending):
    found = rows(WIKI.replace("\n", ending), "text")
    assert [(row["line"], " ".join(row["forms"])) for row in found] == ARTICLES


def test_a_later_part_of_one_is_known_by_the_files_head():
    data = b"Tools\nMillers use stones.\n"
    part = Part(len(WIKI), len(WIKI) + len(data), 16)
    (shard,) = read_corpus(io.BytesIO(data), "a", "text", part=part, head=WIKI)
    assert shard.sentences["line"].to_pylist() == [16, 17]


def test_other_documents_in_doc_tags_may_be_wrapped():
    text = '<doc id="1">\nWe met\nAl\n</doc>\n<doc id="2">\nGo.\n</doc>\n'
    assert layer(text, "text") == ["We met Al", "Go ."]


@pytest.mark.parametrize(
    "text",
    [
        "<p>The <b>miller</b> sold the <EM>flour</EM>, and left.</p><p>The boy kicked a ball.</p>",
        'The <a href="/m?a=1">mill</a>er sold the flour&#44; and&nbsp;left.<br />The boy kicked a'
        ' <!-- red --><img src="b.png"> ball&#x2E;',
        "The **miller** sold *the flour*, and ***left***. The boy kicked *a* ball.",
        "## The [miller](https://a.example/Mill_(grain)) sold the flour, and left.\n\n"
        'The boy kicked [![red](b.png)](/b) a [ball](#toys "Toys").',
    ],
)
def test_html_and_markdown_leave_the_clean_sentences(text):
    assert layer(text, "text") == CLEAN
    assert layer(json.dumps({"text": text}), "jsonl") == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "If a <b and c> d then x < i > 0.",
        "He wrote <Jo Lee> and <jo@a.example>.",
        "It is 2*3*4 or a * b * c, f**k it.",
        "She met [him](her brother) at AT&T; see &notes; too.",
        "# 1 is ours.",
    ],
)
def test_marks_that_are_no_markup_stay(text):
    assert "".join(layer(text, "text")).replace(" ", "") == text.replace(" ", "")


def test_an_entity_moves_no_sentence_to_another_line():
    assert [row["line"] for row in rows("We ate.&#10;&#10;We left.\nSo.", "text")] == [1, 1, 2]


def test_a_whole_web_page_is_not_taken_for_text():
    page = "<!DOCTYPE html>\n<script>var a = 1;</script>\n<p>We ate.</p>"
    with pytest.raises(SddmError, match=r"a\.file is a web page"):
        rows(page, "text")
    records = "\n".join(json.dumps({"text": text}) for text in ("We left.", page, "<br>", "Go."))
    assert layer(records, "jsonl") == ["We left .", "Go ."]
    assert rejects(records, "jsonl") == [(2, "bad record")]


@pytest.mark.parametrize("passage", [1, 1000])
@pytest.mark.parametrize(
    ("typeset", "clean"),
    [
        ('"Exam-\nples," he re-\npeated.', '"Examples," he repeated.'),
        ("A car-\npet and an um\xad\nbrella.", "A carpet and an umbrella."),
        ("An unbeliev-\nable lion-trai-\nner.", "An unbelievable lion-trainer."),
        ("A well-\nknown e-\nmail of 1990-\n91.", "A well-known e-mail of 1990-91."),
        ("Both pre-\nand post-\nVietnam.", "Both pre- and post-Vietnam."),
    ],
)
def test_a_typesetters_hyphens_leave_the_clean_words(typeset, clean, passage):
    with patch.object(files, "PASSAGE_CHARACTERS", passage):
        assert layer(typeset, "text") == layer(clean, "text")
    assert layer(json.dumps({"text": typeset}), "jsonl") == layer(clean, "text")
