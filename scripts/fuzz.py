"""Feeds damaged files to each reader. A reader may refuse one, but must not crash, hang or fill the memory.

    python -m scripts.fuzz [--seconds 60] [--seed 0] [READER...]

A file that breaks a reader is kept, and the script exits with 1.
"""

import argparse
import faulthandler
import gzip
import io
import random
import re
import resource
import shutil
import signal
import sys
import tarfile
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from pathlib import Path

from scripts.fuzz_readers import readers
from sensemill.errors import SensemillError

MEMORY_BYTES = 6 << 30
HANG_SECONDS = 30
_PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#&',-./:;<=>@[\\]_{|}\x80\xff"),
    *b'-1 0 99999999999999999999 1e999 nan inf null true [] {} "" &amp; &x; <a> <!-- <?x?> ..'.split(),
    *(text.encode() for text in ("\ufeff", "\u2028", "İ", "ß", "²", "٣", "😀", "\u0301", "\\ud800", "\\u0000")),
    *(b"a" * 3000, b"9" * 5000, b"[" * 3000, b"\xed\xa0\x80", b"\xff\xff\xff\x7f"),
]


class Hang(BaseException):
    pass


def mutated(data, pick):
    for _ in range(pick.choice([1, 1, 2, 3, 6])):
        unit = pick.choice([rb".", rb"\w+", rb"\d+", rb".*?\n", rb"<[^>]*>", rb'"[^"]*"', rb".{1,30}"])
        spans = [match.span() for match in re.finditer(unit, data[:50_000], re.DOTALL)] or [(0, 0)]
        (start, end), (other, other_end) = pick.choice(spans), pick.choice(spans)
        old, piece = data[start:end], pick.choice(_PIECES)
        new = pick.choice([b"", old * 2, piece, old + piece, data[other:other_end], pick.randbytes(len(old))])
        data = data[:start] + new + data[end:]
    return data[: pick.randrange(len(data) + 1)] if pick.random() < 0.05 else data


def packed(files, pick):
    buffer = io.BytesIO()
    if pick.random() < 0.7 or "[Content_Types].xml" in files:
        with zipfile.ZipFile(buffer, "w", pick.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])) as archive:
            for name, data in files.items():
                archive.writestr(zipfile.ZipInfo(name), data, archive.compression)
    else:
        with tarfile.open(fileobj=buffer, mode="w") as tar:
            for name, data in files.items():
                (member := tarfile.TarInfo(name)).size = len(data)
                tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def damaged(sample, pick):
    """A sample is a file's bytes, or an archive's files by name. The damage may be inside or outside."""
    outside = pick.random() < 0.15
    if isinstance(sample, dict):
        name = pick.choice(list(sample))
        data = packed(sample if outside else sample | {name: mutated(sample[name], pick)}, pick)
    else:
        data = gzip.compress(sample, mtime=0) if outside else mutated(sample, pick)
    return mutated(data, pick) if outside else data


def fuzz(name, read, samples, seconds, pick, folder):
    """Counts of files read, refused, and that broke the reader. Each way of breaking is shown once."""
    path, counts, seen = folder / "input", Counter(read=0, refused=0, broke=0), set()
    for sample in samples:  # which must be sound, or the damage would try little
        path.write_bytes(packed(sample, pick) if isinstance(sample, dict) else sample)
        read(path)
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        path.write_bytes(damaged(pick.choice(samples), pick))
        signal.alarm(HANG_SECONDS)
        try:
            read(path)
            counts["read"] += 1
        except SensemillError:
            counts["refused"] += 1
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            counts["broke"] += 1
            ours = [
                frame for frame in traceback.extract_tb(error.__traceback__) if "/sensemill/" in frame.filename
            ]
            place = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}" if ours else repr(error)
            if place not in seen:
                seen.add(place)
                print(f"{shutil.copy(path, folder / f'{name}-{len(seen)}')}: {place}: {str(error)[:150]!r}")
        finally:
            signal.alarm(0)
    return counts


def _hang(*_):
    raise Hang


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="READER")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="sensemill-fuzz-"))
    print(f"If the process dies, {folder / 'input'} killed it.", file=sys.stderr)
    faulthandler.enable()
    signal.signal(signal.SIGALRM, _hang)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    known, broke = readers(folder / "home"), 0
    for name in options.names or known:
        counts = fuzz(name, *known[name], options.seconds, random.Random(f"{options.seed} {name}"), folder)
        print(name, *(f"{count:,} {outcome}" for outcome, count in counts.items()), sep="\t", flush=True)
        broke += counts["broke"]
    if broke:
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
