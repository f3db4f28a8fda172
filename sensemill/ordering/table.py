"""Reorders the rows of a user's own dictionary."""

from collections import defaultdict

from sensemill.files.writing import Export
from sensemill.lexicons.formats import LexiconFile, dictionary
from sensemill.ordering.order import SenseOrder

_COUNT = "count"


def reordered(source: LexiconFile, order: SenseOrder) -> Export:
    """The rows of each word and part of speech change places among themselves."""
    table = dictionary.table_in(source)
    rows = [list(cells) for _, cells in table.rows]
    records = [dict(zip(table.columns, map(str.strip, cells), strict=True)) for cells in rows]
    senses = [(record["word"], id) for record, id in zip(records, dictionary.sense_ids(records), strict=True)]
    header = list(table.header)
    if "sense" not in table.columns:  # the ids rest on the old order
        _set_column(header, rows, "sense", [id for _, id in senses])
    counts = [order.count(*sense) for sense in senses]
    if any(count is not None for count in counts):
        _set_column(header, rows, _COUNT, [None if count is None else str(count) for count in counts])
    entries = defaultdict(list)
    for place, record in enumerate(records):
        entries[record["word"], record.get("pos"), record.get("language")].append(place)
    moved = list(rows)
    for places in entries.values():
        for place, origin in zip(places, sorted(places, key=lambda own: order.rank(*senses[own])), strict=True):
            moved[place] = rows[origin]
    return Export(dict.fromkeys(_distinct(header), str), [moved], exact=True)


def _set_column(
    header: list[str], rows: list[list[str]], name: str, cells: list[str | None] | list[str]
) -> None:
    """Add the column if there is none. None leaves a cell as it is."""
    names = [own.strip().casefold() for own in header]
    if name not in names:
        names.append(name)
        header.append(name)
        for row in rows:
            row.append("")
    for row, cell in zip(rows, cells, strict=True):
        if cell is not None:
            row[names.index(name)] = cell


def _distinct(header: list[str]) -> list[str]:
    """A name that comes again gets a space after it."""
    names: list[str] = []
    for name in header:
        while name in names:
            name += " "
        names.append(name)
    return names
