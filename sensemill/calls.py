"""Does any kind of job in one call of the library, with no database."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from functools import partial
from inspect import Parameter, signature
from typing import TYPE_CHECKING, Any, TypeVar

from sensemill.answering import answerer
from sensemill.batching import pieces
from sensemill.garbage import uncollected
from sensemill.kinds import AnswerBatch, JobKind, Rows
from sensemill.options import Options, default_of
from sensemill.records import Sentence, Use, Word

if TYPE_CHECKING:
    from sensemill.inputs.choice import Named
    from sensemill.inputs.opened import Inputs

Words = str | Iterable[str | tuple[str, str] | Word]
Uses = Iterable[tuple[str, str] | Use]
Function = TypeVar("Function", bound=Callable[..., Any])


def keywords_of(kind: JobKind) -> Callable[[Function], Function]:
    """Show a function's `**keywords` by name in `help()` and in notebooks."""
    defaults = {"lang": "", **dict.fromkeys(kind.roles), "encoding": "", "store": None}
    defaults |= {declared.name: default_of(declared) for declared in fields(kind.options)}
    keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=value) for name, value in defaults.items()]

    def described(function: Function) -> Function:
        plain = signature(function)
        first = next(iter(plain.parameters.values()))
        function.__signature__ = plain.replace(parameters=[first, *keywords])  # type: ignore[attr-defined]
        return function

    return described


@uncollected()
def as_words(words: Words) -> list[Word]:
    given = [words] if isinstance(words, str) else words
    return [Word(word) if isinstance(word, str) else Word(*word) for word in given]


def call(kind: JobKind, items: Iterable[Any] | None, keywords: Mapping[str, Any]) -> list[Any]:
    """The rows for some words or uses, or for all words. `keywords_of` lists the keywords."""
    named, options = _read_keywords(kind, keywords)
    inputs_for = partial(_inputs, kind, named, options)
    kind.check_input(keywords, is_given=items is not None)
    if items is not None:
        asked: list[Any] = [Use(*use) for use in items] if kind.reads == "uses" else as_words(items)
    else:
        assert kind.all_words
        asked = as_words(kind.all_words(inputs_for(named.language), options))
    answers: list[Rows] = [()] * len(asked)
    for language, places in named.by_language([item.language for item in asked]).items():
        answer = answerer(kind, inputs_for(language), options)
        for place, rows in zip(places, answer([asked[place] for place in places]), strict=True):
            answers[place] = rows
    found: list[Any] = [row for rows in answers for row in rows]
    if kind.ranked_by:
        found.sort(key=lambda row: -(getattr(row, kind.ranked_by) or 0))
    if kind.ranked_apart:
        found.sort(key=lambda row: [*kind.ranked_apart, ""].index(row.kind))
    return found


def opened(kind: JobKind, keywords: Mapping[str, Any]) -> AnswerBatch:
    """The function that answers batches of one language."""
    named, options = _read_keywords(kind, keywords)
    return answerer(kind, _inputs(kind, named, options, named.language), options)


def stream(kind: JobKind, sentences: Iterable[Sentence], keywords: Mapping[str, Any]) -> Iterator[Any]:
    """The rows for sentences of one language, which are read a batch at a time."""
    answer = opened(kind, keywords)
    batches = pieces(sentences, lambda sentence: len(sentence.text), kind.batch_size)
    return (row for batch in batches for rows in answer(batch) for row in rows)


def _read_keywords(kind: JobKind, keywords: Mapping[str, Any]) -> tuple["Named", Options]:
    from sensemill.inputs.choice import Named
    from sensemill.resources.store import Store

    given = dict(keywords)
    store = given.pop("store", None) or Store()
    refs = {role: given.pop(role, None) for role in kind.roles}
    return Named(given.pop("lang", ""), refs, store, given.pop("encoding", "")), kind.options.of(given)


def _inputs(kind: JobKind, named: "Named", options: Options, language: str) -> "Inputs":
    from sensemill.inputs.opened import Inputs

    return Inputs(language, kind.choose(named.choice(language), options), named.store)
