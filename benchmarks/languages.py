"""Runs `mfs --lang L` from an empty home, for each language whose default lexicon the data has.

    python -m benchmarks.languages

The lexicons come from a mirror on this machine. The table goes into docs/languages.md.
"""

import csv
import io
import os
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import inputs
from benchmarks.measuring import header, measured, row
from sensemill import Store
from sensemill.language.lemmas import frequencies
from sensemill.resources import catalogue
from tests import mirror

COMMON_WORDS = 1000


def first_rows(language: str, folder: Path, environment: dict[str, str]) -> list[dict[str, str]]:
    words = list(islice((word for word in frequencies(language) if not word[0].isdigit()), COMMON_WORDS))
    (listed := folder / "words.txt").write_text("\n".join(["word", *words]), "utf-8")
    printed = measured([sys.executable, "-m", "cli", "mfs", listed, "--lang", language], env=environment)[1]
    rows = list(csv.DictReader(io.StringIO(printed), delimiter="\t"))
    return list({own["word"]: own for own in reversed(rows)}.values())


def main() -> None:
    with TemporaryDirectory() as name, mirror.serving(site := Path(name) / "site") as address:
        mirror.put_real_files(site, inputs.DATA)
        (downloads := Path(name) / "home" / "downloads").mkdir(parents=True)
        for shared in ("wordnet", "wordllama", "minilm-multilingual"):  # these come from other hosts
            if (kept := Store().home / "downloads" / catalogue.find(shared).sha256).exists():
                (downloads / kept.name).symlink_to(kept)
        environment = os.environ | {"SENSEMILL_MIRROR": address, "SENSEMILL_HOME": str(downloads.parent)}
        header("language", "lexicon", "has a sense", "function word", "unknown")
        for language in sorted({"en", *(catalogue.find(own).language for own in mirror.REAL_FILES)}):
            statuses = [own["status"] for own in first_rows(language, Path(name), environment)]
            shares = (statuses.count(own) / len(statuses) for own in ("ok", "function_word", "unknown"))
            lexicons = " + ".join(f"`{own}`" for own in catalogue.default("lexicon", language))
            row(language, lexicons, *(f"{share:.0%}" for share in shares))


if __name__ == "__main__":
    main()
