"""A tiny random BERT in a folder, beside the same model in plain NumPy."""

import json
import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from sensemill import InputError, Store, load_encoder
from sensemill.encoders.adaptation import FILE, SHIPPED, Adaptation
from sensemill.encoders.descriptions import Description
from sensemill.encoders.encoder import Marked
from sensemill.encoders.pieces import Passage
from sensemill.encoders.transformer import Transformer
from sensemill.resources.cleaning import Needed, clean
from sensemill.resources.sources import file_digest

WIDTH, HEADS, LAYERS = 64, 4, 2
TOKENS = [
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "?",
    ":",
    *string.ascii_lowercase,
    *(f"##{c}" for c in string.ascii_lowercase),
]
SHAPES = {f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")} | {
    "attention.output.dense": (WIDTH, WIDTH),
    "intermediate.dense": (4 * WIDTH, WIDTH),
    "output.dense": (WIDTH, 4 * WIDTH),
}
GENERATOR = np.random.default_rng(0)


def normal(*shape, scale=1.0):
    return GENERATOR.normal(0, scale, shape).astype(np.float32)


def random_weights():
    weights = {
        f"embeddings.{name}_embeddings.weight": normal(rows, WIDTH)
        for name, rows in (("word", len(TOKENS)), ("position", 512), ("token_type", 2))
    }
    norms = ["embeddings"]
    for layer in range(LAYERS):
        norms += [f"encoder.layer.{layer}.attention.output", f"encoder.layer.{layer}.output"]
        for name, shape in SHAPES.items():
            weights[f"encoder.layer.{layer}.{name}.weight"] = normal(*shape, scale=shape[1] ** -0.5)
            weights[f"encoder.layer.{layer}.{name}.bias"] = normal(shape[0], scale=0.2)
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = 1 + normal(WIDTH, scale=0.2)
        weights[f"{name}.LayerNorm.bias"] = normal(WIDTH, scale=0.2)
    return weights


WEIGHTS = random_weights()
UPDATE = {
    "encoder.layer.1.output.dense.up": normal(2, WIDTH, scale=0.3),
    "encoder.layer.1.output.dense.down": normal(2, 4 * WIDTH, scale=0.3),
}


def plain_tokens(ids):
    def linear(name, rows):
        matrix = WEIGHTS[f"{name}.weight"]
        if f"{name}.up" in UPDATE:
            matrix = matrix + UPDATE[f"{name}.up"].T @ UPDATE[f"{name}.down"]
        return rows @ matrix.T + WEIGHTS[f"{name}.bias"]

    def normed(name, rows):
        rows = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
        return rows * WEIGHTS[f"{name}.LayerNorm.weight"] + WEIGHTS[f"{name}.LayerNorm.bias"]

    tables = [WEIGHTS[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")]
    rows = normed("embeddings", tables[0][ids] + tables[1][: len(ids)] + tables[2][0])
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        query, key, value = (
            linear(f"{layer}.attention.self.{part}", rows).reshape(len(ids), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attended = softmax(query @ key.swapaxes(1, 2) / (WIDTH / HEADS) ** 0.5, axis=-1) @ value
        mixed = linear(f"{layer}.attention.output.dense", attended.swapaxes(0, 1).reshape(len(ids), -1))
        rows = normed(f"{layer}.attention.output", rows + mixed)
        wide = linear(f"{layer}.intermediate.dense", rows)
        rows = normed(
            f"{layer}.output", rows + linear(f"{layer}.output.dense", wide * (1 + erf(wide / 2**0.5)) / 2)
        )
    return rows


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    save_file(WEIGHTS, folder / "model.safetensors")
    config = {"model_type": "bert", "vocab_size": len(TOKENS), "hidden_size": WIDTH, "layer_norm_eps": 1e-12}
    config |= {"num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    (folder / "config.json").write_text(json.dumps(config))
    vocabulary = {token: id for id, token in enumerate(TOKENS)}
    pieces = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 2], "cls": ["[CLS]", 1]},
        "model": {"type": "WordPiece", "vocab": vocabulary, **pieces},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    arrays = {"classes.head": normal(2 * WIDTH, 6), "classes.bias": normal(6), **UPDATE}
    arrays |= {"offsets.keys": np.array([0]), "offsets.vectors": normal(1, 4)}
    for side in ("uses", "senses"):
        arrays[f"{side}.centre"] = normal(2 * WIDTH)
        for part in ("distilled", "fitted"):
            arrays |= {f"{side}.{part}": normal(2 * WIDTH, 8), f"{side}.{part}.bias": normal(8)}
    meta = {"taps": {"uses": [1], "senses": [2]}, "scales": [5, 5], "threshold": 1}
    Adaptation(arrays, meta | {"base": file_digest(folder / "model.safetensors")}).write(folder / FILE)
    return folder


@pytest.fixture(scope="module")
def encoder(folder, store):
    return load_encoder(folder, store=store)


IDS = st.lists(st.integers(0, len(TOKENS) - 1), min_size=2, max_size=130)


@given(st.lists(IDS, min_size=1, max_size=12))
def test_int8_is_near_the_plain_model_and_never_depends_on_the_batch(encoder, texts):
    transformer = Transformer(encoder.resource, [LAYERS])
    passages = [Passage(ids, [(1, 2)]) for ids in texts]
    together = transformer.features(passages)
    assert np.array_equal(together, np.concatenate([transformer.features([own]) for own in passages]))
    plain = np.array([[*rows[1], *rows.mean(axis=0)] for rows in map(plain_tokens, texts)])
    assert np.linalg.norm(together - plain) < 0.04 * np.linalg.norm(plain)


@given(st.text(min_size=1, max_size=40), st.integers(1, 30), st.data())
def test_any_word_of_any_text_has_one_vector_whatever_else_is_asked(encoder, piece, repeats, data):
    text = f"{piece} " * repeats
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    words = [Marked(text, *span) for span in data.draw(st.lists(edges, min_size=1, max_size=5))]
    together = encoder.words(words).vectors
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)
    assert together == pytest.approx(
        np.concatenate([encoder.words([word]).vectors for word in words]), abs=1e-5
    )


def test_senses_are_encoded_once_and_kept_as_long_as_their_encoder(folder, tmp_path, monkeypatch):
    store = Store(tmp_path)
    senses = [Description("crane", "a bird"), Description("crane", "a machine"), Description("crane", "a bird")]
    first = load_encoder(folder, store=store).senses(senses)
    assert np.array_equal(first[0], first[2]) and not np.array_equal(first[0], first[1])
    monkeypatch.setattr(Transformer, "features", lambda *_: pytest.fail("encoded again"))
    clean(store, Needed())
    again = load_encoder(folder, store=store)
    assert np.array_equal(again.senses(senses), first)
    store.delete(again.resource.id)
    clean(store, Needed())
    assert list((tmp_path / "senses").iterdir()) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", None, "an encoder is a folder with"),
        ("config.json", "{}", "cannot read this encoder"),
        ("tokenizer.json", "[]", "cannot read this encoder"),
        (FILE, "text", "cannot read this encoder"),
        (FILE, None, "not the weights that the adaptation was fitted to"),
    ],
)
def test_a_folder_that_cannot_serve_says_why(folder, store, tmp_path, name, content, message):
    for path in folder.iterdir():
        if path.name != name:
            (tmp_path / path.name).write_bytes(path.read_bytes())
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        load_encoder(tmp_path, store=store)


def test_all_weights_that_ship_stay_under_8_mb():
    shipped = [SHIPPED, *SHIPPED.parent.parent.rglob("*.json")]
    assert sum(path.stat().st_size for path in shipped) < 8_000_000
