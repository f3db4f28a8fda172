"""Arrays that a method derives from a lexicon and vectors once, and then maps from the store."""

from collections.abc import Callable

from sensemill import progress
from sensemill.lexicons import Lexicon, LexiconSource
from sensemill.resources.arrays import Array
from sensemill.resources.resource import Builder, Kind
from sensemill.resources.store import Store
from sensemill.vectors import Vectors

TABLES = Kind("tables", 1)


class Derived:
    """What `compute` gives for a lexicon. It runs anew only for one that is itself not stored."""

    def __init__(
        self,
        title: str,
        compute: Callable[[Lexicon, Vectors], dict[str, Array]],
        source: LexiconSource,
        vectors: Vectors,
        store: Store,
        version: str = "",
    ):
        self._title, self._compute, self._version = title, compute, version
        self._vectors, self._store = vectors, store
        self._latest: tuple[Lexicon, dict[str, Array]] | None = None
        if isinstance(source, Lexicon):
            self.of(source)

    def of(self, lexicon: Lexicon) -> dict[str, Array]:
        latest = self._latest
        if latest is None or latest[0] is not lexicon:
            arrays = self._stored(lexicon) if lexicon.stored else self._compute(lexicon, self._vectors)
            latest = self._latest = lexicon, arrays
        return latest[1]

    def _stored(self, lexicon: Lexicon) -> dict[str, Array]:
        def write(builder: Builder) -> None:
            title = f"{self._title} for {lexicon.meta.get('title', 'the lexicon')}"
            with progress.step(f"Preparing {title}"):
                arrays = self._compute(lexicon, self._vectors)
            builder.meta.update(title=title, language=lexicon.language, names=list(arrays))
            for name, array in arrays.items():
                builder.put(name, array)

        recipe = [self._title, self._version, lexicon.resource.id, self._vectors.resource.id]
        resource = self._store.build(TABLES, recipe, write)
        return {name: resource.array(name) for name in resource.meta["names"]}
