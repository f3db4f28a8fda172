"""Resources that can be downloaded by name: those in catalogue.toml, in wn's index and on Hugging Face."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sensemill.errors import Unavailable
from sensemill.language.codes import read_language

BABELNET = "babelnet"
VECTOR_FILES = ("model.safetensors", "tokenizer.json")
ENCODER_FILES = (*VECTOR_FILES, "config.json")

_HUB = re.compile(r"(?:hf:|https://huggingface\.co/)(\w[\w.-]*/\w[\w.-]*)/?")
_WORDNET = re.compile(r"([a-z][a-z0-9-]*)(?::([\w.+]+))?")


@dataclass(frozen=True)
class Entry:
    """A source is at `url`, is a model on the Hugging Face `hub`, or is a file of a Python `package`.

    No code that comes with it is ever run. `language` is empty where the source holds several, unless one of
    them is its own and it also `holds_others`.
    """

    name: str
    kind: str
    title: str
    licence: str
    language: str = ""
    url: str = ""
    hub: str = ""
    revision: str = "main"
    package: str = ""
    sha256: str = ""
    mirrors: tuple[str, ...] = ()
    holds_others: bool = False

    @property
    def hub_files(self) -> tuple[str, ...]:
        return ENCODER_FILES if self.kind == "encoder" else VECTOR_FILES


@cache
def _document() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text("utf-8"))


@cache
def entries() -> dict[str, Entry]:
    """The entries of catalogue.toml. One with `languages` stands for an entry for each of them."""
    found = {}
    for name, fields in _document()["entries"].items():
        shared = Entry(name, **{key: value for key, value in fields.items() if key != "languages"})
        if not (languages := fields.get("languages")):
            found[name] = shared
            continue
        for language in languages:
            own = languages[language] if isinstance(languages, dict) else {}
            found[f"{name}-{language}"] = replace(
                shared,
                name=f"{name}-{language}",
                title=f"{shared.title} ({language})",
                language=language,
                url=shared.url.format(own.get("code", language)),
                sha256=own.get("sha256", ""),
            )
    return found


def find(name: str) -> Entry | None:
    if name in entries():
        return entries()[name]
    if is_babelnet(name):
        return entries()[BABELNET]
    match = _HUB.fullmatch(name)
    model = match[1] if match else name
    for entry in entries().values():
        if entry.hub and entry.hub == model and entry.kind == "vectors":
            return entry
    if match:
        return Entry(name, "vectors", model, f"see https://huggingface.co/{model}", hub=model)
    match = _WORDNET.fullmatch(name)
    return _wordnet(*match.groups()) if match else None


def is_babelnet(ref: object) -> bool:
    """BabelNet is asked word by word and never downloaded. Its name may carry options: `babelnet+names`."""
    return isinstance(ref, str) and ref.lower().partition("+")[0] == BABELNET


def languages() -> list[str]:
    """Those that have a default lexicon."""
    return list(_document()["defaults"]["lexicon"])


def default(kind: str, language: str) -> list[str]:
    """The names of the resources that a language gets when the user names none. Several lexicons merge."""
    defaults = _document()["defaults"][kind]
    if names := defaults.get(language, defaults.get("other")):
        return names
    raise Unavailable(f"the language {language!r} has no default {kind}; pass one with --{kind}")


@cache
def _wordnet_index() -> dict[str, Any]:
    """Read from the package's folder, because importing wn is slow."""
    spec = find_spec("wn")
    assert spec and spec.origin
    return tomllib.loads(Path(spec.origin).with_name("index.toml").read_text("utf-8"))


def _wordnet(id: str, version: str | None) -> Entry | None:
    project = _wordnet_index().get(id, {})
    versions = project.get("versions", {})
    collection = project.get("language") == "mul"
    # As in wn, the first version is the newest. A collection needs one, so `own` stays free as a name.
    release = versions.get(version := version or ("" if collection else next(iter(versions), "")), {})
    if "url" not in release or project.get("type", "wordnet") != "wordnet":
        return None
    licence = release.get("license", project.get("license", ""))
    language = read_language(project["language"])
    title = f"{project['label']} {version}"
    url, *mirrors = release["url"].split()
    own = "" if collection else language
    return Entry(f"{id}:{version}", "lexicon", title, licence, own, url, mirrors=tuple(mirrors))
