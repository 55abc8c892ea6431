"""The page's own words for options, columns, roles and a model's forms."""

import re

from sddm.api.showing import ROLES, Use, bare

# What a column may hold, with the keyword that names such a column.
USES = {
    Use.ITEM: ("Item", "item"),
    Use.CONDITION: ("Condition", "condition"),
    Use.SENTENCE: ("Sentence", "sentence_column"),
    Use.TARGET: ("Critical word", "target_column"),
    Use.POSITION: ("Word number", "position_column"),
    Use.CONTEXT: ("Context", "context_column"),
    Use.VERSION: ("One version", "wide"),
    Use.VERB: ("Verb", "verb_column"),
    Use.NOUN: ("Noun", "noun_column"),
    Use.ROLE: ("Role", "role_column"),
    Use.GIVEN: ("Other noun", "given"),
    Use.RATING: ("Human rating", "rating_column"),
    Use.PARTICIPANT: ("Participant", "participant_column"),
}
LABELS = {keyword: label for label, keyword in USES.values()} | {
    **dict.fromkeys(("role", "target", "rates"), "Role of the nouns"),
    "against": "Beside",
    "encoding": "Encoding",
    "expect": "Expected order",
    "min_difference": "Least difference",
    "missing": "Missing rating",
    "sheet": "Sheet",
}
MEANINGS = {
    "agent": "who does it",
    "patient": "what it is done to",
    "instrument": "what it is done with",
    "location": "where it is done",
    "recipient": "who receives",
    "time": "when it is done",
}
_MODIFIERS = {
    "ADV": "adverbial",
    "CAU": "cause",
    "COM": "companion",
    "DIR": "direction",
    "EXT": "extent",
    "GOL": "goal",
    "LOC": "place",
    "MNR": "manner",
    "PRD": "predicate",
    "PRP": "purpose",
    "TMP": "time",
}
_CLASSES = {"n": "noun", "v": "verb"}
_FORM = re.compile(r"(?<![\w-])(\w[\w'-]*)-([nv])\b(?!-)")


def as_label(keyword: str, value: object) -> str:
    """An option as the control that sets it."""
    label = f"“{LABELS.get(keyword) or keyword.replace('_', ' ').capitalize()}”"
    if value is None or value is True:
        return label
    return f'{label} on the column "{value}"' if "_column" in keyword else f"{label} set to {value}"


def use_label(use: Use) -> str:
    return f"“{USES[use][0]}”"


def role_name(role: str) -> str:
    if role in ROLES or not role.startswith("ARG"):
        return role
    return _MODIFIERS.get(role.removeprefix("ARGM-")) or f"other ({role})"


def plain_word(form: str) -> str:
    return bare(form).replace("_", " ")


def forms_in(message: str) -> list[tuple[str, str | None]]:
    """The message in pieces, each with the model's form that it stands for, if it does."""
    pieces, at = [], 0
    for found in _FORM.finditer(message):
        is_quoted = message[: found.start()].endswith('"')
        named = f"the {_CLASSES[found[2]]} " * (not is_quoted) + plain_word(found[0])
        pieces += [(message[at : found.start()], None), (named, found[0])]
        at = found.end()
    return [*pieces, (message[at:], None)]


def as_sentence(message: object) -> str:
    """A message with a capital and a stop. A file's name keeps its case."""
    text = str(message).strip()
    opens_with_word = re.match(r"[a-z]+,? ", text)
    text = text[0].upper() + text[1:] if opens_with_word else text
    return text if text.endswith((".", "?", "!", ":")) else f"{text}."
