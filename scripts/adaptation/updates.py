"""The first stage: low-rank updates, with which the last layer puts a use near its sense's description."""

import random
import time
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import torch
from torch.nn import functional

from scripts.adaptation.material import Around, Entry, describe, describe_without_gloss, read_entries
from scripts.adaptation.network import Network
from sensemill.lexicons import Lexicon

_ENTRIES_IN_BATCH, _MOST_USES, _MOST_SENSES = 14, 6, 7
_RATE, _HEAD_RATE, _WARM_UP = 8e-4, 1e-2, 40
_WITHOUT_GLOSS = 0.15  # the share of entries that are described by related words alone
_EXAMPLE_WORTH = 0.6  # beside a tagged use; examples are short and easy
_UNSEEN = 0.15  # the weight of a sense with no use, where one use weighs 1
_FALSE_SENSE_WEIGHT = 0.25
_PRIOR_WEIGHT = 0.7
_CHECKPOINT_STEPS, _REPORT_STEPS, _REPORTED_ENTRIES = 50, 500, 150


class Group(NamedTuple):
    """Some uses of one entry. `answers` are places in `senses`, and `shares` how often each is drawn."""

    uses: list[Around]
    answers: list[int]
    senses: list[Around]
    shares: list[float]


class Head(torch.nn.Module):
    """Turns a cosine into log-odds against the false sense."""

    def __init__(self):
        super().__init__()
        self.log_scale = torch.nn.Parameter(torch.tensor(2.7))
        self.threshold = torch.nn.Parameter(torch.tensor(0.5))

    def forward(self, cosines: torch.Tensor) -> torch.Tensor:
        return self.log_scale.exp() * (cosines - self.threshold)


def amounts(entry: Entry) -> list[float]:
    """How much material each sense has."""
    return [
        len(entry.tagged.get(synset, ())) + _EXAMPLE_WORTH * len(entry.examples.get(synset, ()))
        for synset in entry.synsets
    ]


def draw_group(entry: Entry, wordnet: Lexicon, generator: random.Random) -> Group:
    """Rare senses are drawn more often than they occur, since they are what the prior gets wrong."""
    weights = dict(zip(entry.synsets, (amount**0.6 for amount in amounts(entry)), strict=True))
    drawn = {}
    for synset in generator.choices(entry.synsets, list(weights.values()), k=_MOST_USES):
        drawn[generator.choice(entry.tagged.get(synset, []) + entry.examples.get(synset, []))] = synset
    synsets = list(dict.fromkeys(drawn.values()))
    rivals = [synset for synset in entry.synsets if synset not in synsets]
    rivals.sort(key=lambda synset: generator.expovariate(weights[synset] + 0.5))
    synsets += rivals[: min(_MOST_SENSES - len(synsets), len(drawn) + 2)]
    if generator.random() < _WITHOUT_GLOSS:
        senses = [describe_without_gloss(wordnet, entry.lemma, synset, generator) for synset in synsets]
    else:
        senses = [describe(wordnet, entry.lemma, synset) for synset in synsets]
    answers = [synsets.index(synset) for synset in drawn.values()]
    return Group(list(drawn), answers, senses, [weights[synset] + _UNSEEN for synset in synsets])


def cosines_of(network: Network, groups: Sequence[Group]) -> list[torch.Tensor]:
    """For each group, by use and sense."""
    parts = [texts for group in groups for texts in (group.uses, group.senses)]
    vectors = network([text for texts in parts for text in texts]).split([len(texts) for texts in parts])
    return [uses @ senses.T for uses, senses in zip(vectors[::2], vectors[1::2], strict=True)]


def loss_of(group: Group, logits: torch.Tensor) -> torch.Tensor:
    """The shares are added to the logits, so that the encoder learns the evidence and not the prior."""
    answers = torch.tensor(group.answers)
    choice = functional.cross_entropy(logits + torch.tensor(group.shares).log(), answers, reduction="sum")
    is_answer = functional.one_hot(answers, len(group.senses)).bool()
    # The right sense must beat the false sense, which must beat the others once the right one is hidden.
    listed = functional.softplus(-logits[is_answer]).sum()
    hidden = functional.softplus(logits.masked_fill(is_answer, -1e4).logsumexp(dim=1)).sum()
    return choice + _FALSE_SENSE_WEIGHT * (listed + hidden)


@torch.no_grad()
def report(network: Network, head: Head, entries: Sequence[Entry], wordnet: Lexicon) -> str:
    """Accuracy on the held-out documents' uses of ambiguous words."""
    right = torch.zeros(3)
    for entry in entries:
        uses, labels = zip(*entry.held_out[:8], strict=True)
        senses = [describe(wordnet, entry.lemma, synset) for synset in entry.synsets]
        logits = head(cosines_of(network, [Group(list(uses), [], senses, [])])[0])
        prior = torch.tensor([len(entry.tagged.get(synset, ())) + 0.5 for synset in entry.synsets]).log()
        for way, scores in enumerate([prior.expand_as(logits), logits, logits + _PRIOR_WEIGHT * prior]):
            chosen = scores.argmax(dim=1).tolist()
            right[way] += sum(entry.synsets[place] in own for place, own in zip(chosen, labels, strict=True))
    total = sum(len(entry.held_out[:8]) for entry in entries)
    return "prior {:.1%}, encoder {:.1%}, both {:.1%}".format(*right / total) + f" of {total} held-out uses"


def train(semcor: Path, model: Path, wordnet: Lexicon, checkpoint: Path, steps: int) -> dict:
    """The updates by name. It goes on from the `checkpoint`, if there is one."""
    torch.manual_seed(1)
    entries = [entry for entry in read_entries(semcor, wordnet) if any(amounts(entry))]
    # An entry whose uses all have one sense teaches less than one with a contrast.
    weights = list(accumulate(sum(amount**0.6 for amount in amounts(entry)) ** 1.15 for entry in entries))
    reported = random.Random(0).sample([entry for entry in entries if entry.held_out], _REPORTED_ENTRIES)
    network, head = Network(model), Head()
    rates = [(network, _RATE), (head, _HEAD_RATE)]
    optimizer = torch.optim.AdamW([{"params": part.parameters()} for part, _ in rates], weight_decay=0)
    parts = {"network": network, "head": head, "optimizer": optimizer}
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        done = state["done"]
        for name, part in parts.items():
            part.load_state_dict(state[name])
    losses, began = [], time.monotonic()
    for step in range(done + 1, steps + 1):
        generator = random.Random(step)
        chosen = generator.choices(entries, cum_weights=weights, k=_ENTRIES_IN_BATCH)
        groups = [draw_group(entry, wordnet, generator) for entry in chosen]
        pairs = zip(groups, cosines_of(network, groups), strict=True)
        loss = sum(loss_of(group, head(cosines)) for group, cosines in pairs)
        loss = loss / sum(len(group.uses) for group in groups)
        for settings, (_, rate) in zip(optimizer.param_groups, rates, strict=True):
            # The rate stays high for the first half, and then falls to nothing.
            settings["lr"] = rate * min(step / _WARM_UP, 1, 2 * (steps + 1 - step) / steps)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        losses.append(loss.item())
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            state = {name: part.state_dict() for name, part in parts.items()}
            torch.save(state | {"done": step}, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
            print(f"{step}: loss {sum(losses) / len(losses):.3f}, {time.monotonic() - began:.0f} s", flush=True)
            losses = []
        if step % _REPORT_STEPS == 0 or step == steps:
            print(f"{step}: {report(network, head, reported, wordnet)}", flush=True)
    return network.updates()
