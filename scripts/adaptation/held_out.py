"""Weighs the two heads against each other on the held-out uses, and says how well they do there."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from scripts.adaptation.features import Features
from scripts.adaptation.heads import Choices, choices_of
from scripts.adaptation.tasks import Tasks
from sensemill.arrays import Array
from sensemill.encoders.encoder import gloss_keys
from sensemill.encoders.heads import Heads


def calibrated(arrays: Mapping[str, Array], features: Features, tasks: Tasks) -> dict:
    """The `scales` and the `threshold`. A right sense is as likely as an unlisted one at log-odds 0."""
    heads = Heads(arrays.__getitem__)
    choices = choices_of(tasks, held_out=True)
    cosines = _cosines(heads, features, tasks, choices)
    right, prior, padding = _columns(choices)

    def surprise(scales: Array) -> float:
        logits = cosines @ scales + prior + padding
        return np.mean(logsumexp(logits, axis=1) - logsumexp(logits, b=right, axis=1))

    scales = minimize(surprise, np.full(cosines.shape[-1], 8.0)).x
    logits = cosines @ scales + padding
    sides = [logsumexp(logits, b=own, axis=1) for own in (right, ~right)]
    sides[1] = sides[1][sides[1] > -1000]
    losses = {
        threshold: np.logaddexp(0, threshold - sides[0]).mean() + np.logaddexp(0, sides[1] - threshold).mean()
        for threshold in np.arange(0, 20, 0.05).round(2).tolist()
    }
    _report("with glosses", logits, choices)
    plain = choices_of(tasks, held_out=True, plain=True)
    _report("without", _cosines(heads, features, tasks, plain) @ scales + _columns(plain)[2], plain)
    _report_classes(heads, features, tasks)
    return {"scales": scales.round(2).tolist(), "threshold": min(losses, key=losses.get)}


def _cosines(heads: Heads, features: Features, tasks: Tasks, choices: Choices) -> Array:
    """By use, sense and head."""
    uses = heads.of_uses(_flat(features.uses[choices.rows.numpy()]))
    keys = gloss_keys([description.gloss for description in tasks.descriptions])
    parts = heads.of_senses(_flat(features.senses), keys)
    own = np.split(uses, [parts[0].shape[1]], axis=1)
    senses = choices.senses.numpy()
    return np.stack([np.einsum("ud,usd->us", a, b[senses]) for a, b in zip(own, parts, strict=True)], axis=-1)


def _columns(choices: Choices) -> tuple[Array, Array, Array]:
    """Which senses are right, the log of their counts, and what takes the padding out of a sum."""
    prior = np.log(choices.counts.numpy() ** 0.7 + 0.7)
    return choices.right.numpy(), prior, np.where(choices.senses.numpy() < 0, -1e4, 0)


def _report(title: str, logits: Array, choices: Choices) -> None:
    right, prior, padding = _columns(choices)
    ways = {"counts": prior + padding, "encoder": logits, "both": logits + prior}
    figures = (
        f"{way} {right[np.arange(len(right)), own.argmax(axis=1)].mean():.1%}" for way, own in ways.items()
    )
    print(f"{len(right):,} held-out uses of ambiguous words, {title}: {', '.join(figures)}")


def _report_classes(heads: Heads, features: Features, tasks: Tasks) -> None:
    asked = [(row, task) for row, task in enumerate(tasks.words) if task.held_out and task.word_class >= 0]
    found = heads.classes(_flat(features.uses[[row for row, _ in asked]])).argmax(axis=1)
    hits = defaultdict(list)
    for (_, task), word_class in zip(asked, found.tolist(), strict=True):
        hits[task.source].append(task.word_class == word_class)
    print("word classes:", ", ".join(f"{source} {np.mean(own):.1%}" for source, own in hits.items()))


def _flat(features: Array) -> Array:
    return features.reshape(len(features), -1).astype(np.float32)
