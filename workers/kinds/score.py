"""Each use's likeliest sense, and the probability that it has an unlisted one."""

from sensemill.linking.options import ScoreOptions
from sensemill.linking.scorer import Scorer
from sensemill.resources.resource import Resource
from workers import modelled
from workers.choices import Choice
from workers.tasks import Kind, Task, Work


def resolve(choice: Choice, options: ScoreOptions) -> dict[str, list[Resource]]:
    return modelled.resolve(choice, options, with_corpus=options.method == "best")


def start(task: Task) -> Work:
    scorer = Scorer(**task.arguments())
    return lambda jobs, round: [[score] for score in scorer.score([job.as_use() for job in jobs])]


KIND = Kind(
    options=ScoreOptions,
    reads="uses",
    takes=("lexicon", "model", "vectors", "corpus"),
    resolve=resolve,
    start=start,
    batch_size=2000,
)
