import dataclasses
import functools
import hashlib
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from sensemill import load_lexicon
from sensemill.errors import ResourceError
from sensemill.resources import catalogue
from sensemill.resources.download import download
from sensemill.resources.store import Store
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


@pytest.mark.parametrize("language", ["en", "es", "ru", "de", "fr", "it", "sv"])
@pytest.mark.parametrize("kind", ["lexicon", "vectors"])
def test_each_language_has_defaults_with_licences(kind, language):
    for entry in map(catalogue.find, catalogue.default(kind, language)):
        assert entry.kind == kind
        assert entry.licence
        assert entry.language in (language, "")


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


def test_a_language_with_no_default_names_a_wordnet_that_would_do():
    with pytest.raises(ResourceError, match="pass one with --lexicon, such as omw-fi"):
        load_lexicon(language="fi")
