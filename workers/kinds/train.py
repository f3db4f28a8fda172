"""A run with one job, which trains a model and names it."""

from dataclasses import dataclass

from db.jobs import Job
from sensemill import adagram
from sensemill.errors import InputError
from sensemill.resources.resource import Resource
from sensemill.text import load_corpus
from workers.choices import Choice
from workers.tasks import Kind, Rows, Task, Work


@dataclass(frozen=True, kw_only=True)
class Options(adagram.TrainOptions):
    name: str
    tokenized: bool = False


def resolve(choice: Choice, options: Options) -> dict[str, list[Resource]]:
    choice.store.check_name(options.name)
    if not choice.all("corpus"):
        raise InputError("a training needs a corpus")
    corpus = load_corpus(
        choice.all("corpus"),
        language=choice.language,
        lexicon=choice.all("lexicon"),
        tokenized=options.tokenized,
        store=choice.store,
    )
    return {"corpus": [corpus.resource]}


def start(task: Task) -> Work:
    store, own = task.backend.store, vars(task.options).copy()
    name, _ = own.pop("name"), own.pop("tokenized")

    def work(jobs: list[Job], round: int) -> list[Rows]:
        corpus = load_corpus(task.resources["corpus"], store=store)
        model = adagram.train(corpus, adagram.TrainOptions(**own), store=store)
        task.backend.publish(model.resource, name)
        split = int(((model.rows >= 0).sum(axis=1) > 1).sum())
        return [[(task.language, "ok", name, model.resource.id, len(model.words), split)]]

    return work


KIND = Kind(
    options=Options,
    reads="nothing",
    takes=("corpus", "lexicon"),
    resolve=resolve,
    start=start,
    words=lambda task: [task.options.name],
)
