"""The student's layers for roles: a few words are picked for each predicate, then judged.

1. Every token gets a cheap score for heading an argument, and the best CANDIDATES go on.
2. A small BiLSTM reads those in order, and gives each a role or none.
3. Each points at the first and the last token of its span, guided by its subtree.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from scripts.train.labeller.examples import Inventory
from scripts.train.labeller.layers import REACH, TreeLayers, distances
from scripts.train.labeller.loop import fast_arithmetic

CANDIDATES = 6
KEY, MARKER, EDGE, INPUT, HIDDEN = 32, 32, 24, 128, 64
KIN, CLUES = 8, 4
SQUARINGS = 3  # a subtree is followed 15 arcs down
GAIN = 3.0  # on features between 0 and 1, whose weights would be slow to grow
KEY_SCALE = 0.25
MASKED = -1e4


@dataclass(frozen=True)
class Scores:
    """For P predicates with K candidates each, in sentences of T tokens."""

    picks: Tensor  # P, T: whether the token heads an argument
    heads: Tensor  # P, K: the candidates' places, in order
    roles: Tensor  # P, K, roles; class 0 is no role
    firsts: Tensor  # P, K, T
    lasts: Tensor  # P, K, T


class ArgumentLayers(TreeLayers):
    def __init__(self, width: int, words: int, verbs: int, inventory: Inventory, arc: int) -> None:
        super().__init__(
            width, inventory, arc, key=KEY, marker=MARKER, first=EDGE, last=EDGE, kept=1
        )
        self.scales = dict.fromkeys(["key", "first", "last"], KEY_SCALE) | {"child": self.scale}
        self.asks = [KEY, KIN, INPUT, INPUT]
        self.answers = [len(inventory.roles), EDGE, EDGE, CLUES, CLUES]
        self.predicate = nn.Linear(width + verbs, sum(self.asks))
        self.candidate = nn.Linear(width + words + MARKER + KIN, INPUT)
        self.distance = nn.Embedding(2 * REACH + 1, INPUT)
        nn.init.normal_(self.distance.weight, std=0.1)
        # By distance: a pick's from the predicate; each edge's from its head, and the predicate.
        self.biases = nn.Parameter(torch.zeros(5, 2 * REACH + 1))
        self.lstm = nn.LSTM(INPUT, HIDDEN, batch_first=True, bidirectional=True)
        self.answer = nn.Linear(2 * HIDDEN + INPUT, sum(self.answers))

    def forward(
        self,
        out: dict[str, Tensor],
        inputs: Tensor,
        states: Tensor,
        verbs: Tensor,
        predicates: Tensor,
        favoured: Tensor,
    ) -> Scores:
        """`favoured` (P, T) is added to the picks, so that training reaches every argument."""
        rows, places = predicates.T
        length, device = states.shape[1], states.device
        tokens, far = torch.arange(length, device=device), distances(states)
        own = torch.arange(len(rows), device=device)[:, None]
        with torch.no_grad():
            arcs = out["heads"].softmax(-1) * (far != REACH)
            twice, under = arcs @ arcs, _descent(arcs)
            # The chance that a token is the predicate's child, grandchild or descendant; its
            # governor, theirs or any ancestor; its sibling, or its governor's.
            kinds = [
                arcs.mT,
                twice.mT,
                under.mT,
                arcs,
                twice,
                under,
                arcs @ arcs.mT,
                twice @ arcs.mT,
            ]
            kin = torch.stack([kind[rows, places] for kind in kinds], -1)
        asked = self.predicate(torch.cat([states[rows, places], verbs], -1))
        query, liking, shift, stretch = asked[:, None].split(self.asks, -1)
        picks = KEY_SCALE * query @ out["key"].index_select(0, rows).mT + GAIN * liking @ kin.mT
        picks = picks[:, 0].float() + _rows(self.biases[0, far], places)
        picks = picks + MASKED * (tokens == places[:, None])
        heads = (picks + favoured).topk(min(CANDIDATES, length)).indices.sort().values

        # Its dependents' markers tell a candidate of its preposition.
        markers = arcs.mT[rows[:, None], heads] @ out["marker"].index_select(0, rows)
        flat = (rows[:, None] * length + heads).flatten()
        words = [level.flatten(0, 1).index_select(0, flat) for level in (states, inputs)]
        seen = [
            *(word.unflatten(0, heads.shape) for word in words),
            markers,
            GAIN * kin[own, heads],
        ]
        with fast_arithmetic():
            seen = self.candidate(torch.cat(seen, -1)) * (1 + stretch) + shift
            seen = (seen + self.distance(far[places[:, None], heads])).tanh()
            answers = self.answer(torch.cat([self.lstm(seen)[0], seen], -1)).float()
        roles, first, last, first_trust, last_trust = answers.split(self.answers, -1)

        # A span stays on one side of the predicate, and leaves the predicate's own subtree out.
        beside = (tokens - places[:, None])[:, None] * (heads - places[:, None])[..., None] > 0
        inside = under.mT[rows[:, None], heads] * beside
        inside = inside * (1 - kin[:, None, :, 2] * kin[own, heads, 5:6])
        kept = inside * out["kept"].index_select(0, rows).mT.sigmoid()  # no outer punctuation
        claims = picks.detach().sigmoid()
        edges = []
        for side, (name, query, trust) in enumerate(
            [("first", first, first_trust), ("last", last, last_trust)]
        ):
            outermost = (1 - _beyond(kept, side)).relu()
            passed = _beyond(claims, side)
            swallowed = (passed[own, heads, None] - passed[:, None]).clamp(0, 1)
            clues = kept * outermost, inside, outermost, swallowed
            scores = KEY_SCALE * query @ out[name].index_select(0, rows).mT
            for clue, weight in zip(clues, (GAIN * trust).split(1, -1), strict=True):
                scores = scores.addcmul(clue, weight)
            scores = scores + _rows(self.biases[1 + side, far], heads)
            scores = scores + _rows(self.biases[3 + side, far], places)[:, None]
            outward = tokens >= heads[..., None] if side else tokens <= heads[..., None]
            edges.append(scores + MASKED * ~(beside & outward))
        return Scores(picks, heads, roles, *edges)


def _rows(table: Tensor, rows: Tensor) -> Tensor:
    """`table[rows]`, whose own gradient is slow on a GPU where rows repeat."""
    return table.index_select(0, rows.flatten()).unflatten(0, rows.shape)


def _descent(arcs: Tensor) -> Tensor:
    """At [i, j], about the chance that token i is token j or lies under it: I + A + A² + …"""
    total = torch.eye(arcs.shape[1], device=arcs.device) + arcs
    for _ in range(SQUARINGS):
        arcs = arcs @ arcs
        total = total + total @ arcs
    return total.clamp(max=1)


def _beyond(values: Tensor, side: int) -> Tensor:
    """At each token, the sum over those before it (side 0) or after it (side 1)."""
    sums = values.cumsum(-1)
    return sums[..., -1:] - sums if side else sums - values
