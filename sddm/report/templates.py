"""Filling a page's template, in which users' text stays text."""

from functools import cache
from importlib.metadata import version
from typing import Any

import jinja2

# After Okabe and Ito, so that colour-blind readers can tell them apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]


def hundredths(value: float, signed: bool = False) -> str:
    rounded = round(100 * value)
    return (f"{rounded:+}" if signed and rounded else str(rounded)).replace("-", "−")


def p_value(p: float | None) -> str:
    return "" if p is None else "p < .001" if p < 0.001 else f"p = {p:.3f}".replace("0.", ".")


@cache
def environment(*packages: str) -> jinja2.Environment:
    """For the templates in the folder `page` of the packages, which may use the reports' own."""
    loaders = [jinja2.PackageLoader(name, "page") for name in (*packages, "sddm.report")]
    found = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {"hundredths": hundredths, "p": p_value, "count": "{:,}".format}
    found.globals |= {"version": version("sddm"), "COLOURS": COLOURS}
    return found


def fill(template: str, **values: Any) -> bytes:
    return environment().get_template(template).render(values).encode()
