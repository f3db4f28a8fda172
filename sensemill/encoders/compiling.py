"""Compiles a BERT or XLM-R model's folder and its adaptation into an encoder."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sensemill.arrays import Array
from sensemill.encoders.adaptation import FILE, SHIPPED, Adaptation
from sensemill.encoders.layers import LARGEST_WEIGHT, PARTS, quantized
from sensemill.encoders.pieces import Cutter
from sensemill.errors import InputError
from sensemill.resources.catalogue import ENCODER_FILES
from sensemill.resources.resource import Builder
from sensemill.resources.sources import file_digest

_WEIGHTS = "model.safetensors"
_ROWS_AT_ONCE = 10_000
_LINEARS = {
    "attention": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mixing": ("attention.output.dense",),
    "widening": ("intermediate.dense",),
    "narrowing": ("output.dense",),
}
_NORMS = {"middle": "attention.output.LayerNorm", "last": "output.LayerNorm"}


def compile_encoder(folder: Path, builder: Builder, options: Mapping[str, Any]) -> None:
    """The adaptation is the folder's own, or else the one that we ship."""
    from safetensors import SafetensorError

    if not all((folder / name).is_file() for name in ENCODER_FILES):
        raise InputError(f"an encoder is a folder with {', '.join(ENCODER_FILES)}", folder)
    try:
        adaptation = Adaptation.read(folder / FILE if (folder / FILE).exists() else SHIPPED)
        if adaptation.meta["base"] != file_digest(folder / _WEIGHTS):
            raise InputError(
                f"these are not the weights that the adaptation was fitted to; docs/encoder.md says how to "
                f"make the folder its own {FILE}",
                folder,
            )
        write_encoder(folder, adaptation, builder)
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"cannot read this encoder ({type(error).__name__}: {error})", folder) from None


def write_encoder(folder: Path, adaptation: Adaptation, builder: Builder) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    definition = (folder / "tokenizer.json").read_bytes()
    Cutter(definition.decode())  # refuses a damaged file now
    builder.put("tokenizer", np.frombuffer(definition, np.uint8))
    builder.meta.update(adaptation.meta, heads=config["num_attention_heads"], epsilon=config["layer_norm_eps"])

    def tensor(name: str, rows: slice = slice(None)) -> Array:
        """The file is mapped anew each time, so that its pages do not add up in memory."""
        from safetensors import safe_open

        with safe_open(folder / _WEIGHTS, "numpy") as file:
            return file.get_slice(name)[rows].astype(np.float32)

    _write_embeddings(config, tensor, builder)
    layers = [
        _layer(f"encoder.layer.{layer}", adaptation, tensor) for layer in range(config["num_hidden_layers"])
    ]
    for part in PARTS:
        builder.put(part, np.stack([layer[part] for layer in layers]))
    for name, array in adaptation.arrays.items():
        if not name.endswith((".up", ".down")):
            builder.put(name, array)


def _write_embeddings(config: Mapping[str, Any], tensor: Callable[..., Array], builder: Builder) -> None:
    scales = []
    with builder.stream("words", np.int8, (config["hidden_size"],)) as file:
        for start in range(0, config["vocab_size"], _ROWS_AT_ONCE):
            stop = min(start + _ROWS_AT_ONCE, config["vocab_size"])
            words, own = quantized(tensor("embeddings.word_embeddings.weight", slice(start, stop)))
            words.tofile(file)
            scales.append(own)
    builder.put("word_scales", np.concatenate(scales))
    positions = tensor("embeddings.position_embeddings.weight")[first_position(config) :]
    builder.put("positions", positions + tensor("embeddings.token_type_embeddings.weight")[0])
    builder.put("gain", tensor("embeddings.LayerNorm.weight"))
    builder.put("bias", tensor("embeddings.LayerNorm.bias"))


def first_position(config: Mapping[str, Any]) -> int:
    """RoBERTa counts its positions from after the padding token's id."""
    return config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0


def _layer(layer: str, adaptation: Adaptation, tensor: Callable[[str], Array]) -> dict[str, Array]:
    parts = {}
    for part, names in _LINEARS.items():
        matrices = [adaptation.updated(f"{layer}.{name}", tensor(f"{layer}.{name}.weight")) for name in names]
        weights, scales = quantized(np.concatenate(matrices), LARGEST_WEIGHT)
        parts[f"{part}_weights"] = np.ascontiguousarray(weights.T)
        parts[f"{part}_scales"] = scales
        parts[f"{part}_bias"] = np.concatenate([tensor(f"{layer}.{name}.bias") for name in names])
    for part, name in _NORMS.items():
        parts[f"{part}_gain"] = tensor(f"{layer}.{name}.weight")
        parts[f"{part}_bias"] = tensor(f"{layer}.{name}.bias")
    return parts
