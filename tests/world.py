"""A made-up language small enough to train on in a second, in which `bank` has a sense that is not listed."""

import random

TOPICS = {
    "money": "money loan cash credit account deposit debt coin interest savings teller vault",
    "river": "river water shore stream mud reed fish boat current flood canoe willow",
    "music": "music guitar drum band song concert album singer chord melody stage tune",
    "stone": "stone granite cliff boulder mineral gravel quarry slate pebble lava cave crystal",
}
# The words that occur in several topics, how often in each, and which of those the dictionary lists.
AMBIGUOUS = {"rock": {"music": 3, "stone": 1}, "bank": {"money": 2, "river": 2}}
UNLISTED = {("bank", "river")}
TRAINING = [
    "--tokenized",
    "--threads=1",
    "--dim=16",
    "--prototypes=2",
    "--alpha=0.25",
    "--epochs=3",
    "--remove-top-k=0",
    "--subsample=0",
]


def dictionary():
    rows = ["sense\tword\tpos\tgloss\trelated"]
    for topic, listed in TOPICS.items():
        words = listed.split()
        own = [word for word, topics in AMBIGUOUS.items() if topic in topics and (word, topic) not in UNLISTED]
        rows += [
            f"{word}.{topic}\t{word}\tn\t{' '.join(other for other in words[:6] if other != word)}\t{words[6]}"
            for word in [*own, *words]
        ]
    return "\n".join(rows) + "\n"


def uses(word, topic, count, seed=0):
    generator = random.Random(f"{seed} {word} {topic}")
    for _ in range(count):
        words = generator.choices(TOPICS[topic].split(), k=8)
        yield " ".join([*words[:4], word, *words[4:]])


def corpus():
    lines = [
        line
        for word, topics in AMBIGUOUS.items()
        for topic, weight in topics.items()
        for line in uses(word, topic, 400 * weight)
    ]
    lines += [line for topic in TOPICS for line in uses(topic, topic, 1500)]
    random.Random(0).shuffle(lines)
    return "\n".join(lines) + "\n"
