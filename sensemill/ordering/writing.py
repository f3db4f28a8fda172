"""Chooses how a lexicon is written back."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sensemill.errors import InputError
from sensemill.files.streams import replacing
from sensemill.files.writing import FORMATS, format_of
from sensemill.inputs.lexicons import load_lexicon, origin_of
from sensemill.inputs.refs import Refs
from sensemill.lexicons import Lexicon, formats
from sensemill.lexicons.formats.wn_lmf import documents_in
from sensemill.mfs.job import Answer
from sensemill.ordering import table, wn_lmf
from sensemill.ordering.order import SenseOrder
from sensemill.resources.store import Store

_LMF = "xml"


def write_ordered(
    lexicon: Refs | None,
    path: str | Path,
    answers: Iterable[Answer | Mapping[str, Any]],
    *,
    store: Store | None = None,
) -> None:
    """Write the lexicon with its senses in the order of the `answers` of `mfs`, and with their counts.

    A table becomes a table again. Any other lexicon becomes WN-LMF, under a name that ends in .xml.
    """
    store = store or Store()
    path = Path(path)
    opened = lexicon if isinstance(lexicon, Lexicon) else load_lexicon(lexicon, store=store)
    source = origin_of(opened, store)
    source_format = formats.name_of(source) if source else ""
    wanted = format_of(path, [_LMF])
    if source and path.resolve() == source.path:
        raise InputError("this is the lexicon itself; write to another file", path)
    if wanted != _LMF and source_format != "dictionary":
        raise InputError("this lexicon is no table, so it is written as WN-LMF; end the name in .xml", path)
    order = SenseOrder(row._asdict() if isinstance(row, Answer) else row for row in answers)
    if source and wanted != _LMF:
        chunks = FORMATS[wanted].chunks(table.reordered(source, order))
    elif source and source_format == "wn_lmf":
        chunks = iter([wn_lmf.reordered(_only(documents_in(source), source.path), order)])
    else:
        wordnet = load_lexicon("wordnet", store=store) if len(opened.wordnet_ids.utf8) else None
        chunks = iter([wn_lmf.as_document(opened, order, wordnet, path)])
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(chunks)


def _only(documents: Mapping[Path, bytes], archive: Path) -> bytes:
    if len(documents) > 1:
        raise InputError("this holds several wordnets; unpack it, and name the one to write", archive)
    return next(iter(documents.values()))
