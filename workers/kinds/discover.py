"""What a lexicon seems to lack, word by word. The findings are ranked when they are read."""

from sensemill.discovery.discoverer import Discoverer
from sensemill.linking.options import DiscoverOptions
from workers import modelled
from workers.tasks import Kind, Task, Work


def start(task: Task) -> Work:
    discoverer = Discoverer(**task.arguments())
    return lambda jobs, round: discoverer.discover([job.as_word() for job in jobs])


KIND = Kind(
    options=DiscoverOptions,
    reads="words",
    takes=("lexicon", "model", "vectors", "corpus"),
    resolve=modelled.resolve,
    start=start,
    words=lambda task: Discoverer(**task.arguments()).words(),
    batch_size=250,
)
