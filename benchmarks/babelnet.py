"""Requests per word against a local stand-in for BabelNet, beside the plain plan's 1 + 2N + H.

python -m benchmarks.babelnet [--words 500] [FOLDER OF OMW TAB FILES]
"""

import argparse
import random
from pathlib import Path

from sensemill import load_lexicon, load_vectors
from sensemill.lexicons.babelnet import BabelNet, BabelNetClient, Budget
from sensemill.mfs.job import MfsOptions
from sensemill.mfs.ranker import Ranker
from sensemill.options import METHODS
from tests.babelnet_server import KEY, BabelNetServer, Content


def ambiguous_words(lexicon, count):
    words = [word for word, senses in zip(lexicon.words(), lexicon.senses.lengths, strict=True) if senses > 1]
    return random.Random(0).sample(words, count)


def plain_requests(content, words, language):
    """Each word's list, each candidate's synset and edges, and each hypernym that is not yet fetched."""
    fetched, total = set(), 0
    for word in words:
        hits = (sense["properties"]["synsetID"]["id"] for sense in content.senses(word.word, language))
        ids = {id for id in hits if id.endswith(word.pos)}
        edges = [edge for id in ids for edge in content.edges(id)]
        above = {edge["target"] for edge in edges if edge["pointer"]["relationGroup"] == "HYPERNYM"}
        total += 1 + 2 * len(ids) + len(above - fetched - ids)
        fetched |= ids | above
    return total


def measure(content, language, method, words):
    """The requests of a first and a second run, and how many words got an answer."""
    with BabelNetServer(content) as server:
        babelnet = BabelNet(BabelNetClient(KEY, server.url, budget=Budget(10**9)), language, load_lexicon())
        ranker = Ranker(babelnet, load_vectors(language=language), MfsOptions(method=method))
        answers, first = ranker.answer(words), len(server.asked)
        assert ranker.answer(words) == answers
        return first, len(server.asked) - first, sum(rows[0].status == "ok" for rows in answers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("omw", nargs="?", type=Path, help="holds files such as de-wiktionary.tab.gz")
    parser.add_argument("--words", type=int, default=500)
    arguments = parser.parse_args()
    lexicons = {"en": load_lexicon()}
    for language in ["de", "es", "fr", "it", "ru"] if arguments.omw else []:
        lexicons[language] = load_lexicon(sorted(arguments.omw.glob(f"{language}-*")))
    content = Content(lexicons)
    print("language\tmethod\tplain\tfirst run\tshare\tsecond run\tanswered\twords a day")
    for language, lexicon in lexicons.items():
        words = ambiguous_words(lexicon, arguments.words)
        plain = plain_requests(content, words, language)
        for method in METHODS:
            first, second, answered = measure(content, language, method, words)
            figures = f"{plain / len(words):.1f}\t{first / len(words):.1f}\t{first / plain:.0%}\t{second}"
            print(f"{language}\t{method}\t{figures}\t{answered}\t{1000 * len(words) // first}", flush=True)


if __name__ == "__main__":
    main()
