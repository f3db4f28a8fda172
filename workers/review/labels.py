"""Labelled uses: drawing a sample to judge, importing labels, and finding a run's."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from db import verdicts
from db.database import Database
from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.lexicons import load_lexicon
from sensemill.resources.store import Store
from sensemill.review.verdicts import CONFLICT, UNCLEAR, UNLISTED, Verdict, consensus
from sensemill.runs import Request, Run
from sensemill.tables.inputs import checked_word
from sensemill.tables.records import Label, Use
from workers.choices import Choice, default_language
from workers.review.effects import naming_in
from workers.review.index import Index
from workers.review.subjects import subject_of


def draw(request: Request, store: Store, words: Sequence[str], size: int, seed: int) -> list[Use]:
    """Up to `size` different sentences for each word, drawn at random from the corpora."""
    from sensemill.adagram import load_model
    from sensemill.linking.api import corpora_for

    lemmas = list(dict.fromkeys(checked_word(word).word for word in words))
    if not lemmas or size < 1 or seed < 0:
        raise InputError("a sample needs a word, a size from 1 and a seed from 0")
    if len(lemmas) * size > limits.SAMPLED_USES:
        raise LimitError(f"a sample may have at most {limits.SAMPLED_USES:,} uses")
    choice = Choice(request, default_language(request, store), store)
    model = load_model(choice.required("model"), language=choice.language, store=store)
    corpora = corpora_for(model, choice.all("corpus") or None, store)
    if not corpora:
        raise InputError("the model's own corpus is not here; name a corpus to draw from")
    random, uses = np.random.default_rng(seed), []
    for lemma in lemmas:
        found = [corpus.sample(corpus.find([lemma]), len(corpus)).values for corpus in corpora]
        owners, positions = np.repeat(np.arange(len(found)), list(map(len, found))), np.concatenate(found)
        if not len(positions):
            raise InputError(f"the corpus has no uses of {lemma!r}; give each word in its base form")
        # Twice as many, since a corpus repeats some sentences.
        drawn = random.choice(len(positions), min(2 * size, len(positions)), replace=False).tolist()
        sentences = (corpora[owners[place]].sentences(positions[place : place + 1])[0] for place in drawn)
        uses += list(dict.fromkeys(use._replace(word=lemma, language=choice.language) for use in sentences))[
            :size
        ]
    return uses


def as_verdicts(labels: Sequence[Label], request: Request, store: Store, reviewer: str) -> list[Verdict]:
    by_language, default = defaultdict(list), ""
    for label in labels:
        if not label.use.text.strip():
            raise InputError(
                f"a label of {label.use.word!r} has no text; the table needs word, text and senses"
            )
        if not label.use.language:
            default = default or default_language(request, store)
        by_language[label.use.language or default].append(label)
    found = []
    for language, own in by_language.items():
        lexicon = load_lexicon(Choice(request, language, store).all("lexicon"), language=language, store=store)
        ids = sorted({sense for label in own for sense in label.senses if sense.casefold() != UNCLEAR})
        if missing := [id for id, synset in zip(ids, lexicon.id_index.find(ids), strict=True) if synset < 0]:
            raise InputError(
                f"{lexicon.meta['title']} has no sense {missing[0][:80]!r}; choose the labels' lexicon"
            )
        same = {"naming": naming_in(lexicon), "lexicon": lexicon.resource.id}
        for (word, text, pos, _, start, end), senses in own:
            answer = UNCLEAR if UNCLEAR in map(str.casefold, senses) else " ".join(sorted(senses)) or UNLISTED
            subject = subject_of("use", same["naming"], "", language, word, text, start)
            verdict = Verdict("use", language, word, answer, reviewer, pos=pos, text=text, start=start, end=end)
            found.append(verdict._replace(subject=subject, naming=same["naming"], lexicon=same["lexicon"]))
    return found


def judged_items(database: Database, index: Index) -> dict[int, bool | None]:
    """Whether most reviewers found each judged use unlisted; None if it is unclear or they are divided."""
    with database.read() as connection:
        given = verdicts.answers(connection, "use")
    items, places = index.about("".join([subject for subject, _ in given]))
    votes = defaultdict(list)
    for item, place in zip(items.tolist(), places.tolist(), strict=True):
        answer = given[place][1]
        votes[item].append(answer if answer in (UNLISTED, UNCLEAR) else "listed")
    settled = {item: consensus(answers) for item, answers in sorted(votes.items())}
    return {
        item: None if answer in (UNCLEAR, CONFLICT) else answer == UNLISTED for item, answer in settled.items()
    }


def judged_uses(database: Database, run: Run) -> dict[int, bool | None]:
    """`judged_items` of a score run, by the position of each use."""
    index = Index(database, run, run.total)
    return {int(index.jobs[item]): label for item, label in judged_items(database, index).items()}
