"""A small model with a corpus's sentences, and ways to read and to repeat what a page shows."""

import base64
import html
import io
import json
import re
import shlex

import pyarrow as pa
import pyarrow.parquet as pq

import sddm
from sddm.store import examples
from sddm.store.layout import bucket_name
from tests.store.kitchen import TRIPLES, run, store

MARKUP = '<img src=x onerror="alert(1)">'


def with_examples(folder):
    place = dict(zip(examples.SCHEMA.names, ["saw-n", "ARG3", "cut-v", 0, 0, 3, 0], strict=True))
    forms = ["Cut", "it", "with", "saws", MARKUP]
    tables = {
        examples.EXAMPLES: pa.Table.from_pylist([place], examples.SCHEMA),
        examples.SENTENCES: pa.table(
            {"id": [0], "file": ["<b>.txt"], "line": [7], "forms": [forms]}
        ),
    }
    files = {}
    for part, table in tables.items():
        pq.write_table(table, data := io.BytesIO())
        files[bucket_name(0, part)] = data.getvalue()
    store(folder, TRIPLES, tallies={"tokens": 1000}, extra_files=files)
    manifest = json.loads((folder / "_manifest.json").read_text())
    manifest["contents"] |= examples.record(1, 10)
    (folder / "_manifest.json").write_text(json.dumps(manifest))
    return folder


def by_command(line):
    program, *arguments = shlex.split(line)
    assert program == "sddm"
    return run(*arguments).stdout


def by_python(code):
    first, call = code.split("\n")
    assert first == "import sddm"
    return eval(call, {"sddm": sddm})


def shown(response, pattern):
    """The text of each match's group."""
    found = re.findall(pattern, response.text, re.DOTALL)
    return [html.unescape(re.sub("<[^>]*>", "", one)).strip() for one in found]


def alert(response):
    return " ".join(shown(response, r'<p class="alert"[^>]*>(.*?)</p>'))


def form(text, uses, name="study.csv", **more):
    data = text if isinstance(text, bytes) else text.encode()
    return {"name": name, "data": base64.b64encode(data).decode(), "uses": uses.split(","), **more}
