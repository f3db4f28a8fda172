"""Opens an encoder by name, id or folder, compiling it on first use."""

from functools import cache

from sensemill.encoders.adaptation import SHIPPED
from sensemill.encoders.compiling import compile_encoder
from sensemill.encoders.encoder import COMPILER, ENCODER, Encoder
from sensemill.inputs.refs import AnyRef, plain_ref
from sensemill.resources import catalogue
from sensemill.resources.sources import file_digest
from sensemill.resources.store import Store


def load_encoder(ref: AnyRef | None = None, *, language: str = "", store: Store | None = None) -> Encoder:
    """The encoder that `ref` names, or else the language's default."""
    store = store or Store()
    ref = plain_ref(ref or catalogue.default("encoder", language)[0])
    options = {"compiler": COMPILER, "adaptation": _shipped_digest()}
    return Encoder(store.resolve(ENCODER, ref, compile_encoder, options), store)


@cache
def _shipped_digest() -> str:
    return file_digest(SHIPPED)
