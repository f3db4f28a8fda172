"""The job `train`: a run with one job, which trains a model and names it."""

from collections.abc import Sequence
from dataclasses import MISSING, asdict, dataclass
from typing import TYPE_CHECKING, NamedTuple

from sensemill.adagram.options import TrainOptions
from sensemill.kinds import AnswerBatch, JobKind, Rows
from sensemill.options import option

if TYPE_CHECKING:
    from sensemill.inputs.choice import Choice
    from sensemill.inputs.opened import Chosen, Inputs


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(TrainOptions):
    name: str = option(MISSING, "What --model will call it.")
    tokenized: bool = option(False, "Take the tokens as they stand.")


class TrainedModel(NamedTuple):
    """The id of a trained `model`, its number of `words`, and how many of them have several prototypes."""

    language: str
    status: str
    name: str
    model: str
    words: int | None
    split_words: int | None


def _choose(choice: "Choice", options: TrainingOptions) -> "Chosen":
    choice.store.check_name(options.name)
    return choice.training_corpus(tokenized=options.tokenized)


def _open(inputs: "Inputs", options: TrainingOptions) -> AnswerBatch:
    from sensemill.adagram.model import Model
    from sensemill.adagram.training import train
    from sensemill.resources.sources import digest_of

    def answer(jobs: Sequence[None]) -> list[Rows]:
        (corpus,) = inputs.corpora
        store = inputs.store
        # Naming may mean sending it to a server. If that fails, the next attempt finds the model here.
        finished = store.note("checkpoints", digest_of([corpus.resource.id, asdict(options)]))
        if finished.exists() and finished.read_text() in store:
            model = Model(store.open(finished.read_text()))
        else:
            model = train(corpus, options, store=store)
            finished.write_text(model.resource.id)
        store.name(options.name, model.resource)
        finished.unlink(missing_ok=True)
        split = int(((model.rows >= 0).sum(axis=1) > 1).sum())
        return [[TrainedModel(inputs.language, "ok", options.name, model.resource.id, len(model.words), split)]]

    return answer


TRAIN = JobKind(
    name="train",
    title="Training",
    summary="Train sense embeddings (AdaGram) on a corpus. Run it again to resume after an interruption.\n\n"
    "With --lexicon, its multiword entries are joined, and compounds that it lacks are split.",
    reads="nothing",
    roles=("corpus", "lexicon"),
    options=TrainingOptions,
    choose=_choose,
    open=_open,
    row=TrainedModel,
    table="trainings",
)
