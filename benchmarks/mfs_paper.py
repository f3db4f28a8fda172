"""The paper's usual-sense method, beside the same method written per word on gensim and NLTK.

    python -m benchmarks.mfs_paper [--every N]

Both have their resources loaded, and answer each of WordNet's words once.
"""

import argparse
import gc
import re
import tempfile
import time
import warnings
from pathlib import Path

import nltk
import numpy as np
from gensim.models import KeyedVectors
from nltk.corpus.reader import WordNetCorpusReader

from benchmarks.inputs import GLOVE
from sensemill import load_lexicon, load_vectors
from sensemill.language.spelling import stop_words, words_in
from sensemill.mfs.job import MfsOptions
from sensemill.mfs.ranker import Ranker
from tests.other_tools import nltk_wordnet
from tests.plain_paper import cascade

BATCH = 1000
TIE = 1e-5
AFTER_EXAMPLES = re.compile(r"; *[;-].*")


class PerWord:
    def __init__(self, vectors):
        self.wordnet = WordNetCorpusReader(nltk.data.find("corpora/wordnet"), None)
        self.vectors, self.stop = vectors, stop_words("en")

    def vector(self, word):
        word = word.lower()
        if word in self.vectors:
            return self.vectors[word]
        parts = re.split("[ -]+", word.strip("-"))
        if len(parts) > 1 and all(part in self.vectors for part in parts):
            return np.mean([self.vectors[part] for part in parts], axis=0)
        return None

    def bag(self, synset, stage):
        synsets = [synset] if stage < 2 else synset.hypernyms() + synset.instance_hypernyms()
        if stage % 2:
            # NLTK takes the examples out of a definition, and leaves what stood between them.
            definitions = [AFTER_EXAMPLES.sub("", one.definition()) for one in synsets]
            return [word for text in definitions for word in words_in(text) if word not in self.stop]
        return [name.replace("_", " ") for one in synsets for name in one.lemma_names()]

    def answer(self, word):
        """The ids of the senses that tie for the top, and the gloss of one."""
        name = word.word.replace(" ", "_")
        lemmas = self.wordnet.lemmas(name, word.pos)
        senses = list(dict.fromkeys(lemma.synset() for lemma in lemmas if name in (lemma.name(), name.lower())))
        scores = cascade(word.word, senses, self.bag, self.vector) if len(senses) > 1 else {senses[0]: 1}
        tops = [sense for sense, score in scores.items() if score > max(scores.values()) - TIE]
        return [f"{top.offset():08}-{word.pos}" for top in tops] or [""], tops and tops[0].definition()


def timed(work):
    gc.freeze()  # or each side would pay for the collector's walks through the other's objects
    start = time.process_time()
    return work(), time.process_time() - start


def compare(title, words, ranker, per_word):
    batches = [words[start : start + BATCH] for start in range(0, len(words), BATCH)]
    ours, seconds = timed(lambda: [rows[0].sense for batch in batches for rows in ranker.answer(batch)])
    theirs, plain_seconds = timed(lambda: [per_word.answer(word)[0] for word in words])
    different = [word.word for word, sense, tops in zip(words, ours, theirs, strict=True) if sense not in tops]
    print(
        f"{title}: sensemill {len(words) / seconds:,.0f} words/s, per word {len(words) / plain_seconds:,.0f}, "
        f"ratio {plain_seconds / seconds:.1f}; "
        f"{len(different)} of {len(words):,} answers differ {different[:20]}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth word")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The multilingual functions")
    lexicon = load_lexicon("wordnet")
    ranker = Ranker(lexicon, load_vectors(GLOVE), MfsOptions(method="paper"))
    listed = list(zip(lexicon.words(), lexicon.senses.lengths.tolist(), strict=True))
    sample = listed[:: arguments.every]
    vectors = KeyedVectors.load_word2vec_format(GLOVE, no_header=True)
    with tempfile.TemporaryDirectory() as folder:
        nltk_wordnet(Path(folder))
        # The method has nothing to compute for a word with one sense, which five in six are.
        for title, fewest in (("words with several senses", 2), ("all words", 1)):
            words = [word for word, senses in sample if senses >= fewest]
            compare(title, words, ranker, PerWord(vectors))


if __name__ == "__main__":
    main()
