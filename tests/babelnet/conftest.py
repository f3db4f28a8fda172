import pytest

from sensemill import load_lexicon, load_vectors
from sensemill.lexicons.babelnet import BabelNet, BabelNetClient
from sensemill.lexicons.compiling import in_memory
from sensemill.lexicons.draft import Draft
from sensemill.mfs.job import MfsOptions
from sensemill.mfs.ranker import Ranker
from tests.babelnet_server import KEY, BabelNetServer, Content

# Two senses of a word in each language, and a word for the first one's hypernym.
WORDS = {
    "de": ("Bank", "Geldinstitut"),
    "es": ("banco", "institución financiera"),
    "fr": ("banque", "établissement financier"),
    "it": ("banca", "istituto finanziario"),
    "ru": ("банк", "финансовое учреждение"),
}


@pytest.fixture(scope="session")
def content(store):
    wordnet = load_lexicon(store=store)
    lexicons = {"en": wordnet}
    for language, (word, above) in WORDS.items():
        # Borrowing takes a second or two, so only the one that also serves as a local wordnet does.
        draft = Draft(language, wordnet if language == "it" else None, ordered=False, meta={"title": language})
        draft.sense(word, "n", "08420278-n")
        draft.sense(word, "n", "02787772-n")
        draft.sense(above, "n", "08054721-n")
        lexicons[language] = in_memory(draft)
    return Content(lexicons)


@pytest.fixture
def server(content):
    with BabelNetServer(content) as server:
        yield server


@pytest.fixture
def ranker(server):
    """Rankers that share a cache."""
    client = BabelNetClient(KEY, server.url)

    def made(language="en", included=None, local=None, **options):
        babelnet = BabelNet(client, language, load_lexicon(), included=included, local=local)
        return Ranker(babelnet, load_vectors(), MfsOptions(**options))

    return made
