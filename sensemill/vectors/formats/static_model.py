"""A table of subword vectors in a safetensors file, with its tokenizer, in a folder or an archive."""

import json
from collections.abc import Mapping

import numpy as np

from sensemill.arrays import Array
from sensemill.errors import InputError
from sensemill.resources.archives import members
from sensemill.resources.resource import Builder
from sensemill.vectors.formats.source import VectorFile


def matches(source: VectorFile) -> bool:
    return any(name.endswith(".safetensors") for name in source.names or ())


def read(source: VectorFile, builder: Builder) -> None:
    from tokenizers import Tokenizer

    # A tokenizer's definition is far larger than the settings file that often has a similar name.
    definition = max(members(source.path, _is_tokenizer).values(), key=len, default=None)
    if not definition:
        raise InputError("a static model needs a tokenizer.json beside its .safetensors file", source.path)
    try:
        tokenizer = Tokenizer.from_str(definition.decode()).compile()
        model = json.loads(definition)["model"]
        table = _table(_tensors(source))
    except InputError:
        raise
    except Exception as error:  # both libraries raise plain exceptions
        raise InputError(f"cannot read this static model ({error})", source.path) from None
    if max(tokenizer.get_vocab().values(), default=0) >= len(table) or not np.isfinite(table).all():
        raise InputError("its table lacks a vector for some of its tokenizer's tokens", source.path)
    unknown = tokenizer.token_to_id(model["unk_token"]) if model.get("unk_token") else model.get("unk_id")
    builder.put("matrix", table)
    builder.put("tokenizer", np.frombuffer(definition, np.uint8))
    builder.meta.update(words=len(table), dimension=table.shape[1], unknown=unknown)


def _is_tokenizer(name: str) -> bool:
    return name.endswith(".json") and "tokenizer" in name.rpartition("/")[2]


def _tensors(source: VectorFile) -> Mapping[str, Array]:
    from safetensors.numpy import load, load_file

    names = [name for name in source.names or () if name.endswith(".safetensors")]
    name = min(names, key=lambda name: (name.count("/"), name))
    return (
        load_file(source.path / name) if source.path.is_dir() else load(members(source.path, name.__eq__)[name])
    )


def _table(tensors: Mapping[str, Array]) -> Array:
    """The tensor with the most rows. Model2Vec may share its rows between tokens and weight each token."""
    table = max((tensor for tensor in tensors.values() if tensor.ndim == 2), key=len).astype(
        np.float32, copy=False
    )
    if "mapping" in tensors:
        table = table[tensors["mapping"]]
    if "weights" in tensors and tensors["weights"].shape == (len(table),):
        table = table * tensors["weights"].astype(np.float32)[:, None]
    return table
