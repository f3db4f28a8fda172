"""The usual sense of each word."""

from sensemill.lexicons import load_lexicon
from sensemill.mfs.options import MfsOptions
from sensemill.mfs.ranker import Ranker
from sensemill.resources.resource import Resource
from sensemill.vectors import load_vectors
from workers.choices import Choice
from workers.tasks import Kind, Task, Work


def resolve(choice: Choice, options: MfsOptions) -> dict[str, list[Resource]]:
    language, store = choice.language, choice.store
    return {
        "lexicon": [load_lexicon(choice.all("lexicon"), language=language, store=store).resource],
        "vectors": [load_vectors(choice.one("vectors"), language=language, store=store).resource],
    }


def start(task: Task) -> Work:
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
)
