"""A student that goes on from a labeller's weights: `export.py` backwards."""

from collections.abc import Iterator
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from scripts.train.labeller.arguments import MASKED
from scripts.train.labeller.encoder import DEPTH, EMBEDDING, VECTOR_GAIN
from scripts.train.labeller.examples import Inventory
from scripts.train.labeller.graph import STEP, ZERO
from scripts.train.labeller.student import Student
from sddm.core.errors import SddmError
from sddm.label.builtin.features import UNKNOWN_WORD
from sddm.label.builtin.weights import FORMAT_VERSION, Weights


def read_start(path: Path) -> Weights:
    start = Weights.read(path)
    if start.format_version != FORMAT_VERSION:
        raise SddmError(f"{path} is of another network; start from weights of 0.2.0 or later")
    return start


def _constants(graph: onnx.GraphProto, kind: str) -> Iterator[list[Tensor]]:
    """Those that each node of the kind takes, if it takes any."""
    named = {one.name: torch.tensor(numpy_helper.to_array(one)) for one in graph.initializer}
    found = (
        [named[n] for n in node.input if n in named] for node in graph.node if node.op_type == kind
    )
    return filter(None, found)


def _tables(graph: onnx.GraphProto) -> list[Tensor]:
    return [table for table, *_ in _constants(graph, "Gather") if table.numel() > 1]


def _products(graph: onnx.GraphProto) -> list[Tensor]:
    """Each 8-bit layer's weights, with its bias as a last column."""
    layers = _constants(graph, "MatMulIntegerToFloat")
    return [torch.vstack([codes * scales, bias]).T for codes, _, scales, _, bias in layers]


def _set_linear(layer: nn.Linear, rows: Tensor, states: int = 0) -> None:
    layer.weight[:], layer.bias[:] = rows[:, :-1], rows[:, -1]
    layer.weight[:, :states] /= DEPTH


def _set_lstms(lstms: list[nn.LSTM], graph: onnx.GraphProto) -> None:
    steps = (node.attribute[0].g for node in graph.node if node.op_type == "Scan")
    for depth, lstm in enumerate(lstms):
        for end in ("_l0_reverse", "_l0"):
            inputs, recurrent, bias = torch.cat(_products(next(steps))).split(
                [lstm.input_size, lstm.hidden_size, 1], 1
            )
            lstm.get_parameter(f"weight_ih{end}")[:] = inputs / max(depth, 1)
            lstm.get_parameter(f"weight_hh{end}")[:] = recurrent
            for name in ("bias_ih", "bias_hh"):
                lstm.get_parameter(name + end)[:] = bias[:, 0] / 2


@torch.no_grad()
def student_from(
    start: Weights, inventory: Inventory, nouns: Tensor, verb_rows: Tensor, bags: Tensor
) -> Student:
    graphs = {name: onnx.load_from_string(graph).graph for name, graph in start.graphs.items()}
    affixes, affix_scales, words, word_scales, hints = _tables(graphs["words"])
    words, decoder = words * word_scales, graphs["decoder"]
    own = bags.max() + 1 + torch.arange(len(bags))  # one more feature, which holds a verb's vector
    student = Student(inventory, words, nouns, verb_rows, torch.column_stack([bags, own]))
    encoder, output = student.encoder, student.output
    for weight in (student.verbs.weight, student.imitation.weight, encoder.pretrained.bias):
        weight.zero_()
    encoder.pretrained.weight[:] = torch.eye(EMBEDDING, encoder.vectors.shape[1]) / VECTOR_GAIN
    encoder.tuned.weight[UNKNOWN_WORD] = words[UNKNOWN_WORD]
    encoder.affixes.weight[:], student.hints.weight[:] = affixes * affix_scales, hints[:3]
    _set_lstms(list(encoder.lstms), graphs["encoder"])
    _set_lstms([output.lstm], decoder)

    arcs, _, rows, verbs, picks, distance, *edges = _tables(decoder)
    vectors = ((verbs[rows].float() - int(ZERO)) * STEP).clamp(-0.999, 0.999).atanh()
    sizes = (student.bags[verb_rows] > 0).sum(1, keepdim=True)
    student.verbs.weight[own[verb_rows]] = vectors * sizes.sqrt()
    biases = torch.stack([picks, *edges[::2], *edges[1::2]])
    output.biases[:] = biases * (biases > MASKED / 2)
    output.arc_distance[:], output.distance.weight[:] = arcs, distance

    (labels,), (others,) = _constants(decoder, "MatMul")
    label_bias = next(one for one, *_ in _constants(decoder, "Add") if one.ndim)
    output.label.weight[:], output.label.bias[:] = labels.T, label_bias
    products = iter(_products(decoder))
    scaled = [next(products) / output.scales.get(name, 1) for name in output.parts]
    _set_linear(output.project, torch.cat(scaled), encoder.width)
    _set_linear(output.predicate, torch.cat([next(products) for _ in output.asks]), encoder.width)
    seen = next(products)
    candidate = torch.column_stack([seen[:, :-1], others.T, seen[:, -1]])
    _set_linear(output.candidate, candidate, encoder.width)
    _set_linear(output.answer, torch.cat(list(products)))
    return student
