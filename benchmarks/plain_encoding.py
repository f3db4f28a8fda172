"""python plain_encoding.py MODEL_FOLDER SENTENCES SHARE

Prints how long PyTorch takes to encode the sentences, sorted by length in batches of 32 as Sentence
Transformers has them. Loading is not counted. It reads one batch in SHARE, and is scaled up by the tokens.
"""

import json
import sys
import time
from pathlib import Path

import torch
from transformers import AutoModel, PreTrainedTokenizerFast

folder, sentences, share = sys.argv[1:]
texts = sorted(Path(sentences).read_text("utf-8").split("\n\n"), key=len)
tokenizer = PreTrainedTokenizerFast(tokenizer_file=f"{folder}/tokenizer.json", pad_token="<pad>")
model = AutoModel.from_pretrained(folder).eval()
batches = [
    tokenizer(
        texts[start : start + 32],
        padding=True,
        truncation=True,
        max_length=512,
        return_tensors="pt",
        return_token_type_ids=False,
    )
    for start in range(0, len(texts), 32)
]
seconds = {}
read = batches[int(share) // 2 :: int(share)]
for title, dtype in (("float32", torch.float32), ("bfloat16", torch.bfloat16)):
    model.to(dtype)
    with torch.inference_mode():
        model(**batches[0])
        began = time.perf_counter()
        for batch in read:
            model(**batch)
    tokens, every = (sum(batch.input_ids.numel() for batch in own) for own in (read, batches))
    seconds[title] = (time.perf_counter() - began) * every / tokens
print(json.dumps(seconds))
