"""The commands that start a run over words or uses."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cli.options import (
    Blind,
    Corpus,
    Detach,
    Lang,
    Lexicon,
    MaxUnlisted,
    Method,
    Model,
    Out,
    Server,
    Vectors,
    Words,
    given,
)
from cli.running import do, read_input, request_of

app = Typer()

Neighbours = Annotated[int | None, Option(metavar="N", help="Nearest words that describe a prototype.")]
Rho = Annotated[float | None, Option(metavar="X", help="Leave a prototype unlinked at or below this.")]
RhoOn = Annotated[str | None, Option(metavar="prior|link", help="What --rho is compared with.")]


def _paper(help: str) -> object:
    return Option(metavar="X", help=f"Paper's method: {help}")


@app.command()
def mfs(
    words: Words = None,
    lang: Lang = "",
    lexicon: Lexicon = None,
    vectors: Vectors = None,
    model: Model = None,
    corpus: Corpus = None,
    method: Method = "best",
    blind: Blind = False,
    all_senses: Annotated[
        bool, Option("--all-senses", help="A row for every sense, not only the usual one.")
    ] = False,
    explain: Annotated[bool, Option("--explain", help="Say what decided each answer.")] = False,
    min_similarity: Annotated[float | None, _paper("drop a bag's word below this mean cosine.")] = None,
    max_similarity: Annotated[float | None, _paper("drop a bag's word above this mean cosine.")] = None,
    margin: Annotated[float | None, _paper("stop once the best sense leads by more.")] = None,
    keep_target: Annotated[
        bool, Option("--keep-target", help="Paper's method: leave the word in its bags.")
    ] = False,
    out: Out = None,
    server: Server = "",
    detach: Detach = False,
) -> None:
    """Find the usual sense of each word."""
    options = given(
        method=method,
        blind=blind,
        all_senses=all_senses,
        explain=explain,
        min_similarity=min_similarity,
        max_similarity=max_similarity,
        margin=margin,
        keep_target=keep_target,
    )
    request = request_of("mfs", lang, options, lexicon=lexicon, vectors=vectors, model=model, corpus=corpus)
    do(request, read_input(words), out=out, server=server, detach=detach)


@app.command()
def link(
    words: Words = None,
    model: Model = None,
    lang: Lang = "",
    lexicon: Lexicon = None,
    vectors: Vectors = None,
    method: Method = "best",
    neighbours: Neighbours = None,
    rho: Rho = None,
    rho_on: RhoOn = None,
    out: Out = None,
    server: Server = "",
    detach: Detach = False,
) -> None:
    """Link a model's prototypes to a lexicon's senses. Without WORDS, all words that both have."""
    options = given(method=method, neighbours=neighbours, rho=rho, rho_on=rho_on)
    request = request_of("link", lang, options, lexicon=lexicon, model=model, vectors=vectors)
    do(request, read_input(words) if words else None, out=out, server=server, detach=detach)


@app.command()
def score(
    uses: Annotated[
        Path, Argument(metavar="USES", help="A table with word and text, or - for standard input.")
    ],
    model: Model = None,
    lang: Lang = "",
    lexicon: Lexicon = None,
    vectors: Vectors = None,
    corpus: Corpus = None,
    listed: Annotated[
        Path | None, Option(metavar="FILE", help="word and sense: only these senses exist.")
    ] = None,
    method: Method = "best",
    neighbours: Neighbours = None,
    rho: Rho = None,
    rho_on: RhoOn = None,
    max_unlisted: MaxUnlisted = None,
    out: Out = None,
    server: Server = "",
    detach: Detach = False,
) -> None:
    """Give each use its likeliest sense, and the probability that the lexicon lacks its sense."""
    from sensemill.tables.inputs import read_listed

    options = given(
        method=method, neighbours=neighbours, rho=rho, rho_on=rho_on, listed=listed and read_listed(listed)
    )
    request = request_of("score", lang, options, lexicon=lexicon, model=model, vectors=vectors, corpus=corpus)
    do(request, read_input(uses), out=out, server=server, detach=detach, **given(max_unlisted=max_unlisted))


@app.command()
def discover(
    words: Words = None,
    model: Model = None,
    lang: Lang = "",
    lexicon: Lexicon = None,
    vectors: Vectors = None,
    corpus: Corpus = None,
    method: Method = "best",
    kind: Annotated[
        list[str] | None,
        Option(metavar="K", help="Only this kind of finding, such as 'missing sense'; repeatable."),
    ] = None,
    min_uses: Annotated[
        int | None, Option(metavar="N", help="The fewest uses that a finding may rest on.")
    ] = None,
    examples: Annotated[int | None, Option(metavar="N", help="Example sentences for each finding.")] = None,
    out: Out = None,
    server: Server = "",
    detach: Detach = False,
) -> None:
    """Rank the senses and headwords that a lexicon seems to lack. Without WORDS, over the whole corpus."""
    options = given(method=method, kinds=kind, min_uses=min_uses, examples=examples)
    request = request_of(
        "discover", lang, options, lexicon=lexicon, model=model, vectors=vectors, corpus=corpus
    )
    do(request, read_input(words) if words else None, out=out, server=server, detach=detach)
