"""What the jobs that rest on a model and a lexicon have in common."""

from typing import Any

from sensemill.adagram import load_model
from sensemill.lexicons import load_lexicon
from sensemill.linking.api import corpora_for, resources
from sensemill.linking.options import LinkOptions
from sensemill.resources.resource import Resource
from sensemill.text import load_corpus
from sensemill.vectors import load_vectors
from workers.choices import Choice
from workers.tasks import Task


def resolve(choice: Choice, options: LinkOptions, *, with_corpus: bool = True) -> dict[str, list[Resource]]:
    """Without --corpus, the model's own is used."""
    store = choice.store
    model = load_model(choice.required("model"), language=choice.language, store=store)
    lexicon, _, vectors = resources(model, choice.all("lexicon"), choice.one("vectors"), options, store)
    corpora = corpora_for(model, choice.all("corpus") or None, store) if with_corpus else []
    return {
        "lexicon": [lexicon.resource],
        "model": [model.resource],
        "vectors": [vectors.resource] if vectors else [],
        "corpus": [corpus.resource for corpus in corpora],
    }


def arguments(task: Task) -> dict[str, Any]:
    """What a linker, a scorer and a discoverer are made from."""
    store, vectors = task.backend.store, task.resource("vectors")
    return {
        "lexicon": load_lexicon(task.resource("lexicon"), store=store),
        "model": load_model(task.resources["model"][0], store=store),
        "options": task.options,
        "vectors": load_vectors(vectors, store=store) if vectors else None,
        "corpora": [load_corpus(id, store=store) for id in task.resources.get("corpus", ())],
        "store": store,
    }
