"""Looking at models."""

from typing import Annotated

from typer import Argument, Option, Typer

from cli.terminal import show_table
from sensemill.adagram.options import PrototypeRow

app = Typer()


@app.command()
def prototypes(
    words: Annotated[list[str], Argument(metavar="WORD...")],
    model: Annotated[str, Option("--model", metavar="M", help="A model's name or file.")],
) -> None:
    """Show the prototypes of words, with their priors and nearest words."""
    from sensemill.inputs.models import load_model

    show_table(PrototypeRow._fields, load_model(model).describe(words))
