"""Training's speed, memory and fit, with gensim's hierarchical-softmax skip-gram beside it.

python -m benchmarks.train [SECTION ...]
"""

import argparse
import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.inputs import DATA
from sensemill import Store, load_corpus, load_model, train
from sensemill.adagram.presets import Plan
from sensemill.arrays import Ragged
from sensemill.files.streams import open_bytes

PAPER = Plan()
ROUNDS = 3


def held_out_log_likelihood(model, corpus):
    """The mean over pairs of centre and context word of log Σ E[π] p(context | centre, prototype)."""
    tokens = model.ids_of(corpus)[corpus.tokens]
    tokens = tokens[tokens >= 0]
    pairs = np.concatenate([[tokens[gap:], tokens[:-gap]] for gap in range(1, model.window + 1)], axis=1)
    centres, contexts = np.concatenate([pairs, pairs[::-1]], axis=1)
    likelihoods = np.exp(model.log_likelihoods(centres, contexts[:, None]))
    return np.log((model.priors[centres] * likelihoods).sum(axis=1)).mean()


def timed(function, *arguments, **options):
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def run_command(home, *arguments):
    """Run `sensemill` in a process of its own. Gives its seconds and its peak memory in MB."""
    command = [sys.executable, "-m", "cli", *map(str, arguments)]
    # A process inherits its parent's peak, so a small parent starts it and reports.
    reporter = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    environment = {**os.environ, "SENSEMILL_HOME": str(home)}
    done, seconds = timed(
        subprocess.run,
        [sys.executable, "-c", reporter, *command],
        env=environment,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stderr)
    return seconds, int(done.stdout) / (1e6 if sys.platform == "darwin" else 1e3)


def gensim_seconds(path, threads):
    """The training call alone, in gensim's fastest mode, which reads the file without the GIL."""
    from gensim.models import Word2Vec

    model = Word2Vec(
        sg=1,
        hs=1,
        negative=0,
        sample=0,
        shrink_windows=False,
        vector_size=PAPER.dim,
        window=PAPER.window,
        min_count=PAPER.min_freq,
        workers=threads,
    )
    model.build_vocab(corpus_file=str(path))
    return timed(model.train, corpus_file=str(path), total_words=model.corpus_total_words, epochs=1)[1]


def english(data):
    return [data / "corpora" / f"en-{name}.txt.xz" for name in ("wikipedia", "oanc")]


def gcide(data, store, part="train"):
    return load_corpus(data / f"corpora/gcide-{part}.txt.xz", tokenized=True, store=store)


def speed(data, store):
    """Tokens a second with --preset paper --tokenized: the best of a few alternating rounds."""
    with open_bytes(english(data)[0]) as file:
        wikipedia = file.read(25_000_000).split()[:-1]
    with open_bytes(data / "corpora/gcide-train.txt.xz") as file:
        dictionary = file.read().split()
    for name, words, rounds in [("gcide", dictionary, ROUNDS), ("Wikipedia", wikipedia, 1)]:
        path = store.home / name  # gensim needs lines of at most 10,000 words
        path.write_bytes(b"\n".join(b" ".join(words[i : i + 5000]) for i in range(0, len(words), 5000)))
        corpus = load_corpus(path, tokenized=True, store=store)
        for threads in (1, 2):
            ours, theirs = [], []
            for _ in range(rounds):
                model, seconds = timed(train, corpus, preset="paper", threads=threads, store=store)
                ours.append(model.frequencies.sum() / seconds)
                theirs.append(model.frequencies.sum() / gensim_seconds(path, threads))
            print(
                f"{name}, {model.frequencies.sum():,} tokens, {threads} thread(s): {max(ours):,.0f} tokens/s, "
                f"gensim {max(theirs):,.0f}: {max(ours) / max(theirs):.1f}x (target 2x)"
            )


def fit(data, store):
    """Held-out likelihood, and agreement with the posteriors that AdaGram.jl printed."""
    julia, held_out = (
        load_model(data / "models/gcide-julia.model.gz", store=store),
        gcide(data, store, "heldout"),
    )
    print(f"held-out log-likelihood, AdaGram.jl: {held_out_log_likelihood(julia, held_out):.4f}")
    for threads in (1, 2):
        model = train(gcide(data, store), preset="paper", threads=threads, store=store)
        print(f"  ours, {threads} thread(s): {held_out_log_likelihood(model, held_out):.4f} (target -6.205)")
    print(f"largest error in Julia's posteriors: {posterior_errors(julia, data).max():.1e} (target 1e-5)")


def posterior_errors(julia, data):
    rows = [line.split("\t") for line in (data / "models/gcide-julia-posteriors.tsv").read_text().splitlines()]
    ids = [julia.find(words.split()) for words, _ in rows]
    posteriors = julia.posteriors(np.array([row[0] for row in ids]), Ragged.of([row[1:] for row in ids]))
    return np.abs(posteriors - np.array([row[1].split() for row in rows], float)).max(axis=1)


def encoding(data, store):
    """From compressed raw text to a stored corpus, with the lemmatiser's start-up."""
    from sensemill import load_lexicon

    saldo = load_lexicon(data / "lexicons/saldo.xml.gz", store=store)
    for name, paths, options in [
        ("English", english(data), {"language": "en"}),
        ("Swedish with SALDO", sorted(data.glob("corpora/sv-*")), {"lexicon": saldo}),
    ]:
        corpus, seconds = timed(load_corpus, paths, store=store, **options)
        rate = len(corpus) / seconds
        print(f"{name}: {len(corpus):,} words in {seconds:.1f} s, {rate:,.0f} a second (target 1,000,000)")


def memory(data, store):
    """The whole command's peak on one and on ten copies, with --min-freq raised to keep the vocabulary."""
    peaks = []
    for copies in (1, 10):
        paths, name = [data / "corpora/gcide-train.txt.xz"] * copies, f"copies-{copies}"
        flags = ["--lang", "en", "--preset", "paper", "--tokenized", "--min-freq", PAPER.min_freq * copies]
        peaks.append(run_command(store.home / name, "train", *paths, "--name", name, *flags)[1])
        words = len(load_model(name, store=Store(store.home / name)).words)
        print(f"{copies} x gcide, a vocabulary of {words:,}: {peaks[-1]:.0f} MB")
    print(f"ten copies take {peaks[1] / peaks[0] - 1:+.0%} (target +20%)")


def whole_command(data, store, name, *flags):
    home = store.home / name
    seconds, peak = run_command(
        home, "train", *english(data), "--lang", "en", "--name", name, "--threads", 2, *flags
    )
    model = load_model(name, store=Store(home))
    meta = model.resource.meta
    # The command writes the corpus's last file just before the training call, which ends with the model's.
    corpus = Store(home).open(model.corpus_id)
    call = model.resource.files[-1].stat().st_mtime - corpus.files[-1].stat().st_mtime
    epochs = meta["options"]["epochs"]
    print(
        f"{meta['tokens']:,} tokens, 2 threads: the command {seconds:.0f} s and {peak:.0f} MB; "
        f"the training call {call:.0f} s for {epochs} epoch(s), "
        f"{meta['tokens'] * epochs / call:,.0f} corpus tokens/s; "
        f"{meta['split_words']:,} of {meta['words']:,} words split, {meta['prototypes']:,} prototypes"
    )


def paper(data, store):
    """The command on the English corpus with --preset paper --tokenized."""
    whole_command(data, store, "paper", "--preset", "paper", "--tokenized")


def default(data, store):
    """The command on the English corpus with default settings (target 180 s)."""
    whole_command(data, store, "default")


SECTIONS = {section.__name__: section for section in [speed, fit, encoding, memory, paper, default]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    sys.stdout.reconfigure(line_buffering=True)
    with TemporaryDirectory() as home:
        store = Store(home)
        train(gcide(DATA, store, "heldout"), store=store)  # compiles the kernel, once for a machine
        for name in arguments.sections or SECTIONS:
            print(f"\n{name}: {SECTIONS[name].__doc__}")
            SECTIONS[name](DATA.resolve(), store)


if __name__ == "__main__":
    main()
