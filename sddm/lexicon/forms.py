"""From a word as the user typed it to a word of the model."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from sddm.core.notes import Kind, Note, Notes
from sddm.lexicon.dictionary import compounds
from sddm.lexicon.lemmas import lemmas_of, listed_lemmas, spellings, without_accents
from sddm.lexicon.words import NOUN, PARTICLES, SUBJECT_FORMS, VERB, Word

# Those of the words that a model has, each with a measure of how much it saw of it.
Known = Callable[[Collection[str]], Mapping[str, int]]

# A corpus has a few `eggs-n` beside its `egg-n`, where the tagger slipped or read a title. An
# entry this many times rarer than its singular is taken for such strays.
STRAY = 4

_KINDS = {NOUN: "noun", VERB: "verb"}
# A noun phrase's head comes before the first of these.
_MODIFIER_STARTS = frozenset(
    {"of", "in", "on", "at", "for", "with", "from", "to", "by", "that", "who", "which"}
)
_DETERMINERS = frozenset(
    {"the", "a", "an", "some", "this", "these", "those"}
    | {"my", "your", "his", "her", "its", "our", "their"}
)
_BEFORE_A_VERB = frozenset(
    {"to", "will", "would", "am", "is", "are", "was", "were", "be", "been", "being"}
    | {"has", "have", "had"}
)
_PARTICLES = _MODIFIER_STARTS | {*PARTICLES, "into", "upon", "after"}


class Form(NamedTuple):
    """The model's word, and what was guessed to reach it; or None, and why there is none."""

    word: str | None
    notes: Notes = ()


def choose_forms(words: Iterable[str], word_class: str, known: Known) -> dict[str, Form]:
    """The model's word for each word. `word_class` is NOUN or VERB.

    A word with a class suffix is taken literally. Any other is tried as it stands, then as its
    lemma and in its British or American spelling, and last, if it is a phrase, as its head.
    """
    chosen: dict[str, Form] = dict.fromkeys(words, Form(None))
    phrases = {}
    for word in chosen:
        if not Word.of(tidy(word)).word_class:
            phrases[word] = _parts(word, word_class)

    def settle(candidates: dict[str, list[str]]) -> None:
        found = known({form for forms in candidates.values() for form in forms})
        for word, forms in candidates.items():
            chosen[word] = Form(next((form for form in forms if form in found), None))

    # An imported tensor may have capitals.
    settle({word: [word.strip(), tidy(word)] for word in chosen if word not in phrases})
    heads = {w: [_head(w, parts, word_class)] for w, parts in phrases.items() if len(parts) > 1}
    ends = {w: _compound(phrases[w], head) for w, [head] in heads.items() if word_class == NOUN}
    tried = dict(phrases)
    for stage in (phrases, {word: parts for word, parts in ends.items() if parts}, heads):
        tried |= {word: parts for word, parts in stage.items() if not chosen[word].word}
        for forms_of in (_as_written, _as_lemma):
            settle(
                {
                    word: [str(Word(form, word_class)) for form in forms_of(parts, word_class)]
                    for word, parts in stage.items()
                    if parts and not chosen[word].word
                }
            )

    # The word as written may also be an inflection of another.
    rivals = {
        word: [str(Word(lemma, word_class)) for lemma in _other_lemmas(parts[0], word_class)]
        for word, parts in tried.items()
        if len(parts) == 1 and chosen[word].word == str(Word(parts[0], word_class))
    }
    written = {form for word in rivals if rivals[word] and (form := chosen[word].word)}
    seen = known(written.union(*rivals.values()))
    for word, (form, _) in chosen.items():
        if form is None or not _may_stand(form, word_class):
            chosen[word] = Form(None, (_why_not(word, word_class),))
            continue
        best, doubts = _against(form, rivals.get(word, []), seen)
        dropped = _dropped(phrases[word], tried[word], word_class) if word in phrases else None
        chosen[word] = Form(best, (Note(dropped, Kind.GUESS, word), *doubts) if dropped else doubts)
    return chosen


def tidy(word: str) -> str:
    text = unicodedata.normalize("NFKC", word).replace("’", "'").replace("\u200b", "")
    return " ".join(text.lower().replace("‐", "-").split())


def as_written(noun: str) -> str:
    """A user's noun as it stands after *the*."""
    words = Word.of(tidy(noun)).lemma.replace("_", " ").split()
    return " ".join(words[1:] if words[1:] and words[0] in _DETERMINERS else words)


def _parts(word: str, word_class: str) -> list[str]:
    """The words of a phrase, however they are joined. A pronoun is in its subject form."""
    parts = re.findall(r"[^ _-]+", tidy(word)) or tidy(word).split()
    if word_class == NOUN and parts and word.strip() != "US":
        # In "her book", her is no pronoun; in "with her", it is.
        parts[-1] = SUBJECT_FORMS.get(parts[-1], parts[-1])
    return parts


def _as_written(parts: list[str], word_class: str) -> list[str]:
    # "take over" is not takeover, though "re-enter" is reenter.
    solid = word_class == NOUN or parts[-1] not in _PARTICLES
    # Nor is "a way" away, or "the sis" thesis.
    solid &= parts[0] not in _DETERMINERS | _BEFORE_A_VERB
    return list(dict.fromkeys(joiner.join(parts) for joiner in (" ", "_", "-", *[""] * solid)))


def _as_lemma(parts: list[str], word_class: str) -> list[str]:
    # What inflects is the first word of "laid off" and "mothers in law", and else the last.
    position = 0 if len(parts) > 1 and parts[1] in _PARTICLES else len(parts) - 1
    forms = [
        form
        for written in (parts[position], without_accents(parts[position]))
        for spelling in spellings(written)
        for lemma in (*lemmas_of(spelling, word_class), spelling)
        for form in spellings(lemma)
    ]
    forms += [other for other, subject in SUBJECT_FORMS.items() if [subject] == parts]
    return [
        whole
        for form in dict.fromkeys(forms)
        for whole in _as_written([*parts[:position], form, *parts[position + 1 :]], word_class)
    ]


def _head(word: str, parts: list[str], word_class: str) -> str:
    """The word under which a corpus's phrase is counted: living *room*, *cup* of tea, *give* up."""
    if word_class == VERB:
        if " " not in tidy(word) and _PARTICLES.isdisjoint(parts[1:]) and "_" not in word:
            return parts[-1]  # double-*check*
        return next((part for part in parts if part not in _BEFORE_A_VERB), parts[-1])
    while len(parts) > 1 and parts[0] in _MODIFIER_STARTS:
        parts = parts[1:]
    end = next((i for i, part in enumerate(parts) if i and part in _MODIFIER_STARTS), len(parts))
    return parts[end - 1]


def _compound(parts: list[str], head: str) -> list[str]:
    """The "ice cream" of "the vanilla ice cream", or nothing."""
    pair = parts[: parts.index(head) + 1][-2:]
    lemmas = (head, *lemmas_of(head, NOUN))
    return pair if any(f"{pair[0]}_{lemma}" in compounds() for lemma in lemmas) else []


def _other_lemmas(word: str, word_class: str) -> list[str]:
    lemmas = lemmas_of(word, word_class)
    if word_class == VERB:
        lemmas = list(listed_lemmas(word).get("VERB", ()))
    elif word.endswith("ics"):  # mechanics, but not economics
        lemmas = [lemma for lemma in lemmas if "NOUN" in listed_lemmas(lemma)]
    elif word in lemmas and not word.endswith("s"):
        return []
    return [lemma for lemma in lemmas if lemma.replace("-", "") not in spellings(word)]


def _against(form: str, rivals: list[str], seen: Mapping[str, int]) -> Form:
    """A verb as written wins over those that it may be a form of. A stray plural does not."""
    word, word_class = Word.of(form)
    # A corpus has `windows-n` and `wells-n` only as names, however often that is.
    times = STRAY if word in listed_lemmas(word).get("NOUN", (word,)) else 1 / STRAY
    for rival in rivals:
        lemma = Word.of(rival).lemma
        if word_class == NOUN and seen.get(rival, 0) >= times * seen[form]:
            text = f'"{word}" was read as the plural of "{lemma}", and not as {form}'
            return Form(rival, (Note(text, Kind.GUESS, word),))
        # Nobody takes feed for the past of fee.
        if word_class == VERB and STRAY * seen.get(rival, seen[form]) >= seen[form]:
            what = "a form" if word.endswith(("s", "ing")) else "the past"
            text = f'"{word}" was read as to {word}; it is also {what} of "{lemma}"'
            return Form(form, (Note(text, Kind.OTHER_VERB, word),))
    return Form(form)


def _dropped(parts: list[str], used: list[str], word_class: str) -> str | None:
    skippable = _BEFORE_A_VERB if word_class == VERB else _DETERMINERS | _MODIFIER_STARTS
    if all(part in skippable for part in parts[: -len(used)]) and parts[-len(used) :] == used:
        return None
    phrase, after = " ".join(parts), parts[parts.index(used[0]) + 1 :]
    if word_class == VERB and after and _PARTICLES.issuperset(after):
        return f'the particle "{" ".join(after)}" was dropped: the model lacks "{phrase}"'
    head = " ".join(used)
    return f'"{phrase}" was read as its head, "{head}"'


def _may_stand(form: str, word_class: str) -> bool:
    """Adjectives and adverbs may fill a role, as they do in a corpus."""
    return (Word.of(form).word_class == VERB) == (word_class == VERB)


def _why_not(word: str, word_class: str) -> Note:
    marked = Word.of(tidy(word)).word_class
    if marked and marked != word_class:
        return Note(f'"{word}" ends in -{marked}, so it is no {_KINDS[word_class]}')
    kind = Kind.UNKNOWN_VERB if word_class == VERB else Kind.UNKNOWN_NOUN
    return Note(f'{_KINDS[word_class]} "{word}" is not in the model', kind, word)
