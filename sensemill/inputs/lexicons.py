"""Opens a lexicon by name, id or path, compiling it on first use."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sensemill.errors import InputError, ResourceError
from sensemill.files.streams import replacing
from sensemill.inputs.refs import Refs, listed, plain_ref
from sensemill.language.codes import names_of, read_language
from sensemill.lexicons.lexicon import COMPILER, LEXICON, Lexicon
from sensemill.resources import catalogue
from sensemill.resources.cleaning import ORIGINS
from sensemill.resources.download import Unreachable
from sensemill.resources.resource import Builder, Resource
from sensemill.resources.store import NotReady, Ref, Store

if TYPE_CHECKING:
    from sensemill.lexicons.formats import LexiconFile


# Wordnets whose words a program has put on WordNet's synsets, about one in ten of them wrongly.
_AUTOMATIC = re.compile("wiktionary|wolf|odenet|deutsches wordnet", re.IGNORECASE)


def load_lexicon(
    ref: Refs | None = None, *, language: str = "", encoding: str = "", store: Store | None = None
) -> Lexicon:
    """The lexicon that `ref` names, several merged into one, or else the language's default."""
    store = store or Store()
    language = read_language(language)
    refs = [plain_ref(one) for one in listed(ref or catalogue.default("lexicon", language or "en"))]
    if any(map(catalogue.is_babelnet, refs)):
        raise ResourceError("BabelNet is asked word by word and cannot be stored; name it as a job's lexicon")
    resources = {
        resource.id: resource for resource in (_resolve(one, language, encoding, store) for one in refs)
    }
    lexicons = [Lexicon(resource, resource.meta) for resource in resources.values()]
    for lexicon in lexicons:
        if language not in ("", lexicon.language):
            raise ResourceError(f"{lexicon.meta['title']} is a lexicon of {lexicon.language}, not {language}")
    if len(lexicons) == 1:
        return lexicons[0]

    def merge(builder: Builder) -> None:
        from sensemill.lexicons import compiling, merging

        compiling.write(merging.merged(lexicons), builder)
        builder.meta["parts"] = list(resources)
        store.note("merges", builder.folder.name).write_text(json.dumps(list(resources)))

    resource = store.build(LEXICON, ["merged", COMPILER, *resources], merge)
    return Lexicon(resource, resource.meta)


def origin_of(lexicon: Lexicon, store: Store) -> "LexiconFile | None":
    """The file that a lexicon was compiled from. A merged one has none, and a wordnet on 3.0 needs none."""
    from sensemill.lexicons.formats import LexiconFile

    title = lexicon.meta["title"]
    note = store.home / ORIGINS / lexicon.resource.id
    if note.exists():
        name, digest, options = json.loads(note.read_text())
        if Path(name).exists() and store.digest(Path(name)) == digest:
            return LexiconFile(Path(name), lexicon.language, options, lambda: _wordnet(title, store))
    if "parts" in lexicon.meta or "base" in lexicon.meta or lexicon.naming in ("wordnet", "saldo"):
        return None
    raise ResourceError(f"the file of {title} has been moved or changed; name it by its path")


def _resolve(ref: Ref, language: str, encoding: str, store: Store) -> Resource:
    def compile(path: Path, builder: Builder, options: dict[str, Any]) -> None:
        from sensemill.lexicons import compiling, formats

        wanted = options["language"]
        draft = formats.read(
            formats.LexiconFile(path, wanted, options, lambda: _wordnet(builder.meta["title"], store))
        )
        if not draft.entries:
            raise InputError("the lexicon lists no words", path)
        is_wanted = wanted and draft.language in ("", *names_of(wanted))
        draft.language = wanted if is_wanted else draft.language or "en"
        if draft.english and _AUTOMATIC.search(draft.meta.get("title", "")):
            draft.doubt_all()
        compiling.write(draft, builder)
        _note_origin(store, builder.folder.name, path, options)

    if resource := store.stored(ref):
        return store.resolve(LEXICON, resource, compile)
    entry = catalogue.find(ref) if isinstance(ref, str) else None
    options = {"language": language, "compiler": COMPILER}
    if entry and entry.language and not (entry.holds_others and language):
        options["language"] = entry.language  # so it is compiled once, however it is asked for
    elif not entry:
        options |= {"encoding": encoding} if encoding else {}
        with suppress(NotReady):  # finding out the file's language has compiled it already
            unstated = options | {"language": ""}
            if store.impatient.resolve(LEXICON, ref, compile, unstated).meta["language"] == language:
                options = unstated
    resource = store.resolve(LEXICON, ref, compile, options)
    if isinstance(ref, str | Path) and not entry:  # the file may have moved since
        _note_origin(store, resource.id, store.path_of(ref, LEXICON.name), options)
    return resource


def _note_origin(store: Store, id: str, path: Path, options: dict[str, Any]) -> None:
    with suppress(OSError), replacing(store.note(ORIGINS, id)) as scratch:  # a store may be read-only
        scratch.write_text(json.dumps([str(path.resolve()), store.digest(path), options]))


def _wordnet(borrower: str, store: Store) -> Lexicon:
    try:
        return load_lexicon("wordnet", store=store)
    except Unreachable as error:
        raise ResourceError(f"{borrower} draws on WordNet 3.0; {error.remedy}") from None
