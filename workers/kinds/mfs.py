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

        lexicons = babelnet.resolve(choice)
    else:
        lexicons = {"lexicon": [load_lexicon(choice.all("lexicon"), language=language, store=store).resource]}
    return lexicons | {
        "vectors": [load_vectors(choice.one("vectors"), language=language, store=store).resource]
    }


def notices(task: Task, connection: Connection, run_id: int) -> Iterable[str]:
    if not task.resource("babelnet"):
        return ()
    from workers import babelnet

    return babelnet.estimate(task, connection, run_id)


def start(task: Task) -> Work:
    if task.resource("babelnet"):
        from workers import babelnet

        return babelnet.Work(task)
    store = task.backend.store
    lexicon = load_lexicon(task.resource("lexicon"), store=store)
    ranker = Ranker(lexicon, load_vectors(task.resource("vectors"), store=store), task.options, store=store)
    return lambda jobs, round: ranker.answer([job.as_word() for job in jobs])


KIND = Kind(
    options=MfsOptions,
    reads="words",
    takes=("lexicon", "vectors", "model", "corpus"),
    resolve=resolve,
    start=start,
    notices=notices,
)
