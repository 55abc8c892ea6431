"""The whole job on a small model-written sample, and some questions to the model that it gives."""

import shutil
import tempfile
from pathlib import Path

from sddm.api.model import Model, load
from sddm.core.errors import SddmError
from sddm.data import DATA
from sddm.lexicon.words import bare
from sddm.run import pipeline
from sddm.run.config import load_config
from sddm.run.summary import columns
from sddm.spark.session import Session

FILES = [DATA / "demo" / name for name in ("demo.toml", "sample.txt")]
SLOTS = [("drink", "patient"), ("drive", "patient"), ("arrest", "agent"), ("arrest", "patient")]
# The sample has none of these nouns in this role of this verb. The first of each pair suits it.
PAIRS = [
    ("eat", "patient", "tomato", "bicycle"),
    ("read", "patient", "magazine", "onion"),
    ("arrest", "patient", "suspect", "soup"),
    ("cook", "agent", "chef", "truck"),
]


def demo(output: Path | None) -> str:
    """Build the model in `output`, or in a folder that is then removed, and describe it."""
    if output and output.exists() and any(output.iterdir()):
        raise SddmError(f"{output} is not empty; give a new folder")
    with tempfile.TemporaryDirectory() as scratch, Session("local[1]") as session:
        folder = output or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for file in FILES:
            shutil.copyfile(file, folder / file.name)
        summary = pipeline.run(load_config(folder / "demo.toml"), session)
        answers = _answers(load(summary.models[0]["path"]))
    if output:
        advice = f"For your own text, edit {output / 'demo.toml'} and give it to `sddm run`."
    else:
        advice = "`sddm demo --output FOLDER` keeps this model, and a configuration to start from."
    return "\n\n".join([summary.to_text(places=bool(output)), answers, advice])


def _answers(model: Model) -> str:
    fillers = [
        (verb, role, ", ".join(bare(noun) for noun, _ in model.fillers(verb, role, 5)))
        for verb, role in SLOTS
    ]
    fits = [
        (verb, role, noun, "-" if fit is None else f"{fit:.2f}")
        for verb, role, *nouns in PAIRS
        for noun in nouns
        for fit in [model.fit(verb, role, noun, percentile=False).value]
    ]
    return "\n\n".join(
        [
            columns([("Verb", "Role", "Typical fillers"), *fillers], 3),
            "Fit, from about 0 to 10, of nouns that the sample never has in that role:",
            columns([("Verb", "Role", "Noun", "Fit"), *fits], 3),
        ]
    )
