"""BabelNet as a lexicon that fetches one kind of feature for one batch of words at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sensemill.arrays import Array, Ragged
from sensemill.errors import ResourceError
from sensemill.language.codes import read_language
from sensemill.language.tags import read_pos
from sensemill.lexicons import compiling
from sensemill.lexicons.babelnet.client import BabelNetClient
from sensemill.lexicons.babelnet.senses import Candidate, Finder, Included, Listing, described
from sensemill.lexicons.draft import Draft, Sense, Synset
from sensemill.lexicons.lexicon import Feature, Lexicon, Part, naming_of
from sensemill.lexicons.lookup import Found
from sensemill.lexicons.relations import Relation
from sensemill.records import Word

_USUAL_SENSES = 2


class BabelNet:
    """One language of BabelNet, as a `LexiconSource`.

    `wordnet` is WordNet 3.0. `local` is a wordnet of the language that borrows its synsets. What either of
    them knows is not paid for.
    """

    naming = "babelnet"

    def __init__(
        self,
        client: BabelNetClient,
        language: str,
        wordnet: Lexicon,
        *,
        included: Included | None = None,
        local: Lexicon | None = None,
    ):
        if local:
            check_local(local)
        self.client = client
        self.language = read_language(language)
        self.wordnet = wordnet
        self.local = local or (wordnet if self.language == "en" else None)
        self.at_hand = self.local or compiling.in_memory(Draft(self.language))
        self._finder = Finder(client, self.language, included or Included(), wordnet, self.local)

    def covering(self, words: Sequence[Word], feature: Feature | None = None) -> Lexicon:
        """Members and glosses come in one reply. Hypernyms cost more, and are fetched only if asked for."""
        listings = self._finder.listings(words)
        upward = feature is not None and feature >= Feature.HYPERNYM_MEMBERS
        above = self._hypernyms([sense for listing in listings for sense in listing.senses]) if upward else {}
        draft = Draft(self.language, ordered=self.language == "en")
        for listing in listings:
            self._add(draft, listing, above)
        shown = {sense.id: sense.shown for listing in listings for sense in listing.senses}
        return _Covering(*compiling.compiled(draft), words, listings, shown)

    def headwords(self, vocabulary: Iterable[str]) -> list[str]:
        return sorted(vocabulary)

    def has_senses(self, ids: Sequence[str]) -> list[bool]:
        """By their form, since asking would cost a request each."""
        return [naming_of(id) == self.naming for id in ids]

    def listing_requests(self, words: Sequence[Word]) -> list[str]:
        """The first request that each word needs."""
        firsts = (next(spellings, ("",))[0] for spellings in self._finder.spellings(words))
        return [self.client.listing(spelling, self.language) for spelling in firsts]

    def likely_requests(self, words: Sequence[Word], *, hypernyms: bool) -> Array:
        """A rough cost for each word, if BabelNet adds a concept and a named entity for each local sense."""
        senses: Array = np.zeros(len(words))
        if self.local:
            entries = self.local.find(words).entries
            senses = np.bincount(entries.owners, self.local.senses.lengths[entries.values], len(words))
        paid = (2 if self.language == "en" else 3) + hypernyms
        return 1 + paid * np.where(senses > 0, senses, _USUAL_SENSES)

    def _add(self, draft: Draft, listing: Listing, above: Mapping[str, list[Synset]]) -> None:
        """Each lemma gets its own copy of a synset, so that no word's answer depends on the others asked."""
        tagged = self._wordnet_senses(listing.lemma)
        order = {number: place for place, number in enumerate(tagged)}
        ranked = sorted(listing.senses, key=lambda sense: (order.get(sense.number, len(order)), sense.id))
        for candidate in ranked:
            id = f"{candidate.id} {listing.lemma}"
            draft.synsets[id] = replace(candidate.synset, name=candidate.id)
            sense = replace(tagged.get(candidate.number, Sense()), sources=candidate.sources)
            draft.entries.setdefault((listing.lemma, candidate.id[-1]), {})[id] = sense
            for place, hypernym in enumerate(above.get(candidate.id, ())):
                draft.synsets[f"{id} above {place}"] = hypernym
                draft.relate(id, f"{id} above {place}", Relation.HYPERNYM)

    def _wordnet_senses(self, lemma: str) -> dict[int, Sense]:
        """An English word's senses in WordNet's order, by synset."""
        wordnet = self.wordnet
        entries = wordnet.find([Word(lemma)]).entries.values if self.language == "en" else ()
        return {
            int(wordnet.senses.values[n]): Sense(
                count=int(wordnet.counts[n]), place=int(wordnet.places[n]), key=wordnet.keys[n]
            )
            for entry in entries
            for n in range(*wordnet.senses.starts[entry : entry + 2])
        }

    def _hypernyms(self, senses: list[Candidate]) -> dict[str, list[Synset]]:
        above = {sense.id: self._local_hypernyms(sense.number) for sense in senses}
        targets = self.client.hypernyms(id for id, known in above.items() if known is None)
        concepts = self.client.concepts((id for ids in targets.values() for id in ids), self.language)
        fetched = {
            id: [self._finder.described(concepts[target]) for target in ids] for id, ids in targets.items()
        }
        return {id: fetched[id] if known is None else known for id, known in above.items()}

    def _local_hypernyms(self, number: int) -> list[Synset] | None:
        """None unless the local wordnet has words for them all."""
        if number < 0:
            return None
        numbers = self.wordnet.hypernyms[number].tolist()
        if not (numbers and self.local):
            return None if numbers else []
        synsets = [described(self.local, hypernym) for hypernym in numbers]
        return synsets if all(synset.members for synset in synsets) else None


def check_local(lexicon: Lexicon) -> None:
    if not lexicon.english:
        raise ResourceError(
            f"{lexicon.meta['title']} cannot go with BabelNet: only a wordnet on WordNet 3.0's synsets can"
        )


class _Covering(Lexicon):
    """The senses of some words, each of which leads to the lemma that BabelNet had for it and no other."""

    whole = False

    def __init__(
        self,
        parts: Mapping[str, Part],
        meta: Mapping[str, Any],
        words: Sequence[Word],
        listings: Sequence[Listing],
        shown: dict[str, str],
    ):
        super().__init__(parts, meta)
        self._shown = shown
        self._entries = {(lemma, pos): entry for entry, (lemma, pos, _) in enumerate(self.words())}
        pairs = zip(words, listings, strict=True)
        self._listings = {(word.word, read_pos(word.pos, self.language)): listing for word, listing in pairs}

    def find(self, words: Sequence[Word]) -> Found:
        listings = [
            self._listings.get((word.word, read_pos(word.pos, self.language)), Listing()) for word in words
        ]
        rows = [sorted({self._entries[own.lemma, sense.id[-1]] for sense in own.senses}) for own in listings]
        return Found(Ragged.of(rows), [listing.match for listing in listings])

    def synsets_named(self, ids: Sequence[str], lemma: str) -> Array:
        """Several lemmas may each have a copy of a synset, so only this lemma's are searched."""
        spellings = {lemma, *(own.lemma for (word, _), own in self._listings.items() if word == lemma)}
        entries = [entry for (other, _), entry in self._entries.items() if other in spellings]
        synsets = self.senses.take(np.array(entries, np.int64)).values
        own = dict(zip(self.ids.take(synsets), synsets.tolist(), strict=True))
        return np.array([own.get(id, -1) for id in ids], np.int64)

    def shown_glosses(self, synsets: Array) -> list[str]:
        return [self._shown.get(id, "") for id in self.ids.take(synsets)]
