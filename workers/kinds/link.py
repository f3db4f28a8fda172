"""Links from each word's prototypes to its senses."""

from functools import partial

from sensemill.linking.linker import Linker
from sensemill.linking.options import LinkOptions
from workers import modelled
from workers.tasks import Kind, Task, Work


def start(task: Task) -> Work:
    linker = Linker(**task.arguments())
    return lambda jobs, round: linker.link([job.as_word() for job in jobs])


KIND = Kind(
    options=LinkOptions,
    reads="words",
    takes=("lexicon", "model", "vectors"),
    resolve=partial(modelled.resolve, with_corpus=False),
    start=start,
    words=lambda task: Linker(**task.arguments()).words(),
)
