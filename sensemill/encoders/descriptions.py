"""The text from which the encoder reads a sense, whatever the lexicon has to say about it."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from sensemill.lexicons import Lexicon
from sensemill.lexicons.relations import Relation

_SYNONYMS = 3
_EXAMPLES = 2
_RELATED_WORDS = 10  # of a sense with no gloss; the encoder was adapted to lists about this long
_DEFINING = (Relation.HYPERNYM, Relation.INSTANCE_OF, Relation.SECONDARY)


class Description(NamedTuple):
    """A sense, which the encoder reads as `lemma: explanation`."""

    lemma: str
    explanation: str
    gloss: str = ""


def descriptions_of(lexicon: Lexicon, lemma: str, synset: int, own: Collection[int]) -> list[Description]:
    """A sense's vector is the mean of these. They tell nothing of the word's `own` other synsets.

    A synset that is borrowed from the English wordnet is explained in English, where it has most to say. It
    is read once under the word itself, and once under its English word.
    """
    english = lexicon.english
    if not (english and synset < len(english.ids)):
        return [describe(lexicon, lemma, synset, own)]
    lemmas = [lemma, *english.terms.take(english.members[synset][:1])]
    return [describe(english, head, synset, own) for head in lemmas]


def describe(lexicon: Lexicon, lemma: str, synset: int, own: Collection[int] = ()) -> Description:
    """`synonyms, hypernym; gloss`. Examples stand in for a gloss, or else related words do."""
    gloss = " ".join(lexicon.glosses[synset].split())
    hypernyms = [above for above in lexicon.hypernyms[synset].tolist() if above not in own]
    words = _members(lexicon, [synset], lemma, _SYNONYMS) + _members(lexicon, hypernyms[:1], lemma, 1)
    texts = [gloss]
    # The encoder has learnt WordNet's examples, but not those of other dictionaries.
    if not gloss or lexicon.naming in ("own", "wiktionary"):
        texts += lexicon.examples[synset].splitlines()[:_EXAMPLES] or [_cues(lexicon, synset)]
    if not any(texts):
        return describe_by_relatives(lexicon, lemma, synset, _relatives(lexicon, synset, own))
    return Description(lemma, "; ".join(filter(None, [", ".join(words), *texts])), gloss)


def describe_by_relatives(lexicon: Lexicon, lemma: str, synset: int, relatives: Iterable[int]) -> Description:
    """A sense as SALDO knows it: by its synonyms, and a word for each of some related synsets."""
    words = _members(lexicon, [synset], lemma, _SYNONYMS)
    for relative in islice(relatives, 2 * _RELATED_WORDS):
        words += _members(lexicon, [relative], lemma, 1)
    return Description(lemma, ", ".join(islice(dict.fromkeys(words), _RELATED_WORDS)))


def _relatives(lexicon: Lexicon, synset: int, own: Collection[int]) -> list[int]:
    """Those that define it first, then those with most relations, which tend to be common words."""
    relations = slice(*lexicon.relations.starts[synset : synset + 2])
    targets = lexicon.relations.values[relations]
    degrees = lexicon.relations.starts[targets + 1] - lexicon.relations.starts[targets]
    kinds = lexicon.relation_kinds[relations].tolist()
    ranks = [_DEFINING.index(kind) if kind in _DEFINING else len(_DEFINING) for kind in kinds]
    ranked = sorted(zip(ranks, (-degrees).tolist(), targets.tolist(), strict=True))
    return [target for _, _, target in ranked if target not in own]


def _cues(lexicon: Lexicon, synset: int) -> str:
    """The related words that a table gives a sense with no example."""
    return ", ".join(lexicon.terms.take(lexicon.example_words[synset][:_RELATED_WORDS]))


def _members(lexicon: Lexicon, synsets: Sequence[int], lemma: str, most: int) -> list[str]:
    members = [word for synset in synsets for word in lexicon.terms.take(lexicon.members[synset])]
    return [word for word in members if word.lower() != lemma.lower()][:most]
