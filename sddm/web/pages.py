"""Filling a screen's template."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

import jinja2
from flask import request

from sddm.api import showing
from sddm.web import wording
from sddm.web.asking import open_models


def address(path: str, **parameters: Any) -> str:
    """Without those that are empty."""
    query = urlencode({name: value for name, value in parameters.items() if value})
    return f"{path}?{query}" if query else path


def render(template: str, **values: Any) -> str:
    models = open_models()
    model = models.get(request.args.get("model", "")) or next(iter(models.values()))
    return _environment().get_template(template).render({"models": models, "model": model} | values)


@cache
def _environment() -> jinja2.Environment:
    found = showing.environment("sddm.web")
    found.globals |= {"address": address, "LABELS": wording.LABELS, "MEANINGS": wording.MEANINGS}
    found.globals |= {"marked": showing.marked, "labels": showing.labels}
    found.tests |= {"noun": showing.is_noun, "verb": showing.is_verb}
    found.filters |= {
        "role": wording.role_name,
        "word": wording.plain_word,
        "forms": wording.forms_in,
        "sentence": wording.as_sentence,
    }
    return found
