"""Writes tagged sentences as CoNLL-U, with each sense in the column MISC."""

import re
from collections.abc import Iterator, Sequence

from sensemill.language.tags import NAME, class_of
from sensemill.records import Sentence
from sensemill.tagging.job import TaggedWord
from sensemill.text.formats import conllu
from sensemill.text.formats.sentences import Token
from sensemill.text.tokens import tokenize

_UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV", NAME: "PROPN"}
_OURS = ("Sense=", "SenseProb=", "SenseUnlisted=", "SenseLemma=", "SenseWords=")
_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p", " ": r"\s", "\t": r"\t", "\n": r"\n", "\r": r"\r"})
_SIGN = re.compile(r"\S")
_LEMMA, _TAG, _MISC = 2, 3, 9


def conllu_of(sentence: Sentence, words: Sequence[TaggedWord]) -> str:
    """A sentence's block. One that came as CoNLL-U keeps all else. A multiword's sense is on its first word."""
    spans = {
        (word.start - sentence.start, word.end - sentence.start): word
        for word in words
        if word.end and word.start is not None
    }
    block = (
        sentence.conllu.split("\n")
        if sentence.conllu
        else conllu.block_of(list(_tokens(sentence.text, sentence.language, spans)))
    )
    lines = conllu.written_out(block)[1]
    if not sentence.conllu:
        lines = list(_in_own_text(sentence.text, block, lines))
    for (start, end), word in spans.items():
        covered = [line for line in lines if start <= line.start and line.end <= end]
        if covered:
            # The words of a contraction share its offsets, so the lemma tells which of them is meant.
            own = [line for line in covered if (line.start, line.end, line.lemma) == (start, end, word.lemma)]
            _annotate(block, own[:1] or covered, word, fills=not sentence.conllu)
    return "".join(f"{line}\n" for line in [*_comments(sentence), *block, ""])


def _tokens(text: str, language: str, spans: dict[tuple[int, int], TaggedWord]) -> Iterator[Token]:
    """Words as `tag` cut them, and each other sign by itself."""
    tokens = tokenize(f"{text}\n", language)
    inside = {
        place for start, end in zip(tokens.starts, tokens.ends, strict=True) for place in range(start + 1, end)
    }
    inside -= {edge for span in spans for edge in span}
    starts = [sign.start() for sign in _SIGN.finditer(text) if sign.start() not in inside]
    for start, following in zip(starts, [*starts[1:], len(text)], strict=True):
        form = text[start:following].rstrip()
        yield Token(form, "", "", start + len(form) < following or following == len(text))


def _in_own_text(
    text: str, block: Sequence[str], lines: Sequence[conllu.WordLine]
) -> Iterator[conllu.WordLine]:
    """With offsets in the text as it was, which may have had more than one space between words."""
    end = 0
    for line in lines:
        form = block[line.place].split("\t")[1]
        start = text.index(form, end)
        end = start + len(form)
        yield line._replace(start=start, end=end)


def _annotate(block: list[str], lines: Sequence[conllu.WordLine], word: TaggedWord, *, fills: bool) -> None:
    columns = block[lines[0].place].split("\t")
    if fills and len(lines) == 1:
        columns[_LEMMA] = word.lemma or "_"
        columns[_TAG] = _UPOS.get(NAME if word.status == NAME else class_of(word.pos, word.language), "_")
    notes = [note for note in columns[_MISC].split("|") if note != "_" and not note.startswith(_OURS)]
    if word.sense:
        notes += [
            f"Sense={word.sense.translate(_ESCAPES)}",
            f"SenseProb={word.probability:.3f}",
            f"SenseUnlisted={word.unlisted:.3f}",
        ]
        if len(lines) > 1:
            last = block[lines[-1].place].partition("\t")[0]
            notes += [f"SenseLemma={word.lemma.translate(_ESCAPES)}", f"SenseWords={columns[0]}-{last}"]
    columns[_MISC] = "|".join(notes) or "_"
    block[lines[0].place] = "\t".join(columns)


def _comments(sentence: Sentence) -> list[str]:
    if sentence.conllu:
        return []
    document = "_".join(sentence.document.split())
    opening = [f"# newdoc id = {document}"] if sentence.number == 1 else []
    return [
        *opening,
        f"# sent_id = {document}-{sentence.number}",
        f"# text = {' '.join(sentence.text.split())}",
    ]
