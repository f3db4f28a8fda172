"""python -m scripts.adaptation MODEL_FOLDER WORK_FOLDER OUT [--steps N | --updates FILE] [--threads N]

Needs PyTorch, and SemCor and the treebanks in the folder `training` of the benchmarks' data. Run it again to go
on from what it has kept in WORK_FOLDER. --updates skips the first stage, and takes an adaptation's updates.
"""

import argparse
import json
from pathlib import Path

import torch

from benchmarks.inputs import DATA
from scripts.adaptation import heads, updates
from scripts.adaptation.features import Features, features_of
from scripts.adaptation.held_out import calibrated
from scripts.adaptation.tasks import Tasks, read_tasks
from sensemill import load_lexicon
from sensemill.arrays import Array
from sensemill.encoders.adaptation import Adaptation
from sensemill.resources.sources import file_digest

_CREDIT = (
    "Fitted to SemCor 3.0 and WordNet 3.0 (Princeton University, WordNet licence), and to the Universal "
    "Dependencies treebanks EWT, GSD and Talbanken (CC BY-SA 4.0) and MarkIT (CC BY 4.0)"
)


def fitted_heads(features: Features, last: Array, tasks: Tasks) -> dict:
    """`last` has the words' vectors at the last layer, which their `features` stop short of."""
    words = tasks.words
    of_uses, of_senses = map(heads.Standardised.of, features)
    arrays = {"uses.centre": of_uses.centre.numpy(), "senses.centre": of_senses.centre.numpy()}
    arrays |= heads.distil(of_uses, last, features.senses, words)
    arrays["senses.distilled.bias"] = arrays["senses.centre"] @ arrays["senses.distilled"]
    return arrays | heads.fit_senses(of_uses, of_senses, tasks) | heads.fit_classes(of_uses, words)


def stored(adaptation: Adaptation, path: Path) -> Adaptation:
    """With its numbers rounded as its file has them."""
    adaptation.write(path)
    return Adaptation.read(path)


def main(model: Path, work: Path, out: Path, steps: int, earlier: Path | None) -> None:
    work.mkdir(parents=True, exist_ok=True)
    wordnet = load_lexicon("wordnet")
    training = DATA / "training"
    if earlier:
        arrays = {
            name: own for name, own in Adaptation.read(earlier).arrays.items() if name.startswith("encoder.")
        }
    else:
        arrays = updates.train(training / "semcor.jsonl.xz", model, wordnet, work / "checkpoint", steps)
    layers = json.loads((model / "config.json").read_bytes())["num_hidden_layers"]
    middle, early, last = layers - 4, layers - 2, layers
    meta = {
        "base": file_digest(model / "model.safetensors"),
        "taps": {"uses": [middle, early], "senses": [middle, last]},
        "credit": _CREDIT,
    }
    first_stage = stored(Adaptation(arrays, meta), work / "updates.safetensors")
    tasks = read_tasks(training, wordnet)
    every = features_of(tasks, model, first_stage, [middle, early, last], work)
    features = Features(every.uses[:, :2], every.senses[:, ::2])
    arrays = first_stage.arrays | fitted_heads(features, every.uses[:, 2, 0], tasks)
    arrays = stored(Adaptation(arrays, meta), work / "heads.safetensors").arrays
    Adaptation(arrays, meta | calibrated(arrays, features, tasks)).write(out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("model", "work", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--steps", type=int, default=1600)
    parser.add_argument("--updates", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    main(arguments.model, arguments.work, arguments.out, arguments.steps, arguments.updates)
