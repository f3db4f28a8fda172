"""Gives NLTK and wn their data."""

from pathlib import Path

import nltk
import wn

from sensemill import Store
from sensemill.resources import catalogue
from sensemill.resources.archives import members
from sensemill.resources.download import download


def nltk_wordnet(folder):
    """Give NLTK the files that sensemill compiles."""
    corpus = folder / "corpora" / "wordnet"
    corpus.mkdir(parents=True)
    archive = download(catalogue.find("wordnet"), Store().home / "downloads")
    for name, content in members(archive, lambda name: "/wordnet-3.0/" in name).items():
        (corpus / Path(name).name).write_bytes(content)
    nltk.data.path.insert(0, str(folder))


def wn_with(folder, *files):
    folder.mkdir(exist_ok=True)
    wn.config.data_directory = folder
    for file in files:
        wn.add(file, progress_handler=None)
