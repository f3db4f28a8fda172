"""A made-up Swedish with twelve topics, whose words' senses are known."""

import random
from itertools import product

from sensemill.lexicons.compiling import in_memory
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.relations import Relation
from sensemill.records import Use

TOPICS = [f"q{letter}x" for letter in "abcdefghijkl"]
MUSIC, CLOTHES, MONEY, RIVER, BIRDS, PEOPLE, FOOD, TOOLS, *_, UNSEEN = TOPICS
# How each word is written in each topic where it occurs, and which topics the lexicon lists for it.
WRITTEN = {
    "rock": {MUSIC: "rock", CLOTHES: "rock"},
    "bank": {MONEY: "bank", RIVER: "bank"},
    "falk": {BIRDS: "falk", PEOPLE: "Falk"},
    "mus": {BIRDS: "mus", FOOD: "the mus with"},
    "fil": {TOOLS: "fil", MONEY: "_fil="},
    "zorblatt": {FOOD: "zorblatt"},
    "Zorbsson": {PEOPLE: "Zorbsson"},
}
LISTED = {"rock": [MUSIC, CLOTHES], "bank": [MONEY], "falk": [BIRDS], "mus": [BIRDS], "fil": [TOOLS]}


def words_of(topic):
    return [f"{topic}{first}{last}z" for first, last in product("bdfg", "klmnp")]


def sentence(generator, topic, middle):
    words = generator.choices(words_of(topic), k=10)
    return " ".join([*words[:5], middle, *words[5:]])


def uses(word, topic, count=20):
    generator = random.Random(f"{word} {topic}")
    return [Use(word, sentence(generator, topic, word)) for _ in range(count)]


def text():
    generator = random.Random(0)
    middles = [(topic, "") for topic in TOPICS for _ in range(700)] + [(MUSIC, "sällan")] * 12
    middles += [pair for forms in WRITTEN.values() for pair in forms.items() for _ in range(250)]
    generator.shuffle(middles)
    return "\n".join(sentence(generator, topic, middle) for topic, middle in middles)


def draft(listed=LISTED):
    """As in SALDO: a topic's first word is the descriptor of its others, and there are no glosses."""
    made = Draft("sv")
    senses = [(word, f"{word}..1", topic) for topic in TOPICS for word in words_of(topic)]
    senses += [(word, f"{word}..{topic}", topic) for word, topics in listed.items() for topic in topics]
    for word, sense, topic in [*senses, ("sällan", "sällan..1", MUSIC), ("aldrig", "aldrig..1", MUSIC)]:
        made.sense(word, "n", sense)
        made.relate(sense, descriptor(topic), Relation.HYPERNYM)
        made.relate(sense, f"{words_of(topic)[1 + len(sense) % 7]}..1", Relation.SECONDARY)
    return made


def descriptor(topic):
    return f"{words_of(topic)[0]}..1"


def topic_of(row):
    """The topic that a link's or a finding's nearest words belong to."""
    return max(TOPICS, key=row.neighbours.count)


def lexicon(**changes):
    return in_memory(draft(LISTED | changes))
