"""Runs on the made-up language, in which the dictionary lacks the river's bank."""

import csv
import io

import pytest

from sensemill.runs import InputFile, Request
from tests import world

RIVER = world.TOPICS["river"].split()
on_both = pytest.mark.parametrize("settings", ["sqlite", "postgresql"], indirect=True)


def request(kind, model="desk-model", **options):
    models = [model] if model else []
    encoder = ["none"] if kind == "discover" else []  # it finds no meanings in a made-up language
    return Request(kind=kind, lexicon=["desk-lexicon"], model=models, encoder=encoder, options=options)


def finished(runs, asked, text):
    """The id of a run that a service or a client has seen through."""
    run = runs.wait(runs.start(asked, InputFile(text.encode(), "input.tsv")).id)
    assert (run.state, run.failed) == ("done", 0), (run.error, runs.failures(run.id))
    return run.id


def uses(word, topic, count, label=""):
    return "".join(f"{word}\t{text}\t{label}\n" for text in world.uses(word, topic, count, seed=5))


def table(*rows):
    return "word\ttext\tsenses\n" + "".join(rows)


def records(chunks):
    return list(csv.DictReader(io.StringIO(b"".join(chunks).decode()), delimiter="\t"))


def about(rows, topic):
    """The places among one word's rows of those whose nearest words are of a topic."""
    words = world.TOPICS[topic].split()
    return [place for place, row in enumerate(rows) if row["neighbours"].split(", ")[0] in words]
