"""Runs a transformer's layers in int8 on ONNX Runtime.

The weights are inputs of one small graph, so they stay in the mapped files that all processes share. Texts
are packed without padding, and each token has its own scale. No text therefore affects another's result.
"""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from sensemill.arrays import Array

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

LINEARS = ("attention", "mixing", "widening", "narrowing")
NORMS = ("middle", "last")
PARTS = (
    *(f"{linear}_{part}" for linear in LINEARS for part in ("weights", "scales", "bias")),
    *(f"{norm}_{part}" for norm in NORMS for part in ("gain", "bias")),
)
"""The arrays of one layer."""

# An x86 processor without VNNI adds pairs of products in 16 bits, which larger weights would overflow.
LARGEST_WEIGHT = 63

_LAYER = """
<ir_version: 9, opset_import: ["": 18, "com.microsoft": 1, "own": 1]>
layer (float[T, H] tokens, int64[B] lengths, {inputs}) => (float[T, H] result) <int64[1] first = {{0}}> {{
    projected = own.Linear(tokens, attention_weights, attention_scales, attention_bias)
    batch = Unsqueeze(projected, first)
    texts = SplitToSequence <axis = 1> (batch, lengths)
    attended = SequenceMap <body = attend (float[1, L, P] text) => (float[1, L, Q] output) {{
        query, key, value = Split <axis = 2, num_outputs = 3> (text)
        output = com.microsoft.MultiHeadAttention <num_heads = {heads}> (query, key, value)
    }}> (texts)
    joined = ConcatFromSequence <axis = 1> (attended)
    packed = Squeeze(joined, first)
    mixed = own.Linear(packed, mixing_weights, mixing_scales, mixing_bias)
    with_tokens = Add(mixed, tokens)
    middle = LayerNormalization <epsilon = {epsilon:e}> (with_tokens, middle_gain, middle_bias)
    wide = own.Linear(middle, widening_weights, widening_scales, widening_bias)
    active = com.microsoft.Gelu(wide)
    narrow = own.Linear(active, narrowing_weights, narrowing_scales, narrowing_bias)
    with_middle = Add(narrow, middle)
    result = LayerNormalization <epsilon = {epsilon:e}> (with_middle, last_gain, last_bias)
}}

<domain: "own", opset_import: ["": 18, "com.microsoft": 1]>
Linear (rows, weights, scales, bias) => (result) {{
    across = Constant <value = int64[1] {{1}}> ()
    step = Constant <value = float {{0.007874016}}> ()
    zero = Constant <value = uint8 {{128}}> ()
    sizes = Abs(rows)
    largest = ReduceMax(sizes, across)
    inverse = Reciprocal(largest)
    within_one = Mul(rows, inverse)
    bytes = QuantizeLinear(within_one, step, zero)
    product = com.microsoft.MatMulIntegerToFloat(bytes, weights, step, scales, zero)
    rescaled = Mul(product, largest)
    result = Add(rescaled, bias)
}}
"""


def run_layer(tokens: Array, lengths: Array, parts: Mapping[str, Array], heads: int, epsilon: float) -> Array:
    """The vectors of packed texts' `tokens` after one more layer."""
    return _session(heads, epsilon).run(None, {"tokens": tokens, "lengths": lengths, **parts})[0]


def quantized(rows: Array, largest: int = 127) -> tuple[Array, Array]:
    """Whole numbers up to `largest`, and the scale that turns each row of them back."""
    scales = np.abs(rows).max(axis=1, initial=1e-12).astype(np.float32) / largest
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


@cache
def _session(heads: int, epsilon: float) -> "InferenceSession":
    import onnxruntime
    from onnx.parser import parse_model

    inputs = ", ".join(f"int8[?, ?] {part}" if "weights" in part else f"float[?] {part}" for part in PARTS)
    model = parse_model(_LAYER.format(inputs=inputs, heads=heads, epsilon=epsilon))
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a thread for each batch of texts is quicker than several for one
    options.enable_mem_pattern = False  # it would remember a plan for each number of tokens
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
