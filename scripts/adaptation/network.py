"""A BERT or XLM-R encoder with low-rank updates. Texts are packed, so that no padding is multiplied."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional

from scripts.adaptation.material import Around
from sensemill.encoders.compiling import first_position

RANK = 16
_FROZEN_LAYERS = 2
_UPDATED = (
    "attention.self.query",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
_REACH = 22  # tokens on each side of a use
_SENSE_TOKENS = 40
_TEXTS_IN_ATTENTION = 16


class Network(nn.Module):
    """The update of a matrix is `up[name] @ down[name]`, to be added to it as it is."""

    def __init__(self, folder: Path):
        super().__init__()
        config = json.loads((folder / "config.json").read_text())
        self._layers = config["num_hidden_layers"]
        self._heads = config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        self._first_position = first_position(config)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._opening, self._closing = self._tokenizer.encode("", padding=None).ids
        self._weights = {name: w.bfloat16() for name, w in load_file(folder / "model.safetensors").items()}
        self.down = nn.ParameterDict()
        self.up = nn.ParameterDict()
        for layer in range(_FROZEN_LAYERS, self._layers):
            for part in _UPDATED:
                name = f"encoder.layer.{layer}.{part}"
                outputs, inputs = self._weights[f"{name}.weight"].shape
                self.down[_key(name)] = torch.randn(RANK, inputs) / inputs**0.5
                self.up[_key(name)] = torch.zeros(outputs, RANK)

    def updates(self) -> dict:
        """As an adaptation holds them, each with a row for each rank."""
        downs = {f"{key}.down": matrix for key, matrix in self.down.items()}
        ups = {f"{key}.up": matrix.T for key, matrix in self.up.items()}
        return {key.replace("/", "."): matrix.detach().numpy() for key, matrix in (downs | ups).items()}

    def forward(self, texts: Sequence[Around]) -> torch.Tensor:
        """For each text, the direction of the mean of its word's token vectors."""
        encoded = self._encoded(texts)
        order = sorted(range(len(texts)), key=lambda text: len(encoded[text][0]))
        lengths = torch.tensor([len(encoded[text][0]) for text in order])
        ids = torch.tensor([id for text in order for id in encoded[text][0]])
        in_word = torch.tensor([flag for text in order for flag in encoded[text][1]])
        positions = torch.cat([torch.arange(length) for length in lengths]) + self._first_position
        hidden = self._weights["embeddings.word_embeddings.weight"][ids]
        hidden = hidden + self._weights["embeddings.position_embeddings.weight"][positions]
        hidden = self._normed(
            "embeddings", hidden + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        for layer in range(self._layers):
            # Only the words' own tokens are needed of the last layer.
            kept = in_word if layer == self._layers - 1 else slice(None)
            hidden = self._layer(f"encoder.layer.{layer}", hidden, lengths, kept)
        owners = torch.tensor(order).repeat_interleave(lengths)[in_word]
        sums = torch.zeros(len(texts), hidden.shape[1]).index_add(0, owners, hidden.float())
        return functional.normalize(sums)

    def _encoded(self, texts: Sequence[Around]) -> list[tuple[list[int], list[bool]]]:
        """Each text's token ids, and which of them are its word's."""
        pieces = [piece for text in texts for piece in text]
        batch = self._tokenizer.encode_batch(pieces, add_special_tokens=False, padding=None, truncation=None)
        ids = [encoding.ids for encoding in batch]
        encoded = []
        for before, word, after in zip(ids[::3], ids[1::3], ids[2::3], strict=True):
            after = [*after[: _REACH if before else _SENSE_TOKENS], self._closing]
            before = [self._opening, *before[-_REACH:]]
            flags = [False] * len(before) + [True] * len(word) + [False] * len(after)
            encoded.append((before + word + after, flags))
        return encoded

    def _layer(self, name: str, hidden: torch.Tensor, lengths: torch.Tensor, kept) -> torch.Tensor:
        parts = [self._linear(f"{name}.attention.self.{part}", hidden) for part in ("query", "key", "value")]
        attended = self._attention(torch.stack(parts, dim=1), lengths)[kept]
        hidden = hidden[kept] + self._linear(f"{name}.attention.output.dense", attended)
        hidden = self._normed(f"{name}.attention.output", hidden)
        inner = functional.gelu(self._linear(f"{name}.intermediate.dense", hidden))
        return self._normed(f"{name}.output", hidden + self._linear(f"{name}.output.dense", inner))

    def _attention(self, packed: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """Texts come shortest first, so each group needs little padding."""
        groups = lengths.split(_TEXTS_IN_ATTENTION)
        results = []
        for own, tokens in zip(groups, packed.split([int(own.sum()) for own in groups]), strict=True):
            real = torch.arange(int(own.max())) < own[:, None]
            places = real.flatten().nonzero()[:, 0]
            padded = tokens.new_zeros(real.numel(), *tokens.shape[1:]).index_copy(0, places, tokens)
            heads = padded.view(*real.shape, 3, self._heads, -1).permute(2, 0, 3, 1, 4)
            query, key, value = heads.to(torch.float32, memory_format=torch.contiguous_format)
            # On a CPU, PyTorch's fused attention takes several times as long to differentiate.
            scores = query @ key.mT / query.shape[-1] ** 0.5
            attended = scores.masked_fill(~real[:, None, None], -1e9).softmax(dim=-1) @ value
            attended = attended.bfloat16().transpose(1, 2).reshape(real.numel(), -1)
            results.append(attended.index_select(0, places))
        return torch.cat(results)

    def _linear(self, name: str, inputs: torch.Tensor) -> torch.Tensor:
        outputs = functional.linear(inputs, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])
        if _key(name) not in self.down:
            return outputs
        reduced = functional.linear(inputs, self.down[_key(name)].bfloat16())
        return outputs.addmm_(reduced, self.up[_key(name)].bfloat16().T)

    def _normed(self, name: str, hidden: torch.Tensor) -> torch.Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(hidden, hidden.shape[1:], weight, bias, self._epsilon)


def _key(name: str) -> str:
    """PyTorch allows no dot in a parameter's name."""
    return name.replace(".", "/")
