"""`sensemill tokens`: who may use the server. These commands go straight to its database."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cli.terminal import say, show_table

if TYPE_CHECKING:
    from workers.backend import Backend

app = Typer(help="Create, list and revoke the server's access tokens.")
Name = Annotated[str, Argument(metavar="NAME", help="Whose token it is. Verdicts are signed with it.")]


@app.command()
def create(
    name: Name,
    role: Annotated[list[str], Option(metavar="R", help="read, review, submit, worker or admin; repeatable.")],
    from_env: Annotated[
        bool, Option("--from-env", help="Take SENSEMILL_TOKEN as the token, in place of NAME's last one.")
    ] = False,
) -> None:
    """Print a new token. Once there is one, the server asks everyone for theirs."""
    from db import tokens

    backend = _backend()
    with backend.database.write() as connection:
        if from_env:
            tokens.accept(connection, name, role, backend.settings.token)
            return
        secret = tokens.create(connection, name, role)
    say(f"This is {name}'s token. It cannot be shown again.")
    print(secret)


@app.command("list")
def list_tokens() -> None:
    """Who has or had a token."""
    from db import tokens

    with _backend().database.read() as connection:
        rows = [
            (name, " ".join(roles), *(f"{moment:%Y-%m-%d}" if moment else "" for moment in dates))
            for name, roles, *dates in tokens.listed(connection)
        ]
    show_table(["name", "roles", "created", "revoked"], rows)


@app.command()
def revoke(name: Name) -> None:
    """End a token at once, in browsers too."""
    from db import tokens

    with _backend().database.write() as connection:
        tokens.revoke(connection, name)
    say(f"{name}'s token is revoked.")


def _backend() -> "Backend":
    from workers.backend import Backend

    return Backend.open()
