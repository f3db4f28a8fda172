"""A user's own dictionary: a table with a row for each word of each sense."""

import re

from sensemill.errors import InputError
from sensemill.files.tables import read_table
from sensemill.language.spelling import plain
from sensemill.language.tags import read_language, read_pos
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.formats import LexiconFile
from sensemill.lexicons.relations import Relation

_OPTIONAL = ["pos", "gloss", "examples", "related", "language"]
_EXAMPLE_BREAK = re.compile(r"[|\r\n]")
_RELATED_BREAK = re.compile(r"[|,;\r\n]")


def matches(source: LexiconFile) -> bool:
    """Any other file is tried as a table, whose reader says best what is wrong with it."""
    return source.names is None


def read(source: LexiconFile) -> Draft:
    draft = Draft(source.language)
    related = []
    others: set[str] = set()
    for line, row in read_table(source.path, ["sense", "word"], _OPTIONAL).records():
        id = row["sense"]
        word = plain(row["word"])
        if not (id and word):
            raise InputError(f"the {'word' if id else 'sense'} is empty", source.path, line)
        language = read_language(row.get("language", ""))
        draft.language = draft.language or language
        if language not in ("", draft.language):
            if not source.language:
                problem = f"the table mixes {draft.language} and {language}; choose one with --lang"
                raise InputError(problem, source.path, line)
            others.add(language)
            continue
        draft.sense(word, read_pos(row.get("pos", "")), id)
        synset = draft.synset(id)
        gloss = " ".join(row.get("gloss", "").split())
        if gloss and synset.gloss not in ("", gloss):
            problem = f"sense {id[:40]!r} has another gloss above; give each sense an id of its own"
            raise InputError(problem, source.path, line)
        synset.gloss = synset.gloss or gloss
        examples = _pieces(_EXAMPLE_BREAK, row.get("examples", ""))
        synset.examples = list(dict.fromkeys([*synset.examples, *examples]))
        related += [(id, name) for name in _pieces(_RELATED_BREAK, row.get("related", ""))]
    if others and not draft.entries:
        raise InputError(f"this is a lexicon of {min(others)}, not {source.language}", source.path)
    _check_ids(draft, source)
    _relate(draft, related)
    draft.share_untagged()
    return draft


def _pieces(separator: re.Pattern[str], cell: str) -> list[str]:
    return [piece for piece in map(str.strip, separator.split(cell)) if piece]


def _check_ids(draft: Draft, source: LexiconFile) -> None:
    """Senses numbered 1, 2, 3 under each word would make all first senses synonyms."""
    firsts = [next(iter(senses)) for senses in draft.entries.values()]
    if len({lemma for lemma, _ in draft.entries}) > 2 and set(firsts) == {"1"}:
        raise InputError(
            "every word has a sense 1; give each sense an id of its own, such as bank.1", source.path
        )


def _relate(draft: Draft, related: list[tuple[str, str]]) -> None:
    """A name is a sense's id, or else a word that describes the sense as an example does."""
    for id, name in related:
        ids = [name] if name in draft.synsets else name.split()
        if all(target in draft.synsets for target in ids):
            for target in ids:
                draft.relate(id, target, Relation.RELATED)
        else:
            draft.synset(id).cues.append(plain(name))
