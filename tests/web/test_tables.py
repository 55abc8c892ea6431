"""Tables as labs keep them: what is guessed, what is refused, and that the lines repeat it."""

import io
import re
from pathlib import Path

import pytest

from sddm.sheets.files import HeldFile
from sddm.study.preview import preview
from tests.web.samples import alert, by_command, by_python, form, shown

LONG = """1,good,The cook cut the bread.
1,poor,The cook cut the cloud.
2,good,The boy ate the apple.
2,poor,The boy ate the saw.
"""
FACTORIAL = "".join(
    f"{(item + fit) % 2},{item},{fit},{voice},Dog {item}{fit}{voice} barked twice.,Did it bark?\n"
    for item in range(4)
    for fit in range(2)
    for voice in "ap"
)
EVENTS = """item,condition,agent,verb,patient
1,good,neighbour,cut,bread
1,poor,neighbour,cut,cloud
2,good,neighbour,eat,apple
2,poor,neighbour,eat,saw
"""
WIDE = "id,verb,typical patient,odd patient\n1,cut,bread,cloud\n2,eat,apple,saw\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("item,condition,sentence\n" + LONG, "item,condition,sentence"),
        ("Exp 1, final\n\nNr,Typ,Satz\n" + LONG, "item,condition,sentence"),
        ("Item No.;Cond;Text\n" + LONG.replace(",", ";"), "item,condition,sentence"),
        ("list,item,A,B,stimulus,question\n" + FACTORIAL, ",item,condition,condition,sentence,"),
        (
            "item,cond,R1,R2\n1,a,The cook,cut it\n1,b,The cook,ate it\n",
            "item,condition,sentence,sentence",
        ),
        ("item,high,low\n1,He cut the bread.,He cut the sky.\n", "item,version,version"),
        (re.sub("[^,\n]+", r'"\g<0>"', "Nr,Typ,Satz\n" + LONG), "item,condition,sentence"),
        (EVENTS, "item,condition,given,verb,noun"),
        (WIDE, "item,verb,version,version"),
    ],
)
def test_what_each_column_is_guessed_to_hold(text, expected):
    columns = preview(HeldFile("a.csv", text.encode())).columns
    assert ",".join(column.guess or "" for column in columns) == expected


@pytest.mark.parametrize(
    ("text", "uses", "options"),
    [
        (
            EVENTS,
            "item,condition,given,verb,noun",
            {"expect": "good > poor", "min_difference": "0,5"},
        ),
        (WIDE, "item,verb,version,version", {}),
        (
            EVENTS.replace("agent,verb,patient", "x,x,2"),
            "item,condition,,verb,noun",
            {"role": "patient"},
        ),
        (("n;-c;Sätze\n" + LONG.replace(",", ";")).encode("cp1252"), "item,condition,sentence", {}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*cannot use the context")
def test_the_lines_repeat_the_check_and_the_scored_table(
    client, tmp_path, monkeypatch, text, uses, options
):
    monkeypatch.chdir(tmp_path)
    Path("$(a) b.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    sent = form(text, uses, "$(a) b.csv", model="kitchen", check=1, **options)
    page = client.post("/study", data=sent)

    def lines(what, kind):
        return shown(page, rf'id="repeat-{what}">.*?<pre class="{kind}">(.*?)</pre>')

    (verdict,) = shown(page, r'id="verdict".*?<b>(.*?)</b>')
    for code in lines("revised", "python"):
        by_python(code)
    assert by_command(*lines("check", "command")).endswith(f"\n{verdict}\n")
    scored, written = client.post("/study/scored", data=sent).data, Path("$(a) b-scored.csv")
    for repeat, kind in ((by_command, "command"), (by_python, "python")):
        repeat(*lines("scored", kind))
        assert written.read_bytes() == scored
        written.unlink()


@pytest.mark.parametrize(
    ("uses", "options", "advice"),
    [
        ("item,,,verb,noun", {}, "Mark a column as “Condition”"),
        ("item,item,,verb,noun", {}, '"item" and "condition" are each marked “Item”'),
        ("item,condition,,verb,", {}, "Mark the stimuli"),
        ("item,condition,sentence,verb,noun", {}, "either sentences or verbs"),
        (
            "noun,condition,,verb,item",
            {},
            "holds numbers, not words; name the nouns' column with “Noun”",
        ),
        ("item,given,condition,verb,noun", {}, "headed by a role"),
        ("item,condition,,verb,noun", {"expect": "fine > poor"}, "“Expected order”"),
        (
            "item,condition,,verb,noun",
            {"min_difference": "a bit"},
            "“Least difference” is a number",
        ),
    ],
)
def test_a_fault_is_told_in_the_pages_words_and_keeps_the_marks(client, uses, options, advice):
    page = client.post("/study", data=form(EVENTS, uses, model="kitchen", check=1, **options))
    assert page.status_code == 400 and advice in alert(page)
    assert not re.search(r"--\w|\w=", alert(page))
    assert re.findall(r'value="(\w+)" selected', page.text)[:-1] == list(
        filter(None, uses.split(","))
    )


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b"PK\x03\x04 broken", "not a sound xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "save it as xlsx or CSV"),
        (LONG.encode(), "add a first row that names the columns"),
        (b"item,condition,sentence\n", "a header and no rows"),
        (b"item,condition,sentence\n1,a,Yes, he ate.\n1,b,He ran.\n", "line 2"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(client, data, advice):
    page = client.post("/study", data={"table": (io.BytesIO(data), "me/mine.csv")})
    assert alert(page).startswith("mine.csv") and advice in alert(page)
