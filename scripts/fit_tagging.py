"""python -m scripts.fit_tagging

Fits the weights with which `tag` chooses readings and multiwords to held-out SemCor, and prints its accuracy
there from the raw sentences.
"""

import json
from collections import Counter, defaultdict
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from scripts.held_out import held_out_sentences, inputs_without, labels_by_word
from sensemill.records import Sentence
from sensemill.tagging import deciding
from sensemill.tagging.deciding import WeighedSpot
from sensemill.tagging.job import TagOptions
from sensemill.tagging.tagger import Tagger

PENALTY = 0.5
VERBS_ONLY = "brownv"  # the documents in which nothing else is tagged

Choice = tuple[list[list[float]], int]
"""The signs of each alternative, and the right one's place."""


def fitted(choices: list[Choice]) -> list[float]:
    """By multinomial logistic regression."""
    most = max(len(signs) for signs, _ in choices)
    table = np.array([np.pad(np.array(signs, float), [(0, most - len(signs)), (0, 0)]) for signs, _ in choices])
    padding = np.array([[0] * len(signs) + [-1e4] * (most - len(signs)) for signs, _ in choices])
    right = (np.arange(len(choices)), [place for _, place in choices])

    def surprise(weights):
        logits = table @ weights + padding
        return (logsumexp(logits, axis=1) - logits[right]).sum() + PENALTY * weights @ weights

    return minimize(surprise, np.zeros(table.shape[2])).x.round(2).tolist()


def reading_choices(cases: dict[int, WeighedSpot], tagged: dict) -> list[Choice]:
    choices = []
    for case in cases.values():
        readings = deciding.in_play(case)
        if len(readings) > 1 and (use := tagged.get(case.spot[:3])):
            words = [(own.word.word.lower(), own.word.pos) for own in readings]
            if (use["word"], use["pos"]) in words:
                signs = [deciding.reading_signs(case, reading) for reading in readings]
                choices.append((signs, words.index((use["word"], use["pos"]))))
    return choices


def multiword_choices(
    cases: dict[int, WeighedSpot], tagged: dict, sentences: list[dict]
) -> dict[str, list[Choice]]:
    """A lexicon with no tag counts has common multiwords too, so its weights are fitted to all of them."""
    decisions = {place: decision for place, case in cases.items() if (decision := deciding.decision_of(case))}
    choices = defaultdict(list)
    for decision in decisions.values():
        spot = decision.case.spot
        own = sentences[spot.sentence]
        is_touched = any(use["start"] < spot.end and spot.start < use["end"] for use in own["uses"])
        # SemCor leaves many names and terms untagged, and then says nothing against them.
        is_unlabelled = decision.word.pos != "v" and own["document"].startswith(VERBS_ONLY)
        is_unlabelled |= decision.word.pos == "n" and not is_touched
        if spot.parts and decision.sensed and not is_unlabelled:
            signs = deciding.multiword_signs(decision, decisions)
            for kind, row in (("counted multiword", signs), ("multiword", [*signs[:-1], 0])):
                choices[kind].append(([[0] * len(row), row], int(spot[:3] in tagged)))
    return choices


def main() -> None:
    sentences = held_out_sentences()
    tagger = Tagger.of(inputs_without(labels_by_word(sentences)), TagOptions())
    # Weighing only the likely readings would hide how well the signs tell the unlikely ones.
    with patch.object(deciding, "WORTH_WEIGHING", 0):
        cases = tagger.cases([Sentence(sentence["text"]) for sentence in sentences])
    tagged = {(n, use["start"], use["end"]): use for n, own in enumerate(sentences) for use in own["uses"]}
    weights = deciding.weights()
    weights["reading"] = fitted(reading_choices(cases, tagged))
    weights |= {kind: fitted(own) for kind, own in multiword_choices(cases, tagged, sentences).items()}
    deciding.WEIGHTS.write_text(f"{json.dumps(weights)}\n")
    found = {decision.case.spot[:3]: decision for decision in deciding.decided(cases, is_counted=True)}
    outcomes = Counter(outcome(found.get(span), use) for span, use in tagged.items())
    print(weights, *(f"{name}: {count / len(tagged):.1%}" for name, count in outcomes.most_common()), sep="\n")


def outcome(decision: deciding.Decision | None, use: dict) -> str:
    if not decision:
        return "no row with these offsets"
    if not decision.sensed:
        return decision.status
    if decision.sensed.sense in use["senses"]:
        return "right"
    return (
        "wrong sense"
        if (decision.word.word.lower(), decision.word.pos) == (use["word"], use["pos"])
        else "wrong reading"
    )


if __name__ == "__main__":
    main()
