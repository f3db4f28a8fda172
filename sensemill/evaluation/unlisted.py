"""Turns sense-labelled uses into records for an AUC report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

from sensemill.evaluation.auc import Judged
from sensemill.records import Label
from sensemill.scoring.scorer import Scorer


def against_labels(labels: Sequence[Label], scorer: Scorer) -> list[Judged]:
    """Score each use against the whole lexicon. Those labelled `unlisted` should come first."""
    scores = scorer.score([label.use for label in labels])
    pairs = zip(labels, scores, strict=True)
    return [Judged(label.use.word, "", not label.senses, score.unlisted) for label, score in pairs]


def hidden_senses(labels: Sequence[Label], scorer: Scorer) -> list[Judged]:
    """Hide each labelled sense of a word in turn, so that its other labelled senses are all that is listed.

    A use should then come first if the hidden sense is its only label. Words with one labelled sense, and
    uses labelled `unlisted` or with ids that the lexicon lacks, take no part.
    """
    by_word = defaultdict(list)
    for use, given in labels:
        if known := tuple(compress(given, scorer.lexicon.has_senses(given))):
            by_word[use.word].append(Label(use, known))
    senses = {word: sorted({sense for label in own for sense in label.senses}) for word, own in by_word.items()}
    records = []
    for hidden in _turns(senses):
        listed = {word: [other for other in senses[word] if other != sense] for word, sense in hidden.items()}
        asked = [label for word in hidden for label in by_word[word]]
        for label, score in zip(asked, scorer.listing(listed).score([use for use, _ in asked]), strict=True):
            word = label.use.word
            records.append(Judged(word, "", set(label.senses) == {hidden[word]}, score.unlisted, hidden[word]))
    return records


def _turns(senses: dict[str, list[str]]) -> Iterator[dict[str, str]]:
    """The sense to hide for each word, so that one pass over the uses serves many words."""
    for turn in range(max(map(len, senses.values()), default=0)):
        yield {word: own[turn] for word, own in senses.items() if len(own) > max(turn, 1)}
