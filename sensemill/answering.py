"""Opens a job for a batch, with what all jobs do alike: senses go in and out under other tools' names."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sensemill.kinds import AnswerBatch, JobKind, Rows
from sensemill.records import Word

if TYPE_CHECKING:
    from sensemill.inputs.opened import Inputs
    from sensemill.lexicons.sense_names import OtherNames

_REMEMBERED_SENSES = 100_000


def answerer(kind: JobKind, inputs: "Inputs", options: Any) -> AnswerBatch:
    """The function from a batch of a job's inputs to the rows of each."""
    if getattr(options, "listed", None):
        options = replace(options, listed=listed_in(options, inputs))
    answer = kind.open(inputs, options)
    if kind.reads in ("words", "uses") and inputs.lexicon_id:
        answer = _taking_names(answer, kind, inputs, options)
    return _giving_names(answer, inputs) if getattr(options, "ids", False) else answer


def listed_in(options: Any, inputs: "Inputs") -> dict[str, list[str]]:
    """The option `listed` in the lexicon's own ids. Empty for a job that has no such option."""
    if not (listed := getattr(options, "listed", None)):
        return {}
    ids = inputs.sense_names.ids_of(name for names in listed.values() for name in names)
    return {word: [ids.get(name, name) for name in names] for word, names in listed.items()}


def _taking_names(answer: AnswerBatch, kind: JobKind, inputs: "Inputs", options: Any) -> AnswerBatch:
    """A sense's name stands for its word. A job that can give a row for any sense gives that sense's."""
    from sensemill.lexicons.sense_names import may_name_senses

    has_all_senses = getattr(options, "all_senses", True)

    @lru_cache(1)
    def answer_named() -> AnswerBatch:
        return answer if has_all_senses else kind.open(inputs, replace(options, all_senses=True))

    def answer_all(items: Sequence[Any]) -> Sequence[Rows]:
        if not (named := _named_senses(items, may_name_senses(items), inputs)):
            return answer(items)
        plain = [item for place, item in enumerate(items) if place not in named]
        words = [items[place]._replace(word=word.word, pos=word.pos) for place, (word, _) in named.items()]
        plain_rows = iter(answer(plain) if plain else ())
        named_rows: dict[int, Any] = dict(zip(named, answer_named()(words), strict=True))
        for place, (_, id) in named.items():
            rows = [row._replace(word=items[place].word) for row in named_rows[place]]
            named_rows[place] = (
                rows if has_all_senses else [row for row in rows if row.sense == id][:1] or rows[:1]
            )
        return [named_rows[place] if place in named else next(plain_rows) for place in range(len(items))]

    return answer_all


def _named_senses(items: Sequence[Any], places: list[int], inputs: "Inputs") -> dict[int, tuple[Word, str]]:
    """The word and the sense's id for each of these items that is a sense's name, and no word."""
    if not places:
        return {}
    names = inputs.sense_names
    is_word = inputs.lexicon.at_hand.find([Word(items[place].word) for place in places]).matches
    texts = {place: items[place].word for place, match in zip(places, is_word, strict=True) if not match}
    ids = names.ids_of(texts.values())
    return {
        place: (word, ids[text])
        for place, text in texts.items()
        if text in ids and (word := names.word_of(text, ids[text]))
    }


def _giving_names(answer: AnswerBatch, inputs: "Inputs") -> AnswerBatch:
    from sensemill.lexicons import Feature

    source = inputs.lexicon

    @lru_cache(_REMEMBERED_SENSES)
    def others(lemma: str, id: str) -> "OtherNames":
        # The answer has just fetched whatever this asks for.
        return inputs.sense_names.others(source.covering([Word(lemma)], Feature.MEMBERS), lemma, id)

    def with_names(row: Any) -> Any:
        lemma = getattr(row, "lemma", "") or row.word
        return row._replace(**others(lemma, row.sense)._asdict()) if row.sense else row

    return lambda items: [list(map(with_names, rows)) for rows in answer(items)]
