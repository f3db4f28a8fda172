"""Regenerates the usual-sense tables in docs/accuracy.md.

    python -m benchmarks.accuracy

It uses the models named en and sv, and trains any that the store lacks with the defaults.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np
import wordfreq

from benchmarks import forms, inputs
from sensemill import load_corpus, load_encoder, load_vectors
from sensemill.evaluation.usual import report, words_of
from sensemill.files.readers import read_labels
from sensemill.mfs.job import MfsOptions
from sensemill.mfs.ranker import Ranker
from sensemill.records import Word

PAGE = Path(__file__).parent.parent / "docs" / "accuracy.md"
SEMEVAL = [f"{language}-semeval2013" for language in ("de", "es", "fr", "it")]
LANGUAGES = ("en", "de", "es", "fr", "it", "ru", "sv")
COMMON_WORDS = 5000

lexicon_of = cache(inputs.lexicon)


def replace_section(name, lines):
    begin, end = f"<!-- {name}:begin -->", f"<!-- {name}:end -->"
    shown = []
    for line in lines:
        print(line, flush=True)
        shown.append(line)
    table = "\n".join([begin, *shown, end])
    page, found = re.subn(f"{begin}.*{end}", lambda _: table, PAGE.read_text(), flags=re.DOTALL)
    if not found:
        raise SystemExit(f"{PAGE} lacks the markers {begin} and {end}")
    PAGE.write_text(page)


def answers(language, words, *, with_corpus=False, **options):
    """On a corpus, `best` has only the encoder, and `paper` only a model."""
    model = inputs.model(language) if with_corpus and options.get("method") == "paper" else None
    ranker = Ranker(
        lexicon_of(language),
        load_vectors(language=language),
        MfsOptions(all_senses=True, **options),
        model=model,
        corpora=[load_corpus(inputs.model(language).corpus_id)] if with_corpus else [],
        encoder=load_encoder() if with_corpus and not model else None,
    )
    return dict(zip(words, ranker.answer(words), strict=True))


def by_counts(lexicon, listed):
    """The baseline: shares of the tag counts, or of the English synset's. Without counts, the first sense."""
    english = lexicon.english or lexicon
    _, once = np.unique(english.senses.values.astype(np.int64) << 32 | english.sense_terms, return_index=True)
    by_synset = np.bincount(english.senses.values[once], english.counts[once], len(lexicon.ids))
    baseline = {}
    for word, rows in listed.items():
        if rows[0].status == "ok":
            entry = lexicon.find([Word(rows[0].lemma, rows[0].pos)]).entries.values[0]
            rows = sorted(rows[: rows[0].senses], key=lambda row: row.listed)
            own = lexicon.counts[slice(*lexicon.senses.starts[entry : entry + 2])]
            counts = by_synset[lexicon.senses[entry]] if lexicon.english else own
            shares = counts / counts.sum() if counts.any() else np.arange(len(rows)) == 0
            ranked = enumerate(np.argsort(-counts, kind="stable"), 1)
            baseline[word] = [rows[n]._replace(rank=rank, probability=float(shares[n])) for rank, n in ranked]
    return baseline


@cache
def figures(name, with_corpus=False):
    """By metric and column."""
    language, labels = name[:2], read_labels(inputs.DATA / "gold" / f"{name}.tsv")
    words = words_of(labels)
    best = answers(language, words, with_corpus=with_corpus)
    columns = {
        "counts": by_counts(lexicon_of(language), best),
        "paper": answers(language, words, with_corpus=with_corpus, method="paper"),
        "blind": answers(language, words, with_corpus=with_corpus, blind=True),
        "best": best,
    }
    reports = (report(labels, given, column, listed=best) for column, given in columns.items())
    return {(figure.metric, figure.method): figure for rows in reports for figure in rows}


def line(name, metric, with_corpus=False):
    scale, digits = (100, 1) if metric == "accuracy" else (1, 3)
    found, cells = figures(name, with_corpus), []
    for column in ("chance", "counts", "paper", "blind", "best"):
        value, low, high = (f"{scale * number:.{digits}f}" for number in found[metric, column][2:5])
        cells.append(value if column == "chance" else f"{value} ({low}–{high})")
    title = f"`{name}`, {'JSD' if metric == 'jsd' else metric}{', with a corpus' * with_corpus}"
    return f"| {title} | {' | '.join(cells)} |"


def usual_sense():
    yield "| set, metric | chance | tag counts, else first sense | `paper` | `best --blind` | `best` |"
    yield "|---|---|---|---|---|---|"
    yield line("en-raganato-all", "accuracy")
    for name, metric in (("en-lexsemtm", "jsd"), ("sv-swewic", "accuracy")):
        yield from (line(name, metric, with_corpus) for with_corpus in (False, True))
    yield from (line(name, "accuracy") for name in SEMEVAL)
    columns = ("chance", "counts", "paper", "blind", "best")
    means = (
        np.mean([figures(name, False)["accuracy", column].value for name in SEMEVAL]) for column in columns
    )
    yield f"| mean of these four | {' | '.join(f'{100 * mean:.1f}' for mean in means)} |"


def coverage():
    yield "| language | entries | common words | with `paper` | uses answered | label listed | calibration |"
    yield "|---|---|---|---|---|---|---|"
    sets = {name[:2]: name for name in ["en-raganato-all", *SEMEVAL, "sv-swewic"]}
    for language in LANGUAGES:
        words = list(map(Word, wordfreq.top_n_list(language, COMMON_WORDS)))
        cells = [language, f"{len(lexicon_of(language).senses):,}"]
        for method in ("best", "paper"):
            rows = answers(language, words, method=method).values()
            cells.append(f"{np.mean([any(row.status == 'ok' for row in own) for own in rows]):.0%}")
        if language in sets:
            found = figures(sets[language], False)
            cells += [f"{found[key].value:.1%}" for key in (("coverage", "best"), ("ceiling", "lexicon"))]
            cells.append("{:.3f} ({:.3f}–{:.3f})".format(*found["calibration", "best"][2:5]))
        else:
            cells += ["no labels", "", ""]
        yield f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    replace_section("usual-sense", usual_sense())
    replace_section("forms", forms.lines())
    replace_section("coverage", coverage())
