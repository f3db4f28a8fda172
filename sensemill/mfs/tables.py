"""Arrays that a method derives from a lexicon and vectors once, and then maps from the store."""

from collections.abc import Callable

from sensemill import progress
from sensemill.lexicons import Lexicon
from sensemill.resources.arrays import Array
from sensemill.resources.resource import Builder, Kind
from sensemill.resources.store import Store
from sensemill.vectors import Vectors

TABLES = Kind("tables", 1)


def derived(
    title: str,
    compute: Callable[[Lexicon, Vectors], dict[str, Array]],
    lexicon: Lexicon,
    vectors: Vectors,
    store: Store,
    version: str = "",
) -> dict[str, Array]:
    """What `compute` gives. It runs each time only for a lexicon that is itself not stored."""
    if not lexicon.stored:
        return compute(lexicon, vectors)

    def write(builder: Builder) -> None:
        name = f"{title} of {lexicon.meta.get('title', 'the lexicon')}"
        with progress.step(f"Preparing the {name}"):
            arrays = compute(lexicon, vectors)
        builder.meta.update(title=name, language=lexicon.language, names=list(arrays))
        for key, array in arrays.items():
            builder.put(key, array)

    resource = store.build(TABLES, [title, version, lexicon.resource.id, vectors.resource.id], write)
    return {name: resource.array(name) for name in resource.meta["names"]}
