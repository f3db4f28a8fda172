"""How a job declares its options. Flags, the HTTP schema, form fields and keywords all come from that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields
from functools import cache
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self, get_args, get_origin

from sensemill.errors import InputError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Method = Literal["best", "paper"]
METHODS = get_args(Method)

_BOUNDS = ("ge", "gt", "le", "lt", "min_length")


def option(
    default: Any,
    description: str,
    *,
    flags: tuple[str, ...] | None = None,
    read: Callable[[Path], Any] | None = None,
    verdicts: str = "",
    **bounds: float,
) -> Any:
    """A field of `Options`. `bounds` are pydantic's, and a default of `dataclasses.MISSING` means none.

    `flags` replace the one that the name gives; with none, only programs can set the option. With `read`, the
    flag names a file, which that function turns into the value. Reviewers' verdicts of the kind `verdicts`
    are added to the option when a run starts.
    """
    metadata = {"description": description, "flags": flags, "read": read, "verdicts": verdicts, **bounds}
    if default == {}:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def method_option() -> Any:
    return option("best", "Our method, or the published one.")


def default_of(declared: Field[Any]) -> Any:
    return declared.default if declared.default_factory is MISSING else declared.default_factory()


class Shape(NamedTuple):
    """What a flag or a form's field needs to know of an option's type."""

    type: type  # of a single value
    choices: tuple[str, ...]
    many: bool


def shape_of(declared: Field[Any]) -> Shape:
    hint: Any = declared.type
    many = get_origin(hint) in (Sequence, Mapping)
    if many or get_origin(hint) is UnionType:
        hint = get_args(hint)[0]
    return Shape(str, get_args(hint), many) if get_origin(hint) is Literal else Shape(hint, (), many)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The base of each job's options. Making them checks each value against its type and bounds."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if _needs_check(declared, value):
                _check(declared, value)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """The options from a user's names and values."""
        known = {declared.name: declared for declared in fields(cls)}
        for name in given:
            if name not in known:
                raise InputError(f"this job has no option {name[:40]!r}; it has {', '.join(known)}")
        for name, declared in known.items():
            if name not in given and default_of(declared) is MISSING:
                raise InputError(f"this job needs the option {name}")
        return cls(**given)


def _needs_check(declared: Field[Any], value: object) -> bool:
    """Importing pydantic would add a fifth to a short command, which seldom sets more than a switch."""
    default = default_of(declared)
    if isinstance(default, bool):
        return not isinstance(value, bool)
    if isinstance(default, tuple) and isinstance(value, list):  # as JSON gives it back
        return tuple(value) != default
    return type(value) is not type(default) or value != default


def _check(declared: Field[Any], value: object) -> None:
    from pydantic import ValidationError

    try:
        _adapter(declared).validate_python(value, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join([declared.name, *(str(part)[:40] for part in first["loc"])])
        problem = first["msg"].removeprefix("Input ").removeprefix("Value ")
        raise InputError(f"the option {place}: {problem[0].lower()}{problem[1:]}") from None


@cache
def _adapter(declared: Field[Any]) -> "TypeAdapter[Any]":
    import pydantic

    bounds = {name: declared.metadata[name] for name in _BOUNDS if name in declared.metadata}
    bounded: Any = Annotated[declared.type, pydantic.Field(**bounds)]
    return pydantic.TypeAdapter(bounded)
