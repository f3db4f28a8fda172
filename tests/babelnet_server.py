"""A stand-in for BabelNet's HTTP API that has the real one's traps, for tests and benchmarks.

It serves local wordnets under made-up ids. For each of a word's WordNet senses it invents one concept,
one named entity and one redirection.
"""

import gzip
import json
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from sensemill.lexicons import Relation
from sensemill.records import Word

KEY = "3f9c1a7e-made-up-key-5b2d"
REFUSAL = (
    "Your key is not valid or the daily requests limit has been reached. Please visit http://babelnet.org."
)
WORDNET, CONCEPT, NAME, REDIRECTION = range(4)

_CLASSES = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_SOURCES = {"en": "WN", "es": "MCR_ES", "fr": "OMWN_FR", "it": "OMWN_IT"}
_TYPES = {"WIKIRED": "POTENTIAL_NEAR_SYNONYM_OR_WORSE", "WNTR": "AUTOMATIC_TRANSLATION"}
_PLACES = 1_000_000


def kind_of(id):
    return int(id[3:11]) // _PLACES % 4


class Content:
    """`lexicons` has a wordnet for each language, with the English one's ids."""

    def __init__(self, lexicons):
        self.lexicons, self.wordnet = lexicons, lexicons["en"]
        self._invented, self._numbers, self._lock = [], {}, threading.Lock()

    def id_of(self, synset):
        return f"bn:{synset + 1:08}{self.wordnet.ids[synset][-1]}"

    def senses(self, lemma, language, pos=()):
        """The word's senses, in no useful order. Letter case counts, except in Wikipedia's titles."""
        lexicon, senses = self.lexicons.get(language), []
        found = lexicon and lexicon.find([Word(lemma)])
        if not found or found.matches != ["exact"]:
            return []
        for synset in self._in_wordnet(lexicon, lexicon.senses.take(found.entries.values).values):
            if synset >= 0 and _CLASSES[self.id_of(synset)[-1]] in (pos or _CLASSES.values()):
                senses += [
                    self._listed(lemma, language, synset),
                    _sense(lemma, language, "WIKT", self.id_of(synset)),
                ]
                senses += [self._titled(self._invent(kind, lemma, language, synset)) for kind in (1, 2, 3)]
        return sorted(senses, key=lambda sense: zlib.crc32(sense["properties"]["synsetID"]["id"].encode()))

    def synset(self, id, languages):
        reply = {"senses": [], "glosses": [], "examples": [], "wnOffsets": [], "synsetType": "CONCEPT"}
        if kind_of(id) == WORDNET:
            synset = int(id[3:11]) - 1
            offset = self.wordnet.ids[synset].replace("-", "")
            reply["wnOffsets"] = [
                {"version": "OEWN", "id": f"oewn:{int(offset[:8]) + 7:08}{offset[8]}", "source": "OEWN"},
                {"version": "WN_30", "id": f"wn:{offset}", "source": "WN"},
            ]
            named = Relation.INSTANCE_OF in self.wordnet.relation_kinds[self._relations(synset)]
        else:
            _, _, language, synset = self._invention(id)
            reply["senses"] += [self._titled(id)] * (language in languages)
            # An invented sense has the words and the gloss of some other synset.
            synset, named = self._other(id), kind_of(id) == NAME
        reply["synsetType"] = "NAMED_ENTITY" if named else "CONCEPT"
        for language in set(languages) & self.lexicons.keys():
            lexicon, code = self.lexicons[language], language.upper()
            (own,) = lexicon.id_index.find([self.wordnet.ids[synset]])
            if own < 0:
                continue
            for word in lexicon.terms.take(lexicon.members[own]):
                real = kind_of(id) == WORDNET
                reply["senses"].append(
                    self._listed(word, language, synset) if real else _sense(word, language, "WIKT", id)
                )
            reply["senses"] += [
                _sense("misspelt", language, "WIKIRED", id),
                _sense("mistranslated", language, "WNTR", id),
            ]
            if gloss := lexicon.glosses[own]:
                reply["glosses"].append(
                    {"source": "WN", "sourceSense": 1, "language": code, "gloss": gloss, "tokens": []}
                )
            reply["examples"] += [
                {"language": code, "example": text} for text in lexicon.examples[own].splitlines()
            ]
        return reply

    def edges(self, id):
        synset = int(id[3:11]) - 1 if kind_of(id) == WORDNET else self._other(id)
        symbols = [("@", "EN"), ("oewn@", "EN")] if kind_of(id) == WORDNET else [("wdp279", "MUL")]
        above = [self.id_of(hypernym) for hypernym in self.wordnet.hypernyms[synset].tolist()]
        edges = [
            _edge(symbol, "HYPERNYM", target, language) for target in above for symbol, language in symbols
        ]
        return edges + [
            _edge("r", "OTHER", self.id_of(n), "EN") for n in self.wordnet.neighbours[synset].tolist()
        ]

    def _relations(self, synset):
        return slice(*self.wordnet.relations.starts[synset : synset + 2])

    def _listed(self, lemma, language, synset):
        sense = _sense(lemma, language, _SOURCES.get(language, "WIKT"), self.id_of(synset))
        if language == "en":
            sense["type"] = "WordNetSense"
            sense["properties"]["wordNetOffset"] = self.wordnet.ids[synset].replace("-", "")
        return sense

    def _invent(self, *invention):
        kind, _, _, synset = invention
        with self._lock:
            number = self._numbers.setdefault(invention, len(self._invented))
            if number == len(self._invented):
                self._invented.append(invention)
        return f"bn:{kind * _PLACES + number:08}{self.wordnet.ids[synset][-1]}"

    def _invention(self, id):
        return self._invented[int(id[3:11]) % _PLACES]

    def _titled(self, id):
        kind, lemma, language, _ = self._invention(id)
        return _sense(
            f"{lemma[0].upper()}{lemma[1:]} (topic)", language, "WIKIRED" if kind == REDIRECTION else "WIKI", id
        )

    def _other(self, id):
        lexicon = self.lexicons[self._invention(id)[2]]
        place = zlib.crc32(repr(self._invention(id)).encode()) % len(lexicon.senses.values)
        return max(0, *self._in_wordnet(lexicon, lexicon.senses.values[[place]]))

    def _in_wordnet(self, lexicon, synsets):
        return self.wordnet.id_index.find(lexicon.ids.take(synsets)).tolist()


def _sense(lemma, language, source, id):
    simple = lemma.removesuffix(" (topic)").replace(" ", "_")
    properties = {
        "fullLemma": lemma.replace(" ", "_"),
        "simpleLemma": simple.lower(),
        "lemma": {"lemma": simple, "type": _TYPES.get(source, "HIGH_QUALITY")},
        "source": source,
        "frequency": 0,
        "language": language.upper(),
        "pos": _CLASSES[id[-1]],
        "synsetID": {"id": id, "pos": _CLASSES[id[-1]], "source": "BABELNET"},
    }
    return {"type": "BabelSense", "properties": properties}


def _edge(symbol, group, target, language):
    pointer = {"fSymbol": symbol, "name": "any name", "relationGroup": group, "isAutomatic": False}
    return {"language": language, "pointer": pointer, "target": target, "weight": 0.0}


class BabelNetServer(ThreadingHTTPServer):
    """Use it in a `with` block. `asked` has each request less its key, and `coins` is what the key has left.

    `trouble(request)` may return a (status, body) to send instead of the answer, or sleep.
    """

    def __init__(self, content):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.content, self.url = content, f"http://127.0.0.1:{self.server_port}/v9/"
        self.asked, self.coins, self.delay, self.trouble = [], 10**9, 0, lambda request: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that timed out has hung up."""

    def answer(self, path):
        endpoint, query = urlsplit(path).path.removeprefix("/v9/"), parse_qs(urlsplit(path).query)
        self.asked.append(request := path.removeprefix("/v9/").partition("&key=")[0])
        time.sleep(self.delay)
        if "key" not in query:
            return 400, {"message": "Wrong parameters."}
        if query["key"] != [KEY] or self.coins <= 0:
            return 403, {"message": REFUSAL}
        self.coins -= 1
        if reply := self.trouble(request):
            return reply
        targets = query.get("targetLang", ["EN"])
        if len(targets) > 3 or not all(map(str.isupper, targets + query.get("searchLang", []))):
            return 400, {"message": "Wrong parameters."}
        try:
            if endpoint == "getSenses":
                return 200, self.content.senses(
                    query["lemma"][0], query["searchLang"][0].lower(), query.get("pos", ())
                )
            if endpoint == "getSynset":
                return 200, self.content.synset(query["id"][0], [code.lower() for code in targets])
            return 200, {"getOutgoingEdges": self.content.edges}[endpoint](query["id"][0])
        except KeyError:
            return 400, {"message": "Wrong parameters."}
        except (IndexError, ValueError):
            return 400, {"message": "BabelSynset not found."}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        status, body = self.server.answer(self.path)
        data = body if isinstance(body, bytes) else json.dumps(body).encode() + b"\n"
        self.send_response(status)
        if len(data) > 500 and "gzip" in self.headers.get("Accept-Encoding", ""):
            data = gzip.compress(data, 1)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
