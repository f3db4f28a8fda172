"""Links each prototype of a word to one of its senses, or to none."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sensemill.adagram.exports import writing
from sensemill.arrays import Array, starts_of
from sensemill.calls import Words, as_words
from sensemill.evidence.options import FALSE_SENSE
from sensemill.evidence.prototypes import SHOWN_WORDS, Links, Prototypes, why_unjudged
from sensemill.evidence.targets import Target
from sensemill.linking.job import Link, LinkOptions
from sensemill.records import Word

_WORDS_AT_ONCE = 1000  # bounds the memory of one call
_TOO_COMMON = 3e-4  # a word with this share of the corpus fits any sense


class Linker:
    """Gives the rows of `link`."""

    def __init__(self, prototypes: Prototypes, options: LinkOptions | None = None):
        self.prototypes = prototypes
        self.options = options or LinkOptions()
        self._model = prototypes.model
        self._language = prototypes.lexicon.language
        self._too_common = _TOO_COMMON * self._model.frequencies.sum()

    def words(self) -> list[str]:
        """Every word that the lexicon and the model share."""
        return self.prototypes.words()

    def link(self, words: Words) -> list[list[Link]]:
        """For each word a row for each prototype, commonest first, or one row with its status."""
        answers = []
        for batch, targets, links in self._batches(as_words(words)):
            linked = [target for target, found in zip(targets, links, strict=True) if found]
            evidence = self.prototypes.graph.neighbours(linked)
            firsts = iter(starts_of([len(target.senses) for target in linked]).tolist())
            for word, target, found in zip(batch, targets, links, strict=True):
                if found:
                    first = next(firsts)
                    shown = [self._telling(evidence[first + place]) for place in range(len(target.senses))]
                    answers.append(self._rows(word.word, target, found, shown))
                else:
                    answers.append([Link(self._language, word.word, why_unjudged(target))])
        return answers

    def write_vectors(self, path: str | Path, words: Words | None = None) -> int:
        """Write word2vec text keyed by sense id, and say for how many senses.

        A sense's vector is the mean of the prototypes linked to it, weighted by their uses.
        """
        model = self._model
        linked = defaultdict(set)
        for _, targets, links in self._batches(as_words(self.words() if words is None else words)):
            for target, found in zip(targets, links, strict=True):
                if not found:
                    continue
                for slot, place in zip(found.slots.tolist(), self._chosen(found), strict=True):
                    if place < len(target.senses):
                        linked[target.lexicon.ids[target.senses[place]]].add(int(model.rows[target.id, slot]))
        uses = model.frequencies[model.owners] * model.priors[model.owners, model.slots]
        line = "%s" + " %.6g" * model.dim + "\n"
        with writing(Path(path)) as file:
            file.write(f"{len(linked)} {model.dim}\n".encode())
            for sense, rows in sorted((sense, sorted(rows)) for sense, rows in linked.items()):
                vector = np.average(model.vectors[rows], axis=0, weights=uses[rows])
                file.write((line % ("_".join(sense.split()), *vector.tolist())).encode())
        return len(linked)

    def _chosen(self, links: Links) -> list[int]:
        return links.chosen(self.options.rho, self.options.rho_on)

    def _telling(self, ids: Array) -> Array:
        """The words to show for a sense: commonest first, but for those that would fit any sense."""
        return ids[np.argsort(self._model.frequencies[ids] > self._too_common, kind="stable")[:SHOWN_WORDS]]

    def _batches(
        self, words: Sequence[Word]
    ) -> Iterator[tuple[Sequence[Word], list[Target], list[Links | None]]]:
        for start in range(0, len(words), _WORDS_AT_ONCE):
            batch = words[start : start + _WORDS_AT_ONCE]
            targets = self.prototypes.targets(batch)
            yield batch, targets, self.prototypes.links(targets)

    def _rows(self, word: str, target: Target, links: Links, evidence: list[Array]) -> list[Link]:
        senses = [*target.lexicon.ids.take(target.senses), FALSE_SENSE]
        glosses = [*target.lexicon.shown_glosses(target.senses), ""]
        frequency = int(self._model.frequencies[target.id])
        rows = []
        for slot, prior, shares, place, nearest in zip(
            links.slots.tolist(),
            links.priors.tolist(),
            links.probabilities.tolist(),
            self._chosen(links),
            links.nearest,
            strict=True,
        ):
            rounded = {sense: float(f"{share:.6g}") for sense, share in zip(senses, shares, strict=True)}
            rows.append(
                Link(
                    self._language,
                    word,
                    prototype=slot + 1,
                    prior=prior,
                    neighbours=self.prototypes.shown_neighbours(nearest),
                    sense=senses[place],
                    probability=shares[place],
                    gloss=glosses[place],
                    sense_neighbours=", ".join(self._model.words.take(evidence[place]))
                    if senses[place]
                    else "",
                    probabilities=json.dumps(rounded, ensure_ascii=False),
                    uses=round(frequency * prior),
                    basis="corrected" if slot in links.corrected else self.prototypes.options.method,
                    lemma=target.lemma,
                )
            )
        return sorted(rows, key=lambda row: -(row.prior or 0))
