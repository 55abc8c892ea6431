"""Words to try in an item that is at fault."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from more_itertools import chunked

from sddm.core.errors import SddmError
from sddm.core.events import Event
from sddm.core.progress import with_progress
from sddm.lexicon.forms import tidy
from sddm.lexicon.words import bare
from sddm.models.tensor_model import TensorModel, with_tensor
from sddm.scoring.stimuli import score_stimuli
from sddm.scoring.table import Scored
from sddm.study.conditions import Design
from sddm.study.faults import Fault, Mend
from sddm.study.match import Criteria, Matcher
from sddm.study.rewording import with_noun
from sddm.study.rows import lemmas_in, nouns_of

OFFERED = 3
MAX_MENDED = 100  # flagged items that get replacements
_TRIED = 20


@dataclass(frozen=True)
class Replacement:
    condition: str
    role: str
    replaces: str
    noun: str
    fit: float  # the row's with it
    zipf: float
    length: int


class Replacer:
    """No word of the table is offered, and none for two items."""

    def __init__(self, model: TensorModel, scored: Scored) -> None:
        self._model, self._scored = model, scored
        self._matcher, self._used = Matcher(model), lemmas_in(scored)

    def word(self, row: int, other: int) -> tuple[Event, str] | None:
        """The row's critical word, if the other row lacks it, and the noun to match it to."""
        scored = self._scored
        own, theirs = (nouns_of(scored.table.stimuli[r], scored.results[r]) for r in (row, other))
        words = re.findall(r"\w+", tidy(scored.table.stimuli[other].text))
        shared = {*words, *(tidy(item.noun) for item in theirs)}
        differing = [item for item in own if tidy(item.noun) not in shared]
        if not differing:
            # A verb, an adjective or the order differs, and a new noun would spoil the other row.
            return None
        ours = {tidy(item.noun) for item in own}
        rivals = [item for item in theirs if tidy(item.noun) not in ours]
        rivals.sort(key=lambda item: item.role != differing[0].role)
        return differing[0], (rivals or differing)[0].noun

    def offer(
        self, row: int, other: int, good: bool, least: float, label: str, bar: float | None
    ) -> list[Replacement]:
        """Nouns that would put the row at least `least` above `bar` if `good`, else below.

        With no `bar`, it is the other row's fit.
        """
        if not (found := self.word(row, other)):
            return []
        item, rival = found
        if bar is None and (bar := self._scored.fits[other].value) is None:
            return []
        try:
            target = self._matcher.target([replace(item, noun=rival)])
        except SddmError:  # the other row's noun is unscored too
            return []
        offers = self._matcher.offers(target, Criteria("good" if good else "poor"), self._used)
        forms, zipfs, _ = target.spelled
        kept, stimulus = [], self._scored.table.stimuli[row]
        for places in chunked(offers.places[:_TRIED].tolist(), OFFERED + 1):
            new = {p: one for p in places if (one := with_noun(stimulus, item.noun, forms[p]))}
            results = score_stimuli(self._model, list(new.values()), False)
            for place, fit in zip(new, (result.fit.value for result in results), strict=True):
                if fit is not None and (fit - bar if good else bar - fit) > least:
                    kept.append((place, fit))
            if len(kept) >= OFFERED:
                break
        self._used.update(bare(self._matcher.nouns.words[p]) for p, _ in kept[:OFFERED])
        return [
            Replacement(label, item.role, item.noun, forms[p], fit, float(zipfs[p]), len(forms[p]))
            for p, fit in kept[:OFFERED]
        ]


def with_replacements(
    scored: Scored, design: Design, found: list[Fault], limits: Mapping[tuple[int, int], float]
) -> dict[int, list[Replacement]]:
    """By item. `limits` has the least difference in fit of each higher and lower condition."""
    if not (scored.model.tensor and any(fault.mend for fault in found)):
        return {}
    replacer = Replacer(with_tensor(scored.model, "offering words"), scored)
    mends: dict[int, list[Mend]] = defaultdict(list)
    for fault in found:
        mends[fault.item] += fault.mend
    offered = {}
    for item in with_progress(sorted(mends)[:MAX_MENDED], "finding words for", "item"):
        # A word that is at fault in two conditions, active and passive say, is replaced in both.
        offers: dict[tuple[str, bool], list[Replacement]] = {}
        for condition, good, other, bar in dict.fromkeys(mends[item]):
            if (item, other) not in design.rows:
                continue
            rows, label = (
                [design.rows[item, c][0] for c in (condition, other)],
                design.label(condition),
            )
            if not (word := replacer.word(*rows)):
                continue
            key = word[0].noun.casefold(), good
            if offers.get(key):
                offers[key] = [replace(r, condition=f"{r.condition}, {label}") for r in offers[key]]
            else:
                least = limits[(condition, other) if good else (other, condition)]
                least /= 1 if bar is None else 2  # both words are replaced, and share the gap
                offers[key] = replacer.offer(rows[0], rows[1], good, least, label, bar)
        offered[item] = [replacement for some in offers.values() for replacement in some]
    return offered
