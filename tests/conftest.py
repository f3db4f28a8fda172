from pathlib import Path

import pytest
from hypothesis import settings

from sensemill import progress
from sensemill.resources.store import Store
from tests import english
from tests.servers import Postgres

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """One home for the whole suite. Only downloads outlive it, so resources come from today's code."""
    folder = tmp_path_factory.mktemp("home")
    downloads = ROOT / ".cache" / "downloads"
    downloads.mkdir(parents=True, exist_ok=True)
    (folder / "downloads").symlink_to(downloads)
    with pytest.MonkeyPatch.context() as patch:
        for setting in ["DATABASE_URL", "BROKER_URL", "SERVER", "TOKEN", "BABELNET_KEY", "BABELNET_URL"]:
            patch.delenv(f"SENSEMILL_{setting}", raising=False)
        patch.setenv("SENSEMILL_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def store(home):
    return Store(home)


@pytest.fixture
def notices():
    """What the library tells its user during the test."""
    with progress.collecting() as collected:
        yield collected


@pytest.fixture(scope="session")
def data():
    """The large real data beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the large data is not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def texts(tmp_path_factory):
    return english.written(tmp_path_factory.mktemp("english"))


@pytest.fixture(scope="session")
def postgres():
    server = Postgres("fsync=off")
    yield server
    server.remove()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'sensemill.db'}"
    return request.getfixturevalue("postgres").new_database()
