"""A user's own dictionary: a table with a row for each word of each sense."""

import re
from collections import Counter, defaultdict
from contextlib import suppress

from sensemill import progress
from sensemill.errors import InputError
from sensemill.files.cells import Sheet, sheets_in
from sensemill.files.tables import Line, Table, read_bytes, table_of
from sensemill.language.codes import read_language
from sensemill.language.spelling import plain
from sensemill.language.tags import each_pos
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.formats import LexiconFile, glossary
from sensemill.lexicons.relations import Relation

_OPTIONAL = ["pos", "gloss", "examples", "related", "language"]
_EXAMPLE_BREAK = re.compile(r"[|\r\n]")
_FIRST = r"0|0?1(\.1|a)?|[aAiI]"
_SENSE_NUMBER = re.compile(r"\(?(\d{1,2}(\.\d+)*[a-z]?|[a-zA-Z]|[IVX]+|[ivx]+)?[.)]?")
_RELATED_BREAK = re.compile(r"[|,;\r\n]")

Row = dict[str, str]


def matches(source: LexiconFile) -> bool:
    """Any other file is tried as a table, whose reader says best what is wrong with it."""
    return source.names is None


def read(source: LexiconFile) -> Draft:
    draft = Draft(source.language)
    related = []
    others: set[str] = set()
    rows = _rows(source)
    for (line, row), id in zip(rows, sense_ids([row for _, row in rows]), strict=True):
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
        for pos in each_pos(row.get("pos", ""), draft.language):
            draft.sense(word, pos, id)
        synset = draft.synset(id)
        gloss = " ".join(row.get("gloss", "").split())
        if gloss and synset.gloss not in ("", gloss):
            problem = f"sense {id[:40]!r} has another gloss above; give each sense an id of its own"
            raise InputError(problem, source.path, line)
        synset.gloss = synset.gloss or gloss
        examples = _pieces(_EXAMPLE_BREAK, row.get("examples", ""))
        synset.examples = tuple(dict.fromkeys([*synset.examples, *examples]))
        related += [(id, name) for name in _pieces(_RELATED_BREAK, row.get("related", ""))]
    if others and not draft.entries:
        raise InputError(f"this is a lexicon of {min(others)}, not {source.language}", source.path)
    _relate(draft, related)
    draft.share_untagged()
    return draft


def _pieces(separator: re.Pattern[str], cell: str) -> list[str]:
    return [piece for piece in map(str.strip, separator.split(cell)) if piece]


def table_in(source: LexiconFile) -> Table:
    name = str(source.path)
    if glossary.matches(source):
        return glossary.table_in(source)
    return _table(sheets_in(read_bytes(source.path), name, source.encoding), name)


def _rows(source: LexiconFile) -> list[tuple[Line, Row]]:
    table = table_in(source).using(["sense", "word", *_OPTIONAL])
    if table.notes:
        progress.notice(f"{source.path.name}: {'; '.join(table.notes)}")
    return list(table.records())


def _table(sheets: list[Sheet], name: str) -> Table:
    """A table needs the senses' ids, or else their glosses."""
    others = [column for column in _OPTIONAL if column != "gloss"]
    try:
        return table_of(sheets, name, ["sense", "word"], _OPTIONAL)
    except InputError:
        with suppress(InputError):
            return table_of(sheets, name, ["word", "gloss"], others)
        raise


def sense_ids(rows: list[Row]) -> list[str]:
    """Senses that are numbered under each word, or not at all, get ids such as `crane.1`."""
    numbers = []
    if rows and "sense" not in rows[0]:
        seen: Counter[str] = Counter()
        for row in rows:
            seen[row["word"]] += 1
            numbers.append(str(seen[row["word"]]))
    elif _is_numbered_by_word(rows):
        numbers = [row["sense"].strip("().") or "1" for row in rows]
    else:
        return [row["sense"] for row in rows]
    tags = defaultdict(set)
    for row, number in zip(rows, numbers, strict=True):
        tags[row["word"], number].add(row.get("pos", ""))
    restarting = {word for (word, _), own in tags.items() if len(own - {""}) > 1}
    ids = []
    for row, number in zip(rows, numbers, strict=True):
        pos = each_pos(row.get("pos", ""), "")[0] if row["word"] in restarting else ""
        ids.append(".".join(filter(None, [plain(row["word"]), pos, number])).replace(" ", "_"))
    return ids


def _is_numbered_by_word(rows: list[Row]) -> bool:
    """Most words then have a sense 1. So do a few synonyms, but those share one description."""
    if not all(_SENSE_NUMBER.fullmatch(row["sense"]) for row in rows):
        return False
    firsts = [row for row in rows if re.fullmatch(f"{_FIRST}|", row["sense"].strip("()."))]
    words = {row["word"] for row in firsts}
    descriptions = {row.get("gloss") or ("" if "gloss" in row else row.get("examples")) for row in firsts}
    share_one = len(descriptions - {"", None}) == 1 and len({row.get("pos") for row in firsts}) == 1
    return len(firsts) > 1 and 2 * len(words) > len({row["word"] for row in rows}) and not share_one


def _relate(draft: Draft, related: list[tuple[str, str]]) -> None:
    """A name is a sense's id, or else a word that describes the sense as an example does."""
    for id, name in related:
        ids = [name] if name in draft.synsets else name.split()
        if all(target in draft.synsets for target in ids):
            for target in ids:
                draft.relate(id, target, Relation.RELATED)
        else:
            draft.synset(id).cues += (plain(name),)
