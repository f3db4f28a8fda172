"""Brings labels into a lexicon's own ids."""

from collections.abc import Sequence

from sensemill import progress
from sensemill.errors import InputError
from sensemill.lexicons.sense_names import SenseNames
from sensemill.records import Label


def in_own_ids(labels: Sequence[Label], sense_names: SenseNames) -> list[Label]:
    """A name that the lexicon does not know stays as it is, and the user is told."""
    names = list(dict.fromkeys(name for label in labels for name in label.senses))
    ids = sense_names.ids_of(names)
    if unknown := [name for name in names if name not in ids]:
        if not ids:
            raise InputError(
                f"this lexicon has no sense {unknown[0][:80]!r}, nor any other of the labels; choose theirs"
            )
        progress.notice(
            f"The lexicon has no sense for {len(unknown):,} of the {len(names):,} ids in the labels, "
            f"such as {unknown[0][:80]!r}"
        )
    return [Label(use, tuple(dict.fromkeys(ids.get(name, name) for name in senses))) for use, senses in labels]
