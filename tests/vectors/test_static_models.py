import functools
import json
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from safetensors.numpy import save_file

from sensemill import load_vectors
from sensemill.errors import InputError, ResourceError
from sensemill.resources.store import Store
from sensemill.vectors import unit

TABLE = np.arange(1, 9, dtype=np.float16).reshape(4, 2)
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {"[UNK]": 0, "bank": 1, "##s": 2, "river": 3},
    },
}


def model(folder, **tensors):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    (folder / "tokenizer_config.json").write_text("{}")
    save_file(tensors, folder / "model.safetensors")
    return folder


def test_a_word_is_the_mean_of_its_tokens_and_an_unknown_one_has_no_vector(tmp_path):
    vectors = load_vectors(model(tmp_path, embeddings=TABLE, positions=np.ones((2, 2), np.float32)))
    assert vectors.embed(["banks", "river_bank", "ёж", ""]).tolist() == [[4, 5], [5, 6], [0, 0], [0, 0]]


def test_model2vec_may_share_and_weight_rows(tmp_path):
    tensors = {"embeddings": TABLE[:2], "mapping": np.array([0, 1, 0, 1]), "weights": np.array([1, 2, 1, 0.5])}
    assert load_vectors(model(tmp_path, **tensors)).embed(["bank", "river"]).tolist() == [[6, 8], [1.5, 2]]


def test_a_broken_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="lacks a vector for some"):
        load_vectors(model(tmp_path, embeddings=TABLE[:3]))
    (tmp_path / "model.safetensors").write_bytes(b"version https://git-lfs")
    with pytest.raises(InputError, match="cannot read this static model"):
        load_vectors(tmp_path)


def test_a_model_is_downloaded_by_its_name_on_the_hub(tmp_path, monkeypatch):
    from huggingface_hub import constants

    model(tmp_path / "someone/static/resolve/main/0_StaticEmbedding", embeddings=TABLE)
    with HTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        store = Store(tmp_path / "home")
        assert load_vectors("hf:someone/static", store=store).embed(["river"]).tolist() == [[7, 8]]
        with pytest.raises(
            ResourceError, match=r"HTTP 404.* a folder with model\.safetensors and tokenizer\.json"
        ):
            load_vectors("hf:someone/missing", store=store)
        server.shutdown()


@pytest.mark.parametrize(("language", "words"), [("en", "money cash river"), ("ru", "врач доктор река")])
def test_the_default_vectors_put_related_words_together(language, words):
    word, related, other = unit(load_vectors(language=language).embed(words.split()))
    assert word @ related > word @ other + 0.1
