"""The one table of roles, and how roles are spelled."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from sddm.data import DATA
from sddm.lexicon.words import bare


class Role(NamedTuple):
    label: str  # PropBank's, unless the verb's frame gives the role a number
    syntactic: tuple[str, ...]  # the links that stand for it in a syntactic tensor
    elements: tuple[str, ...]  # the names that FrameNet's frames share for it
    aliases: tuple[str, ...]


ROLES = {
    "agent": Role(
        "ARG0", ("sbj_intr", "sbj_tr"), (), ("subj", "sbj", "subject", "subjects", "nsubj")
    ),
    "patient": Role(
        "ARG1", ("obj",), (), ("obj", "object", "objects", "dobj", "direct object", "theme")
    ),
    "instrument": Role("ARGM-MNR", ("with",), ("Instrument",), ("instr", "inst", "pmod+with")),
    "location": Role("ARGM-LOC", ("at", "in", "on"), ("Place", "Location"), ("loc", "pmod+loc")),
    "recipient": Role("ARGM-GOL", ("iobj", "to"), ("Recipient", "Addressee"), ("indirect object",)),
    "time": Role("ARGM-TMP", ("during",), ("Time",), ("tmp",)),
}
_SPATIAL = """in at on inside outside within near beside behind under underneath beneath above below
    aboard atop upon where"""
# The role that a phrase has by its preposition, as a rule.
BY_PREPOSITION = {
    "with": "instrument",
    "to": "recipient",
    **dict.fromkeys(_SPATIAL.split(), "location"),
    **dict.fromkeys(("during", "before", "after", "until", "till", "since", "when"), "time"),
}
ROLE_NAMES = ", ".join(ROLES)
_BY_ALIAS = {
    alias: name for name, role in ROLES.items() for alias in (name, f"{name}s", *role.aliases)
}
# The rest of ARGM-MNR is mostly manner, so that label does not name a role.
_BY_LABEL = {ROLES[name].label: name for name in ("agent", "patient", "location")}

_FUNCTION = re.compile(r"(n?su?bj(ect)?|(d|direct )?obj(ect)?)s?")
_ROLE = re.compile(
    r"(?P<prefix>(?:[RC]-)*)"
    r"(?:(?P<verb>V|REL)|A(?:RG)?(?:(?P<number>[0-9A])(?:-\w+)?|M(?P<kind>-[A-Z]+)?))"
)


@lru_cache(maxsize=1024)
def spell_role(label: str) -> str | None:
    """A PropBank label as sddm spells it, or None if it is not one.

    `A0` is `ARG0`, `am-loc` is `ARGM-LOC` and `R-A1` is `R-ARG1`. A numbered role loses its
    function tag: `ARG1-DSP` is `ARG1`.
    """
    match = _ROLE.fullmatch(label.strip().upper())
    if match is None:
        return None
    if match["verb"]:
        return f"{match['prefix']}V"
    if match["number"]:
        return f"{match['prefix']}ARG{match['number']}"
    # AM-TM is a slip in the CoNLL-2005 data, which SENNA learnt.
    kind = "-TMP" if match["kind"] == "-TM" else match["kind"] or ""
    return f"{match['prefix']}ARGM{kind}"


@lru_cache(maxsize=1024)
def is_function(role: str) -> bool:
    """Whether it is the subject or the object, which are agent and patient only in the active."""
    return bool(_FUNCTION.fullmatch(role.strip().lower()))


@lru_cache(maxsize=1024)
def parse_role(text: str) -> str | None:
    """A name in ROLES or a PropBank label; None for anything else."""
    name = " ".join(unicodedata.normalize("NFKC", text).lower().split()).removesuffix(".")
    # "Arg 0", "arg-0", "ARGM_LOC"
    label = spell_role(re.sub("[ _]", "-", re.sub(r"(?<=^arg)[ _-](?=\d)", "", name)))
    return _BY_ALIAS.get(name) or (None if label is None or label.endswith("V") else label)


def propbank_label(role: str, verb: str) -> str:
    """The label for a role from `parse_role`. The verb's frame may give it a number."""
    if role not in ROLES:
        return role
    return _numbered().get((bare(verb), role), ROLES[role].label)


def has_recipient(verb: str) -> bool:
    """Whether the verb's frame numbers one."""
    return (bare(verb), "recipient") in _numbered()


def named_role(role: str, verb: str = "") -> str:
    """agent, patient, instrument or location, if the label is one for this verb; else itself."""
    if role in ("ARG2", "ARG3") and role == propbank_label("instrument", verb):
        return "instrument"
    return _BY_LABEL.get(role, role)


def event_role(role: str, verb: str) -> str:
    """`named_role`, and recipient and time too. As a target, their labels are asked as labels."""
    for name in ("recipient", "time"):
        if role in (ROLES[name].label, propbank_label(name, verb)):
            return name
    return named_role(role, verb)


def role_of_link(link: str) -> str:
    """`ARGM-MNR` for `ARGM-MNR:with`."""
    return link.partition(":")[0]


@cache
def _numbered() -> dict[tuple[str, str], str]:
    lines = (DATA / "frame_roles.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {(verb, role): label for verb, role, label, _ in rows}
