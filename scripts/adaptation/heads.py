"""The second stage: linear heads over fixed features, and an offset for each sense that has uses."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from scripts.adaptation.tasks import Task, Tasks
from sensemill.arrays import Array
from sensemill.encoders.encoder import WORD_CLASSES, gloss_keys

_DISTILLED, _FITTED, _OFFSET = 256, 128, 64  # dimensions
_OFFSETS_KEPT = 28_000  # the largest ones; all of them would not fit in 8 MB
_RIDGE = 300
_DRAWN = 0.6  # a sense with n uses is drawn n ** 0.6 times as often as a sense with one
_UNSEEN = 0.15  # the weight of a sense with no use, where one use weighs 1
_MOST_SENSES = 24
_STEPS, _BATCH = 1800, 256
_DROPPED_FEATURES, _DROPPED_OFFSETS = 0.2, 0.25  # the head must work for senses with no offset too
_FALSE_SENSE_WEIGHT = 0.25
_CLASS_STEPS, _CLASS_BATCH = 1200, 512
_SEMCOR_CLASSES = 0.25  # the weight of a class in SemCor, which has far more words than any treebank


class Standardised(NamedTuple):
    """Features less their `centre`, divided by their `spread`."""

    rows: torch.Tensor
    centre: torch.Tensor
    spread: torch.Tensor

    @classmethod
    def of(cls, features: Array) -> "Standardised":
        rows = torch.from_numpy(np.ascontiguousarray(features)).flatten(1)
        centre, spread = rows[::7].float().mean(0), rows[::7].float().std(0)
        return cls(
            torch.cat([((part - centre) / spread).bfloat16() for part in rows.split(10_000)]), centre, spread
        )

    def head(self, weights: torch.Tensor) -> Array:
        """The matrix for features that are only centred."""
        return (weights.detach() / self.spread[:, None]).numpy()


class Choices(NamedTuple):
    """By use: its row of features, its candidate senses padded with -1, and which of those are right."""

    rows: torch.Tensor
    senses: torch.Tensor
    right: torch.Tensor
    counts: torch.Tensor  # each candidate's uses in the training data
    worth: torch.Tensor


def choices_of(tasks: Tasks, *, held_out: bool, plain: bool = False) -> Choices:
    words = tasks.words
    counts = Counter()
    for task in words:
        for answer in task.answers if not task.held_out else ():
            counts[task.entry, answer] += task.worth / len(task.answers)
    senses_of = tasks.plain_senses if plain else tasks.senses
    found = []
    for row, task in enumerate(words):
        if task.entry in senses_of and task.held_out == held_out:
            senses = senses_of[task.entry]
            places = sorted(range(len(senses)), key=lambda n: (n not in task.answers, -counts[task.entry, n]))
            places = sorted(places[:_MOST_SENSES])
            padding = _MOST_SENSES - len(places)
            found.append(
                (
                    row,
                    [senses[place] for place in places] + [-1] * padding,
                    [place in task.answers for place in places] + [False] * padding,
                    [counts[task.entry, place] for place in places] + [0.0] * padding,
                    task.worth,
                )
            )
    return Choices(*map(torch.tensor, zip(*found, strict=True)))


def distil(uses: Standardised, last: Array, senses: Array, words: Sequence[Task]) -> dict[str, Array]:
    """Heads that give the `last` layer's vector of a word from earlier layers, on its principal axes.

    Treebanks count as much as SemCor, so that it holds for other languages too.
    """
    generator = random.Random(0)
    kept = [
        row
        for row, task in enumerate(words)
        if task.word_class and not task.held_out and (task.source != "semcor" or generator.random() < 0.4)
    ]
    targets = functional.normalize(torch.from_numpy(last[kept]).float())
    of_senses = torch.from_numpy(np.array(senses[:, -1, 0])).float()
    both = torch.cat([targets, functional.normalize(of_senses)])
    axes = torch.linalg.eigh(both.T @ both).eigenvectors[:, -_DISTILLED:]
    gram = cross = 0
    for rows, own in zip(torch.tensor(kept).split(10_000), (targets @ axes).split(10_000), strict=True):
        inputs = functional.pad(uses.rows[rows].float(), (0, 1), value=1)
        gram = gram + inputs.T @ inputs
        cross = cross + inputs.T @ own
    weights = torch.linalg.solve(gram.double() + _RIDGE * torch.eye(len(gram)), cross.double()).float()
    picking = np.zeros((*senses.shape[1:], _DISTILLED), np.float32)
    picking[-1, 0] = axes
    return {
        "uses.distilled": uses.head(weights[:-1]),
        "uses.distilled.bias": weights[-1].numpy(),
        "senses.distilled": picking.reshape(-1, _DISTILLED),
    }


def fit_senses(uses: Standardised, senses: Standardised, tasks: Tasks) -> dict[str, Array]:
    """The counts are added to the logits, so that the heads learn the evidence and not the prior."""
    torch.manual_seed(0)
    both = (choices_of(tasks, held_out=False, plain=plain) for plain in (False, True))
    choices = Choices(*map(torch.cat, zip(*both, strict=True)))
    keys, numbers = np.unique(gloss_keys([own.gloss for own in tasks.descriptions]), return_inverse=True)
    has_gloss = torch.tensor([bool(own.gloss) for own in tasks.descriptions])
    numbers = torch.from_numpy(numbers)
    heads = [torch.zeros(side.rows.shape[1], _FITTED) for side in (uses, senses)]
    # Both start as one projection of the word's vector at the first tap.
    width = uses.rows.shape[1] // 4
    heads[0][:width] = heads[1][:width] = 0.6 * torch.linalg.qr(torch.randn(width, _FITTED))[0]
    offsets = torch.zeros(len(keys), _OFFSET)
    log_scale, threshold = torch.tensor(2.3), torch.tensor(0.4)
    own_counts = (choices.counts * choices.right).sum(1) / choices.right.sum(1)
    weights = own_counts.clamp(min=0.5) ** (_DRAWN - 1) * choices.worth
    batches = iter(torch.multinomial(weights, _STEPS * _BATCH, replacement=True).view(_STEPS, _BATCH))

    def loss() -> torch.Tensor:
        batch = next(batches)
        rows, candidates, right, counts, _ = (column[batch] for column in choices)
        distinct, places = candidates.clamp(min=0).unique(return_inverse=True)
        kept = (torch.rand(32, uses.rows.shape[1]) > _DROPPED_FEATURES).repeat(_BATCH // 32, 1)
        of_uses = functional.normalize(((uses.rows[rows] * kept) @ heads[0].bfloat16()).float())
        of_senses = functional.normalize((senses.rows[distinct] @ heads[1].bfloat16()).float())
        offered = has_gloss[distinct] & (torch.rand(len(distinct)) > _DROPPED_OFFSETS)
        moves = offsets[numbers[distinct]] * offered[:, None]
        cosines = of_uses @ (of_senses + functional.pad(moves, (0, _FITTED - _OFFSET))).T
        logits = (log_scale.exp() * (cosines.gather(1, places) - threshold)).masked_fill(candidates < 0, -1e4)
        choice = _surprise(logits + (counts**_DRAWN + _UNSEEN).log(), right)
        # The right sense must beat the false sense, which must beat the others once the right one is hidden.
        listed = functional.softplus(-logits.masked_fill(~right, -1e4).logsumexp(1))
        hidden = functional.softplus(logits.masked_fill(right, -1e4).logsumexp(1))
        return choice + _FALSE_SENSE_WEIGHT * (listed + hidden).mean()

    _descend(loss, _STEPS, [(heads, 1e-3, 0.05), ([offsets], 3e-3, 0.5), ([log_scale, threshold], 1e-2, 0)])
    largest = np.sort(offsets.detach().norm(dim=1).argsort(descending=True)[:_OFFSETS_KEPT].numpy())
    return {
        "uses.fitted": uses.head(heads[0]),
        "senses.fitted": senses.head(heads[1]),
        "uses.fitted.bias": np.zeros(_FITTED, np.float32),
        "senses.fitted.bias": np.zeros(_FITTED, np.float32),
        "offsets.keys": keys[largest],
        "offsets.vectors": offsets.detach().numpy()[largest],
    }


def fit_classes(uses: Standardised, words: Sequence[Task]) -> dict[str, Array]:
    torch.manual_seed(0)
    labels = torch.tensor([task.word_class for task in words])
    weights = torch.tensor(
        [(_SEMCOR_CLASSES if task.source == "semcor" else 1) * (not task.held_out) for task in words]
    )
    drawn = torch.multinomial(weights * (labels >= 0), _CLASS_STEPS * _CLASS_BATCH, replacement=True)
    batches = iter(drawn.view(_CLASS_STEPS, _CLASS_BATCH))
    head, bias = torch.zeros(uses.rows.shape[1], len(WORD_CLASSES)), torch.zeros(len(WORD_CLASSES))

    def loss() -> torch.Tensor:
        rows = next(batches)
        return functional.cross_entropy(uses.rows[rows].float() @ head + bias, labels[rows])

    _descend(loss, _CLASS_STEPS, [([head], 2e-3, 0.3), ([bias], 2e-2, 0)])
    return {"classes.head": uses.head(head), "classes.bias": bias.detach().numpy()}


def _surprise(logits: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    return (logits.logsumexp(1) - logits.masked_fill(~right, -1e4).logsumexp(1)).mean()


def _descend(loss: Callable[[], torch.Tensor], steps: int, groups: list[tuple[list, float, float]]) -> None:
    """Each group has parameters, a rate and a decay."""
    settings = [
        {"params": [own.requires_grad_() for own in parameters], "lr": rate, "weight_decay": decay}
        for parameters, rate, decay in groups
    ]
    optimizer = torch.optim.AdamW(settings, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 20, 1.2 * (1 - step / steps))
    )
    for _ in range(steps):
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()
        schedule.step()
