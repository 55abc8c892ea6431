"""A methods paragraph for a model. Each fact is from its manifest."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import PurePath
from textwrap import fill
from typing import Any

from sddm.count.roles import READER
from sddm.models.model import FitModel
from sddm.models.registry import scorer_maker
from sddm.models.tensor_model import with_tensor
from sddm.store.manifest import Manifest
from sddm.study.conditions import listed
from sddm.study.methods import norming_sentences
from sddm.study.references import References

_PROTOTYPE = "the cosine of its vector with the sum of the vectors of the role's 20 best fillers"
_COMPOSED = f"{_PROTOTYPE}, chosen by the {{}} of what the verb and the given nouns expect, after"
# What a noun's fit is by each scorer, and whose method that is.
_SCORERS = {
    "centroid": (_PROTOTYPE, "baroni2010"),
    "centroid-unit": (f"{_PROTOTYPE}, each scaled to length one", "baroni2010"),
    "ppmi": (f"{_PROTOTYPE}, in PPMI vectors of length one", "bullinaria2007"),
    "prototypes": ("its highest cosine with a cluster of the role's fillers", "greenberg2015"),
    "overlap": ("the weighted overlap of its top contexts with the prototype's", "santus2017"),
    "dense": ("its cosine with the role's fillers, in an SVD of PPMI vectors", "landauer1997"),
    "smoothed": ("its association with the role, spread over similar words", "erk2007"),
    "parcos": (
        "its mean cosine with the role's fillers, weighted by their counts, in PPMI vectors",
        "pado2007",
    ),
    "ecu": (_COMPOSED.format("sum") + " ECU", "lenci2011"),
    "ecu-product": (_COMPOSED.format("product") + " ECU", "lenci2011"),
    "sdm": (
        "the sum of its cosines with the given nouns and with the fillers that they call up, "
        "after the Structured Distributional Model",
        "chersoni2019",
    ),
    "best": (
        "a sum of its log count in the role and of its similarity to the role's fillers, with "
        "weights fitted to the ratings of SP-10K",
        "zhang2019",
    ),
    "count": ("how often it filled the role",),
    "frequency": ("how often it occurs in the corpus",),
}
_SMOOTHING = {
    "none": "no smoothing",
    "good-turing": "Good-Turing smoothing",
    "interpolated": "interpolated Good-Turing smoothing",
}
_SETS = {
    "sp10k": "SP-10K",
    "dtfit": "the development part of DTFit",
    "amouyal": "a plausibility pretest of sentences",
}
_CLUSTERING = {"ib": "Information Bottleneck", "id": "Information Distortion"}


@dataclass(frozen=True)
class Citation:
    methods: str
    matching: str | None  # a further sentence, for a study that used `check` or `match`
    bibtex: str

    def to_text(self) -> str:
        also = self.matching and f"[If you used check or match:] {self.matching}"
        paragraphs = (fill(p, 80, break_on_hyphens=False) for p in (self.methods, also) if p)
        return "\n\n".join([*paragraphs, self.bibtex])


def cite(model: FitModel, norms: Any = None) -> Citation:
    """`norms` is what a check by people's ratings found, or the file of its JSON."""
    refer, manifest, matching = References(), model.manifest, None
    edition = manifest.made_from.get("version")
    name = f'the model "{PurePath(model.name).name}"'
    opening = (
        f"Thematic fit was estimated with sddm {version('sddm')} (The sddm contributors, 2026), "
        f"using {f'version {edition} of ' if edition else ''}{name}."
    )
    if model.tensor:
        rest = [*_tensor(manifest, refer), *_scoring(model, refer)]
        matching = (
            f"Word frequencies are from wordfreq{refer('speer2022')}, on the Zipf scale"
            f"{refer('vanheuven2014')}, and the kinds of nouns from WordNet{refer('miller1995')}."
        )
    else:
        rest = list(_plausibility(manifest, refer))
    if model.language_model:
        rest.append(_surprisal(model.language_model.title, refer))
    normed = [] if norms is None else norming_sentences(norms)
    return Citation(" ".join([opening, *rest, *normed]), matching, refer.bibtex())


def _tensor(manifest: Manifest, refer: References) -> Iterator[str]:
    made, tallies = manifest.made_from, manifest.tallies
    if imported := made.get("imported"):
        yield (
            f"The model is a tensor of weighted word-link-word triples{refer('baroni2010')}, "
            f"imported from {imported['file']} [cite its source]."
        )
        return
    links = made.get("links", "")
    has_roles = "roles" in links
    kinds = ["semantic roles"] * has_roles + ["syntactic links"] * ("dm" in links)
    size = tallies.get("tokens")
    amount = f"{size:,} tokens" if size else ""
    if not size and (size := tallies.get("sentences read")):
        amount = f"{size:,} sentences"
    source = made.get("corpus_description") or ("[name your corpus]" if "corpus" in made else "")
    counted = f", counted in {amount} of {source or 'English'}" if amount else ""
    yield (
        f"The model is a Distributional Memory{refer('baroni2010', *['sayeed2015'] * has_roles)} "
        f"of the {listed(kinds) or 'links'} between words{counted}, weighted by local mutual "
        "information."
    )
    if has_roles:
        # The first `english` does not name its labeller.
        engine = made.get("labeller", {}).get("engine", "builtin")
        how = "came with the corpus"
        if engine != "corpus":
            by = f"SENNA{refer('collobert2011')}" if engine == "senna" else "sddm's own labeller"
            digest = engine == "builtin" and made.get("labeller", {}).get("weights")
            how = f"were assigned automatically by {by}" + f" (weights {digest!s:.8})" * bool(
                digest
            )
        finder = (
            "sddm's reader" if made.get("heads") == READER else f"the {made.get('heads')} method"
        )
        heads = f", and their fillers were found by {finder}"
        yield f"PropBank roles{refer('palmer2005')} {how}{heads * ('heads' in made)}."


def _scoring(model: FitModel, refer: References) -> Iterator[str]:
    made, name = model.manifest.made_from, str(model.scorer_name)
    scorer_maker(name)
    if (tensor := model.tensor) and tensor.base and model.scale:
        base, made = made["base"], tensor.base.manifest.made_from
        yield (
            f"These counts update the fits of version {base['version']} of the model "
            f'"{base["name"]}", which has counts of its own.'
        )
    elif tensor and tensor.store.has_nearby and model.scale:
        yield (
            f'With the scorer "{name}", a noun\'s fit is a sum of its log count in the role, its '
            f"association with the role spread over similar words{refer('erk2007')}, and its "
            "association with the verb and any given nouns in the corpus's sentences, with weights "
            f"chosen on human ratings from {listed(map(refer.named, [*_SETS.values()][:2]))}."
        )
        return
    teachers = made.get("language models") or list(filter(None, [made.get("teacher")]))
    scorer = with_tensor(model, "citing a scorer").scorer if teachers else None
    if not (scorer and (scorer.scale_part or name == model.manifest.contents["scorer"])):
        what, *keys = _SCORERS.get(name, ("[describe the scorer]",))
        yield f'With the scorer "{name}", a noun\'s fit is {what}{refer(*keys)}.'
        return
    sources = ["these counts", f"the pretrained {_models(teachers, refer)}"]
    if made.get("examples"):
        sources.append("model-written lists of typical fillers")
    if vectors := made.get("word vectors"):
        sources.insert(1, f"the word vectors of {_models([vectors], refer, '')}")
    sets = dict.fromkeys(map(_set_title, made.get("fitted to", ["sp10k"])))
    yield (
        f'With the scorer "{name}", a noun\'s fit combines {listed(sources)}, with weights fitted '
        f"to human ratings from {listed(map(refer.named, sets))}"
        + (", and to model-made ratings." if made.get("examples") else ".")
    )
    if asked := scorer.language_model:
        yield f"Each item was also put to the {_models([asked], refer)} when it was scored."
    if model.rater:
        yield (
            "The fit of a sentence, or of a word in one, mixes such fits with the rating of a "
            f"network, made from the {_models([made['rater']], refer)} by training on "
            "model-written and model-labelled sentences."
        )


def _surprisal(title: str, refer: References) -> str:
    name, _, revision = title.partition(" at ")
    return (
        f"Surprisal was taken from the {_models([name], refer)}"
        f"{f', revision {revision[:7]}' * bool(revision)}, after its beginning-of-text token and "
        f"with the correction for word boundaries{refer('oh2024', 'pimentel2024')}."
    )


def _plausibility(manifest: Manifest, refer: References) -> Iterator[str]:
    made, parts = manifest.made_from, manifest.contents["parts"]
    roles = (
        f"FrameNet roles{refer('baker1998')}"
        if "linking" in parts
        else f"PropBank roles{refer('palmer2005')}"
    )
    files = listed(PurePath(file).name for file in made.get("data", ()))
    yield (
        "In this model, a fit is the joint probability of the verb, the role and the noun, summed "
        f"over the verb's senses and the noun's grammatical functions{refer('pado2006')}."
    )
    count = manifest.tallies.get("spans kept")
    yield (
        f"It was estimated from {f'{count:,} ' if count else ''}arguments with {roles} in "
        f"{files} [cite this corpus]."
    )
    default = "good-turing" if manifest.contents["good_turing"] else "none"
    used = [_SMOOTHING[made.get("smoothing", default)]]
    if "noun_classes" in parts:
        used.append(f"noun classes from WordNet{refer('miller1995')}")
    if "verb_classes" in parts:
        method = _CLUSTERING.get(made.get("verb_classes", ""))
        used.append("verb classes" + f" found by {method}" * bool(method))
    if "backoff" in parts:
        tensor = PurePath(made.get("backoff") or "").name
        used.append("back-off to the counts of a larger corpus" + f' ("{tensor}")' * bool(tensor))
    yield f"It uses {listed(used)}."


def _models(names: list[str], refer: References, kind: str = "language model") -> str:
    """A manifest names each as `owner/name at revision`."""
    short = (name.partition(" at ")[0].rpartition("/")[2] for name in names)
    return f"{kind}{'s' * (len(names) > 1)} {listed(map(refer.named, short))}".strip()


def _set_title(name: str) -> str:
    return _SETS.get(name.partition("-")[0], name)
