import pytest

from tests import world as made_up
from tests.servers import Server, command


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """A folder with a dictionary, a corpus and labelled uses, and in the store the model `world`.

    It also holds a user's own db.py and api/, which no command may import.
    """
    folder = tmp_path_factory.mktemp("world")
    (folder / "api").mkdir()
    for module in ("db.py", "api/__init__.py", "workers.py", "cli.py"):
        (folder / module).write_text("raise SystemExit('the user\\'s own module was imported')")
    (folder / "dictionary.tsv").write_text(made_up.dictionary())
    (folder / "corpus.txt").write_text(made_up.corpus())
    labels = [("bank", "money", "bank.money"), ("bank", "river", "unlisted")]
    labels += [("rock", topic, f"rock.{topic}") for topic in ("music", "stone")]
    rows = [
        f"{word}\t{text}\t{label}" for word, topic, label in labels for text in made_up.uses(word, topic, 20, 1)
    ]
    (folder / "uses.tsv").write_text("\n".join(["word\ttext\tsenses", *rows]))
    command("train", "corpus.txt", "--name", "world", *made_up.TRAINING, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def server(world, tmp_path_factory, request):
    """A server with no broker, and a home that holds only the model and the dictionary."""
    process = Server(cwd=world, home=tmp_path_factory.mktemp("server"))
    request.addfinalizer(process.kill)
    on_server = ["--server", process.url]
    command("train", "corpus.txt", "--name", "world", *made_up.TRAINING, *on_server, cwd=world)
    command("resources", "add", "lexicon", "dictionary.tsv", "--name", "dictionary", *on_server, cwd=world)
    return process
