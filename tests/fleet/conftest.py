import pytest

from tests.fleet.material import Material, differences, ended, stored
from tests.servers import Fleet, Postgres


@pytest.fixture(scope="session")
def material(tmp_path_factory):
    return Material(tmp_path_factory.mktemp("material"))


class Trial(Fleet):
    """A fleet with one list of words in three languages, and the rows that it must give."""

    def __init__(self, postgres, folder, material):
        super().__init__(postgres, folder, home=material.home, lease_seconds=1.5)
        self.material, self.words = material, material.words(7000)
        self.expected = material.expected(self.words)

    def submit(self, words=None, **request):
        return self.client.submit(words or self.words, **self.material.request | request).id

    def rows(self, run_id):
        return stored(self.settings["database_url"], run_id)

    def check(self, run_id):
        """Every job has exactly one result, the laptop's."""
        run = ended(self.client, run_id)
        assert (run.state, run.done, run.failed) == ("done", len(self.words), 0)
        assert not differences(self.rows(run_id), self.expected)


@pytest.fixture(scope="module")
def fleet(material, tmp_path_factory):
    """Its PostgreSQL is its own, so a test may crash it."""
    postgres = Postgres("fsync=off")
    try:
        with Trial(postgres, tmp_path_factory.mktemp("workers"), material) as trial:
            yield trial
    finally:
        postgres.remove()
