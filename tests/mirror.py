"""A mirror on this machine, which serves files under the catalogue's addresses."""

import gzip
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from sensemill.resources import catalogue

# A wordnet in wn's index is released as WN-LMF. Its tab file stands in for that here.
REAL_FILES = {
    "omw-arb:2.0": "omw-more/wn-data-arb.tab.gz",
    "omw-cmn:2.0": "omw-more/wn-data-cmn.tab.gz",
    "omw-es:2.0": "omw/es-mcr.tab.gz",
    "omw-fr:2.0": "omw/fr-wolf.tab.gz",
    "omw-he:2.0": "omw-more/wn-data-heb.tab.gz",
    "omw-it:2.0": "omw/it-multiwordnet.tab.gz",
    "omw-iwn:2.0": "omw/it-italwordnet.tab.gz",
    "omw-nl:2.0": "omw-more/wn-data-nld.tab.gz",
    "omw-pl:2.0": "omw-more/wn-data-pol.tab.gz",
    "omw-pt:2.0": "omw-more/wn-data-por.tab.gz",
    "saldo": "saldo.xml.gz",
    "wiktionary-fi": "omw-more/wn-wikt-fin.tab.gz",
    "wiktionary-ja": "omw-more/wn-wikt-jpn.tab.gz",
    **{f"wiktionary-{code}": f"omw/{code}-wiktionary.tab.gz" for code in ("de", "es", "fr", "it", "ru")},
}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def put(folder, url, content):
    path = folder / url.partition("://")[2]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def put_real_files(folder, data):
    for name, file in REAL_FILES.items():
        put(folder, catalogue.find(name).url, gzip.decompress((data / "lexicons" / file).read_bytes()))


@contextmanager
def serving(folder):
    """Yields the value for SENSEMILL_MIRROR."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
