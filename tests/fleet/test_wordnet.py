from sensemill import load_lexicon
from sensemill.runs import Request
from tests.fleet.material import differences, ended, stored
from tests.servers import Fleet, until
from workers.backend import Backend
from workers.service import intake
from workers.service.service import Service
from workers.settings import Settings


def test_all_of_wordnet_through_two_workers_equals_the_laptop_run(postgres, store, tmp_path):
    words = load_lexicon(store=store).words()
    assert len(words) > 155_000
    settings = Settings(home=store.home, database_url=f"sqlite:///{tmp_path / 'laptop.db'}")
    laptop = Service(Backend.open(settings), own=True)
    own = laptop.submit(Request(), intake.of_words(words))
    with Fleet(postgres, tmp_path) as fleet:
        workers = fleet.add_worker(), fleet.add_worker()
        with fleet.holding("usual_senses") as held:
            run = fleet.client.submit(words)
            laptop.wait(own.id)
            until(lambda: held() == 2, 600)
        assert ended(fleet.client, run.id, 600).done == len(words)
        assert all(worker.logged("stored a batch") for worker in workers)
        rows = stored(fleet.settings["database_url"], run.id)
    assert len({row[0] for row in rows}) == len(words)
    assert {row[6] for row in rows} == {"ok"}
    assert not differences(rows, stored(settings.database, own.id))
