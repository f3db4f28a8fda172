"""From the resources that a user named to those that each language gets, defaults included."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

from sensemill.errors import InputError
from sensemill.files.decoding import checked_encoding
from sensemill.inputs.lexicons import load_lexicon
from sensemill.inputs.opened import BABELNET, Chosen, Inputs
from sensemill.inputs.refs import AnyRef, Refs, listed, plain_ref
from sensemill.inputs.vectors import load_vectors
from sensemill.language.codes import read_language
from sensemill.lexicons import Lexicon
from sensemill.resources import catalogue, uploads
from sensemill.resources.store import Store
from sensemill.runs import NO_ENCODER, ROLES, Request, split_language

if TYPE_CHECKING:
    from sensemill.adagram.model import Model
    from sensemill.text import Corpus


class Named:
    """What a user named for each role, for all languages. None takes the default, and [] asks for none."""

    def __init__(self, lang: str, refs: Mapping[str, Refs | None], store: Store, encoding: str = ""):
        self.store = store
        self.encoding = encoding and checked_encoding(encoding)
        self.refs = {role: listed(given) for role, given in refs.items() if given is not None}
        self._lang = lang

    @classmethod
    def in_request(cls, request: Request, store: Store) -> Self:
        return cls(
            request.lang, {role: getattr(request, role) or None for role in ROLES}, store, request.encoding
        )

    def choice(self, language: str) -> "Choice":
        return Choice(self, language, self.store)

    @cached_property
    def language(self) -> str:
        """That of words that name none: the one asked for, else the model's or lexicon's, else English."""
        if self._lang:
            return read_language(self._lang)
        common = self.choice("")
        if common.all("model") and (language := common.model().language):
            return language
        for ref in [*common.all("lexicon")[:1], *common.all("corpus")[:1]]:
            if language := self._stated_language(ref):
                return language
        if lexicons := [ref for ref in common.all("lexicon") if not catalogue.is_babelnet(ref)]:
            return load_lexicon(lexicons[0], encoding=self.encoding, store=self.store).language
        return "en"

    def by_language(self, codes: Sequence[str]) -> dict[str, Sequence[int]]:
        """The places of each language's items, given the code that each item names, if any."""
        languages = {code: read_language(code) or self.language for code in set(codes)}
        if len(distinct := set(languages.values())) == 1:
            return {distinct.pop(): range(len(codes))}
        places = defaultdict(list)
        for place, code in enumerate(codes):
            places[languages[code]].append(place)
        return dict(places)

    def _stated_language(self, ref: AnyRef) -> str:
        """What is known without compiling anything."""
        if resource := self.store.stored(plain_ref(ref)):
            return resource.meta.get("language", "")
        entry = catalogue.find(ref) if isinstance(ref, str) else None
        return entry.language if entry else ""


@dataclass(frozen=True)
class Choice:
    """The named resources as one language sees them. A job's `choose` puts these methods' results together."""

    named: Named
    language: str
    store: Store

    def all(self, role: str) -> list[AnyRef]:
        """Those given for this language or, if there are none, those given for all."""
        given = [
            split_language(ref) if isinstance(ref, str) else ("", ref) for ref in self.named.refs.get(role, ())
        ]
        own = [ref for language, ref in given if language and read_language(language) == self.language]
        refs = own or [ref for language, ref in given if not language]
        return [located(self.store, ref) for ref in refs if ref != ""]

    def one(self, role: str) -> AnyRef | None:
        refs = self.all(role)
        if len(refs) > 1:
            raise InputError(f"give --{role} once for each language, as in --{role} de=NAME")
        return refs[0] if refs else None

    def model(self) -> "Model":
        from sensemill.inputs.models import load_model

        if not (ref := self.one("model")):
            raise InputError(f"this job needs --model for {self.language}; `sensemill train` makes one")
        return load_model(ref, language=self.language, store=self.store)

    def corpora_for(self, model: "Model") -> list["Corpus"]:
        """The corpus that was named, prepared as the model's was, or else the model's own."""
        from sensemill.inputs.corpora import load_corpus

        if self.named.refs.get("corpus") == []:
            return []
        refs = self.all("corpus") or model.corpus_id
        return [load_corpus(refs, like=model, encoding=self.named.encoding, store=self.store)] if refs else []

    def lexicon(self) -> Chosen:
        """The named lexicons merged, or the default. Beside BabelNet, the others are its local wordnet."""
        refs = self.all("lexicon")
        others = [ref for ref in refs if not catalogue.is_babelnet(ref)]
        if others == refs:
            return {"lexicon": [self._lexicon(refs)]}
        return self._babelnet([str(ref) for ref in refs if ref not in others], others)

    def vectors(self) -> Chosen:
        return {"vectors": [load_vectors(self.one("vectors"), language=self.language, store=self.store)]}

    def encoder(self) -> Chosen:
        """The named or the default encoder, unless the user does without."""
        from sensemill.inputs.encoders import load_encoder

        if not self.wants_encoder:
            return {}
        return {"encoder": [load_encoder(self.one("encoder"), language=self.language, store=self.store)]}

    @property
    def wants_encoder(self) -> bool:
        return self.named.refs.get("encoder") != [] and self.one("encoder") != NO_ENCODER

    def in_context(self) -> Chosen:
        """What the method `best` needs to judge uses. A model helps, and so does a corpus of their domain."""
        if self.all("model") or not self.wants_encoder:
            chosen = self.with_model(pretrained=True, corpus=True) | self.prior()
        else:
            lexicon = self.lexicon()
            chosen = lexicon | self.own_text(lexicon) | self.vectors()
        if self.wants_encoder and self.all("corpus"):
            chosen["domain"] = chosen["corpus"]
        return chosen | self.encoder()

    def examples(self) -> Chosen:
        """A corpus in which to find a model's prototypes: the named one, or the model's own if it is here."""
        model = self.model()
        is_here = bool(model.corpus_id and model.corpus_id in self.store)
        return {"corpus": self.corpora_for(model)} if is_here or self.all("corpus") else {}

    def prior(self) -> Chosen:
        return {"prior": self.vectors()["vectors"]}

    def with_model(self, *, pretrained: bool, corpus: bool) -> Chosen:
        """A model and a lexicon and, if wanted, pretrained vectors and a corpus."""
        model = self.model()
        chosen = self.lexicon() | {"model": [model]}
        # Other languages' default vectors are multilingual, and those make the scores worse.
        if pretrained and (self.one("vectors") or self.language == "en"):
            chosen |= self.vectors()
        if corpus:
            chosen["corpus"] = self.corpora_for(model)
        return chosen

    def own_text(self, lexicon: Chosen) -> Chosen:
        """The model and corpus that were named, if any."""
        if self.all("model"):
            model = self.model()
            return {"model": [model], "corpus": self.corpora_for(model) if self.all("corpus") else []}
        return {"corpus": [self._corpus(self._at_hand(lexicon))]} if self.all("corpus") else {}

    def two_corpora(self, lexicon: Chosen) -> Chosen:
        """The corpus and the one that it is set against, prepared alike, and the model if one was named."""
        from sensemill.inputs.corpora import load_corpus

        chosen = self.own_text(lexicon)
        first = load_corpus(chosen["corpus"][0], store=self.store)
        against = load_corpus(self.all("against"), like=first, encoding=self.named.encoding, store=self.store)
        return chosen | {"against": [against]}

    def corpora_to_read(self) -> Chosen:
        """A lexicon with the named corpus or else the model's own, and the model. Empty without a corpus."""
        lexicon = self.lexicon()
        chosen = self.own_text(lexicon)
        if self.all("model") and not chosen["corpus"]:
            chosen |= self.examples()
        return lexicon | chosen if chosen.get("corpus") else {}

    def training_corpus(self, *, tokenized: bool) -> Chosen:
        if not self.all("corpus"):
            raise InputError("a training needs a corpus")
        lexicon = self._at_hand(self.lexicon()) if self.all("lexicon") else None
        return {"corpus": [self._corpus(lexicon, tokenized=tokenized)]}

    def _lexicon(self, refs: list[AnyRef]) -> Lexicon:
        return load_lexicon(refs, language=self.language, encoding=self.named.encoding, store=self.store)

    def _at_hand(self, lexicon: Chosen) -> Lexicon | None:
        return Inputs(self.language, lexicon, self.store).local_lexicon

    def _corpus(self, lexicon: Lexicon | None, *, tokenized: bool = False) -> "Corpus":
        from sensemill.inputs.corpora import load_corpus

        refs = self.all("corpus")
        return load_corpus(
            refs,
            language=self.language,
            lexicon=lexicon,
            tokenized=tokenized,
            encoding=self.named.encoding,
            store=self.store,
        )

    def _babelnet(self, names: list[str], others: list[AnyRef]) -> Chosen:
        from sensemill.lexicons.babelnet import Included
        from sensemill.lexicons.babelnet.source import check_local

        entry = catalogue.entries()[catalogue.BABELNET]
        meta = {
            "title": entry.title,
            "licence": entry.licence,
            "language": self.language,
            "included": asdict(Included.named(names)),
        }
        wordnet = load_lexicon("wordnet", store=self.store)
        chosen: Chosen = {
            "babelnet": [self.store.build(BABELNET, meta, lambda builder: builder.meta.update(meta))],
            "wordnet": [wordnet],
        }
        local = self._lexicon(others) if others else wordnet
        if local.resource.id != wordnet.resource.id:
            check_local(local)
            chosen["lexicon"] = [local]
        return chosen


def located(store: Store, ref: AnyRef) -> AnyRef:
    """An upload as its path. No other string that a client sends ever becomes one."""
    return uploads.path_of(store, ref) if isinstance(ref, str) and re.match(uploads.REF, ref) else ref
