"""What WordNet says of each noun, and PropBank's frame files of each verb."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

import pyarrow.parquet as pq
import torch
from lemminflect import getAllLemmas
from torch import Tensor

from sddm.data import DATA
from sddm.label.builtin.lemmas import Rule, lemma
from sddm.lexicon.kinds import known_nouns
from sddm.lexicon.roles import propbank_label

FIRST_FILE, FILES = 3, 26  # WordNet's lexicographer files of nouns: artifact, person, location…
LEAST_VERBS = 8  # that share a feature, for it to be learnt
MOST_FEATURES = 48
_ENDINGS = {"ed": "VBD", "ing": "VBG", "s": "VBZ"}


def noun_classes(words: list[str], rules: Mapping[str, Rule]) -> Tensor:
    """For each word, the root of the share of its senses in each lexicographer file."""
    senses = defaultdict(list)
    for row in pq.read_table(DATA / "wordnet_nouns.parquet", columns=["noun", "top"]).to_pylist():
        senses[row["noun"].removesuffix("-n")].append(row["top"] - FIRST_FILE)
    counts = torch.zeros(len(words), FILES)
    found = [
        (row, file)
        for row, word in enumerate(words)
        for file in senses[lemma(word, "NNS", rules)] or senses[word]
    ]
    counts.index_put_(tuple(torch.tensor(found).view(-1, 2).T), torch.tensor(1.0), accumulate=True)
    return (counts / counts.sum(1, keepdim=True).clamp(min=1)).sqrt()


def verb_rolesets(frames: Iterable[Element]) -> dict[str, list[Element]]:
    """Each verb's rolesets, its own first and in their order; then those with a particle."""
    found = defaultdict(list)
    for roleset in (roleset for file in frames for roleset in file.iter("roleset")):
        for alias in roleset.iterfind("aliases/alias[@pos='v']"):
            verb, *particles = re.split("[_ ]", (alias.text or "").lower())
            number = roleset.get("id", "").rpartition(".")[2]
            found[verb].append(((bool(particles), number), roleset))
    return {verb: [r for _, r in sorted(own, key=lambda p: p[0])] for verb, own in found.items()}


def verbs_by_frame(rolesets: Mapping[str, list[Element]]) -> dict[str, list[str]]:
    """Transitive verbs: those that number a recipient, plain ones that number at most a tool, and
    those that are also common nouns."""
    found: dict[str, list[str]] = {"addressing": [], "plain": [], "nounlike": []}
    for verb, (first, *_) in sorted(rolesets.items()):
        if not (verb.isalpha() and getAllLemmas(verb, "VERB")):
            continue
        labels = {f"ARG{role.get('n')}" for role in first.iterfind("roles/role")}
        if labels - {propbank_label("instrument", verb)} == {"ARG0", "ARG1"}:
            found["plain"].append(verb)
        elif labels >= {"ARG0", "ARG1", propbank_label("recipient", verb)}:
            found["addressing"].append(verb)
        if labels >= {"ARG0", "ARG1"} and (noun := known_nouns().get(verb)) and noun.ordinary:
            found["nounlike"].append(verb)
    return found


def verb_classes(
    words: list[str], rules: Mapping[str, Rule], rolesets: Mapping[str, list[Element]]
) -> tuple[Tensor, Tensor]:
    """Each word's row, and each row's features, padded with 0. Forms of one verb share a row."""
    described = {verb: list(dict.fromkeys(_features(own))) for verb, own in rolesets.items()}
    counts = Counter(feature for features in described.values() for feature in features)
    rows: dict[tuple[str, ...], int] = {(): 0}
    by_word = []
    for word in words:
        guesses = [lemma(word, tag, rules) for end, tag in _ENDINGS.items() if word.endswith(end)]
        verbs = getAllLemmas(word, "VERB").get("VERB") or [*guesses, word]
        known = tuple(sorted(described.keys() & set(verbs))) if word else ()
        by_word.append(rows.setdefault(known, len(rows)))
    numbers: dict[str, int] = {}
    bags = torch.zeros(len(rows), MOST_FEATURES, dtype=torch.long)
    for verbs, row in rows.items():
        shared = [f for verb in verbs for f in described[verb] if counts[f] >= LEAST_VERBS]
        features = list(dict.fromkeys([*verbs, *shared]))[:MOST_FEATURES]
        bag = [numbers.setdefault(feature, len(numbers) + 1) for feature in features]
        bags[row, : len(bag)] = torch.tensor(bag)
    return torch.tensor(by_word), bags


def _features(rolesets: list[Element]) -> Iterator[str]:
    """The first roleset's roles by function, description and VerbNet's names; then the others'."""
    first = rolesets[0].findall("roles/role")
    yield "roles " + "".join(role.get("n", "") for role in first)
    for role in first:
        number = role.get("n")
        yield f"first {number} {role.get('f', '').upper()}"
        for link in role.iterfind("rolelinks/rolelink[@resource='VerbNet']"):
            yield f"first {number} {(link.text or '').lower()}"
            yield "class " + link.get("class", "").partition("-")[2].partition(".")[0]
        if number not in ("0", "1"):
            for word in re.findall("[a-z]+", role.get("descr", "").lower())[:4]:
                yield f"described {number} {word}"
    for roleset in rolesets:
        for role in roleset.iterfind("roles/role"):
            yield f"any {role.get('n')} {role.get('f', '').upper()}"
