"""The screen Study. The server keeps nothing: each step's form brings the table back."""

import base64
import io
import json
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

from flask import Response, abort, request, send_file
from flask.typing import ResponseReturnValue

from sddm.api import SddmError
from sddm.api.showing import ROLES, CheckView, HeldFile, KeptModel, Preview, Use, preview
from sddm.web.asking import Answer, Call, Written, chosen_model
from sddm.web.columns import Marks
from sddm.web.pages import render
from sddm.web.wording import USES, as_sentence

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 5_000_000, 5000, 200
TOO_LARGE = (
    f"The file is over the limit of {MAX_BYTES // 10**6} MB. "
    "Save the stimuli by themselves in a new file, and choose that."
)
DOWNLOADS = ("scored", "lists", "report", "methods", "revised")
EXAMPLE = "example.csv"
OPTIONS = ("role", "expect", "min_difference", "missing")
ENCODINGS = ("utf-8", "windows-1252", "mac-roman", "windows-1250", "utf-16")

Change = tuple[str, str, str]  # an item, its noun, and the one that replaces it


@dataclass
class Study:
    """What the form says."""

    model: KeptModel
    file: HeldFile
    table: Preview
    encoding: str
    uses: list[Use | None]
    changes: list[Change]

    def calls(self) -> tuple[Answer | None, dict[str, Call]]:
        """The revised table if there is one, and the calls, which then name that."""
        file, marks = self.file, Marks(self.table.columns, self.uses)
        role, revised = request.form.get("role", ""), None
        how: dict[str, Any] = {"sheet": self.table.sheet, "encoding": self.encoding}
        stem, suffix = PurePosixPath(file.name).stem, "xlsx" if self.table.is_workbook else "csv"
        if (wide := bool(marks.of(Use.VERSION))) or self.changes:
            keywords = marks.design | marks.stimuli(role) | how | {"wide": wide or None}
            output = Written(f"{stem}-revised.{suffix}")
            revised = Call(
                None, "revise", file, **keywords, replace=self.changes, output=output
            ).run()
            file, how = revised.value, {}
            role = role or next((c.role for c in marks.of(Use.VERSION) if c.role), None) or ""
            marks = marks.after_revising(preview(file).columns)
        stimuli = marks.stimuli(role) | how
        checked = marks.design | stimuli | marks.judging(request.form)
        model, scored = self.model, Written(f"{stem}-scored.{suffix}")
        return revised, {
            "check": Call(model, "check", file, **checked),
            "scored": Call(model, "score", file, **stimuli, output=scored),
            "lists": Call(
                None, "lists", file, **marks.design | how, output=Written(f"{stem}-lists.csv")
            ),
            "report": Call(model, "check", file, **checked, report=Written(f"{stem}-check.html")),
            "methods": Call(model, "cite"),
        }

    def page(self, template: str, **values: Any) -> str:
        return render(
            template,
            model=self.model,
            study=self,
            data=base64.b64encode(self.file.data).decode(),
            options={name: request.form.get(name, "") for name in OPTIONS},
            **values,
        )

    def columns_page(self, fault: str | None = None) -> ResponseReturnValue:
        choices = {"USES": USES, "ROLES": ROLES, "ENCODINGS": ENCODINGS}
        return self.page("columns.html", fault=fault, **choices), 400 if fault else 200


def start(fault: str | None = None) -> ResponseReturnValue:
    limits = {"most_bytes": MAX_BYTES, "most_rows": MAX_ROWS, "too_large": TOO_LARGE}
    return render("study.html", model=chosen_model(), fault=fault, **limits), 400 if fault else 200


def step() -> ResponseReturnValue:
    form, file = request.form, None
    try:
        study = _study(file := _file(), is_marked="uses" in form and "reread" not in form)
    except SddmError as error:
        if file and "reread" in form:  # it was read before another sheet or encoding was chosen
            return _study(file, is_marked=False, as_asked=False).columns_page(str(error))
        return start(str(error))
    if "take" in form:
        study.changes += _changes(form["take"])
    elif (place := form.get("undo", -1, type=int)) in range(len(study.changes)):
        # An item's later changes may replace the very noun that this one put in.
        item = study.changes[place][0]
        study.changes[place:] = [change for change in study.changes[place:] if change[0] != item]
    elif "check" not in form:
        return study.columns_page()
    try:
        revised, calls = study.calls()
        result = calls["check"].run().value
    except SddmError as error:
        return study.columns_page(str(error))
    return study.page(
        "checked.html",
        result=result,
        view=CheckView(result),
        revised=revised,
        calls=calls,
        methods=calls["methods"].attempt(),
        before="check" not in form and form.get("verdict"),
    )


def download(what: str) -> Response:
    revised, calls = _study(_file(), is_marked=True).calls()
    answer = (revised or abort(404)) if what == "revised" else calls[what].run()
    file = answer.value
    if what == "methods":
        file = HeldFile("methods.txt", file.to_text().encode())
    response = send_file(io.BytesIO(file.data), as_attachment=True, download_name=file.name)
    # The check's notes are on the screen already.
    notes = answer.notes if what in ("scored", "lists") else []
    told = {"name": file.name, "notes": [as_sentence(note[:500]) for note in notes[-12:]]}
    response.headers.update({"X-Download": json.dumps(told), "Cache-Control": "no-store"})
    return response


def _file() -> HeldFile:
    if "example" in request.form:
        return HeldFile(EXAMPLE, (files("sddm.web") / "static" / EXAMPLE).read_bytes())
    if upload := request.files.get("table"):
        name, data = upload.filename or "", upload.read()
    elif "data" in request.form:
        try:
            name, data = request.form["name"], base64.b64decode(request.form["data"])
        except ValueError:
            abort(400)
    else:
        raise SddmError("choose a file first")
    if len(data) > MAX_BYTES:
        raise SddmError(TOO_LARGE)
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1]))
    return HeldFile(name.strip() or "table", data)


def _study(file: HeldFile, is_marked: bool, as_asked: bool = True) -> Study:
    form = request.form
    sheet, encoding = (form.get(name, "") * as_asked for name in ("sheet", "encoding"))
    table = preview(file, sheet or None, encoding or None)
    if table.rows > MAX_ROWS or len(table.columns) > MAX_COLUMNS:
        raise SddmError(
            f"{file.name} has {table.rows:,} rows and {len(table.columns):,} columns, and this "
            f"page takes {MAX_ROWS:,} and {MAX_COLUMNS}; divide it"
        )
    uses, changes = [column.guess for column in table.columns], []
    if is_marked:
        uses = [Use(name) if name in USES else None for name in form.getlist("uses")]
        changes = _changes(form.get("changes", "[]"))
    if len(uses) != len(table.columns):
        abort(400)
    return Study(chosen_model(), file, table, encoding, uses, changes)


def _changes(text: str) -> list[Change]:
    try:
        return [(str(item), str(old), str(new)) for item, old, new in json.loads(text)]
    except (TypeError, ValueError):
        abort(400)
