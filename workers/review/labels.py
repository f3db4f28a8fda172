"""Labelled uses: drawing a sample to judge, and finding a run's."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from db import verdicts
from db.database import Database
from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files.readers import checked_word
from sensemill.inputs.choice import Named
from sensemill.inputs.opened import Inputs
from sensemill.records import Use
from sensemill.resources.store import Store
from sensemill.review.verdicts import found_unlisted
from sensemill.runs import Request
from workers.review.index import RunIndex


def draw(request: Request, store: Store, words: Sequence[str], size: int, seed: int) -> list[Use]:
    """Up to `size` different sentences for each word, drawn at random from the corpora."""
    lemmas = list(dict.fromkeys(checked_word(word).word for word in words))
    if not lemmas or size < 1 or seed < 0:
        raise InputError("a sample needs a word, a size from 1 and a seed from 0")
    if len(lemmas) * size > limits.SAMPLED_USES:
        raise LimitError(f"a sample may have at most {limits.SAMPLED_USES:,} uses")
    named = Named.in_request(request, store)
    choice = named.choice(named.language)
    if choice.all("model"):
        corpora = choice.corpora_for(choice.model())
    else:
        corpora = Inputs(choice.language, choice.own_text(choice.lexicon()), store).corpora
    if not corpora:
        raise InputError("name a corpus to draw from, or a model whose own corpus is here")
    random = np.random.default_rng(seed)
    uses = []
    for lemma in lemmas:
        found = [corpus.sample(corpus.find([lemma]), len(corpus)).values for corpus in corpora]
        owners = np.repeat(np.arange(len(found)), list(map(len, found)))
        positions = np.concatenate(found)
        if not len(positions):
            raise InputError(f"the corpus has no uses of {lemma!r}; give each word in its base form")
        # Twice as many, since a corpus repeats some sentences.
        drawn = random.choice(len(positions), min(2 * size, len(positions)), replace=False).tolist()
        sentences = (corpora[owners[place]].sentences(positions[place : place + 1])[0] for place in drawn)
        uses += list(dict.fromkeys(use._replace(word=lemma, language=choice.language) for use in sentences))[
            :size
        ]
    # A run of one word's uses would let each answer suggest the next.
    return [uses[place] for place in random.permutation(len(uses)).tolist()]


def judged_items(database: Database, index: RunIndex, outdated: Sequence[int] = ()) -> dict[int, bool | None]:
    """Whether most reviewers found each judged use unlisted; None if it is unclear or they are divided."""
    with database.read() as connection:
        given = verdicts.answers(connection, "use", outdated)
    items, places = index.about("".join([subject for subject, _ in given]))
    votes = defaultdict(list)
    for item, place in zip(items.tolist(), places.tolist(), strict=True):
        votes[item].append(given[place][1])
    return {item: found_unlisted(answers) for item, answers in sorted(votes.items())}
