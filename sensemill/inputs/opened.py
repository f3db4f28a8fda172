"""The resources of one language of a run, opened as they are needed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sensemill.inputs.lexicons import load_lexicon
from sensemill.inputs.refs import AnyRef, plain_ref
from sensemill.inputs.vectors import load_vectors
from sensemill.lexicons import Lexicon, LexiconSource
from sensemill.resources.cleaning import merged_parts
from sensemill.resources.resource import Resource, ResourceKind
from sensemill.resources.store import Store
from sensemill.vectors import Vectors

if TYPE_CHECKING:
    from sensemill.adagram.model import Model
    from sensemill.encoders.encoder import Encoder
    from sensemill.lexicons.babelnet import BabelNetClient
    from sensemill.lexicons.sense_names import SenseNames
    from sensemill.text import Corpus

Chosen = dict[str, Sequence[AnyRef]]
"""Stored resources, or their ids, by role. BabelNet adds the roles `babelnet` and `wordnet`.

`prior` holds the prior's vectors where `vectors` are those of a model's evidence, and `domain` a corpus whose
shares replace the prior.
"""

BABELNET = ResourceKind("babelnet", 1)
"""A resource with no arrays. It records in a run that BabelNet was asked, for what, and under which licence."""


def shared_client(home: Path) -> "BabelNetClient":
    """A client with the cache and budget that commands and workers use.

    Those are in the database, which the library does not know, so the package names their maker as a plug-in.
    """
    from importlib.metadata import entry_points

    return entry_points(group="sensemill")["babelnet"].load()(home)


def _empty_lexicon(language: str) -> Lexicon:
    from sensemill.lexicons.compiling import in_memory
    from sensemill.lexicons.draft import Draft

    return in_memory(Draft(language))


@dataclass(frozen=True)
class Inputs:
    """What a job's `open` is given. A role that was not chosen is None or empty."""

    language: str
    chosen: Chosen
    store: Store
    babelnet_client: Callable[[Path], "BabelNetClient"] = shared_client

    @property
    def asks_babelnet(self) -> bool:
        return "babelnet" in self.chosen

    @cached_property
    def lexicon(self) -> LexiconSource:
        if not self.asks_babelnet:
            return self._lexicon("lexicon") if "lexicon" in self.chosen else _empty_lexicon(self.language)
        from sensemill.lexicons.babelnet import BabelNet, Included

        return BabelNet(
            self.babelnet_client(self.store.home),
            self.language,
            self._lexicon("wordnet"),
            included=Included(**self.resources("babelnet")[0].meta["included"]),
            local=self._lexicon("lexicon") if "lexicon" in self.chosen else None,
        )

    @cached_property
    def sense_names(self) -> "SenseNames":
        from sensemill.lexicons.sense_names import SenseNames

        return SenseNames(self.lexicon, lambda: load_lexicon("wordnet", store=self.store))

    @property
    def lexicon_resource(self) -> Resource:
        """The resource that has the lexicon's title, language and licence."""
        return self.resources("babelnet" if self.asks_babelnet else "lexicon")[0]

    @property
    def lexicon_id(self) -> str:
        """Empty for a job that does without one."""
        return self.lexicon_resource.id if self.asks_babelnet or "lexicon" in self.chosen else ""

    @property
    def local_lexicon(self) -> Lexicon | None:
        """The stored lexicon of the language. BabelNet need not have one."""
        if "lexicon" in self.chosen:
            return self._lexicon("lexicon")
        return self._lexicon("wordnet") if self.asks_babelnet and self.language == "en" else None

    @cached_property
    def vectors(self) -> Vectors | None:
        refs = self.chosen.get("vectors")
        return load_vectors(refs[0], store=self.store) if refs else None

    @cached_property
    def prior_vectors(self) -> Vectors | None:
        refs = self.chosen.get("prior")
        return load_vectors(refs[0], store=self.store) if refs else self.vectors

    @cached_property
    def encoder(self) -> "Encoder | None":
        if not (refs := self.chosen.get("encoder")):
            return None
        from sensemill.inputs.encoders import load_encoder

        return load_encoder(refs[0], store=self.store)

    @cached_property
    def model(self) -> "Model | None":
        if not (refs := self.chosen.get("model")):
            return None
        from sensemill.inputs.models import load_model

        return load_model(refs[0], store=self.store)

    @cached_property
    def corpora(self) -> list["Corpus"]:
        return self._corpora("corpus")

    @cached_property
    def against(self) -> list["Corpus"]:
        return self._corpora("against")

    def _corpora(self, role: str) -> list["Corpus"]:
        if not (refs := self.chosen.get(role)):
            return []
        from sensemill.inputs.corpora import load_corpus

        return [load_corpus(ref, store=self.store) for ref in refs]

    def resources(self, role: str) -> list[Resource]:
        refs = map(plain_ref, self.chosen.get(role, ()))
        return [ref if isinstance(ref, Resource) else self._stored(str(ref)) for ref in refs]

    def ids(self) -> dict[str, list[str]]:
        """What a run records, to open the same resources on any machine."""
        return {role: [own.id for own in self.resources(role)] for role, refs in self.chosen.items() if refs}

    def _lexicon(self, role: str) -> Lexicon:
        return load_lexicon(self.resources(role), store=self.store)

    def _stored(self, id: str) -> Resource:
        if parts := merged_parts(self.store, id):
            return load_lexicon(parts, store=self.store).resource
        return self.store.open(id)
