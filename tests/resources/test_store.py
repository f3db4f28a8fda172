import hashlib
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensemill.arrays import Index, Ragged, Strings
from sensemill.errors import InputError, ResourceError
from sensemill.resources import derived
from sensemill.resources.catalogue import Entry
from sensemill.resources.download import download
from sensemill.resources.resource import ResourceKind
from sensemill.resources.store import Store
from tests.servers import free_port

KIND = ResourceKind("lexicon", 1)


def copy_bytes(path, builder, options):
    builder.put("bytes", np.frombuffer(path.read_bytes(), np.uint8))


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").write_bytes(b"some words")
    return tmp_path / "source"


@pytest.fixture
def empty(tmp_path):
    return Store(tmp_path / "home")


@given(st.lists(st.text(st.characters(codec="utf-8"))), st.text())
def test_strings_are_found_and_given_back(texts, other):
    assert list(Strings.of(texts)) == texts
    assert list(Strings.of(texts * 51)) == texts * 51
    expected = [texts.index(text) if text in texts else -1 for text in [*texts, other]]
    assert Index.of(texts).find([*texts, other]).tolist() == expected


@given(st.lists(st.lists(st.integers(0, 99)), min_size=1), st.data())
def test_rows_of_a_ragged_array(rows, data):
    chosen = data.draw(st.lists(st.integers(0, len(rows) - 1)))
    taken = Ragged.of(rows).take(np.array(chosen, int))
    assert [taken[row].tolist() for row in range(len(taken))] == [rows[row] for row in chosen]


def test_the_id_follows_content_and_options_not_the_name(empty, source):
    first = empty.resolve(KIND, source, copy_bytes)
    renamed = source.rename(source.with_name("other"))
    assert empty.resolve(KIND, renamed, copy_bytes).id == first.id
    assert empty.resolve(KIND, renamed, copy_bytes, {"language": "de"}).id != first.id
    renamed.write_bytes(b"more words")
    assert empty.resolve(KIND, renamed, copy_bytes).array("bytes").tobytes() == b"more words"


def test_first_runs_at_once_compile_once(empty, source):
    calls, barrier = [], threading.Barrier(4)

    def resolve(_):
        barrier.wait()
        return Store(empty.home).resolve(KIND, source, lambda *given: calls.append(copy_bytes(*given))).id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(resolve, range(4)))) == len(calls) == 1


def test_a_killed_compilation_leaves_nothing_that_counts(empty, source):
    script = (
        "import os, sys; from sensemill.resources.store import *\n"
        "def die(path, builder, options): (builder.folder / 'half').touch(); os._exit(9)\n"
        "Store(sys.argv[1]).resolve(ResourceKind('lexicon', 1), sys.argv[2], die)"
    )
    assert subprocess.run([sys.executable, "-c", script, empty.home, source]).returncode == 9
    assert empty.ids() == []
    assert not (empty.resolve(KIND, source, copy_bytes).folder / "half").exists()


@pytest.mark.parametrize(
    ("file", "content"), [("bytes", b"some"), ("bytes", b"same width"), ("manifest.json", b"{")]
)
def test_damage_is_noticed_and_can_be_mended(empty, source, file, content):
    resource = empty.resolve(KIND, source, copy_bytes)
    subprocess.run(["touch", "-t", "202001010000", resource.folder / "manifest.json"], check=True)
    (resource.folder / file).write_bytes(content)
    with pytest.raises(ResourceError, match=f"damaged.*resources delete {resource.id}"):
        empty.resolve(KIND, source, copy_bytes)
    empty.delete(resource.id)
    assert empty.resolve(KIND, source, copy_bytes).array("bytes").tobytes() == b"some words"


def test_names(empty, source):
    resource = empty.resolve(KIND, source, copy_bytes)
    empty.name("mine", resource)
    assert empty.resolve(KIND, "mine", copy_bytes).id == resource.id
    with pytest.raises(ResourceError, match="is a lexicon resource, not vectors"):
        empty.resolve(ResourceKind("vectors", 1), "mine", copy_bytes)
    for name in ["../up", "wordnet", "", resource.id]:
        with pytest.raises(InputError):
            empty.name(name, resource)


def test_a_server_takes_no_string_for_a_path(empty, source):
    with pytest.raises(ResourceError, match="cannot find"):
        Store(empty.home, paths=False).resolve(KIND, str(source), copy_bytes)


def test_downloads_are_verified_and_made_once(source, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    entry = partial(Entry, "it", "lexicon", "It", "CC0", url=f"http://127.0.0.1:{server.server_port}/source")
    right, folder = entry(sha256=hashlib.sha256(b"some words").hexdigest()), tmp_path / "downloads"
    with pytest.raises(ResourceError, match="wrong checksum"):
        download(entry(sha256="0" * 64), folder)
    download(right, folder).write_bytes(b"rotten")
    assert download(right, folder).read_bytes() == b"some words"
    server.shutdown()
    server.server_close()
    assert download(right, folder).read_bytes() == b"some words"


def test_a_broken_download_goes_on_where_it_stopped(tmp_path):
    content, ranges = bytes(range(256)) * 1000, []

    class CutsOff(SimpleHTTPRequestHandler):
        def do_GET(self):
            ranges.append(self.headers["Range"])
            start = int(ranges[-1][6:-1]) if ranges[-1] and self.headers["If-Range"] == '"one"' else 0
            self.send_response(206 if start else 200)
            self.send_header("ETag", '"one"')
            self.send_header("Content-Length", str(len(content) - start))
            self.end_headers()
            self.wfile.write(content[start : start + 150_000])

    with ThreadingHTTPServer(("127.0.0.1", 0), CutsOff) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        entry = Entry("it", "lexicon", "It", "CC0", url=f"http://127.0.0.1:{server.server_port}/source")
        assert download(entry, tmp_path).read_bytes() == content
        server.shutdown()
    assert ranges == [None, "bytes=150000-"]


def test_derived_tables_are_kept_until_the_code_changes(empty, source, tmp_path, monkeypatch):
    resource, calls = empty.resolve(KIND, source, copy_bytes), []
    code = tmp_path / "library" / "signal.py"
    code.parent.mkdir()
    monkeypatch.setattr(derived, "_LIBRARY", code.parent)
    monkeypatch.setattr(derived, "code_version", derived.code_version.__wrapped__)

    def compute():
        calls.append(code.read_text())
        return {"numbers": np.array([len(calls)])}

    for text, expected in [("weight = 1", 1), ("weight = 1", 1), ("weight = 2", 2)]:
        code.write_text(text)
        assert derived.derive(empty, "scores", [resource], compute)["numbers"].tolist() == [expected]


def test_offline_the_error_says_what_to_get(tmp_path):
    url = f"http://127.0.0.1:{free_port()}/words.xml"
    with pytest.raises(ResourceError, match=f"get {url} .*--lexicon"):
        download(Entry("it", "lexicon", "It", "CC0", url=url), tmp_path)
