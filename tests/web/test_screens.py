"""Each screen in a browser, against `sddm serve` and the real english."""

import csv
import http.server
import json
import threading
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import openpyxl
import pytest

import sddm
from tests.web.samples import MARKUP, by_command, by_python

CUT = "The chef cut the bread with a spoon."
EXAMPLE = (files("sddm.web") / "static/example.csv").read_text()


def settle(page):
    page.wait_for_selector("body:not([aria-busy])")


def after(page, action, *arguments):
    """Do what replaces the screen, and wait until it has."""
    old = page.query_selector("#screen")
    action(*arguments)
    old.wait_for_element_state("hidden")


def tab_to(page, selector):
    for _ in range(60):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"the Tab key does not reach {selector}")


def check_usable(page):
    """Nothing is wider than a tablet or a laptop, each control has a name, and no id is shared."""
    for width in (768, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    unnamed = """controls => controls.filter(one => one.checkVisibility() && !(one.ariaLabel
        || one.labels?.length || (one.matches("a, button") && one.textContent.trim())))
        .map(one => one.outerHTML)"""
    assert page.locator("a, button, input, select, textarea").evaluate_all(unnamed) == []
    ids = page.locator("[id]").evaluate_all("all => all.map(one => one.id)")
    assert len(ids) == len(set(ids))


def test_sentences_by_keyboard_alone(page, english):
    page.goto("/")
    check_usable(page)
    tab_to(page, "#text")
    page.keyboard.insert_text(f"{CUT}\n\n{MARKUP} What a $day's `work`!")
    after(page, page.keyboard.press, "Control+Enter")
    first, second = page.locator(".sentence").all()
    fit = english.read(CUT).fit
    figures = (f"{x:.1f}" for x in (fit.predicted_rating, fit.predicted_low, fit.predicted_high))
    expected = "{} of 7 80% interval {} to {}".format(*figures)
    assert first.locator(".rating p").inner_text().split() == expected.split()
    roles = [text.split()[0] for text in first.locator(".piece small").all_inner_texts()]
    assert roles == ["agent", "verb", "patient", "instrument"]
    assert first.locator(".head").all_inner_texts() == ["chef", "bread", "spoon"]
    assert page.locator("img").count() == 0
    odd = json.loads(by_command(second.locator(".repeat .command").text_content() + " --json"))
    assert odd[0]["sentence"] == f"{MARKUP} What a $day's `work`!"

    first.locator(".course").wait_for()
    ratings = english.words([CUT])["predicted_rating"].to_pylist()
    points = first.locator(".course figure").first.locator("circle title").all_text_contents()
    assert [point.split()[-1] for point in points] == [f"{x:.2f}" for x in ratings if x]

    tab_to(page, ".instrument a")
    page.keyboard.press("Enter")
    first.locator(".nouns").wait_for()
    found = by_python(first.locator(".nouns .python").text_content())
    for side in ("better", "worse"):
        nouns = [one.noun for one in getattr(found, side)]
        assert first.locator(f".{side} a").all_inner_texts() == nouns
    check_usable(page)
    tab_to(page, ".better a")
    after(page, page.keyboard.press, "Enter")
    assert page.input_value("#text").split("\n")[:2] == [CUT, found.better[0].sentence]
    page.goto(page.url)
    assert page.locator(".sentence").count() == 3


def test_words_with_context_evidence_and_a_bookmark(page, english):
    page.goto("/words")
    check_usable(page)
    page.fill("#word", "checked")
    after(page, page.keyboard.press, "Enter")
    top = english.sketch("check-v", 8).roles[0].words
    assert page.locator(".roles .card").first.locator("td").all_inner_texts() == [
        f"{one.count:,}" for one in top
    ]
    after(page, page.click, "#role-patient")
    alone = page.locator(".map text").all_text_contents()
    page.fill("#given-agent", "mechanic")
    after(page, page.keyboard.press, "Enter")
    given = {"agent": "mechanic"}
    best = [
        noun[:-2].replace("_", " ")
        for noun, _ in english.fillers("check", "patient", 36, given=given)
    ]
    assert page.locator(".map text").all_text_contents() == best != alone
    boxes = page.locator(".map rect").evaluate_all("all => all.map(r => r.getBoundingClientRect())")
    for place, a in enumerate(boxes):
        for b in boxes[:place]:
            assert (
                max(
                    a["left"] - b["right"],
                    b["left"] - a["right"],
                    a["top"] - b["bottom"],
                    b["top"] - a["bottom"],
                )
                > 0
            )

    tab_to(page, ".map a:nth-of-type(3)")
    after(page, page.keyboard.press, "Enter")
    assert page.evaluate("document.activeElement.matches('.map a[aria-current]')")
    evidence, fit = (
        page.inner_text("#evidence"),
        english.fit("check", "patient", best[2], given=given),
    )
    assert evidence.startswith(best[2]) and f"{fit.value:.2f}" in evidence
    assert "comes without its corpus's sentences" in evidence
    repeated = json.loads(by_command(page.text_content("#evidence .command") + " --json"))
    assert repeated["fit"] == fit.value
    check_usable(page)
    bookmark = page.url
    after(page, page.go_back)
    assert page.inner_text("#evidence").startswith(best[0])
    page.goto(bookmark)
    assert page.inner_text("#evidence") == evidence


def test_two_models_side_by_side_with_the_corpus_sentences(page, english, kitchen):
    page.goto("/words?word=saw-n&role=instrument&model=kitchen")
    assert page.inner_text("#verbs [aria-current]").startswith("cut")
    assert page.locator(".quotes mark").all_inner_texts() == ["Cut", "saws"]
    assert page.inner_text(".quotes") == f"Cut it with saws {MARKUP}\n<b>.txt, line 7"
    page.fill("#word", "cut")
    page.select_option("#choose-against", "english")
    after(page, page.click, "#look-up")
    left, right = (one.bounding_box() for one in page.locator(".map").all())
    assert left["x"] + left["width"] < right["x"] and left["y"] == right["y"]
    differences = sddm.load(kitchen).sketch("cut-v", 8, against=english)
    assert (
        page.locator("#keyness .pair").count() == sum(len(r.words) for r in differences.roles) > 0
    )
    assert by_python(page.text_content("#keyness .python")).roles == differences.roles
    check_usable(page)


def drop(page, name, bytes_or_size):
    dropped = page.evaluate_handle(
        """([name, bytes]) => {
          const dropped = new DataTransfer();
          dropped.items.add(new File([new Uint8Array(bytes)], name));
          return dropped;
        }""",
        [name, bytes_or_size],
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})


def download(page, what):
    with page.expect_download() as started:
        page.click(f"#get-{what}")
    started.value.save_as(path := Path("got", started.value.suggested_filename))
    return path


def cells(path):
    return list(openpyxl.load_workbook(path).active.values)


def test_a_study_from_a_dropped_workbook_to_its_downloads(
    page, english, server, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    book, name = openpyxl.Workbook(), "-Ann's stimuli"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Exp 1")
    sheet.append(["Set", "Type", "Stimulus", "Noun", "Remark"])
    for number, *row in list(csv.reader(EXAMPLE.splitlines()))[5:13]:
        sheet.append([int(number), *row, MARKUP])
    sheet["E2"], sheet["E2"].data_type = "=1+1", "s"
    book.save(f"{name}.xlsx")

    page.goto("/study")
    check_usable(page)
    drop(page, "big.csv", 5_000_001)
    assert "over the limit of 5 MB" in page.inner_text("#trouble")
    after(page, drop, page, f"{name}.xlsx", list(Path(f"{name}.xlsx").read_bytes()))
    assert page.is_hidden("#trouble")
    marks = page.locator("#preview select").evaluate_all("all => all.map(one => one.value)")
    assert marks == ["item", "condition", "sentence", "target", ""]
    assert page.input_value("#sheet") == "Exp 1" and MARKUP in page.inner_text("#preview")
    check_usable(page)
    page.select_option("#use-1", "")
    after(page, page.click, "#check")
    assert page.evaluate("document.activeElement.textContent").startswith(
        "Mark one column as “Item”"
    )
    page.select_option("#use-1", "item")
    after(page, page.click, "#check")

    layout = {"sentence_column": "Stimulus", "target_column": "Noun"}
    before = english.check(f"{name}.xlsx", "Set", "Type", sheet="Exp 1", **layout)
    (flagged,) = (one for one in before.flagged if one.item == "4")  # the tulips that were watered
    assert page.inner_text("#verdict") == before.verdict
    assert page.locator("#plot .item").count() == 4
    assert page.locator("#plot .flagged").count() == len(before.flagged)
    after(page, page.click, "#to-words")  # the study waits while a word is looked up
    after(page, page.click, "#to-study")
    new = flagged.replacements[0].noun
    after(page, page.click, f"[name=take]:has-text('{new}')")
    assert page.inner_text(".changes li span") == f"Item 4: tulips is now {new} passes"
    assert page.locator("#plot .flagged").count() == len(before.flagged) - 1
    assert before.verdict in page.inner_text("#verdict span")
    check_usable(page)

    def repeat(what, kind):
        return page.text_content(f"#repeat-{what} .{kind}")

    got = {
        what: download(page, what) for what in ("revised", "scored", "lists", "report", "methods")
    }
    by_python(repeat("revised", "python"))
    assert cells(got["revised"]) == cells(f"{name}-revised.xlsx")
    assert cells(got["revised"])[4][2:4] == (f"The gardener watered the {new}.", new)
    for what in ("scored", "lists", "report"):
        by_command(repeat(what, "command"))
    assert cells(got["scored"]) == cells(f"{name}-scored.xlsx")
    assert openpyxl.load_workbook(got["scored"]).active["E2"].data_type == "s"
    assert got["lists"].read_bytes() == Path(f"{name}-lists.csv").read_bytes()
    assert ",'=1+1" in got["lists"].read_text()
    report = Path(f"{name}-check.html").read_text("utf-8")
    assert got["report"].read_text("utf-8") == report.replace("--expect", "“Expected order”")
    assert page.inner_text("#verdict b") in report
    assert got["methods"].read_text("utf-8") == by_command(repeat("methods", "command"))

    after(page, page.click, "[name=undo]")
    assert page.inner_text("#verdict b") == before.verdict
    after(page, page.click, "text=Another file")
    after(page, page.set_input_files, "#table", got["lists"])
    assert page.inner_text("h1") == got["lists"].name
    assert list(server.temporary.iterdir()) == []


def test_long_work_shows_its_progress_and_can_be_stopped(page):
    page.goto("/sentences")
    page.fill("#text", "\n".join(f"The cook counted {n} spoons." for n in range(100)))
    with page.expect_request("**/sentences?*") as asked:
        page.click("#rate")
    page.wait_for_selector("#doing:has-text('of 100')")
    assert 0 <= page.evaluate("document.querySelector('#working progress').position") < 1
    page.click("#working button")
    settle(page)
    job, seen = asked.value.headers["x-job"], []
    while state := page.request.get(f"/progress/{job}").json():
        seen.append(state["done"])
    assert max(seen, default=0) < 99 and page.locator(".sentence").count() == 0
    assert page.input_value("#text").count("\n") == 99


def test_another_site_gets_no_answer_but_its_link_can_be_followed(browser, server):
    link = f"{server.address}/sentences?text={quote(CUT)}"
    body = f"""<a href="{link}">a</a><form method=post action="{server.address}/study">
        <button name=example value=1>b</button></form>"""

    class Wiki(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{body}".encode())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Wiki) as wiki:
        threading.Thread(target=wiki.serve_forever, args=[0.05], daemon=True).start()
        page = browser.new_page()
        for control in ("button", "a"):
            page.goto(f"http://127.0.0.1:{wiki.server_port}/")
            with page.expect_navigation() as answer:
                page.click(control)
            assert answer.value.status == 403
        wiki.shutdown()
    page.click("text=Open it myself")
    page.wait_for_selector(".sentence")
    page.close()
