"""The student as three ONNX graphs, since each part is fastest on batches of another kind.

Exp and Log are avoided: their last bit depends on where in the batch a number lies.
"""

from itertools import accumulate, pairwise

import numpy as np
import torch
from onnx import TensorProto
from torch import nn

from scripts.train.labeller import arguments
from scripts.train.labeller.arguments import CLUES, GAIN, MASKED, SQUARINGS
from scripts.train.labeller.encoder import DEPTH
from scripts.train.labeller.graph import (
    CONTRIB,
    STEP,
    ZERO,
    Graph,
    array_of,
    bilstm,
    coded,
    embedding,
    linear,
)
from scripts.train.labeller.layers import REACH
from scripts.train.labeller.student import Student
from sddm.label.builtin.features import FEATURES
from sddm.label.builtin.hints import VerbHint

BYTES, NUMBERS = TensorProto.UINT8, TensorProto.INT64
OVERRULED = 1e3
WORD_LIMIT = 31  # six bits a number are enough for the words, which are most of the file


def export(student: Student) -> dict[str, bytes]:
    student = student.cpu()
    return {
        "words": _words(student),
        "encoder": _encoder(student),
        "decoder": _Decoder(student).model(
            {"states": BYTES, "inputs": BYTES, "words": NUMBERS, "hints": NUMBERS},
            ["tags", "labels", "arcs", "predicates", "roles", "firsts", "lasts"],
        ),
    }


def _words(student: Student) -> bytes:
    """The encoder's input for each row of features and its hint."""
    graph, encoder = Graph("words"), student.encoder
    table = array_of(encoder.word_rows(torch.arange(len(encoder.vectors))))
    rows = graph("Slice", "ids", [1], [FEATURES], [1])
    affixes = embedding(graph, array_of(encoder.affixes.weight), rows)
    hints = array_of(student.hints.weight)[
        [VerbHint.NONE, VerbHint.VERB, VerbHint.OTHER, VerbHint.VERB]
    ]
    inputs = graph(
        "Sum",
        embedding(graph, table, graph("Gather", "ids", 0, axis=1), WORD_LIMIT),
        graph("ReduceSum", affixes, [1], keepdims=0),
        graph("Gather", hints, "hints"),
    )
    coded(graph, graph("Tanh", inputs), "inputs")
    return graph.model({"ids": NUMBERS, "hints": NUMBERS}, ["inputs"])


def _encoder(student: Student) -> bytes:
    """By place and sentence, with padding. Each layer's sum widens the states' range by one."""
    graph, lstms = Graph("encoder"), student.encoder.lstms
    states = bilstm(graph, "inputs", "lengths", lstms[0])
    for bound, lstm in enumerate(lstms[1:], 1):
        added = bilstm(graph, states, "lengths", lstm, bound)
        terms = states, bound * STEP, ZERO, added, STEP, ZERO
        states = graph("QLinearAdd", *terms, (bound + 1) * STEP, ZERO, domain=CONTRIB)
    graph("Identity", states, name="states")
    return graph.model({"inputs": BYTES, "lengths": NUMBERS}, ["states"])


class _Decoder(Graph):
    """For B sentences of T tokens each. It follows `arguments.py` step by step, and gives:

    tags, labels   B, T
    arcs           B, child, governor: probabilities
    predicates     P + 1, 2: sentence and token; the first is a dummy
    roles          P + 1, K candidates, roles: probabilities; class 0 is no role
    firsts, lasts  P + 1, K, T: the probability that the span begins here, and that it ends here
    """

    def __init__(self, student: Student) -> None:
        super().__init__("decoder")
        self.student, self.output = student, student.output
        self.length = self("Gather", self("Shape", "words"), 1)
        tokens = self("Range", 0, self.length, 1)
        self.offsets = self("Sub", tokens, self.axis(tokens, 1))
        self.far = self("Add", self("Clip", self.offsets, -REACH, REACH), REACH)
        self.out = self.project()
        self.parse()
        self.find_arguments()

    def axis(self, values: str, place: int) -> str:
        return self("Unsqueeze", values, [place])

    def flipped(self, matrices: str) -> str:
        return self("Transpose", matrices, perm=[0, 2, 1])

    def split(self, values: str, sizes: list[int]) -> list[str]:
        edges = pairwise(accumulate(sizes, initial=0))
        return [self("Slice", values, [start], [end], [-1]) for start, end in edges]

    def layers(
        self, codes: str, weight: np.ndarray, bias: np.ndarray, sizes: list[int]
    ) -> list[str]:
        """A product for each part, which is quicker than to cut one up."""
        edges = pairwise(accumulate(sizes, initial=0))
        return [linear(self, codes, weight[start:end], bias[start:end]) for start, end in edges]

    def best(self, scores: str, name: str = "") -> str:
        return self("ArgMax", scores, axis=2, keepdims=0, name=name)

    def project(self) -> dict[str, str]:
        output = self.output
        scale = np.repeat([output.scales.get(name, 1.0) for name in output.parts], output.sizes)
        weight, bias = array_of(output.project.weight), array_of(output.project.bias)
        parts = self.layers("states", DEPTH * weight * scale[:, None], bias * scale, output.sizes)
        return dict(zip(output.parts, parts, strict=True))

    def parse(self) -> None:
        out, output = self.out, self.output
        arcs = self("MatMul", out["child"], self.flipped(out["governor"]))
        arcs = self("Add", arcs, self("Gather", array_of(output.arc_distance), self.far))
        heads = self.axis(self.best(self("Softmax", arcs, name="arcs")), 2)
        governors = self("GatherND", out["label_governor"], heads, batch_dims=1)
        hidden = self("Relu", self("Add", out["label_child"], governors))
        labels = self("MatMul", hidden, array_of(output.label.weight).T)
        self.best(self("Add", labels, array_of(output.label.bias)), "labels")
        self.best(out["tags"], "tags")
        orders = np.zeros((len(VerbHint), 2))
        orders[VerbHint.PREDICATE, 1] = OVERRULED
        marked = self("Add", out["is_predicate"], self("Gather", orders, "hints"))
        # The dummy keeps the batch of predicates from being empty.
        found = self("Transpose", self("NonZero", self.best(marked)))
        self("Concat", [[0, 0]], found, axis=0, name="predicates")

    def kinship(self) -> tuple[str, str, str]:
        """Dependents and descendants by governor, and each token's kinship with each predicate."""
        same = self("Cast", self("Equal", self.offsets, 0), to=TensorProto.FLOAT)
        arcs = self("Mul", "arcs", self("Sub", 1.0, same))
        powers, under = [arcs], self("Add", arcs, same)
        for _ in range(SQUARINGS):
            powers.append(self("MatMul", powers[-1], powers[-1]))
            under = self("Add", under, self("MatMul", under, powers[-1]))
        upward = [arcs, powers[1], self("Clip", under, 0.0, 1.0)]
        downward = [self.flipped(matrices) for matrices in upward]
        rows = [self.axis(self("GatherND", kind, "predicates"), 1) for kind in downward + upward]
        sentences = self("Gather", "predicates", 0, axis=1)
        governors = self("Concat", *rows[3:5], axis=1)
        rows.append(self("MatMul", governors, self("Gather", downward[0], sentences)))
        return downward[0], downward[2], self.flipped(self("Concat", *rows, axis=1))

    def find_arguments(self) -> None:
        student, output = self.student, self.output
        biases = array_of(output.biases)
        rows, places = (self("Gather", "predicates", column, axis=1) for column in (0, 1))
        out = {name: self("Gather", self.out[name], rows) for name in list(output.parts)[6:]}
        dependents, descendants, kin = self.kinship()
        reach, offsets = self("Gather", self.far, places), self("Gather", self.offsets, places)

        word = self("GatherND", "words", "predicates")
        verb = self("Gather", student.verb_rows.numpy().astype(np.int32), word)
        vectors = array_of(student.verb_vectors(torch.arange(len(student.bags))))
        verbs = self("Gather", (np.round(vectors / STEP) + ZERO).astype(np.uint8), verb)
        asking = self("Concat", self("GatherND", "states", "predicates"), verbs, axis=1)
        query, liking, shift, stretch = (
            self.axis(part, 1)
            for part in self.layers(asking, *self.on_states(output.predicate), output.asks)
        )
        picks = self(
            "Add",
            self("MatMul", out["key"], self.flipped(query)),
            self("MatMul", kin, self.flipped(self("Mul", liking, GAIN))),
        )
        nearness = biases[0] + MASKED * (np.arange(2 * REACH + 1) == REACH)
        picks = self("Add", self("Squeeze", picks, [2]), self("Gather", nearness, reach))
        count = self("Min", self.axis(self.length, 0), [arguments.CANDIDATES])
        heads, _ = self.top(self.top(picks, count, largest=1)[1], count, largest=0)

        def picked(values: str) -> str:
            return self("GatherND", values, self.axis(heads, 2), batch_dims=1)

        at_heads = self("Add", self.axis(self("Mul", rows, self.length), 1), heads)

        def of_heads(values: str) -> str:
            shape = self("Concat", [-1], self("Shape", values, start=2), axis=0)
            return self("Gather", self("Reshape", values, shape), at_heads)

        own_kin, markers = picked(kin), self("MatMul", of_heads(dependents), out["marker"])
        words = self("Concat", of_heads("states"), of_heads("inputs"), axis=2)
        others = self("Concat", markers, self("Mul", own_kin, GAIN), axis=2)
        weight, bias = self.on_states(output.candidate)
        of_words, of_others = np.split(weight, [-arguments.MARKER - arguments.KIN], axis=1)
        seen = self("Add", linear(self, words, of_words, bias), self("MatMul", others, of_others.T))
        seen = self("Add", self("Mul", seen, self("Add", stretch, 1.0)), shift)
        seen = self("Add", seen, self("Gather", array_of(output.distance.weight), picked(reach)))
        seen = self("Transpose", coded(self, self("Tanh", seen)), perm=[1, 0, 2])
        counts = self("Expand", count, self("Shape", rows))
        both = self("Concat", bilstm(self, seen, counts, output.lstm), seen, axis=2)
        both = self("Transpose", both, perm=[1, 0, 2])
        roles, *queries, first_trust, last_trust = self.layers(
            both, array_of(output.answer.weight), array_of(output.answer.bias), output.answers
        )
        self("Softmax", roles, name="roles")

        signs = self("Cast", self("Sign", offsets), to=TensorProto.FLOAT)
        beside = self("Relu", self("Mul", self.axis(signs, 1), self.axis(picked(signs), 2)))
        below = self.axis(self("Gather", kin, 2, axis=2), 1)
        apart = self("Sub", 1.0, self("Mul", below, self("Gather", own_kin, [5], axis=2)))
        inside = self("Mul", self("Mul", of_heads(descendants), beside), apart)
        kept = self("Mul", inside, self("Sigmoid", self.flipped(out["kept"])))
        claims, from_head = self("Sigmoid", picks), self("Gather", self.far, heads)
        barred = self("Mul", self("Sub", 1.0, beside), MASKED)
        for side, (name, trust) in enumerate([("first", first_trust), ("last", last_trust)]):
            ahead = self(
                "Cast", self("Less" if side else "Greater", self.offsets, 0), to=TensorProto.FLOAT
            )
            outermost = self("Relu", self("Sub", 1.0, self("MatMul", kept, ahead)))
            passed = self("CumSum", claims, 1, exclusive=1, reverse=side)
            swallowed = self("Sub", self.axis(picked(passed), 2), self.axis(passed, 1))
            clues = (
                self("Mul", kept, outermost),
                inside,
                outermost,
                self("Clip", swallowed, 0.0, 1.0),
            )
            weights = self.split(self("Mul", trust, GAIN), [1] * CLUES)
            inward = (np.arange(2 * REACH + 1) - REACH) * (-1 if side else 1) > 0
            scores = self(
                "Sum",
                self("MatMul", queries[side], self.flipped(out[name])),
                *(self("Mul", clue, weight) for clue, weight in zip(clues, weights, strict=True)),
                self("Gather", biases[1 + side] + MASKED * inward, from_head),
                barred,
            )
            scores = self("Add", scores, self.axis(self("Gather", biases[3 + side], reach), 1))
            self("Softmax", scores, name=f"{name}s")

    def top(self, values: str, count: str, largest: int) -> tuple[str, str]:
        """The `count` largest or least of each row, in order, and their places."""
        return self("TopK", values, count, largest=largest), self.further()

    def on_states(self, layer: nn.Linear) -> tuple[np.ndarray, np.ndarray]:
        """The weight and bias of a layer whose first inputs are the codes of the top states."""
        weight = array_of(layer.weight).copy()
        weight[:, : self.student.encoder.width] *= DEPTH
        return weight, array_of(layer.bias)
