"""Princeton's database files (data.noun, index.noun and so on), in a folder or an archive."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from sensemill.errors import InputError
from sensemill.lexicons.draft import Draft, Sense
from sensemill.lexicons.formats import LexiconFile
from sensemill.lexicons.relations import Relation
from sensemill.resources.archives import members

_CLASSES = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_KEY_TYPES = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
_FILES = re.compile(r"(data|index)\.(noun|verb|adj|adv)|(noun|verb|adj|adv)\.exc|index\.sense|cntlist\.rev")
_MARKER = re.compile(r"\((a|p|ip)\)$")
_EXAMPLES = re.compile(r'(?:^|[;:,]\s*)(?:e\.g\.,? )?(?=")')
# The hash of WordNet 3.0's ids. Only these may join other wordnets.
_CANONICAL_IDS = "8d62785575cb94e0f5823485bc7ad00d6e3d0b79c990f334337aa86eef86ed36"
# Inverse pointers such as ~ are left out, because the draft adds them.
_POINTERS = {
    "@": Relation.HYPERNYM,
    "@i": Relation.INSTANCE_OF,
    "#m": Relation.HOLONYM,
    "#s": Relation.HOLONYM,
    "#p": Relation.HOLONYM,
    ";c": Relation.DOMAIN,
    ";u": Relation.USAGE,
    ";r": Relation.REGION,
    "\\": Relation.PERTAINYM,
    "<": Relation.PERTAINYM,
    "!": Relation.ANTONYM,
    "&": Relation.SIMILAR,
    "+": Relation.DERIVATION,
    "$": Relation.VERB_GROUP,
    "^": Relation.RELATED,
    "=": Relation.RELATED,
    "*": Relation.RELATED,
    ">": Relation.RELATED,
}
_TOPICS = """adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute noun.body
noun.cognition noun.communication noun.event noun.feeling noun.food noun.group noun.location noun.motive
noun.object noun.person noun.phenomenon noun.plant noun.possession noun.process noun.quantity noun.relation
noun.shape noun.state noun.substance noun.time verb.body verb.change verb.cognition verb.communication
verb.competition verb.consumption verb.contact verb.creation verb.emotion verb.motion verb.perception
verb.possession verb.social verb.stative verb.weather adj.ppl"""


def matches(source: LexiconFile) -> bool:
    return any(_FILES.fullmatch(PurePosixPath(name).name) for name in source.names or ())


def read(source: LexiconFile) -> Draft:
    return _WordNetFiles(source.path, source.options.get("folder", "")).read()


def _lemma(word: str) -> str:
    return _MARKER.sub("", word).replace("_", " ")


def _id(offset: str, pos: str) -> str:
    return f"{int(offset):08}-{'a' if pos == 's' else pos}"


def _unshifted(id: str) -> str:
    offset = int(id[:-2])
    pos = id[-1]
    if pos == "v" and 613036 <= offset < 2422967:
        offset -= 18
    elif pos == "a" and offset >= 1681478:
        offset -= 1
    return f"{offset:08}-{pos}"


class _WordNetFiles:
    def __init__(self, path: Path, folder: str):
        self.path = path
        self.draft = Draft("en")
        found = members(path, lambda name: folder in name and bool(_FILES.fullmatch(PurePosixPath(name).name)))
        # Of several databases in one archive, 3.0 is the one that others join to.
        homes = sorted(PurePosixPath(name).parent for name in found if name.endswith("data.noun"))
        if not homes:
            raise InputError("it holds no WordNet database (data.noun is missing)", path)
        home = next((home for home in homes if "3.0" in home.name), homes[0])
        self.files = {
            PurePosixPath(name).name: data for name, data in found.items() if PurePosixPath(name).parent == home
        }
        self.members: dict[str, list[str]] = {}
        self.key_tails: dict[str, list[str]] = {}
        self.heads: dict[str, str] = {}
        self.pointers: list[tuple[str, str, Relation, str]] = []

    def read(self) -> Draft:
        topics = _TOPICS.split()
        for name in _CLASSES:
            with self._lines(f"data.{name}") as lines:
                for line in lines:
                    self._add_synset(line, topics)
        counts = self._counts()
        for name, pos in _CLASSES.items():
            with self._lines(f"index.{name}") as lines:
                for line in lines:
                    self._add_entry(line.split(), pos, counts)
            with self._lines(f"{name}.exc", required=False) as lines:
                for form, *lemmas in map(str.split, lines):
                    for lemma in lemmas:
                        self.draft.inflect(lemma, pos, form)
        self._add_relations()
        # Debian's build of 3.0 moves a sixth of the synsets. They get Princeton's ids back.
        for ids in ({id: id for id in self.members}, {id: _unshifted(id) for id in self.members}):
            if hashlib.sha256(" ".join(sorted(ids.values())).encode()).hexdigest() == _CANONICAL_IDS:
                self.draft.rename({old: new for old, new in ids.items() if old != new})
                for id, synset in self.draft.synsets.items():
                    synset.wordnet = id
                return self.draft
        self.draft.meta["offsets"] = "other"
        return self.draft

    @contextmanager
    def _lines(self, name: str, *, required: bool = True) -> Iterator[Iterator[str]]:
        """A file's lines below its licence. A line that the block cannot parse becomes an error."""
        if required and name not in self.files:
            raise InputError(f"the WordNet database lacks {name}", self.path)
        number = 0

        def lines() -> Iterator[str]:
            nonlocal number
            for line in self.files.get(name, b"").decode("utf-8-sig", "replace").split("\n"):
                number += 1
                if line.strip() and not line.startswith(" "):
                    yield line

        try:
            yield lines()
        except (ValueError, LookupError):
            raise InputError("the line is damaged or cut off", self.path / name, number) from None

    def _add_synset(self, line: str, topics: list[str]) -> None:
        head, text = line.split("|", 1)
        offset, topic, kind, size, *fields = head.split()
        id = _id(offset, kind)
        end = 2 * int(size, 16)
        synset = self.draft.synset(id)
        gloss, *rest = _EXAMPLES.split(text.strip(), 1)
        synset.gloss = gloss.strip("; ")
        synset.topic = topics[int(topic)] if int(topic) < len(topics) else ""
        synset.examples = tuple(example for example in "".join(rest).split('"')[1::2] if example)
        self.members[id] = [_lemma(word) for word in fields[:end:2]]
        self.key_tails[id] = [f"{_KEY_TYPES[kind]}:{topic}:{int(n, 16):02}" for n in fields[1:end:2]]
        for start in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
            symbol, target, target_pos, words = fields[start : start + 4]
            if symbol in _POINTERS:
                self.pointers.append((id, _id(target, target_pos), _POINTERS[symbol], words))
            if symbol == "&" and kind == "s":
                self.heads[id] = _id(target, target_pos)

    def _counts(self) -> dict[str, int]:
        name = "index.sense" if "index.sense" in self.files else "cntlist.rev"
        with self._lines(name, required=False) as lines:
            return {re.sub(r"\(\w+\)", "", row[0]): int(row[-1]) for row in map(str.split, lines)}

    def _add_entry(self, fields: list[str], pos: str, counts: dict[str, int]) -> None:
        """The index ignores letter case, so *turkey* has the senses of *Turkey*, which also gets an entry."""
        lemma = _lemma(fields[0])
        senses: dict[str, Sense] = {}
        for offset in fields[-int(fields[2]) :]:
            id = _id(offset, pos)
            place = [member.lower() for member in self.members[id]].index(lemma)
            key = self._key(id, place)
            if place == 0:
                self._name(id, pos, [*senses, id])
            senses[id] = Sense(self.members[id][place], counts.get(key, 0), place=place + 1, key=key)
        spellings = {member for id in senses for member in self.members[id] if member.lower() == lemma}
        if len(spellings) > 1:
            self.draft.entries[lemma, pos] = senses
            spellings.discard(lemma)
        for spelling in sorted(spellings):
            self.draft.entries[spelling, pos] = {
                id: s for id, s in senses.items() if spelling in self.members[id]
            }

    def _key(self, id: str, place: int) -> str:
        head = self.heads.get(id)
        tail = f"{self.members[head][0].lower()}:{self.key_tails[head][0][-2:]}" if head else ":"
        return f"{self.members[id][place].lower()}%{self.key_tails[id][place]}:{tail}".replace(" ", "_")

    def _name(self, id: str, pos: str, senses_so_far: list[str]) -> None:
        """NLTK numbers a synset among its first word's senses, and a satellite among the satellites alone."""
        members = self.members[id]
        if id in self.heads:
            pos = "s"
            senses_so_far = [own for own in senses_so_far if own in self.heads]
        name = f"{members[0].lower().replace(' ', '_')}.{pos}.{len(senses_so_far):02}"
        self.draft.synsets[id].aliases = " ".join([name, *(self._key(id, n) for n in range(len(members)))])

    def _add_relations(self) -> None:
        for source, target, kind, words in self.pointers:
            try:
                pair = ("", "")
                if words != "0000":
                    pair = (
                        self.members[source][int(words[:2], 16) - 1],
                        self.members[target][int(words[2:], 16) - 1],
                    )
            except (ValueError, LookupError):
                raise InputError(f"synset {source} points to a word that {target} lacks", self.path) from None
            self.draft.relate(source, target, kind, pair)
