"""Rows as a pandas frame."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from sensemill.errors import SensemillError
from sensemill.records import ID_COLUMNS, columns_of

if TYPE_CHECKING:
    import pandas

_DTYPES = {int: "Int64", float: "float64"}


def frame(rows: Iterable[tuple[Any, ...] | Mapping[str, Any]]) -> "pandas.DataFrame":
    """Any job's rows as a data frame, with the columns of the command's table."""
    try:
        import pandas
    except ImportError:
        raise SensemillError("a data frame needs pandas; install it with `pip install pandas`") from None
    listed = list(rows)
    table = pandas.DataFrame(listed)
    if not (listed and isinstance(listed[0], tuple)):
        return table
    types = {name: _DTYPES[kind] for name, kind in columns_of(type(listed[0])).items() if kind in _DTYPES}
    names = [name for name in ID_COLUMNS if name in table]
    return table.drop(columns=[] if table[names].ne("").any(axis=None) else names).astype(types)
