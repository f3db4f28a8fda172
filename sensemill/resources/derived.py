"""Arrays that are computed from stored resources once, and then mapped from the store."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from xxhash import xxh3_64

from sensemill import progress
from sensemill.arrays import Array
from sensemill.resources.resource import Builder, Resource, ResourceKind
from sensemill.resources.store import Store

TABLES = ResourceKind("tables", 1)

_LIBRARY = Path(__file__).parent.parent


@cache
def code_version() -> str:
    """A hash of the library's code and weights. A number that someone must remember to raise would go stale."""
    digest = xxh3_64()
    for path in sorted(_LIBRARY.rglob("*.*")):
        if path.suffix in (".py", ".json", ".toml", ".txt"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def derive(
    store: Store, name: str, sources: Sequence[Resource], compute: Callable[[], Mapping[str, Array]]
) -> dict[str, Array]:
    """The arrays that `compute` makes of `sources`. It runs once for each version of the code."""
    ids = [source.id for source in sources]

    def write(builder: Builder) -> None:
        title = f"{name} for {sources[0].meta.get('title', 'a lexicon')}"
        with progress.step(f"Preparing {title}"):
            arrays = compute()
        language = sources[0].meta.get("language", "")
        builder.meta.update(
            title=title, language=language, names=list(arrays), sources=ids, code=code_version()
        )
        for part, array in arrays.items():
            builder.put(part, array)

    resource = store.build(TABLES, [name, code_version(), *ids], write)
    return {part: resource.array(part) for part in resource.meta["names"]}
