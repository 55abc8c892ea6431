"""Train the rater, and put it in a model that has a scale of ratings.

    pip install -e ".[train]"
    python -m scripts.train.rater sddm/data/english work/rater --data DATA

It takes about an hour on one core. Each step is kept in the work folder, and is not done again.
docs/rater.md describes the method, and docs/rebuilding.md the files that DATA must hold.
"""

import argparse
from dataclasses import asdict
from pathlib import Path

from transformers import AutoModel, AutoTokenizer

from scripts.train.english.parts import add_files, settings_file
from scripts.train.rater import calibration
from scripts.train.rater.recipe import network_files
from sddm.models.factors.scale import Curve
from sddm.models.load import load
from sddm.models.rater.mix import FOLDER, VERSION, Mix
from sddm.models.rater.network import GRAPH, TOKENIZER

ENCODER, REVISION = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"


def install(model: Path, files: dict[str, bytes], mix: Mix, curve: Curve) -> None:
    own = {f"{FOLDER}/{name}": data for name, data in files.items()}
    own |= settings_file(FOLDER, VERSION, {"mix": asdict(mix), "curve": asdict(curve)})
    add_files(model, own, {"rater": f"{ENCODER} at {REVISION}"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", type=Path, help="the model's folder, which is changed")
    parser.add_argument("work", type=Path, help="a folder for the steps")
    parser.add_argument("--data", type=Path, required=True, help="the development data's folder")
    options = parser.parse_args()
    work, items = options.work, calibration.development(options.data) + calibration.model_rated()
    work.mkdir(parents=True, exist_ok=True)
    if not (work / TOKENIZER).exists():
        encoder = AutoModel.from_pretrained(ENCODER, revision=REVISION, add_pooling_layer=False)
        tokenizer = AutoTokenizer.from_pretrained(ENCODER, revision=REVISION).backend_tokenizer
        for name, data in network_files(encoder, tokenizer, work).items():
            (work / name).write_bytes(data)
    files = {name: (work / name).read_bytes() for name in (GRAPH, TOKENIZER)}
    install(options.model, files, Mix(0, 0, 0, 1), Curve([0, 10], [1, 7], [1, 1], [7, 7]))
    parts = calibration.parts_of(load(options.model), items)
    install(options.model, files, *calibration.calibrate(items, parts))


if __name__ == "__main__":
    main()
