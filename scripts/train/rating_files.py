"""Rewrite other people's rated events and sentences as the CSV files that training reads.

    python scripts/train/rating_files.py CHECKOUTS DATA

CHECKOUTS holds the four repositories that docs/rebuilding.md lists, each under its own name.
"""

import argparse
import csv
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean

from sddm.evaluate.published import SETS, split_of

DTFIT = "transformers_thematic_fit/datasets/DTFit/sentences"
AMOUYAL = "llm_pretesting/data/llm_pretest_data/brians_pretest_data.jsonl"
N400, OTHERS = "collateral-facilitation/stimuli", "Impossible_Features/data"
# Our reading of the experimenters' conditions. Ryskin's Synt is ungrammatical, and is left out.
PYLKKANEN = {"verb_coerced": 1, "verb_anomalous": 0, "verb_control": 1}
RYSKIN = {"Control": 1, "SemCrit": 0, "Sem": 0}

Row = dict[str, object]


def rows_of(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened, delimiter="," if file.suffix == ".csv" else "\t"))


def dtfit(file: Path, role: str) -> Iterator[Row]:
    for row in rows_of(file):
        own = {} if role == "patient" else {role: row[role.upper()]}
        yield {
            **{"verb": row["VERB"], "agent": row["SUBJECT"], "patient": row["OBJECT"], **own},
            **{"typical": row["typicality"], "rating": row["mean_rat"]},
            **{"split": split_of(row["VERB"]), "sentence": row["sentence"].replace(" .", ".")},
        }


def pretest(file: Path) -> Iterator[Row]:
    for item in map(json.loads, file.read_text("utf-8").splitlines()):
        sentence = item["sentence"].replace("%2C", ",")
        yield {"sentence": sentence, "rating": round(mean(item["human_results"]), 3)}


def conditions(checkouts: Path) -> Iterator[Row]:
    def row(*cells: object) -> Row:
        return dict(zip(("set", "item", "condition", "plausible", "sentence"), cells, strict=True))

    for name, codes in (("pyl2007", PYLKKANEN), ("ryskin2021", RYSKIN)):
        for item in rows_of(checkouts / OTHERS / f"{name}.csv"):
            rest = f" {item['rest']}" if "rest" in item else "."
            for condition, code in codes.items():
                sentence = f"{item['prefix']} {item[condition]}{rest}"
                yield row(name, item["item_id"], condition, code, sentence)
    for item in rows_of(checkouts / N400 / "delong_2019.tsv"):
        number, condition = item["Frame"].removeprefix("Frame"), item["Condition"]
        yield row("delong2019", number, condition, int(condition == "pred"), item["FullSentence"])


def ito(file: Path) -> Iterator[Row]:
    """The odd-numbered items."""
    for row in rows_of(file):
        if (item := int(row["SentenceFrame"].removeprefix("frame"))) % 2:
            about = {"item": item, "condition": row["Condition"]}
            yield {**about, "sentence": row["Sentence"], "rating": float(row["Plausibility"])}


def tables(checkouts: Path) -> Iterator[tuple[str, Iterable[Row]]]:
    for name, known in SETS.items():
        if name.startswith("dtfit-"):
            yield f"events/{name}.csv", dtfit(checkouts / DTFIT / known.file, str(known.target))
    yield "events/pretest-sentences.csv", pretest(checkouts / AMOUYAL)
    yield "sentences/conditions.csv", conditions(checkouts)
    yield "sentences/ito-test.csv", ito(checkouts / N400 / "ito_2016.tsv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("data", type=Path, help="the folder to write")
    options = parser.parse_args()
    try:
        found = {name: list(rows) for name, rows in tables(options.checkouts)}
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is not there")
    for name, rows in found.items():
        (file := options.data / name).parent.mkdir(parents=True, exist_ok=True)
        with file.open("w", encoding="utf-8", newline="") as opened:
            writer = csv.DictWriter(opened, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
        print(f"{file}: {len(rows):,} rows")


if __name__ == "__main__":
    main()
