"""One word and one sentence at a time, through a `Mill` and over HTTP. No word is asked for twice.

python -m benchmarks.lookup
"""

import random
import time
from http.client import HTTPConnection
from itertools import islice
from json import dumps
from statistics import median
from urllib.parse import quote, urlsplit

from benchmarks import inputs
from benchmarks.measuring import header, row
from sensemill import Mill
from sensemill.language.lemmas import frequencies
from sensemill.text.documents import sentences_in
from tests.servers import Server

WORDS = 2000
AMONG = 30_000  # the commonest forms
SENTENCES = 50


def milliseconds(ask, items) -> str:
    def taken(item) -> float:
        began = time.perf_counter()
        ask(item)
        return 1000 * (time.perf_counter() - began)

    return f"{median(map(taken, items)):.2f}"


def main() -> None:
    words = random.Random(0).sample(list(islice(frequencies("en"), AMONG)), WORDS)
    texts = [
        own.text for own in islice(sentences_in(inputs.corpus_files("en")[-1], ""), 5000, 5000 + SENTENCES)
    ]
    mill = Mill()
    mill.look_up("warming")
    mill.tag("\n".join(texts))  # encodes their senses
    header("median, in ms", "a word", "a sentence")
    row("`Mill`", milliseconds(mill.look_up, words), milliseconds(mill.tag, texts))
    server = Server()
    connection = HTTPConnection(urlsplit(server.url).netloc)

    def ask(path: str, text: str = "") -> None:
        body = dumps({"text": text}) if text else None
        connection.request("POST" if text else "GET", path, body, {"content-type": "application/json"})
        reply = connection.getresponse()
        assert reply.read() and reply.status == 200

    try:
        ask("/lookup?word=warming")
        ask("/tag", "\n".join(texts))
        looked_up = milliseconds(lambda word: ask(f"/lookup?word={quote(word)}"), words)
        row("HTTP", looked_up, milliseconds(lambda text: ask("/tag", text), texts))
    finally:
        server.kill()


if __name__ == "__main__":
    main()
