"""What a kind of job declares. A declaration imports nothing slow, since every command reads them all."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from sensemill.errors import InputError
from sensemill.options import Options
from sensemill.records import Word, columns_of

if TYPE_CHECKING:
    from sensemill.arrays import Array
    from sensemill.inputs.choice import Choice
    from sensemill.inputs.opened import Chosen, Inputs

Reads = Literal["words", "uses", "text", "labels", "scores", "nothing"]
"""A job's input: a `Word`, a `Word`, `Use` or `Sentence`, a language's `Label`s, `Judged` uses, or None."""

Rows = Sequence[tuple[Any, ...]]
"""One job's result."""

AnswerBatch = Callable[[Sequence[Any]], Sequence[Rows]]
"""From the inputs of a batch's jobs to the rows of each."""

VerdictKind = Literal["usual", "link", "use", "finding"]
Order = Literal["input", "doubt", "weight", "word"]


@dataclass(frozen=True, kw_only=True)
class Review:
    """How people judge a job's rows. The rows must have the columns that `db.browsing` reads for `verdict`."""

    verdict: VerdictKind
    item: str  # what a row is called
    by_weight: str  # what the order `weight` is called
    listed_by: Order = "input"
    judged_by: Order = "input"


@dataclass(frozen=True, kw_only=True)
class JobKind:
    """A kind of job.

    `choose` turns the resources that a user named into those of one language, when a run is prepared. `open`
    makes the function that answers a batch. A worker keeps that for later batches and runs.
    """

    name: str
    title: str
    summary: str  # the command's help
    question: str = ""  # how the form for new runs offers it, if it does
    command: str = ""  # if it is in a group, such as `evaluate`, which then adds it

    reads: Reads
    roles: tuple[str, ...]  # the kinds of resource that it takes, the one that it cannot do without first
    options: type[Options]
    choose: Callable[["Choice", Any], "Chosen"]
    open: Callable[["Inputs", Any], AnswerBatch]
    all_words: Callable[["Inputs", Any], Iterable[str]] | None = None  # for a run that is given none
    batch_size: int = 1000

    # For a lexicon that charges for what it fetches: whether the job will ask for hypernyms, and how sure
    # of each word's answer it can be without paying. The least sure words are paid for first.
    needs_hypernyms: Callable[[Any], bool] = lambda options: True
    certainty: Callable[["Inputs", Any], Callable[[Sequence[Word]], "Array"]] | None = None

    row: type  # a named tuple with at least the field `status`
    table: str
    stored_as: Mapping[str, str] = field(default_factory=dict)  # a field's column, if that has another name
    ranked_by: str = ""  # the column that orders a whole run's rows, highest first
    ranked_apart: Sequence[str] = ()  # the values of the column `kind`, if each has its own ranking
    terminal: str = ""  # the columns that a terminal shows; one after a + is a remark in the cell before it
    review: Review | None = None

    @property
    def takes_file(self) -> bool:
        return self.reads in ("words", "uses", "text", "labels")

    @property
    def assumes_all_words(self) -> bool:
        """Whether no list means all words. A job that has the option `all_words` must be told."""
        return bool(self.all_words) and not hasattr(self.options, "all_words")

    def needs_input(self, options: Mapping[str, Any]) -> bool:
        return self.takes_file and not (self.assumes_all_words or options.get("all_words"))

    def check_input(self, options: Mapping[str, Any], *, is_given: bool) -> None:
        if is_given and options.get("all_words"):
            raise InputError("give either a list of words or all_words, not both")
        if not is_given and self.needs_input(options):
            raise InputError(f"a {self.name} run reads {self.reads}")

    @property
    def columns(self) -> dict[str, type]:
        """The name and type of each field's column."""
        return {self.stored_as.get(name, name): type_ for name, type_ in columns_of(self.row).items()}
