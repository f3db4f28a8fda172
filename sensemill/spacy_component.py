"""`nlp.add_pipe("sensemill")`: puts each content word's sense on its tokens."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Token

from sensemill.mill import Mill
from sensemill.records import Sentence
from sensemill.tagging.job import TaggedWord
from sensemill.text.formats import conllu, sentences
from sensemill.text.splitting import split_sentences

# Each extension of a token, and the column that fills it.
EXTENSIONS = {
    "sense": "sense",
    "sense_probability": "probability",
    "sense_gloss": "gloss",
    "sense_unlisted": "unlisted",
    "sense_lemma": "lemma",
    "sense_key": "sense_key",
    "synset_name": "synset_name",
    "ili": "ili",
}


class _Cut(NamedTuple):
    """A sentence as `tag` reads it, and each of its tokens with its offsets there."""

    sentence: Sentence
    tokens: list[tuple[Token, int, int]]


class SenseComponent:
    """It keeps the pipeline's tokens, and its sentences, lemmas and tags if it has them."""

    def __init__(self, mill: Mill):
        self._mill = mill

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        stream = iter(docs)
        while batch := list(islice(stream, batch_size)):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: Sequence[Doc]) -> None:
        cuts = [_cut(tokens) for doc in docs for tokens in _sentences(doc) if tokens]
        for cut, rows in zip(cuts, self._mill.tag_sentences([cut.sentence for cut in cuts]), strict=True):
            for token, start, end in cut.tokens:
                _put(token, next((row for row in rows if row.sense and _covers(row, start, end)), None))


@Language.factory(
    "sensemill",
    default_config={
        "lang": None,
        "lexicon": None,
        "vectors": None,
        "corpus": None,
        "encoder": None,
        "ids": True,
    },
    assigns=[f"token._.{name}" for name in EXTENSIONS],
)
def make_component(
    nlp: Language, name: str, lang: str | None, lexicon: Any, vectors: Any, corpus: Any, encoder: Any, ids: bool
) -> SenseComponent:
    language = lang or ("" if nlp.lang == "xx" else nlp.lang)
    return SenseComponent(
        Mill(lang=language, lexicon=lexicon, vectors=vectors, corpus=corpus, encoder=encoder, ids=ids)
    )


def _sentences(doc: Doc) -> Iterator[list[Token]]:
    spans: Iterable[Any]
    if doc.has_annotation("SENT_START"):
        spans = doc.sents
    else:
        found = split_sentences([doc.text])
        spans = (doc.char_span(start, start + len(text), alignment_mode="expand") for start, text in found)
    return ([token for token in span if not token.is_space] for span in spans)


def _cut(tokens: list[Token]) -> _Cut:
    ends = [token.idx + len(token) for token in tokens]
    following = [*(token.idx for token in tokens[1:]), ends[-1]]
    block = conllu.block_of(
        [
            sentences.Token(token.text, token.lemma_, token.pos_ or token.tag_, end < start)
            for token, end, start in zip(tokens, ends, following, strict=True)
        ]
    )
    text, lines = conllu.written_out(block)
    placed = [(token, line.start, line.end) for token, line in zip(tokens, lines, strict=True)]
    return _Cut(Sentence(text, conllu="\n".join(block)), placed)


def _covers(row: TaggedWord, start: int, end: int) -> bool:
    return (row.start or 0) <= start and end <= (row.end or 0)


def _put(token: Token, row: TaggedWord | None) -> None:
    for name, column in EXTENSIONS.items() if row else ():
        token._.set(name, None if getattr(row, column) == "" else getattr(row, column))


for _name in EXTENSIONS:
    if not Token.has_extension(_name):
        Token.set_extension(_name, default=None)
