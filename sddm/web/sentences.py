"""The screen Sentences, and the two parts of it that come when they are asked for."""

from flask import request
from flask.typing import ResponseReturnValue

from sddm.api import SddmError, with_progress
from sddm.api.showing import word_panels
from sddm.web.asking import Call, chosen_model
from sddm.web.pages import render

MAX_SENTENCES, MAX_CHARACTERS, MAX_LINE = 100, 20_000, 1000
_TOO_MANY = (
    f"This screen takes {MAX_SENTENCES} sentences and {MAX_CHARACTERS:,} characters at a time. "
    "Paste fewer, or put them in a table and use Study."
)


def sentences() -> ResponseReturnValue:
    model, text = chosen_model(), request.args.get("text", "")
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    fault = _too_much(lines)
    asked = with_progress([] if fault else lines, "rating", "sentence")
    answers = [Call(model, "read", line).attempt() for line in asked]
    values = {"text": text, "answers": answers, "fault": fault, "most": MAX_SENTENCES}
    page = render("sentences.html", model=model, limit=MAX_CHARACTERS, too_many=_TOO_MANY, **values)
    return page, 400 if fault else 200


def course() -> str:
    model, sentence = chosen_model(), _sentence()
    answer = Call(model, "words", [sentence]).run()
    rows = [row for row in answer.value.to_pylist() if row["position"]]
    words, panels = word_panels(rows)
    values = {"answer": answer, "rows": rows, "words": words, "panels": panels}
    return render("word_by_word.html", model=model, sentence=sentence, **values)


def nouns() -> str:
    model, sentence, noun = chosen_model(), _sentence(), request.args.get("noun", "")
    occurrence = request.args.get("occurrence", type=int)
    answer = Call(model, "alternatives", sentence, noun, occurrence=occurrence).run()
    return render("nouns.html", model=model, sentence=sentence, answer=answer)


def _sentence() -> str:
    sentence = request.args.get("text", "").strip()
    if fault := _too_much([sentence]) if sentence else "there is no sentence in this address":
        raise SddmError(fault)
    return sentence


def _too_much(lines: list[str]) -> str | None:
    if len(lines) > MAX_SENTENCES or sum(map(len, lines)) > MAX_CHARACTERS:
        return _TOO_MANY
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            return (
                f"Sentence {number} has over {MAX_LINE:,} characters. "
                "Put each sentence on a line of its own."
            )
    return None
