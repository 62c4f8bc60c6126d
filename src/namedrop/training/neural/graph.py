"""Write a network as a fused, quantized ONNX graph.

Activation scales are fixed in advance, so a post's result cannot depend on its batch. Initializers
are named after the network's parameters, which lets `restore` rebuild trainable weights.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from namedrop.models.neural.facts import FACTS
from namedrop.training.neural.network import Network

Floats = NDArray[np.float32]
Ranges = Mapping[str, tuple[Floats, Floats]]
"""For each linear layer, the least and the greatest value of each input channel."""

# Without VNNI, x86 adds two products in 16 bits: 2 * 255 * 63 fits, and 2 * 255 * 127 would saturate.
_WEIGHT_LIMIT = 63
_OUTLIER_RATIO = 5
_MIDDLE = 7.5
_FOUR_BIT_STEP = 0.35  # in standard deviations: about the best for 16 even levels on a bell curve
_RUNTIME = "com.microsoft"


def pack_four_bit(values: Floats) -> tuple[NDArray[np.uint8], Floats, Floats, Floats]:
    """Codes two to a byte, a scale for each row, and a scale and a mean for each column."""
    means, scales = values.mean(0), values.std(0) + np.float32(1e-8)
    standard = (values - means) / scales
    row_scales = np.sqrt(np.square(standard).mean(1, keepdims=True)) * np.float32(_FOUR_BIT_STEP) + np.float32(1e-8)
    low, high = np.hsplit((standard / row_scales + _MIDDLE).round().clip(0, 15).astype(np.uint8), 2)
    return low | high << 4, row_scales, scales, means


def unpack_four_bit(packed: NDArray[np.uint8], row_scales: Floats, scales: Floats, means: Floats) -> Floats:
    values: Floats = (np.hstack([packed & 15, packed >> 4]) - np.float32(_MIDDLE)) * row_scales * scales + means
    return values


class _Writer:
    def __init__(self, network: Network, ranges: Ranges, four_bit: bool) -> None:
        self.weights = {name: value.detach().float().numpy() for name, value in network.state_dict().items()}
        self.shape = network.shape
        self.ranges = ranges
        self.four_bit = four_bit
        self.nodes: list[onnx.NodeProto] = []
        self.initializers: list[TensorProto] = []

    def constant(self, value: Any, name: str = "") -> str:
        name = name or f"c{len(self.initializers)}"
        self.initializers.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def parameter(self, name: str) -> str:
        return self.constant(self.weights[name], name)

    def op(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def table(self, name: str, ids: str, *, summed: bool) -> str:
        """Look up int8 rows. A scale for each column can be applied after a sum."""
        values = self.weights[f"{name}.weight"]
        scales = np.maximum(np.abs(values).max(0), 1e-8) / 127
        rows = self.op("Gather", self.constant((values / scales).round().astype(np.int8), f"{name}.int8"), ids)
        rows = self.op("Cast", rows, to=TensorProto.FLOAT)
        if summed:
            rows = self.op("ReduceSum", rows, self.constant([2]), keepdims=0)
        return self.op("Mul", rows, self.constant(scales, f"{name}.scales"))

    def four_bit_table(self, name: str, ids: str) -> str:
        packed, row_scales, scales, means = pack_four_bit(self.weights[f"{name}.weight"])
        pairs = self.op("Gather", self.constant(packed, f"{name}.int4"), ids)
        low = self.op("Mod", pairs, self.constant(np.uint8(16)))
        high = self.op("BitShift", pairs, self.constant(np.uint8(4)), direction="RIGHT")
        codes = self.op("Cast", self.op("Concat", low, high, axis=2), to=TensorProto.FLOAT)
        rows = self.op("Sub", codes, self.constant(np.float32(_MIDDLE)))
        rows = self.op("Mul", rows, self.op("Gather", self.constant(row_scales, f"{name}.row_scales"), ids))
        rows = self.op("Mul", rows, self.constant(scales, f"{name}.scales"))
        return self.op("Add", rows, self.constant(means, f"{name}.means"))

    def linears(self, source: str, *names: str) -> list[str]:
        """Linear layers that read the same input, which is quantized once."""
        low, high = self.ranges[names[0]]
        peaks = np.maximum(np.maximum(-low, high), 1e-3)
        # A few huge channels would leave no precision for the rest: move their size into the weights.
        damping = np.ones_like(peaks)
        if peaks.max() > _OUTLIER_RATIO * np.median(peaks) and low.min() < 0:
            damping = np.maximum(peaks / np.median(peaks), 1) ** 0.7
            source = self.op("Mul", source, self.constant(1 / damping))
        least, greatest = min((low / damping).min(), 0), max((high / damping).max(), 1e-3)
        step = self.constant(np.float32((greatest - least) / 255))
        zero = self.constant(np.uint8(round(-least / (greatest - least) * 255)))
        quantized = self.op("QuantizeLinear", source, step, zero)
        results = []
        for name in names:
            values = self.weights[f"{name}.weight"] * damping
            scales = np.maximum(np.abs(values).max(1), 1e-8) / _WEIGHT_LIMIT
            weights = self.constant((values / scales[:, None]).round().astype(np.int8).T, f"{name}.int8")
            if damping.max() > 1:
                self.constant(damping, f"{name}.damping")
            inputs = (
                quantized,
                weights,
                step,
                self.constant(scales, f"{name}.scales"),
                zero,
                "",
                self.parameter(f"{name}.bias"),
            )
            results.append(self.op("MatMulIntegerToFloat", *inputs, domain=_RUNTIME))
        return results

    def linear(self, source: str, name: str) -> str:
        return self.linears(source, name)[0]

    def normalize(self, source: str, residual: str, name: str, output: str = "") -> str:
        # Not SkipLayerNormalization: on a CPU it is eight times slower than these two.
        inputs = (self.op("Add", source, residual), self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias"))
        return self.op("LayerNormalization", *inputs, output=output, epsilon=self.shape.epsilon)

    def embed(self) -> str:
        last_slot = self.op("Gather", "ids", self.constant(np.int64(-1)), axis=2)
        if self.shape.lexicon_rows:
            slots = self.op("Slice", "ids", self.constant([0]), self.constant([-1]), self.constant([2]))
            known = self.linear(self.table("lexicon", last_slot, summed=False), "lexicon_widen")
            words = self.op("Add", self.table("pieces", slots, summed=True), known)
        elif self.four_bit:
            words = self.four_bit_table("pieces", last_slot)
        else:
            words = self.table("pieces", last_slot, summed=False)
        length = self.op("Shape", "ids", start=1, end=2)
        return self.normalize(
            words, self.op("Slice", self.parameter("positions"), self.constant([0]), length), "input_norm"
        )

    def layer(self, states: str, name: str, output: str) -> str:
        parts = self.linears(states, f"{name}.query", f"{name}.key", f"{name}.value")
        attended = self.op("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=self.shape.heads)
        states = self.normalize(self.linear(attended, f"{name}.merge"), states, f"{name}.merge_norm")
        inner = self.linear(states, f"{name}.widen")
        if self.shape.activation == "gelu":  # a ReLU is free: it is the quantizing to a range that starts at 0
            inner = self.op("Gelu", inner, domain=_RUNTIME)
        return self.normalize(self.linear(inner, f"{name}.narrow"), states, f"{name}.narrow_norm", output)

    def verifier(self, states: str) -> None:
        flat = self.op("Reshape", states, self.constant([-1, self.shape.width]))
        context = self.linear(self.op("Flatten", self.op("Gather", flat, "anchors")), "verifier_in")
        # Sum adds its inputs in order. The order of a reduction or a float product can vary with the batch.
        table = self.parameter("facts")
        slots = (self.op("Gather", "fact_rows", self.constant(np.int64(slot)), axis=1) for slot in range(FACTS))
        hidden = self.op("Relu", self.op("Sum", context, *[self.op("Gather", table, slot) for slot in slots]))
        columns = self.linear(hidden, "verifier_out")
        kinds = self.op("Slice", "fact_rows", self.constant([0]), self.constant([1]), self.constant([1]))
        own = self.op("GatherElements", columns, kinds, axis=1)
        own = self.op("Mul", own, self.op("Cast", self.op("Sign", kinds), to=TensorProto.FLOAT))
        logits = self.op(
            "Add", self.op("Slice", columns, self.constant([0]), self.constant([1]), self.constant([1])), own
        )
        self.op("Reshape", logits, self.constant([-1]), output="logits")


def write_graph(network: Network, ranges: Ranges, *, four_bit: bool = False) -> bytes:
    """With `four_bit`, the piece table takes half the room."""
    writer = _Writer(network, ranges, four_bit)
    states = writer.embed()
    for number in range(network.shape.layers):
        states = writer.layer(states, f"layers.{number}", "states" if number == network.shape.layers - 1 else "")
    writer.op("Softmax", writer.linear(states, "tagger"), output="probabilities")
    writer.verifier(states)
    inputs = {"ids": ["posts", "positions", "slots"], "anchors": ["candidates", 4], "fact_rows": ["candidates", FACTS]}
    outputs = {
        "logits": ["candidates"],
        "probabilities": ["posts", "positions", "tags"],
        "states": ["posts", "positions", "width"],
    }
    graph = helper.make_graph(
        writer.nodes,
        "namedrop",
        [helper.make_tensor_value_info(name, TensorProto.INT32, sizes) for name, sizes in inputs.items()],  # type: ignore[arg-type]
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, sizes) for name, sizes in outputs.items()],
        writer.initializers,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())
