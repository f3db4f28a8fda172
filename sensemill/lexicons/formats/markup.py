"""Streams the elements of a large XML file, without expanding entities or using the network."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from sensemill.errors import InputError
from sensemill.files.xml import xml_error

Element = Any


def elements(stream: BinaryIO, path: Path, *tags: str) -> Iterator[Element]:
    """Each element with one of these tags, once it is complete. It is emptied when the next is asked for."""
    from lxml import etree

    parser = etree.iterparse(stream, tag=tags, resolve_entities=False, no_network=True, load_dtd=False)
    try:
        for number, (_, element) in enumerate(parser):
            dtd = None if number else element.getroottree().docinfo.internalDTD
            if dtd is not None and dtd.entities():
                raise InputError("the XML declares entities, which sensemill does not expand", path)
            yield element
            element.clear()
    except etree.XMLSyntaxError as error:
        raise xml_error(error, path) from None


def attribute(element: Element, name: str, path: Path) -> str:
    """An attribute that the format requires."""
    if value := element.get(name):
        return value
    raise InputError(f"<{element.tag}> lacks {name}", path, element.sourceline)
