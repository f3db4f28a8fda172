"""Training models and looking at them."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from cli.options import Detach, Lang, Server, given
from cli.running import do, request_of
from cli.terminal import show_table

app = Typer()


def _flag(help: str, *names: str) -> Any:
    return Option(*names, help=help, show_default=False)


@app.command()
def train(
    corpus: Annotated[list[str], Argument(metavar="CORPUS...", help="Files, folders or stored corpora.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="What --model will call it.")],
    lang: Lang = "",
    lexicon: Annotated[
        list[str] | None, _flag("Join its multiword entries, and split compounds that it lacks.")
    ] = None,
    tokenized: Annotated[bool, Option("--tokenized", help="Take the tokens as they stand.")] = False,
    preset: Annotated[
        str, Option(metavar="default|paper", help="Adapt to the corpus, or AdaGram's own.")
    ] = "default",
    threads: Annotated[int | None, _flag("[default: every core]", "--threads", "--workers")] = None,
    seed: Annotated[int | None, _flag("With one thread, a seed gives the same model twice.")] = None,
    dim: Annotated[int | None, _flag("Dimensions.")] = None,
    prototypes: Annotated[int | None, _flag("The most prototypes of one word.")] = None,
    alpha: Annotated[float | None, _flag("Higher splits more words.")] = None,
    d: Annotated[float | None, _flag("The Pitman-Yor discount.", "--d")] = None,
    window: Annotated[int | None, _flag("Context words on each side.")] = None,
    context_cut: Annotated[bool | None, _flag("Narrow each window at random.")] = None,
    min_freq: Annotated[int | None, _flag("Leave out rarer words.")] = None,
    remove_top_k: Annotated[int | None, _flag("Leave out this many of the commonest words.")] = None,
    stopwords: Annotated[Path | None, _flag("A list of words to leave out.")] = None,
    regex: Annotated[str | None, _flag("Keep only words that it matches somewhere.")] = None,
    subsample: Annotated[float | None, _flag("Thin out words above this frequency; 0 keeps all.")] = None,
    epochs: Annotated[int | None, _flag("Passes over the corpus.")] = None,
    init_count: Annotated[float | None, _flag("The first prototype's count at the start.")] = None,
    sense_threshold: Annotated[
        float | None,
        _flag(
            "A prototype less probable in a context learns nothing.", "--sense-threshold", "--sense-treshold"
        ),
    ] = None,
    server: Server = "",
    detach: Detach = False,
) -> None:
    """Train sense embeddings (AdaGram) on a corpus. Run it again to resume after an interruption."""
    from sensemill.tables.inputs import read_words

    options = given(
        name=name,
        tokenized=tokenized,
        preset=preset,
        threads=threads,
        seed=seed,
        dim=dim,
        prototypes=prototypes,
        alpha=alpha,
        d=d,
        window=window,
        context_cut=context_cut,
        min_freq=min_freq,
        remove_top_k=remove_top_k,
        stopwords=stopwords and [word.word for word in read_words(stopwords)],
        regex=regex,
        subsample=0 if subsample == float("inf") else subsample,  # JSON has no infinity
        epochs=epochs,
        init_count=init_count,
        sense_threshold=sense_threshold,
    )
    do(
        request_of("train", lang, options, corpus=corpus, lexicon=lexicon),
        None,
        out=None,
        server=server,
        detach=detach,
    )


@app.command()
def prototypes(
    words: Annotated[list[str], Argument(metavar="WORD...")],
    model: Annotated[str, Option("--model", metavar="M", help="A model's name or file.")],
) -> None:
    """Show the prototypes of words, with their priors and nearest words."""
    from sensemill.adagram import PrototypeRow, load_model

    show_table(PrototypeRow._fields, load_model(model).describe(words))
