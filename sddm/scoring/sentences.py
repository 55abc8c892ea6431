"""From a stimulus's text to the events that a model is asked about, and what its rater reads."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sddm.core.events import Event, Stimulus
from sddm.core.notes import Kind, Note
from sddm.lexicon.forms import Known, choose_forms
from sddm.lexicon.lemmas import listed_lemmas
from sddm.lexicon.roles import propbank_label
from sddm.lexicon.words import VERB, bare
from sddm.models.model import FitModel
from sddm.models.rater.network import Passage
from sddm.reading.sentences import Argument, Clause, Reading, read_sentences
from sddm.scoring.focus import Focus, find_focus, rated_text, spelt_out
from sddm.scoring.mentions import Mention, Mentions

# A model knows nothing of a name, and may take Bill or Rose for a thing.
_NAME_AS = {"agent": "person", "patient": "person", "recipient": "person"}
_NEGATIONS = {"not": "not", "n't": "not", "never": "never", "no": "no"}
_GRAMMAR = ("aux", "case", "cc", "compound:prt", "det", "mark", "nmod:poss", "punct")
_UNREAD = Note("this model cannot use the sentences before the rated one", Kind.NO_CONTEXT)


class _Placed(NamedTuple):
    verb: int
    noun: int
    mention: Mention


def read_texts(stimuli: Sequence[Stimulus], model: FitModel) -> list[Mentions]:
    readings = read_sentences([stimulus.text for stimulus in stimuli])
    earlier = read_sentences([stimulus.context for stimulus in stimuli])
    foci = list(map(find_focus, readings, stimuli))
    # A target's text is read afresh, so that the words after it cannot change its roles.
    texts = [rated_text(reading, focus) for reading, focus in zip(readings, foci, strict=True)]
    starts = [t if f.target and model.rater else "" for t, f in zip(texts, foci, strict=True)]
    found = []
    for stimulus, reading, before, focus, text, start in zip(
        stimuli, readings, earlier, foci, texts, read_sentences(starts), strict=True
    ):
        first = focus.sentence.start
        context = spelt_out([*before.tokens, *reading.tokens[:first]])
        read = _mentions(reading, focus, context, model.known)
        if not before.tokens and any(map(str.isalpha, stimulus.context)):
            read = Mentions(read.all, [], reason=f"in the context, {before.reason}")
        elif not model.rater:
            unused = _negations(reading.tokens[first : focus.sentence.stop])
            read = read._replace(notes=(*read.notes, *unused, *[_UNREAD] * bool(context)))
        elif any(map(str.isalpha, text)):
            if focus.target:
                target = range(focus.target.start - first, focus.target.stop - first)
                shorter = Focus(range(len(start.tokens)), target, focus.notes)
                read = _mentions(start, shorter, context, model.known)._replace(all=read.all)
            read = read._replace(passage=Passage(text, context))
        rated = None if focus.reason else focus.target or focus.sentence
        found.append(read._replace(tokens=reading.tokens, rated=rated))
    return found


def _negations(tokens: Sequence[str]) -> list[Note]:
    words = filter(None, (_NEGATIONS.get(token.lower()) for token in tokens))
    return [Note(f'the fit takes no account of "{word}"', Kind.NEGATION, word) for word in words]


def _mentions(reading: Reading, focus: Focus, context: str, known: Known) -> Mentions:
    """A target's role fit is that of its nouns or else, if it is a verb, of its arguments."""
    tokens, target = reading.tokens, focus.target
    read: list[_Placed] = []
    for clause in (clause for clause in reading.clauses if clause.place in focus.sentence):
        clause = replace(clause, lemma=_lemma(clause, known))
        for argument in clause.arguments:
            mention = _mention(clause, argument, argument.place in (target or ()), tokens)
            read.append(_Placed(clause.place, argument.place, mention))
    mentions = [one.mention for one in read]
    if focus.reason:
        return Mentions(mentions, [], reason=focus.reason)
    nouns = [one for one in read if target and one.noun in target]
    chosen = nouns or [one for one in read if not target or one.verb in target]
    reason = reading.reason or "no verb of the rated sentence has a noun"
    if target and mentions:
        words = spelt_out(tokens[target.start : target.stop])
        reason = f'the target "{words}" was not read as a verb or as the head of an argument'
    weighed = [one for one in read if not one.mention.unweighed]
    events = ({own.verb, *(one.noun for one in weighed if one.verb == own.verb)} for own in chosen)
    seen = max(events, key=len, default=set())
    unseen = len(context.split()) // 2 + sum(
        at not in seen and not reading.relations[at].startswith(_GRAMMAR) for at in focus.sentence
    )
    together = len({one.noun for one in nouns}) != 1
    focused = [one.mention for one in chosen]
    return Mentions(mentions, focused, together, reason, focus.notes, unseen=unseen)


def _mention(clause: Clause, argument: Argument, is_target: bool, tokens: Sequence[str]) -> Mention:
    role, noun, unasked = argument.role or argument.label, _noun(argument), None
    if not argument.role and not is_target:
        unasked = f"{argument.label} is not one of the roles that a sentence is scored on"
    elif noun is None:
        unasked = f'"{argument.form}" is a name'
    unweighed = None if argument.kind == "noun" else f"it is a {argument.kind}"
    if role == "time" and not (is_target and argument.preposition):
        unweighed = "it is a time"
    others = (a for a in clause.arguments if a.role not in (None, role) and a.kind == "noun")
    given = tuple((str(a.role), str(_noun(a))) for a in others)
    verb = " ".join(filter(None, [clause.lemma, clause.particle]))
    as_person = Note(f'the name "{argument.form}" was read as a person', Kind.GUESS, argument.form)
    # The oven of "put it in the oven" is a location, but a corpus counts it as ARG2.
    is_usual = propbank_label(role, clause.lemma) == argument.label
    asked, stands_for = (role, None) if is_usual else (argument.label, role)
    first = argument.place
    for _ in (argument.compound or "").split()[:-1]:
        first -= 1 + (tokens[first - 1] == "-")
    return Mention(
        Event(verb, asked, noun or "", stands_for, given),
        *(argument.form, argument.text, unasked, unasked or unweighed),
        notes=(as_person,) * (argument.kind == "name"),
        is_lemma=clause.form.lower() != clause.lemma,
        places=range(first, argument.place + 1),
        verb_place=clause.place,
    )


def _noun(argument: Argument) -> str | None:
    if argument.kind == "name":
        return _NAME_AS.get(argument.role or "")
    modifiers = (argument.compound or "").split()[:-1]
    return " ".join([*modifiers, argument.form])


def _lemma(clause: Clause, known: Known) -> str:
    """The reader's. Of a verb that no list has, the model says which."""
    form = clause.form.lower()
    if "VERB" in listed_lemmas(form):
        return clause.lemma
    forms = choose_forms([clause.lemma, form], VERB, known)
    return bare(forms[clause.lemma].word or forms[form].word or clause.lemma)
