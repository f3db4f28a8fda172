import dataclasses
import functools
import hashlib
import shutil
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from sensemill import load_lexicon
from sensemill.errors import ResourceError
from sensemill.language.codes import read_language
from sensemill.resources import catalogue
from sensemill.resources.download import download
from sensemill.resources.store import Store
from tests import mirror
from tests.lexicons.helpers import senses_of
from tests.servers import free_port

TABLE = b"sense\tword\ncrane.1\tcrane\n"


@pytest.fixture
def site(tmp_path):
    (tmp_path / "table").write_bytes(TABLE)
    (tmp_path / "login.html").write_text("<html>")
    with HTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def listed(monkeypatch):
    def add(url):
        entry = catalogue.Entry("birds", "lexicon", "Birds", "CC0", "en", url)
        monkeypatch.setitem(catalogue.entries(), "birds", entry)
        return entry

    return add


@pytest.mark.parametrize("kind", ["lexicon", "vectors"])
def test_each_language_has_defaults_with_licences(kind):
    assert len(catalogue.languages()) > 50
    for language in catalogue.languages():
        assert read_language(language) == language
        for entry in map(catalogue.find, catalogue.default(kind, language)):
            assert (entry.kind, bool(entry.licence)) == (kind, True)
            assert entry.language in (language, "")


def test_the_pinned_checksums_are_the_published_ones(data):
    lines = (data / "lexicons" / "omw-more" / "wiktionary-checksums.tsv").read_text().splitlines()[1:]
    ours = {
        own.url.rpartition("/")[2]: own.sha256 for own in catalogue.entries().values() if "wn-wikt" in own.url
    }
    assert ours == {name: sha256 for name, _, sha256 in map(str.split, lines)}


def test_a_model_with_a_checksum_has_a_revision():
    assert all(len(entry.revision) == 40 for entry in catalogue.entries().values() if entry.hub)


def test_a_second_address_is_tried_and_a_compiled_source_is_not_fetched_again(tmp_path, monkeypatch):
    table = mirror.put(tmp_path / "site", catalogue.find("oewn:2024").mirrors[0], TABLE)
    store = Store(tmp_path / "home")
    with mirror.serving(tmp_path / "site") as address:
        monkeypatch.setenv("SENSEMILL_MIRROR", address)
        first = load_lexicon("oewn:2024", store=store)
        table.unlink()
        shutil.rmtree(store.home / "downloads")
        assert load_lexicon("oewn:2024", language="en", store=store).resource.id == first.resource.id


def test_a_file_is_compiled_once_with_or_without_its_language(write, tmp_path):
    store = Store(tmp_path / "home")
    assert load_lexicon(write(TABLE), store=store).resource.id == store.ids()[0]
    assert [load_lexicon(write(TABLE), language="en", store=store).resource.id] == store.ids()


def test_names_in_wns_index_and_on_hugging_face_are_catalogue_names():
    assert catalogue.find("oewn:2024").url == "https://en-word.net/static/english-wordnet-2024.xml.gz"
    assert catalogue.find("odenet").language == "de"
    assert catalogue.find("omw:2.0").language == ""
    assert catalogue.find("hf:someone/model").hub == "someone/model"
    assert catalogue.find("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2").sha256
    assert not any(map(catalogue.find, ["oewn:1999", "pwn:3.0", "cili", "own", "some/path"]))


def test_an_entry_is_downloaded_once_and_credited(site, listed, tmp_path):
    listed(f"{site}/table")
    lexicon = load_lexicon("birds", store=Store(tmp_path / "home"))
    assert (senses_of(lexicon, "crane"), lexicon.meta["licence"]) == (["crane.1"], "CC0")
    (tmp_path / "table").unlink()
    assert load_lexicon("birds", store=Store(tmp_path / "home")).resource.id == lexicon.resource.id


def test_a_wrong_download_is_not_kept(site, listed, tmp_path):
    pinned = dataclasses.replace(listed(f"{site}/table"), sha256=hashlib.sha256(b"other").hexdigest())
    cases = {pinned.url: "wrong checksum", f"{site}/login.html": "a web page came", f"{site}/gone": "HTTP 404"}
    for url, cause in cases.items():
        with pytest.raises(ResourceError, match=cause):
            download(dataclasses.replace(pinned, url=url), tmp_path / "downloads")
    assert {path.suffix for path in (tmp_path / "downloads").iterdir()} <= {".lock"}


def test_offline_the_error_says_what_to_get_and_doing_so_works(listed, tmp_path):
    entry = listed(f"http://127.0.0.1:{free_port()}/table")
    with pytest.raises(ResourceError, match="pass it with --lexicon PATH") as error:
        load_lexicon("birds", store=Store(tmp_path))
    assert f"get {entry.url} " in str(error.value)
    (tmp_path / str(error.value).partition("save it as ")[2].partition(", or")[0]).write_bytes(TABLE)
    assert senses_of(load_lexicon("birds", store=Store(tmp_path)), "crane") == ["crane.1"]


def test_offline_a_wordnet_says_that_it_needs_princetons(write, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{free_port()}/simple")
    with pytest.raises(
        ResourceError, match=r"draws on WordNet 3\.0; cannot download .* wn==0\.0\.22 .* save it as"
    ):
        load_lexicon(write("08420278-n\tita:lemma\tbanca\n"), store=Store(tmp_path))


def test_a_language_with_no_default_says_so():
    with pytest.raises(ResourceError, match="'sw' has no default lexicon; pass one with --lexicon"):
        load_lexicon(language="sw")
