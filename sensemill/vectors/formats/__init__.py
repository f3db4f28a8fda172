"""Vector file formats. Each is a module with `matches(source)` and `read(source, builder)`."""

from importlib import import_module

from sensemill.errors import InputError
from sensemill.resources.resource import Builder
from sensemill.vectors.formats.source import VectorFile

# Tried in this order.
FORMATS = {
    "static_model": "a static model with a tokenizer",
    "polyglot": "Polyglot",
    "word2vec_binary": "binary word2vec",
    "text": "word2vec, fastText, Numberbatch or GloVe text",
}
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")


def read(source: VectorFile, builder: Builder) -> None:
    for name in FORMATS:
        module = import_module(f"{__name__}.{name}")
        if module.matches(source):
            module.read(source, builder)
            return
    if source.head.startswith(_FASTTEXT_MODEL):
        raise InputError("this is a fastText model; pass the .vec file that comes with it", source.path)
    raise InputError(f"these are not vectors that sensemill reads ({'; '.join(FORMATS.values())})", source.path)
