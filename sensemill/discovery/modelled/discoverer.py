"""Ranks what a lexicographer should look at, from a model's prototypes."""

from collections import defaultdict
from collections.abc import Sequence

from sensemill.calls import Words, as_words
from sensemill.discovery.job import DiscoverOptions, Finding, Rejection, shown
from sensemill.discovery.modelled.headwords import ModelHeadwordFinder
from sensemill.discovery.modelled.senses import SAMPLED, Case, UnlinkedFinder
from sensemill.discovery.modelled.vicinity import Vicinity
from sensemill.discovery.signs import SignReader
from sensemill.evidence.corrections import slots_of
from sensemill.evidence.prototypes import Prototypes, why_unjudged
from sensemill.evidence.targets import FEWEST_USES, targets_of
from sensemill.records import Word
from sensemill.scoring.scorer import Scorer

_WORDS_AT_ONCE = 500  # bounds the memory of one call
_FURTHER = 0.6  # a word's further findings often repeat its first


class ModelDiscoverer:
    """Gives the rows of `discover`. Without corpora, findings lack examples and their kinds are guesses."""

    def __init__(self, prototypes: Prototypes, options: DiscoverOptions | None = None):
        self.options = options or DiscoverOptions()
        self._prototypes = prototypes
        self._model = prototypes.model
        self._scorer = Scorer.with_model(prototypes).listing(self.options.listed)
        at_hand = prototypes.lexicon.at_hand
        tools = (prototypes, Vicinity(prototypes), SignReader(at_hand), self.options)
        self._senses = UnlinkedFinder(*tools)
        self._headwords = ModelHeadwordFinder(*tools)
        self._rejected: dict[str, list[Rejection]] = defaultdict(list)
        lemmas = prototypes.inventory.lemmas([Word(rejection["word"]) for rejection in self.options.rejected])
        for lemma, rejection in zip(lemmas, self.options.rejected, strict=True):
            self._rejected[lemma.word.lower()].append(rejection)

    def words(self) -> list[str]:
        """The listed words that can be judged, and the frequent words that the lexicon lacks."""
        shared = self._prototypes.words()
        uses = self._model.frequencies[self._model.find(shared)].tolist()
        listed = [word for word, count in zip(shared, uses, strict=True) if count >= FEWEST_USES]
        return sorted({*listed, *self._headwords.words()})

    def discover(self, words: Words) -> list[list[Finding]]:
        """Each word's findings, best first, or one row that says why it has none.

        A corpus has no parts of speech, so a word is judged by all of its senses whichever class is given.
        """
        plain = [Word(word.word) for word in as_words(words)]
        batches = (plain[start : start + _WORDS_AT_ONCE] for start in range(0, len(plain), _WORDS_AT_ONCE))
        return [rows for batch in batches for rows in self._discover(batch)]

    def _discover(self, words: list[Word]) -> list[list[Finding]]:
        prototypes = self._prototypes
        candidates = self._scorer.inventory.candidates(words)
        targets = targets_of(self._model, candidates)
        rejected = [self._rejected.get(own.lemma.lower(), []) for own in candidates]
        found: list[list[Finding]] = [[] for _ in words]
        cases = {}
        for place, (target, links) in enumerate(zip(targets, prototypes.links(targets), strict=True)):
            if links and (case := self._senses.case(words[place].word, target, links)):
                cases[place] = case
            elif not links and target.status != "unknown":
                found[place] = [Finding(prototypes.lexicon.language, words[place].word, why_unjudged(target))]

        if prototypes.concordance.corpora:
            samples = self._scorer.weigh_corpus([words[place] for place in cases], SAMPLED)
            pairs = zip(cases.items(), samples, strict=True)
            cases = {
                place: case._replace(uses=uses) for (place, case), uses in pairs if uses.weighed.status == "ok"
            }
        for place, case in cases.items():
            found[place] = self._about_senses(case, rejected[place])

        unknown = [place for place, target in enumerate(targets) if target.status == "unknown"]
        findings = self._headwords.findings([words[place].word for place in unknown])
        for place, finding in zip(unknown, findings, strict=True):
            found[place] = [] if rejected[place] else [finding]
        return [
            shown(rows, prototypes.lexicon.language, word.word, own.lemma, self.options)
            for rows, word, own in zip(found, words, candidates, strict=True)
        ]

    def _about_senses(self, case: Case, rejected: Sequence[Rejection]) -> list[Finding]:
        """A rejected meaning stays away under any kind, since a retrained model may class it otherwise."""
        senses = {verdict.get("sense") for verdict in rejected if verdict["kind"] == "unattested sense"}
        slots = []
        kinds = set()
        for verdict in rejected:
            if verdict["kind"] != "unattested sense":
                named = slots_of(verdict, self._model, case.target.id)
                slots += named
                if not (named or verdict.get("examples")):
                    kinds.add(verdict["kind"])
        findings = [finding for finding in self._senses.missing(case, slots) if finding.kind not in kinds]
        findings.sort(key=_rank)
        findings[1:] = [row._replace(score=_FURTHER * (row.score or 0)) for row in findings[1:]]
        findings += [finding for finding in self._senses.unattested(case) if finding.sense not in senses]
        return sorted(findings, key=_rank)


def _rank(finding: Finding) -> float:
    return -(finding.score or 0)
