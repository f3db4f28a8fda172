"""The state of an unfinished training, kept so that the same call resumes it."""

import zipfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

from sensemill import progress
from sensemill.adagram.presets import Plan
from sensemill.arrays import Array
from sensemill.files.streams import replacing
from sensemill.resources.sources import digest_of
from sensemill.version import __version__


class Checkpoint:
    """A file with the number of blocks done and the bytes of some arrays. Any number of threads may resume."""

    def __init__(self, home: Path, corpus_id: str, plan: Plan):
        name = digest_of([__version__, corpus_id, {**asdict(plan), "threads": None}])[:24]
        self.path = home / "checkpoints" / f"{name}.zip"

    def save(self, done: int, arrays: list[Array]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            archive.writestr("done", str(done))
            for number, array in enumerate(arrays):
                with archive.open(str(number), "w", force_zip64=True) as member:
                    member.write(_bytes_of(array))

    def restore(self, arrays: list[Array]) -> int:
        """Fill the arrays and return the blocks done. 0 means that the arrays hold nothing of use."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                for number, array in enumerate(arrays):
                    if archive.getinfo(str(number)).file_size != array.nbytes:
                        raise zipfile.BadZipFile
                    with archive.open(str(number)) as member:
                        for start in range(0, array.nbytes, 1 << 22):
                            member.readinto(_bytes_of(array)[start : start + (1 << 22)])  # type: ignore[attr-defined]
                return int(archive.read("done"))
        except FileNotFoundError:
            return 0
        except (zipfile.BadZipFile, KeyError, EOFError):
            progress.notice("The training's checkpoint is damaged, so it starts from the beginning")
            return 0

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)


def _bytes_of(array: Array) -> memoryview:
    return array.reshape(-1).view(np.uint8).data
