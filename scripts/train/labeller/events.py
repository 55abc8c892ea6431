"""Made-up sentences about everyday events, whose labels are known because we put them together.

Treebanks have few sentences in which somebody does something with a tool, or in a place. These
set such phrases against company, manner, time and phrases that belong to a noun, with likely and
unlikely nouns alike, and in the constructions that experiments, recipes and headlines use.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from scripts.train.labeller.examples import Example
from scripts.train.labeller.phrases import Phrase, example, inserted, mark
from scripts.train.labeller.rated import Rated, inflected
from scripts.train.labeller.wording import WORDS, Wording, conjugated, is_plural

VERBS = {"handling": 36, "affecting": 10, "doing": 10, "meeting": 6, "giving": 11}
FRAMED_VERBS = {"plain": 20, "addressing": 7, "nounlike": 6}
CONSTRUCTIONS = {
    "statement": 44,
    "terse": 6,
    "order": 14,
    "cleft": 6,
    "relative": 12,
    "reduced": 9,
    "question": 4,
    "subordinate": 5,
}


@dataclass
class Event:
    verb: str
    agent: Phrase | None
    patient: Phrase | None
    others: list[tuple[str, Phrase]]  # an indirect object comes first

    def indirect(self) -> Phrase | None:
        return next((phrase for _, phrase in self.others if phrase.label == "iobj"), None)

    def oblique(self) -> Phrase | None:
        """A tool, place or recipient that can be moved."""
        movable = (p for label, p in self.others if label != "ARGM-TMP" and p.lemma)
        return next((p for p in movable if p.label == "obl" and not p.after), None)


class Writer(Wording):
    def __init__(self, seed: int, rated: Rated, framed: Mapping[str, list[str]]) -> None:
        super().__init__(seed)
        self.rated, self.verbs = rated, {**WORDS, **framed}
        self.kinds = VERBS | {kind: n for kind, n in FRAMED_VERBS.items() if framed.get(kind)}

    def sentence(self) -> Example | None:
        """None where it comes too near a rated stimulus."""
        construction = self.weighted(CONSTRUCTIONS)
        root: Phrase = getattr(self, construction)()
        if self.happens(0.95):
            root.after.append(mark("?" if construction == "question" else "."))
        nouns = [word.lemma for word in root.words() if word.lemma and not word.roles]
        if any(self.rated.has(verb.lemma, nouns) for verb in root.words() if verb.roles):
            return None
        return example(root)

    def event(self, *, plain: bool = True, most: int = 2, kind: str = "") -> Event:
        """`plain` keeps pronouns out of the agent's and patient's places."""
        kind = kind or self.weighted(self.kinds)
        verb, animate = self.chance.choice(self.verbs[kind]), kind in ("affecting", "meeting")
        agent = self.person(subject=True, plain=plain)
        beings = {"people": 7, "animals": 3} if animate else {"things": 8, "people": 1}
        patient = self.nouns(self.weighted(beings | {"no one": 2}))
        if self.happens(0.14):  # syntax decides, not likelihood
            agent = self.noun(self.weighted({"things": 3, "no one": 2, "animals": 2}))
            patient = self.person(plain=plain) if self.happens(0.7) else patient
        elif self.happens(0.03):
            traits = WORDS["traits"]["people" if animate else "things"]
            patient.after.append(self.noun("traits", traits, 0).led_by("with", "nmod"))
        if kind not in ("giving", "addressing"):
            count = min(most, self.chance.choices([0, 1, 2], [3, 7, 2])[0])
            tools = 9 if kind in ("handling", "affecting") else 3
            others = self.adjuncts(verb, count, instrument=tools, recipient=kind == "plain")
            return Event(verb, agent, patient, others)
        label, taker = self.adjunct(verb, "recipient")
        if verb in WORDS["twofold"] and self.happens(0.5):
            del taker.labelled("iobj").before[0]
        others = self.adjuncts(verb, self.happens(0.3) and most > 1)
        return Event(verb, agent, patient, [(label, taker), *others])

    def clause(
        self, event: Event, tense: str, subject: Phrase | None = None, moved: Phrase | None = None
    ) -> Phrase:
        """The verb, with every phrase but `moved`. It is passive if `subject` is not the agent."""
        agent, patient, subject = event.agent, event.patient, subject or event.agent
        passive = subject is not agent
        verb = conjugated(event.verb, subject, tense, passive=passive)
        verb.after = [phrase for _, phrase in event.others]
        if patient:
            verb.after.insert(bool(event.indirect()), patient.labelled("obj"))
        verb.after = [phrase for phrase in verb.after if phrase not in (subject, moved)]
        if passive and agent and self.happens(0.8):
            objects = sum(phrase.label in ("obj", "iobj") for phrase in verb.after)
            place = len(verb.after) if self.happens(0.25) else objects
            verb.after.insert(place, agent.led_by("by", "obl:agent"))
        elif passive:
            agent = None
        if subject and subject is not moved:
            verb.before.insert(0, subject.labelled("nsubj:pass" if passive else "nsubj"))
        for label, phrase in [("ARG0", agent), ("ARG1", patient), *event.others]:
            if phrase:
                verb.takes(label, phrase)
        return verb

    def subject(self, event: Event, passive: float) -> Phrase | None:
        return (event.indirect() or event.patient) if self.happens(passive) else event.agent

    def statement(self) -> Phrase:
        if self.happens(0.06):
            return self.about(self.person(subject=True), copular=0)
        passive = self.happens(0.27)
        event, tense = self.event(plain=passive), self.tense()
        verb = self.clause(event, tense, self.subject(event, passive))
        last = verb.after[-1] if verb.after else None
        if last and ("ARGM-TMP", last) in event.others and self.happens(0.25):
            verb.before[:0] = [verb.after.pop(), mark(",")]
        elif tense in ("past", "present") and not passive and self.happens(0.04):
            self.share(verb, conjugated(self.pick("handling"), event.agent, tense), event)
        return verb

    def pick(self, kind: str) -> str:
        return self.chance.choice(self.verbs[kind])

    def share(self, verb: Phrase, second: Phrase, event: Event) -> None:
        """As in "washed and dried the lettuce"."""
        if not event.indirect():
            second.roles = [role for role in verb.roles if role[0] in ("ARG0", "ARG1")]
            second.before = [Phrase("and", "CC", "cc")]
            verb.after.insert(0, second.labelled("conj"))

    def ambiguous(self) -> str:
        """A kind of verb for a clause with few other cues."""
        return "nounlike" if "nounlike" in self.kinds and self.happens(0.5) else ""

    def terse(self) -> Phrase:
        """A headline, or a statement about plurals: "Clerks stamp forms"."""
        event, plural = self.event(most=1, kind=self.ambiguous()), self.happens(0.55)
        for noun in (event.agent, event.patient):
            if noun and plural and noun.lemma and not noun.lemma.endswith("s"):
                noun.form, noun.tag = inflected(noun.lemma, "NNS"), "NNS"
        _drop_articles(event)
        if self.happens(0.1):
            return self.clause(event, "bare", event.patient)
        return self.clause(event, "present" if self.happens(0.75) else "past")

    def order(self) -> Phrase:
        terse = self.happens(0.65)

        def step(whole: float) -> Phrase:
            event = self.event(kind="handling" if self.happens(0.5) else self.ambiguous())
            event.agent = None
            if self.happens(0.2) and all(label != "ARGM-TMP" for label, _ in event.others):
                event.others.append(self.adjunct(event.verb, "duration"))
            if event.others and not event.indirect() and not self.happens(whole):
                event.patient = None
            if terse:
                _drop_articles(event)
            verb = self.clause(event, "bare")
            if event.patient and self.happens(0.05):
                self.share(verb, conjugated(self.pick("handling"), None, "bare"), event)
            return verb

        verb = step(0.8)
        if self.happens(0.08) and not any(label == "ARGM-LOC" for label, _ in verb.roles):
            place = self.noun("things").led_by("in")
            verb.before[:0] = [place, mark(",")]
            verb.takes("ARGM-LOC", place)
        elif self.happens(0.06):
            verb.before.insert(0, Phrase(self.pick("adverbs"), "RB", "advmod"))
            verb.takes("ARGM-MNR", verb.before[0])
        if self.happens(0.3):
            second, joint = step(0.5), self.weighted({"and": 5, ", and": 3, ";": 2, ", then": 1})
            for word in reversed(joint.split()):
                kinds = {"and": ("CC", "cc"), "then": ("RB", "advmod")}.get(word)
                second.before.insert(0, Phrase(word, *kinds) if kinds else mark(word))
            if joint == ", then":
                second.takes("ARGM-TMP", second.before[1])
            verb.after.append(second.labelled("conj" if "and" in joint else "parataxis"))
        return verb

    def gapped(self, *, bare: float, whole: float = 0) -> tuple[Phrase, Phrase]:
        """A noun, and a relative clause about it. `whole` of obliques keep their preposition."""
        event = self.event(most=1)
        subject, oblique = self.subject(event, 0.12), event.oblique()
        choices = [subject] * 2 + [event.patient] * 3 + [oblique] * bool(oblique)
        moved = self.chance.choice(choices) if subject is event.agent else subject
        assert moved
        keeps = moved is oblique and self.happens(whole)
        preposition = moved.before.pop(0) if moved is oblique and not keeps else None
        verb = self.clause(event, self.tense(), subject, moved)
        label = next(label for label, words in verb.roles if moved in words)
        who = (moved.lemma in WORDS["people"] or moved.tag == "NNP") and self.happens(0.6)
        pronoun = Phrase(
            *(("who", "WP") if who else (self.weighted({"that": 4, "which": 1}), "WDT"))
        )
        if keeps:
            verb.before.insert(0, Phrase("that", "IN", "mark"))
            return moved, verb
        if moved is subject:
            pronoun.labelled("nsubj" if moved is event.agent else "nsubj:pass")
        elif preposition and self.happens(0.5):
            pronoun = Phrase("which", "WDT", "obl", before=[preposition])
        elif preposition:
            verb.after.append(preposition.labelled("obl"))
            pronoun.labelled("obl")
        else:
            pronoun.labelled("obj")
        if moved is subject or pronoun.before or not self.happens(bare):
            verb.before.insert(0, pronoun)
            verb.takes(f"R-{label}", pronoun)
        return moved, verb

    def cleft(self) -> Phrase:
        noun, verb = self.gapped(bare=0, whole=0.8)
        noun.before[:0] = [Phrase("it", "PRP", "expl"), Phrase("was", "VBD", "cop")]
        noun.after.append(verb.labelled("advcl:relcl"))
        return noun

    def relative(self) -> Phrase:
        noun, verb = self.gapped(bare=0.25)
        noun.after.append(verb.labelled("acl:relcl"))
        return self.around(noun)

    def reduced(self) -> Phrase:
        """As in "the deer shot by the hunter" and "the horse raced past the barn"."""
        event = self.event(most=1, kind="giving" if self.happens(0.15) else "")
        if self.happens(0.15):
            path = self.noun("places", WORDS["places"]["in"]).led_by(self.pick("paths"))
            event = Event(self.pick("moving"), None, event.patient, [("ARGM-LOC", path)])
        elif event.others and self.happens(0.35):
            event.agent = None
        noun = event.indirect() or event.patient
        assert noun
        verb = self.clause(event, "bare", noun, noun)
        noun.after.append(verb.labelled("acl"))
        return self.around(noun)

    def around(self, noun: Phrase) -> Phrase:
        """A main clause, whose subject or object is the noun."""
        if self.happens(0.8) or noun.after[-1].label == "acl":
            return self.about(noun)
        return self.clause(Event(self.pick("meeting"), self.person(subject=True), noun, []), "past")

    def about(self, subject: Phrase, copular: int = 3) -> Phrase:
        """A short clause with this subject."""
        kind = self.weighted({"copular": copular, "alone": 3, "passive": 1, "active": 3})
        if kind == "copular":
            copula = Phrase("were" if is_plural(subject) else "was", "VBD", "cop")
            quality = self.chance.choice(WORDS["adjectives"]["people"])
            return Phrase(quality, "JJ", before=[subject.labelled("nsubj"), copula])
        if kind == "alone":
            label = self.chance.choice(list(WORDS["alone"]))
            lemma = self.chance.choice(WORDS["alone"][label])
            event = Event(lemma, subject, None, self.adjuncts(lemma, self.happens(0.5)))
            verb = self.clause(event, "past")
            verb.roles[0] = label, verb.roles[0][1]
            return verb
        event = self.event(most=self.happens(0.3), kind=self.weighted({"handling": 1, "doing": 1}))
        if kind == "passive" and subject.tag != "PRP":
            event.patient = subject
        else:
            event.agent = subject
        return self.clause(event, "past", subject)

    def question(self) -> Phrase:
        event = self.event(plain=False, most=1)
        moved = self.chance.choice([None, event.patient, event.oblique()])
        moved = moved if moved and moved.lemma and not moved.after else None
        stranded = [moved.before[0]] if moved and moved.label == "obl" else []
        if moved:
            moved.before = [Phrase(self.weighted({"which": 3, "what": 1}), "WDT", "det")]
        verb = self.clause(event, "asked", moved=moved)
        verb.before[:2] = verb.before[1::-1]
        if moved:
            verb.before.insert(0, moved)
            verb.after += [preposition.labelled("obl") for preposition in stranded]
        return verb

    def subordinate(self) -> Phrase:
        """With no comma, as a rule: "While the man hunted the deer ran"."""
        patient = self.noun("things") if self.happens(0.35) else None
        event = Event(self.pick("optional"), self.person(subject=True), patient, [])
        first = self.clause(event, self.weighted({"past": 4, "past progressive": 1}))
        word = self.weighted({"while": 4, "as": 2, "after": 2, "before": 1, "when": 2})
        first.before.insert(
            0, Phrase(word, *(("WRB", "advmod") if word == "when" else ("IN", "mark")))
        )
        if word == "when":
            first.takes("ARGM-TMP", first.before[0])
        noun = self.noun(self.weighted({"things": 2, "people": 1, "animals": 1}))
        if self.happens(0.25):
            quality = Phrase(self.chance.choice(WORDS["adjectives"]["things"]), "JJ", "acl:relcl")
            copula = Phrase("were" if is_plural(noun) else "was", "VBD", "cop")
            quality.before = [Phrase("that", "WDT", "nsubj"), copula]
            noun.after.append(quality)
        main = self.about(noun)
        if main.roles:
            main.takes("ARGM-TMP", first)
        main.before[:0] = [first.labelled("advcl"), *[mark(",")] * self.happens(0.2)]
        return main

    def grafted(self, host: Example) -> Iterator[Example]:
        """A real sentence, with a tool, a place or a time put after each object that allows it."""
        assert host.tags and host.heads
        for at, spans in host.frames.items():
            verb, used = _listed_verbs().get(host.forms[at].lower()), {span[0] for span in spans}
            ends = [e for label, s, e in spans if label == "ARG1" and s == at + 1 and e - s <= 5]
            if not (verb and ends and host.tags[ends[0] - 1] in ("NN", "NNS", "PRP")):
                continue
            with_tool = verb in WORDS["handling"] or verb in WORDS["affecting"]
            ((label, phrase),) = self.adjuncts(verb, 1, instrument=9 * with_tool)
            nouns = [phrase.lemma or phrase.form, host.forms[ends[0] - 1].lower()]
            if not used & {label, "ARG2", "ARG3", "C-V"} and not self.rated.has(verb, nouns):
                yield inserted(host, at, ends[0], label, phrase)

    def sentences(self, count: int) -> Iterable[Example]:
        """About so many."""
        return filter(None, (self.sentence() for _ in range(count)))


@cache
def _listed_verbs() -> dict[str, str]:
    return {
        inflected(verb, tag): verb
        for kind in ("doing", "meeting", "affecting", "handling")
        for verb in WORDS[kind]
        for tag in ("VB", "VBD", "VBN", "VBG", "VBZ")
    }


def _drop_articles(event: Event) -> None:
    for phrase in filter(None, (event.agent, event.patient, *(p for _, p in event.others))):
        for word in list(phrase.words()):
            word.before = [p for p in word.before if p.label not in ("det", "nmod:poss")]
