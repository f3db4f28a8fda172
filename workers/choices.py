"""Which resources a request chose for each of its languages."""

import re
from dataclasses import dataclass
from pathlib import Path

from sensemill.errors import InputError
from sensemill.resources import catalogue, uploads
from sensemill.resources.store import Store
from sensemill.runs import Request, split_language
from sensemill.tags import read_language


@dataclass(frozen=True)
class Choice:
    """A request's resources as one language sees them."""

    request: Request
    language: str
    store: Store

    def all(self, kind: str) -> list[str | Path]:
        """Those given for this language or, if there are none, those given for all."""
        given = [split_language(ref) for ref in getattr(self.request, kind)]
        own = [ref for language, ref in given if language and read_language(language) == self.language]
        refs = own or [ref for language, ref in given if not language]
        return [located(self.store, ref) for ref in refs]

    def one(self, kind: str) -> str | Path | None:
        refs = self.all(kind)
        if len(refs) > 1:
            raise InputError(f"give --{kind} once for each language, as in --{kind} de=NAME")
        return refs[0] if refs else None

    def required(self, kind: str) -> str | Path:
        if ref := self.one(kind):
            return ref
        raise InputError(f"{self.request.kind} needs --{kind} for {self.language}")


def located(store: Store, ref: str) -> str | Path:
    """An upload as its path. No other string that a client sends ever becomes one."""
    return uploads.path_of(store, ref) if re.match(uploads.REF, ref) else ref


def default_language(request: Request, store: Store) -> str:
    """The language of words that name none: the one asked for, else the model's or lexicon's, else English."""
    if request.lang:
        return read_language(request.lang)
    choice = Choice(request, "", store)
    if model := choice.one("model"):
        from sensemill.adagram import load_model

        if language := load_model(model, store=store).language:
            return language
    for ref in [*choice.all("lexicon")[:1], *choice.all("corpus")[:1]]:
        if language := _stated_language(ref, store):
            return language
    if lexicons := [ref for ref in choice.all("lexicon") if not catalogue.is_babelnet(ref)]:
        from sensemill.lexicons import load_lexicon

        return load_lexicon(lexicons, store=store).language
    return "en"


def _stated_language(ref: str | Path, store: Store) -> str:
    """What is known without compiling anything."""
    if resource := store.stored(ref):
        return resource.meta.get("language", "")
    entry = catalogue.find(ref) if isinstance(ref, str) else None
    return entry.language if entry else ""
