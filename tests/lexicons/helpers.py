from sensemill import load_lexicon
from sensemill.lexicons import Relation, formats
from sensemill.records import Word


def draft_of(path, language=""):
    """What the readers make of a file, without the time that compiling takes."""
    return formats.read(formats.LexiconFile(path, language, {}, load_lexicon))


def senses_of(lexicon, word, pos=""):
    return lexicon.ids.take(lexicon.senses.take(lexicon.find([Word(word, pos)]).entries.values).values)


def number_of(lexicon, id):
    (number,) = lexicon.id_index.find([id])
    assert number >= 0
    return number


def relations_of(lexicon, id):
    places = slice(*lexicon.relations.starts[number_of(lexicon, id) :][:2])
    targets = lexicon.ids.take(lexicon.relations.values[places])
    return set(zip(map(Relation, lexicon.relation_kinds[places]), targets, strict=True))
