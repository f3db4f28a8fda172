"""What the jobs that rest on a model and a lexicon have in common."""

from sensemill.adagram import load_model
from sensemill.linking.api import corpora_for, resources
from sensemill.linking.options import LinkOptions
from sensemill.resources.resource import Resource
from workers.choices import Choice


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
