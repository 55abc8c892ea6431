"""The phrases of made-up events, and the labelled sentences that they make."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from scripts.train.labeller.examples import Example

Role = tuple[str, list["Phrase"]]  # a label, and the words of its span


@dataclass(eq=False)
class Phrase:
    """A word and what depends on it. `label` ties it to its governor."""

    form: str
    tag: str
    label: str = ""
    before: list["Phrase"] = field(default_factory=list)
    after: list["Phrase"] = field(default_factory=list)
    lemma: str = ""
    roles: list[Role] = field(default_factory=list)  # if it is a predicate

    def words(self) -> Iterator["Phrase"]:
        for phrase in self.before:
            yield from phrase.words()
        yield self
        for phrase in self.after:
            yield from phrase.words()

    def labelled(self, label: str) -> "Phrase":
        self.label = label
        return self

    def led_by(self, preposition: str, label: str = "obl") -> "Phrase":
        self.before.insert(0, Phrase(preposition, "IN", "case"))
        return self.labelled(label)

    def takes(self, label: str, phrase: "Phrase") -> None:
        """The span is the phrase as it now stands, without what is hung on it later."""
        self.roles.append((label, list(phrase.words())))


def mark(form: str) -> Phrase:
    return Phrase(form, "," if form in ",;" else ".", "punct")


def example(root: Phrase) -> Example:
    words = list(root.labelled("root").words())
    places = {word: at for at, word in enumerate(words)}
    forms = [word.form for word in words]
    forms[0] = forms[0][0].upper() + forms[0][1:]
    frames = {
        places[verb]: [(label, places[own[0]], places[own[-1]] + 1) for label, own in verb.roles]
        for verb in words
        if verb.roles
    }
    tags, labels = [word.tag for word in words], [word.label for word in words]
    return Example(forms, frames, tags=tags, heads=_governors(root, 0, 0), labels=labels)


def _governors(root: Phrase, first: int, governor: int) -> list[int]:
    """Each word's governor, with the phrase's words numbered from `first` + 1."""
    numbers = {word: first + at + 1 for at, word in enumerate(root.words())}
    above = {word: numbers[top] for top in root.words() for word in top.before + top.after}
    return [above.get(word, governor) for word in root.words()]


def inserted(host: Example, predicate: int, place: int, label: str, phrase: Phrase) -> Example:
    """The sentence with the phrase before token `place`. Spans that hold the predicate grow."""
    assert host.tags and host.heads and host.labels
    words = list(phrase.words())

    def moved(at: int) -> int:
        return at + len(words) * (at >= place)

    def spliced(old: list, new: list) -> list:
        return old[:place] + new + old[place:]

    frames = {
        moved(at): [
            (name, moved(s), moved(e) if s <= predicate < e else moved(e - 1) + 1)
            for name, s, e in spans
        ]
        for at, spans in host.frames.items()
    }
    frames[predicate].append((label, place, place + len(words)))
    heads = [moved(head - 1) + 1 for head in host.heads]
    return Example(
        spliced(host.forms, [word.form for word in words]),
        frames,
        tags=spliced(host.tags, [word.tag for word in words]),
        heads=spliced(heads, _governors(phrase, place, predicate + 1)),
        labels=spliced(host.labels, [word.label for word in words]),
    )
