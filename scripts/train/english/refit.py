"""Fit again how context moves a built model's fits, and what rests on that.

    python -m scripts.train.english.refit sddm/data/english work/english --sentences FILE

The factors stay as they are, so no corpus is needed. The rater's mix and english-large's head rest
on these fits too; docs/rebuilding.md has their commands.
"""

import argparse
import json
from pathlib import Path

from scripts.train.english import calibration, rated
from scripts.train.english.context import add_gates, opened
from scripts.train.english.parts import add_files, curve_files, large_files
from sddm.models.factors.scale import read_curves
from sddm.models.language import scorer as large
from sddm.models.parts import SETTINGS
from sddm.store.folder import open_folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", type=Path, help="the model's folder, which is changed")
    parser.add_argument("work", type=Path, help="a folder for the language model's answers")
    parser.add_argument("--sentences", type=Path, help="rated from 1 to 7, to calibrate on")
    options = parser.parse_args()
    folder, events = options.model, rated.in_context()
    sentences = options.sentences and rated.sentences(options.sentences)
    add_gates(folder, events)
    english = opened(folder)
    add_files(folder, curve_files(calibration.curves(english, rated.alone(), events, sentences)))

    options.work.mkdir(parents=True, exist_ok=True)
    ask = calibration.KeptAnswers(options.work / "asked.json")
    alone = json.loads((folder / large.FOLDER / SETTINGS).read_bytes())["alone"]
    weights = calibration.large_weights(opened(folder), None, events, ask)
    add_files(folder, large_files({"alone": alone} | weights))
    stored = read_curves(open_folder(folder), large.RATINGS)
    curves = {kind: stored[kind] for kind in ("alone", "sentence")}
    curves |= calibration.context_curves(calibration.larger(folder, ask), events)
    add_files(folder, curve_files(curves, large.RATINGS))


if __name__ == "__main__":
    main()
