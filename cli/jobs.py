"""A command for each kind of job, made from its declaration."""

from collections.abc import Callable, Iterator
from dataclasses import MISSING, Field, fields, replace
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from cli.options import RESOURCES, Conllu, Detach, Encoding, Lang, MaxUnlisted, Out, Server
from cli.results import ResultFile
from cli.running import do, read_input, request_of
from sensemill.jobs import JOBS
from sensemill.kinds import JobKind
from sensemill.options import default_of, shape_of

_INPUTS = {
    "words": "A word list or table, or - for standard input.",
    "uses": "A table with word and text, or - for standard input.",
    "labels": "A table with word and senses: sense ids or `unlisted`.",
}
_METAVARS = {int: "N", float: "X"}


def command_for(kind: JobKind, results: type[ResultFile] = ResultFile, out: Any = Out) -> Callable[..., None]:
    """A function whose signature Typer turns into the job's arguments and flags."""

    def command(lang: str, encoding: str, server: str, detach: bool, **given: Any) -> None:
        options = {own.name: value for own in fields(kind.options) if (value := _value(own, given)) is not None}
        request = request_of(kind.name, lang, options, **{role: given[role] for role in kind.roles})
        request = replace(request, encoding=encoding)
        path = given.get("input")
        if (texts := given.get("texts")) and texts != ["-"]:
            request = replace(request, files=texts)
        file = read_input(path) if (path or kind.needs_input(options)) and not request.files else None
        written = results(given.get("out"), given.get("max_unlisted"), conllu=given.get("conllu", False))
        do(request, file, written, server=server, detach=detach)

    parameters = [
        Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, annotation, default in _parameters(kind, out)
    ]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__doc__ = kind.summary
    return command


def _parameters(kind: JobKind, out: Any) -> Iterator[tuple[str, Any, Any]]:
    """The name, annotation and default of each."""
    roles = list(kind.roles)
    if kind.reads == "text":
        argument = Argument(metavar="TEXT...", help="Files or folders of text, or - for standard input.")
        yield "texts", Annotated[list[str] | None, argument], None
    elif kind.takes_file:
        argument = Argument(metavar=kind.reads.upper(), help=_INPUTS[kind.reads])
        yield "input", Annotated[Path | None, argument], None if kind.reads == "words" else Parameter.empty
    else:
        role = roles.pop(0)
        argument = Argument(metavar=f"{role.upper()}...", help="Files, folders or stored resources.")
        yield role, Annotated[list[str], argument], Parameter.empty
    yield "lang", Lang, ""
    for role in roles:
        yield role, RESOURCES[role], None
    for declared in fields(kind.options):
        if declared.metadata["flags"] != ():
            yield declared.name, _flag(declared), Parameter.empty if default_of(declared) is MISSING else None
    if kind.reads == "uses":
        yield "max_unlisted", MaxUnlisted, None
    if kind.reads == "text":
        yield "conllu", Conllu, False
    if kind.takes_file:
        yield "out", out, None
    yield "encoding", Encoding, ""
    yield "server", Server, ""
    yield "detach", Detach, False


def _flag(declared: Field[Any]) -> Any:
    """Values are checked by the job's options, so that every way in gives the same message."""
    shape = shape_of(declared)
    default = default_of(declared)
    name = declared.name.replace("_", "-")
    flags = declared.metadata["flags"] or [
        f"--{name}/--no-{name}" if shape.type is bool and default is None else f"--{name}"
    ]
    help = declared.metadata["description"]
    if default and isinstance(default, str | int | float):
        help += f"  [default: {default}]"
    if declared.metadata["read"]:
        return Annotated[Path | None, Option(*flags, metavar="FILE", help=help)]
    if shape.many:
        return Annotated[list[str] | None, Option(*flags, help=help)]
    metavar = "|".join(shape.choices) or _METAVARS.get(shape.type)
    return Annotated[shape.type | None, Option(*flags, metavar=metavar, help=help, show_default=False)]


def _value(declared: Field[Any], given: dict[str, Any]) -> Any:
    value = given.get(declared.name)
    if value is not None and (read := declared.metadata["read"]):
        return read(value)
    return value


app = Typer()
for _kind in JOBS.values():
    if not _kind.command:
        app.command(_kind.name)(command_for(_kind))
