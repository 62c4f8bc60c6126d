"""Write a network as a fused, quantized ONNX graph.

Activation scales are fixed in advance, so a post's result cannot depend on its batch. Initializers
are named after the network's parameters, which lets `restore` rebuild trainable weights.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from namedrop.models.neural.facts import FACTS
from namedrop.training.neural.network import Network
from namedrop.training.neural.rounding import (
    FOUR_BIT_MIDDLE,
    Channels,
    Floats,
    choose_damping,
    pack_four_bit,
    round_linear,
)

_RUNTIME = "com.microsoft"


class _Writer:
    def __init__(
        self, network: Network, inputs: Mapping[str, Channels], four_bit: bool, dampings: Mapping[str, Floats]
    ) -> None:
        self.weights = {name: value.detach().float().numpy() for name, value in network.state_dict().items()}
        self.config = network.config
        self.inputs = inputs
        self.four_bit = four_bit
        self.dampings = dampings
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
        rows = self.op("Sub", codes, self.constant(np.float32(FOUR_BIT_MIDDLE)))
        rows = self.op("Mul", rows, self.op("Gather", self.constant(row_scales, f"{name}.row_scales"), ids))
        rows = self.op("Mul", rows, self.constant(scales, f"{name}.scales"))
        return self.op("Add", rows, self.constant(means, f"{name}.means"))

    def linears(self, source: str, *names: str) -> list[str]:
        """Apply linear layers that read the same input, which is quantized once."""
        seen = self.inputs[names[0]]
        damping = self.dampings.get(names[0])
        if damping is None:
            damping = choose_damping(seen, [self.weights[f"{name}.weight"] for name in names])
        if damping.max() > 1:
            source = self.op("Mul", source, self.constant(1 / damping))
        least, greatest = seen.input_range(damping)
        step = self.constant(np.float32((greatest - least) / 255))
        zero = self.constant(np.uint8(round(-least / (greatest - least) * 255)))
        quantized = self.op("QuantizeLinear", source, step, zero)
        results = []
        for name in names:
            codes, scales, bias = round_linear(
                self.weights[f"{name}.weight"], self.weights[f"{name}.bias"], seen, damping
            )
            if damping.max() > 1:
                self.constant(damping, f"{name}.damping")
            weights, scale = self.constant(codes.T, f"{name}.int8"), self.constant(scales, f"{name}.scales")
            inputs = (quantized, weights, step, scale, zero, "", self.constant(bias, f"{name}.bias"))
            results.append(self.op("MatMulIntegerToFloat", *inputs, domain=_RUNTIME))
        return results

    def linear(self, source: str, name: str) -> str:
        return self.linears(source, name)[0]

    def normalize(self, source: str, residual: str, name: str) -> str:
        # Not SkipLayerNormalization: on a CPU it is eight times slower than these two.
        inputs = (self.op("Add", source, residual), self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias"))
        return self.op("LayerNormalization", *inputs, epsilon=self.config.epsilon)

    def embed(self) -> str:
        last_slot = self.op("Gather", "ids", self.constant(np.int64(-1)), axis=2)
        if self.config.lexicon_rows:
            slots = self.op("Slice", "ids", self.constant([0]), self.constant([-1]), self.constant([2]))
            known = self.linear(self.table("lexicon", last_slot, summed=False), "lexicon_widen")
            words = self.op("Add", self.table("pieces", slots, summed=True), known)
        elif self.four_bit:
            words = self.four_bit_table("pieces", last_slot)
        else:
            words = self.table("pieces", last_slot, summed=False)
        return self.normalize(words, self.for_positions(self.parameter("positions")), "input_norm")

    def for_positions(self, table: str) -> str:
        return self.op("Slice", table, self.constant([0]), self.op("Shape", "ids", start=1, end=2))

    def layer(self, states: str, name: str) -> str:
        parts = self.linears(states, f"{name}.query", f"{name}.key", f"{name}.value")
        return self.after_attention(self.attend(*parts), states, name)

    def attend(self, *parts: str) -> str:
        return self.op("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=self.config.heads)

    def after_attention(self, attended: str, states: str, name: str) -> str:
        states = self.normalize(self.linear(attended, f"{name}.merge"), states, f"{name}.merge_norm")
        inner = self.linear(states, f"{name}.widen")
        if self.config.activation == "gelu":  # a ReLU is free: it is the quantizing to a range that starts at 0
            inner = self.op("Gelu", inner, domain=_RUNTIME)
        return self.normalize(self.linear(inner, f"{name}.narrow"), states, f"{name}.narrow_norm")

    def tags(self, states: str, name: str) -> str:
        return self.op("Softmax", self.linear(states, name))

    def rows(self, values: str, width: int) -> str:
        return self.op("Reshape", values, self.constant([-1, width]))

    def deep_layers(self, states: str, names: Sequence[str]) -> tuple[str, str]:
        """Return states and tag probabilities, after layers that work only on the words that may be in a name."""
        early = self.tags(states, "early_tagger")
        limits = np.full(self.config.positions, 1 - self.config.least_chance, np.float32)
        limits[0] = 0  # the opening position is no word
        outside = self.op("Gather", early, self.constant(np.int64(0)), axis=2)
        is_deep = self.op("Less", outside, self.for_positions(self.constant(limits)))
        mask, grid = self.op("Reshape", is_deep, self.constant([-1])), self.op("Shape", is_deep)
        # A spare row at the end keeps the chosen ones from being none. Rank -1 points at it.
        found = self.op("Reshape", self.op("NonZero", mask), self.constant([-1]))
        chosen = self.op("Concat", found, self.constant([0]), axis=0)
        zero, one, count = self.constant(np.int64(0)), self.constant(np.int64(1)), self.op("Size", mask)
        ranks = self.op("Sub", self.op("CumSum", self.op("Cast", mask, to=TensorProto.INT64), zero), one)
        places = self.op("Where", mask, self.op("Add", ranks, count), self.op("Range", zero, count, one))
        ranks, places = self.op("Reshape", ranks, grid), self.op("Reshape", places, grid)

        def merged(shallow: str, deep: str) -> str:
            return self.op("Gather", self.op("Concat", shallow, deep, axis=0), places)

        shallow = self.rows(states, self.config.width)
        deep = self.op("Gather", shallow, chosen)
        for name in names:
            # The other words borrow a neighbour's query, and what it finds is dropped.
            queries = self.op("Gather", self.linear(deep, f"{name}.query"), ranks)
            attended = self.attend(queries, *self.linears(states, f"{name}.key", f"{name}.value"))
            attended = self.op("Gather", self.rows(attended, self.config.heads * self.config.head_width), chosen)
            deep = self.after_attention(attended, deep, name)
            states = merged(shallow, deep)
        return states, merged(self.rows(early, self.config.tags), self.tags(deep, "tagger"))

    def verifier(self, states: str) -> None:
        flat = self.rows(states, self.config.width)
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


def write_graph(
    network: Network, seen: Mapping[str, Channels], *, four_bit: bool, dampings: Mapping[str, Floats]
) -> bytes:
    """Write the graph. `seen` describes each linear layer's input.

    With `four_bit`, the piece table takes half the room. A restored layer that keeps its `dampings` and has
    not been trained is not rounded a second time.
    """
    writer = _Writer(network, seen, four_bit, dampings)
    states = writer.embed()
    names = [f"layers.{number}" for number in range(network.config.layers)]
    shallow = network.config.layers - network.config.deep_layers
    for name in names[:shallow]:
        states = writer.layer(states, name)
    if network.config.deep_layers:
        states, probabilities = writer.deep_layers(states, names[shallow:])
    else:
        probabilities = writer.tags(states, "tagger")
    writer.op("Identity", states, output="states")
    writer.op("Identity", probabilities, output="probabilities")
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
