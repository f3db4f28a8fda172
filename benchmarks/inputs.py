"""The real data that benchmarks run on, in the folder SENSEMILL_DATA, else ../shared/data."""

import lzma
import os
from itertools import chain
from pathlib import Path

from sensemill import Store, load_corpus, load_lexicon, load_model, train

DATA = Path(os.environ.get("SENSEMILL_DATA") or Path(__file__).parents[2] / "shared" / "data")
SALDO = DATA / "lexicons" / "saldo.xml.gz"
GLOVE = DATA / "vectors" / "glove-100d-top50k.txt.gz"


def lexicon(language):
    """WordNet, SALDO, or the language's Open Multilingual Wordnet files merged."""
    if language == "en":
        return load_lexicon()
    files = [SALDO] if language == "sv" else sorted((DATA / "lexicons" / "omw").glob(f"{language}-*"))
    return load_lexicon(files, language=language)


def corpus_files(language):
    return sorted((DATA / "corpora").glob(f"{language}-*"))


def half_corpus(language, half, folder):
    """A file with every other block of 2,000 lines. Half 1 is for fitting, and half 0 for reporting."""
    files = sorted(corpus_files(language), key=lambda path: "wiki" not in path.name)
    lines = chain.from_iterable(lzma.open(path) for path in files)  # noqa: SIM115
    with (path := Path(folder) / f"{language}-{half}.txt").open("wb") as file:
        file.writelines(line for number, line in enumerate(lines, 1) if number // 2000 % 2 == half)
    return path


def model(language):
    """A model with default settings on all the language's text, kept in the store under the language's code."""
    store = Store()
    if language not in store.names():
        # As in the paper, Swedish compounds that SALDO lacks are split.
        prepared_with = lexicon(language) if language == "sv" else None
        corpus = load_corpus(corpus_files(language), language=language, lexicon=prepared_with)
        store.name(language, train(corpus).resource)
    return load_model(language)
