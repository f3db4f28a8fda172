"""The Open Multilingual Wordnet's tab files: one language's words on WordNet 3.0's synsets."""

import re

from sensemill.errors import InputError
from sensemill.language.codes import read_language
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.formats import LexiconFile
from sensemill.lexicons.princeton import check_offsets, lemma_of, synset_id

_ROW = re.compile(r"^\d{8}-[nvars]\t(\w+:)?(lemma|def|exe)\t", re.MULTILINE)
_HEADER = re.compile(r"\s*# *([^\t\r\n]+)\t([a-z]{2,3})\t[^\t\r\n]*\t([^\t\r\n]*)")


def matches(source: LexiconFile) -> bool:
    return bool(_ROW.search(source.start))


def read(source: LexiconFile) -> Draft:
    english = source.english()
    draft = Draft(english=english, ordered=False)
    header = _HEADER.match(source.start)
    stated = read_language(header[2]) if header else ""
    for number, cells in source.tab_rows():
        id = synset_id(cells[0])
        if not id or len(cells) < 3:
            raise InputError("expected a synset like 08420278-n, a type and a value", source.path, number)
        prefix, _, kind = cells[1].partition(":") if ":" in cells[1] else ("", "", cells[1])
        language = read_language(prefix)
        draft.language = draft.language or (language if kind == "lemma" else "")
        if language not in ("", draft.language or stated):
            # Some files add English definitions.
            if kind == "lemma":
                raise InputError(f"the file mixes {draft.language} and {language}", source.path, number)
        elif kind == "lemma" and (lemma := lemma_of(cells[2])):
            draft.sense(lemma, id[-1], id)
        elif kind == "def" and len(cells) > 3:
            synset = draft.synset(id)
            synset.gloss = f"{synset.gloss}; {cells[3]}".strip("; ")
        elif kind == "exe" and len(cells) > 3:
            draft.synset(id).examples += (cells[3],)
    if header:
        # The rows know better: the Arabic Wiktionary file's header has a typo.
        draft.language = draft.language or stated
        draft.meta = {"title": f"{header[1]} ({draft.language})", "licence": header[3].strip()}
    if not (draft.language or source.language):
        raise InputError("the file does not state its language; give it with --lang", source.path)
    check_offsets(draft.synsets, english, source.path)
    return draft
