"""ONNX graphs of layers with 8-bit weights and inputs.

Inputs are quantised on fixed scales. ONNX Runtime's own quantised layers scale them by their range
over the batch, which would make a sentence's labels depend on its neighbours.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

WEIGHT_LIMIT = 63  # with 7 bits, processors without VNNI do not overflow, and give the same sums
STEP, ZERO = 1 / 127, np.uint8(128)  # of the codes for numbers between -1 and 1
CONTRIB = "com.microsoft"


class Graph:
    """Calling it adds a node. Arrays, numbers and lists among the inputs become constants."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, kind: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        name = name or f"{self.title}.{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, map(self._input, inputs), [name], **attributes))
        return name

    def further(self) -> str:
        """One more output of the latest node."""
        outputs = self.nodes[-1].output
        outputs.append(f"{outputs[0]}.{len(outputs)}")
        return outputs[-1]

    def _input(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"{self.title}.{len(self.constants)}"))
        return self.constants[-1].name

    def model(self, inputs: dict[str, int], outputs: list[str]) -> bytes:
        typed = [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()]
        untyped = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self.nodes, self.title, typed, untyped, self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        return model.SerializeToString()


def array_of(tensor: Tensor) -> np.ndarray:
    return tensor.detach().float().numpy()


def quantised(rows: np.ndarray, limit: int = WEIGHT_LIMIT) -> tuple[np.ndarray, np.ndarray]:
    """Codes, and a scale for each row."""
    scales = np.maximum(np.abs(rows).max(-1), 1e-6) / limit
    return np.round(rows / scales[..., None]).astype(np.int8), scales.astype(np.float32)


def coded(graph: Graph, values: str, name: str = "") -> str:
    """Numbers between -1 and 1, as bytes."""
    return graph("QuantizeLinear", values, STEP, ZERO, name=name)


def linear(graph: Graph, codes: str, weight: np.ndarray, bias: np.ndarray) -> str:
    matrix, scales = quantised(weight)
    return graph(
        "MatMulIntegerToFloat", codes, matrix.T, STEP, scales, ZERO, "", bias, domain=CONTRIB
    )


def embedding(graph: Graph, table: np.ndarray, rows: str, limit: int = 127) -> str:
    codes, scales = quantised(table, limit)
    values = graph("Cast", graph("Gather", codes, rows), to=TensorProto.FLOAT)
    return graph("Mul", values, graph("Gather", scales[:, None], rows))


def bilstm(graph: Graph, codes: str, lengths: str, lstm: nn.LSTM, bound: int = 1) -> str:
    """Codes to codes, by place and sequence. The input's stand for numbers within ±`bound`.

    Each sequence is reversed within its own length, so that padding always comes last.
    """
    shape = graph("Concat", graph("Shape", lengths), [lstm.hidden_size], axis=0)
    start = graph("Expand", ZERO, shape), graph("Expand", 0.0, shape)

    def scanned(inputs: str, end: str) -> str:
        body = _step(Graph(f"{graph.title}.{len(graph.nodes)}"), lstm, end, bound)
        graph("Scan", *start, inputs, body=body, num_scan_inputs=1)
        graph.further()  # the last state, and the last cell, come before every step's state
        return graph.further()

    backward = scanned(graph("ReverseSequence", codes, lengths), "_reverse")
    return graph("Concat", scanned(codes, ""), graph("ReverseSequence", backward, lengths), axis=2)


def _step(body: Graph, lstm: nn.LSTM, end: str, bound: int) -> onnx.GraphProto:
    ih, hh, *biases = (
        array_of(getattr(lstm, f"{name}_l0{end}"))
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    state, cell, token = (f"{body.title}.{name}" for name in ("state", "cell", "token"))
    seen = body("Concat", token, state, axis=1)
    weights, offsets = np.split(np.hstack([bound * ih, hh]), 4), np.split(np.add(*biases), 4)
    taken, kept, new, shown = (
        body(kind, linear(body, seen, weight, bias))
        for kind, weight, bias in zip(
            ("Sigmoid", "Sigmoid", "Tanh", "Sigmoid"), weights, offsets, strict=True
        )
    )
    next_cell = body("Add", body("Mul", kept, cell), body("Mul", taken, new))
    next_state = coded(body, body("Mul", shown, body("Tanh", next_cell)))
    kinds = TensorProto.UINT8, TensorProto.FLOAT, TensorProto.UINT8
    inputs, outputs = (
        list(map(helper.make_tensor_value_info, names, kinds, [[None, None]] * 3))
        for names in ([state, cell, token], [next_state, next_cell, body("Identity", next_state)])
    )
    return helper.make_graph(body.nodes, body.title, inputs, outputs, body.constants)
