"""Made-up dictionaries in three languages, and the check that a fleet's results are the laptop's."""

import math
import random
from itertools import product, zip_longest

from sqlalchemy import select

from db.database import Database
from db.tables import RESULTS
from sensemill.records import Word
from sensemill.runs import Request
from workers.backend import Backend
from workers.service import intake
from workers.service.service import Service
from workers.settings import Settings

# None of these has tables of inflections, which take seconds to load.
LANGUAGES = ("mi", "yo", "zu")
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aiou"]


class Material:
    """Its resources are compiled into the home, where a server finds them by name. It needs no download."""

    def __init__(self, home, size=300):
        self.laptop = Service(Backend.open(Settings(home=home)), own=True)
        self.home, self._generator = home, random.Random(0)
        self.vocabulary = self._generator.sample(["".join(w) for w in product(_SYLLABLES, repeat=3)], size)
        self.vectors = self.add("vectors", "small", self._vectors())
        self.lexicons = {code: self.add("lexicon", f"{code}-words", self._table(), code) for code in LANGUAGES}
        self.request = {"lexicon": [f"{code}={code}-words" for code in LANGUAGES], "vectors": ["small"]}

    def add(self, kind, name, text, language=""):
        (path := self.home / f"{name}.txt").write_text(text)
        return self.laptop.add_resource(kind, [str(path)], name=name, lang=language).id

    def words(self, count, languages=LANGUAGES, seed=0):
        """With repeats, and a few that no dictionary has."""
        generator, known = random.Random(seed), [*self.vocabulary, "nonesuch", "zzz"]
        return [Word(generator.choice(known), "n", generator.choice(languages)) for _ in range(count)]

    def expected(self, words, **request):
        """The rows of an undisturbed run on SQLite."""
        run = self.laptop.submit(Request(**self.request | request), intake.of_words(words))
        assert self.laptop.wait(run.id).done == len(words)
        return stored(self.laptop.backend.settings.database, run.id)

    def _table(self):
        pick = self._generator
        rows = [
            f"{word}.{number}\t{word}\tn\t{' '.join(pick.sample(self.vocabulary, 6))}\n"
            for word in self.vocabulary
            for number in range(pick.randint(1, 5))
        ]
        return "sense\tword\tpos\tgloss\n" + "".join(rows)

    def _vectors(self):
        numbers = (" ".join(f"{self._generator.gauss():.4f}" for _ in range(16)) for _ in self.vocabulary)
        return "".join(f"{word} {row}\n" for word, row in zip(self.vocabulary, numbers, strict=True))


def stored(url, run_id):
    """A run's rows as the table has them, without the run's id."""
    usual_senses = RESULTS["mfs"]
    columns = [column for column in usual_senses.c if column.name != "run_id"]
    query = select(*columns).where(usual_senses.c.run_id == run_id).order_by("position", "ordinal")
    with Database(url, pooled=False).read() as connection:
        return list(map(tuple, connection.execute(query)))


def differences(rows, expected):
    """The pairs of rows that differ, by more than 1e-5 where they hold a fraction."""

    def alike(one, other):
        return one == other or (type(one) is type(other) is float and math.isclose(one, other, abs_tol=1e-5))

    pairs = zip_longest(rows, expected)
    return [(a, b) for a, b in pairs if a != b and not (a and b and all(map(alike, a, b)))]


def ended(client, run_id, seconds=180):
    """The run, once it is no longer active."""
    for _ in range(seconds):
        if not (run := client.run(run_id, wait=1)).active:
            return run
    raise AssertionError(f"still active: {run}")
