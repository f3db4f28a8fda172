"""The paper's method for one word at a time, as the paper describes it. The array version must agree."""

import numpy as np


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def filtered(rows, low, high):
    if len(rows) < 2:
        return rows
    directions = unit(np.array(rows))
    means = ((directions @ directions.T).sum(axis=1) - 1) / (len(rows) - 1)
    return [row for row, mean in zip(rows, means, strict=True) if low <= min(mean, 1) <= high]


def cascade(
    word, senses, bag, vector, *, min_similarity=0.35, max_similarity=1, margin=0.02, keep_target=False
):
    """The cosine of each sense that has one. `bag(sense, stage)` gives words; `vector(word)` may be None."""
    target, kept, scores = vector(word), {sense: [] for sense in senses}, {}
    if target is None:
        return scores
    for stage in range(4):
        for sense in senses:
            words = [other for other in bag(sense, stage) if keep_target or other.lower() != word.lower()]
            rows = [row for row in map(vector, words) if row is not None]
            kept[sense] += filtered(rows, min_similarity, max_similarity)
            if kept[sense]:
                scores[sense] = float(unit(np.mean(kept[sense], axis=0)) @ unit(target))
        best = sorted(scores.values(), reverse=True)
        if len(best) > 1 and best[0] - best[1] > margin:
            break
    return scores
