"""How well does a noun fit a role of a verb?

>>> import sddm
>>> model = sddm.load("english")
>>> model.fit("cut", "instrument", "knife").value > model.fit("cut", "instrument", "cloud").value
True
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

from sddm.core.errors import SddmError

if TYPE_CHECKING:
    from sddm.api.building import Summary, build
    from sddm.api.model import Explanation, Fit, Model, Sketch, load
    from sddm.api.results import (
        Alternatives,
        Check,
        Citation,
        Evaluation,
        FillerMap,
        Matches,
        Matrix,
    )
    from sddm.api.study import lists, revise
    from sddm.api.text import Sentence, label

__all__ = [
    "Alternatives",
    "Check",
    "Citation",
    "Evaluation",
    "Explanation",
    "FillerMap",
    "Fit",
    "Matches",
    "Matrix",
    "Model",
    "SddmError",
    "Sentence",
    "Sketch",
    "Summary",
    "build",
    "label",
    "lists",
    "load",
    "revise",
]
_HOMES = {
    "build": "building",
    "Summary": "building",
    "Sentence": "text",
    "lists": "study",
    "revise": "study",
}

# ONNX Runtime's official builds report to Microsoft, unless this is set before they are loaded.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    # Every command and every Spark worker imports this package, and most need none of these.
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version(__name__)
    if name in __all__:
        # In conda, numpy brings the C++ runtime that its PyTorch needs; PyArrow's wheel, if it came
        # first, would load the system's older one.
        importlib.import_module("numpy")
        if name == "label":
            return importlib.import_module("sddm.label")
        found = getattr(
            importlib.import_module(f"sddm.api.{_HOMES.get(name, 'model')}"), name, None
        )
        return found or getattr(importlib.import_module("sddm.api.results"), name)
    raise AttributeError(f"module 'sddm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
