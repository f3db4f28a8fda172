"""A table of subword vectors in a safetensors file, with its tokenizer, in a folder or an archive."""

import numpy as np

from sensemill.errors import InputError
from sensemill.resources.archives import is_archive, members
from sensemill.resources.resource import Builder
from sensemill.vectors.formats import Source


def matches(source: Source) -> bool:
    return source.path.is_dir() or is_archive(source.head)


def read(source: Source, builder: Builder) -> None:
    from safetensors import SafetensorError
    from safetensors.numpy import load

    files = members(source.path, lambda name: name.endswith(".safetensors") or _is_tokenizer(name))
    # A tokenizer's definition is far larger than the settings file that often has a similar name.
    tokenizer = max((data for name, data in files.items() if _is_tokenizer(name)), key=len, default=None)
    weights = next((data for name, data in sorted(files.items()) if not _is_tokenizer(name)), None)
    if not tokenizer or not weights:
        raise InputError("a static model needs a .safetensors file and a tokenizer.json", source.path)
    try:
        table = max((tensor for tensor in load(weights).values() if tensor.ndim == 2), key=len)
    except (SafetensorError, ValueError) as error:
        raise InputError(f"cannot read its table of vectors ({error})", source.path) from None
    builder.put("matrix", table.astype(np.float32))
    builder.put("tokenizer", np.frombuffer(tokenizer, np.uint8))
    builder.meta.update(words=len(table), dimension=table.shape[1])


def _is_tokenizer(name: str) -> bool:
    return name.endswith(".json") and "tokenizer" in name.rpartition("/")[2]
