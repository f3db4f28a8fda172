"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

_RESOURCE = "A catalogue name, a name you gave, or a path; de=NAME serves one language."


def _resource(name: str, help: str) -> Any:
    return Option(f"--{name}", metavar=name[0].upper(), help=f"{help} {_RESOURCE}", show_default=False)


Lang = Annotated[str, Option(metavar="L", help="The language.  [default: the model's or lexicon's, else en]")]
Lexicon = Annotated[list[str] | None, _resource("lexicon", "The senses; several are merged.")]
Vectors = Annotated[list[str] | None, _resource("vectors", "Word vectors.")]
Model = Annotated[list[str] | None, _resource("model", "An AdaGram model.")]
Corpus = Annotated[list[str] | None, _resource("corpus", "Text to take uses from; repeatable.")]
Encoder = Annotated[list[str] | None, _resource("encoder", "What reads the sentences, or `none`.")]
Against = Annotated[list[str] | None, _resource("against", "The text to compare the corpus with; repeatable.")]
RESOURCES = {
    "lexicon": Lexicon,
    "vectors": Vectors,
    "model": Model,
    "corpus": Corpus,
    "encoder": Encoder,
    "against": Against,
}
Method = Annotated[str, Option(metavar="best|paper", help="Our method, or the published one.")]
Out = Annotated[Path | None, Option(metavar="FILE", help="Write .tsv, .csv, .jsonl, .parquet or .xlsx.")]
Server = Annotated[str, Option(metavar="URL", envvar="SENSEMILL_SERVER", help="Work on this server.")]
Encoding = Annotated[
    str, Option(metavar="NAME", help="The encoding of files that are not UTF-8.  [default: a guess]")
]
Conllu = Annotated[bool, Option("--conllu", help="Write CoNLL-U, as a name that ends in .conllu does.")]
Detach = Annotated[bool, Option("--detach", help="Print the run's id and leave it running.")]
MaxUnlisted = Annotated[
    float | None, Option(metavar="P", min=0, max=1, help="Leave out the uses whose `unlisted` is higher.")
]
RunId = Annotated[int, Argument(metavar="RUN", help="A run's id.")]
