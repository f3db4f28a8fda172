"""The usual sense of each word."""

from collections.abc import Iterable

from sqlalchemy import Connection

from sensemill.lexicons import load_lexicon
from sensemill.mfs.options import MfsOptions
from sensemill.mfs.ranker import Ranker
from sensemill.resources import catalogue
from sensemill.resources.resource import Resource
from sensemill.vectors import load_vectors
from workers.choices import Choice
from workers.tasks import Kind, Task, Work


def resolve(choice: Choice, options: MfsOptions) -> dict[str, list[Resource]]:
    language, store = choice.language, choice.store
    if any(map(catalogue.is_babelnet, choice.all("lexicon"))):
        from workers import babelnet

        chosen = babelnet.resolve(choice)
    else:
        lexicon = load_lexicon(choice.all("lexicon"), language=language, store=store)
        chosen = {"lexicon": [lexicon.resource]}
        if choice.all("model") or choice.all("corpus"):
            from sensemill.mfs.corpus import model_and_corpora

            model, corpora = model_and_corpora(choice.one("model"), choice.all("corpus"), lexicon, store)
            chosen |= {"model": [model.resource], "corpus": [corpus.resource for corpus in corpora]}
    return chosen | {"vectors": [load_vectors(choice.one("vectors"), language=language, store=store).resource]}


def notices(task: Task, connection: Connection, run_id: int) -> Iterable[str]:
    if not task.resource("babelnet"):
        return ()
    from workers import babelnet

    return babelnet.estimate(task, connection, run_id)


def start(task: Task) -> Work:
    if task.resource("babelnet"):
        from workers import babelnet

        return babelnet.Work(task)
    ranker = Ranker(**task.arguments())
    return lambda jobs, round: ranker.answer([job.as_word() for job in jobs])


KIND = Kind(
    options=MfsOptions,
    reads="words",
    takes=("lexicon", "vectors", "model", "corpus"),
    resolve=resolve,
    start=start,
    notices=notices,
)
