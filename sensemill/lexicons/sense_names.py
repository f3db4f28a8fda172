"""The ways in which people name a sense in their labels."""

import re
from collections.abc import Iterable
from itertools import compress

from sensemill.lexicons.lexicon import Lexicon, LexiconSource
from sensemill.lexicons.princeton import synset_id
from sensemill.records import Word

_OFFSET = re.compile(r"(?:wn:|eng-30-|omw-en-)?(\d{1,8})[-.]?([nvars])")
_NLTK_NAME = re.compile(r"(.+)\.([nvars])\.(\d\d)")


def ids_of(names: Iterable[str], source: LexiconSource) -> dict[str, str]:
    """The lexicon's id for each name that it knows: an id, or a WordNet 3.0 offset, sense key or NLTK name."""
    distinct = list(dict.fromkeys(names))
    found = {name: name for name in compress(distinct, source.has_senses(distinct))}
    lexicon = source.at_hand
    others = [name for name in distinct if name not in found]
    if not others or not len(lexicon.ids):
        return found
    ids = list(lexicon.ids)
    own = {offset: id for offset, id in zip(lexicon.wordnet_ids, ids, strict=True) if offset}
    own |= {id.casefold(): id for id in ids}
    wordnet = lexicon.english or lexicon
    if any("%" in name for name in others):
        # A lexicon numbers the synsets that it borrows as their owner does.
        keyed = dict(zip(wordnet.keys, wordnet.senses.values.tolist(), strict=True))
        own |= {_plain_key(key): ids[synset] for key, synset in keyed.items()}
        own |= {key: ids[synset] for key, synset in keyed.items()}
    for name in others:
        spelling = name.casefold()
        if "%" in name and spelling not in own:
            spelling = _plain_key(name)
        elif match := _OFFSET.fullmatch(spelling):
            spelling = synset_id(f"{match[1]:0>8}{match[2]}")
        elif match := _NLTK_NAME.fullmatch(spelling):
            spelling = _nltk_offset(match, wordnet)
        if spelling and spelling in own:
            found[name] = own[spelling]
    return found


def _plain_key(key: str) -> str:
    """Where *ice cream* and *ice-cream* share a sense, the lexicon keeps only one of their keys."""
    return key.casefold().replace("-", "_")


def _nltk_offset(name: re.Match[str], wordnet: Lexicon) -> str:
    """`bank.n.02` is the second sense of that noun in WordNet 3.0."""
    if wordnet.naming != "wordnet" or not wordnet.ordered:
        return ""
    entries = wordnet.find([Word(name[1], name[2].replace("s", "a"))]).entries.values
    number = int(name[3])
    if not len(entries) or not 0 < number <= len(synsets := wordnet.senses[entries[0]]):
        return ""
    return wordnet.wordnet_ids[synsets[number - 1]]
