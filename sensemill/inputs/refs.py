"""The ways in which a user can name a resource."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from sensemill.resources.resource import Resource
from sensemill.resources.store import Ref


@runtime_checkable
class Opened(Protocol):
    """A lexicon, vectors, a model or a corpus."""

    @property
    def resource(self) -> Resource: ...


AnyRef = Ref | Opened
Refs = AnyRef | Sequence[AnyRef]


def listed(refs: Refs) -> list[AnyRef]:
    return [refs] if isinstance(refs, Ref | Opened) else list(refs)


def plain_ref(ref: AnyRef) -> Ref:
    """What a store can resolve."""
    return ref if isinstance(ref, Ref) else ref.resource
