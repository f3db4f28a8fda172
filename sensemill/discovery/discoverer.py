"""Ranks what a lexicographer should look at."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields

from sensemill.adagram.model import Model
from sensemill.discovery.headwords import HeadwordFinder
from sensemill.discovery.senses import SAMPLED, Case, SenseFinder
from sensemill.discovery.signs import SignReader
from sensemill.discovery.vicinity import Vicinity
from sensemill.lexicons import Lexicon
from sensemill.linking.corrections import slots_of
from sensemill.linking.inventory import as_words
from sensemill.linking.options import DiscoverOptions, Finding, LinkOptions, Rejection, ScoreOptions
from sensemill.linking.scorer import Scorer
from sensemill.linking.space import Space
from sensemill.resources.store import Store
from sensemill.tables.records import Word
from sensemill.text import Corpus
from sensemill.vectors import Vectors

_WORDS_AT_ONCE = 500
_FURTHER = 0.6  # a word's further findings often repeat its first


class Discoverer:
    """Without `corpora`, findings rest on the model alone: they lack examples, and their kinds are guesses."""

    def __init__(
        self,
        lexicon: Lexicon,
        model: Model,
        options: DiscoverOptions | None = None,
        *,
        vectors: Vectors | None = None,
        corpora: Sequence[Corpus] = (),
        store: Store | None = None,
    ):
        self.options, store = options or DiscoverOptions(), store or Store()
        linking = ScoreOptions(
            **{field.name: getattr(self.options, field.name) for field in fields(LinkOptions)}
        )
        self._scorer = Scorer(lexicon, model, linking, vectors=vectors, corpora=corpora, store=store)
        self._lexicon, self._model, self._linker = lexicon, model, self._scorer.linker
        space = self._linker.best.space if self._linker.best else Space(model, None, store)
        tools = (self._linker, Vicinity(lexicon, model, space), SignReader(lexicon), self.options)
        self._senses, self._headwords = SenseFinder(*tools), HeadwordFinder(*tools)
        self._rejected: dict[str, list[Rejection]] = defaultdict(list)
        lemmas = self._linker.inventory.lemmas([rejection["word"] for rejection in self.options.rejected])
        for lemma, rejection in zip(lemmas, self.options.rejected, strict=True):
            self._rejected[lemma.lower()].append(rejection)

    def words(self) -> list[str]:
        """The listed words that can be judged, and the frequent words that the lexicon lacks."""
        shared = self._linker.words()
        targets = self._linker.inventory.targets(as_words(shared))
        listed = [word for word, target in zip(shared, targets, strict=True) if target.status == "ok"]
        return sorted([*listed, *self._headwords.words()])

    def discover(self, words: Sequence[str | Word]) -> list[list[Finding]]:
        """Each word's findings, best first: often none, or one row with the reason why it cannot be judged.

        A corpus has no parts of speech, so a word is judged by all of its senses whichever class is given.
        """
        spellings = [word.word for word in as_words(words)]
        batches = (spellings[start : start + _WORDS_AT_ONCE] for start in range(0, len(words), _WORDS_AT_ONCE))
        wanted = {"", *self.options.kinds}  # a row with a status has no kind
        return [
            [row for row in rows if row.kind in wanted] for batch in batches for rows in self._discover(batch)
        ]

    def _discover(self, words: list[str]) -> list[list[Finding]]:
        targets = self._linker.inventory.targets(as_words(words))
        rejected = [self._rejected.get(lemma.lower(), []) for lemma in self._linker.inventory.lemmas(words)]
        found: list[list[Finding]] = [[] for _ in words]
        cases = {}
        for place, (target, links) in enumerate(zip(targets, self._linker.links(targets), strict=True)):
            if links and (case := self._senses.case(words[place], target, links)):
                cases[place] = case
            elif not links and target.status != "unknown":
                status = "no_vector" if target.status == "ok" else target.status
                found[place] = [Finding(self._lexicon.language, words[place], status)]

        if self._linker.concordance.corpora:
            weighed = self._scorer.weigh_corpus([case.word for case in cases.values()], SAMPLED)
            pairs = zip(cases.items(), weighed, strict=True)
            cases = {place: case._replace(uses=uses) for (place, case), uses in pairs if uses.status == "ok"}
        for place, case in cases.items():
            found[place] = self._about_senses(case, rejected[place])

        unknown = [place for place, target in enumerate(targets) if target.status == "unknown"]
        for place, finding in zip(unknown, self._headwords.findings([words[p] for p in unknown]), strict=True):
            found[place] = [] if rejected[place] else [finding]
        return found

    def _about_senses(self, case: Case, rejected: Sequence[Rejection]) -> list[Finding]:
        """A rejected meaning stays away under any kind, since a retrained model may class it otherwise."""
        senses = {verdict.get("sense") for verdict in rejected if verdict["kind"] == "unattested sense"}
        slots, kinds = [], set()
        for verdict in rejected:
            if verdict["kind"] != "unattested sense":
                slots += (named := slots_of(verdict, self._model, case.target.id))
                kinds |= set() if named or verdict.get("examples") else {verdict["kind"]}
        findings = [finding for finding in self._senses.missing(case, slots) if finding.kind not in kinds]
        findings.sort(key=_rank)
        findings[1:] = [row._replace(score=_FURTHER * (row.score or 0)) for row in findings[1:]]
        findings += [finding for finding in self._senses.unattested(case) if finding.sense not in senses]
        return sorted(findings, key=_rank)


def _rank(finding: Finding) -> float:
    return -(finding.score or 0)
