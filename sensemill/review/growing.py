"""Makes a lexicon with the senses that reviewers accepted."""

from collections.abc import Sequence

from sensemill.inputs.lexicons import load_lexicon
from sensemill.language.spelling import plain
from sensemill.lexicons import Lexicon, Relation, compiling, merging
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.lexicon import COMPILER, LEXICON
from sensemill.progress import counted
from sensemill.records import Word, examples_in
from sensemill.resources.resource import Builder
from sensemill.resources.store import Store
from sensemill.review.verdicts import Verdict


def id_of(sense: Verdict) -> str:
    """It stays the same when the gloss is edited."""
    return f"{'_'.join(sense.entry[0].split())}.new.{sense.subject[:6]}"


def is_in(lexicon: Lexicon, sense: Verdict) -> bool:
    """Whether the lexicon has it as it is worded now, perhaps because a person has added it."""
    synsets = lexicon.senses.take(lexicon.find([Word(sense.entry[0])]).entries.values).values
    return (
        sense.gloss in lexicon.glosses.take(synsets) if sense.gloss else lexicon.has_senses([id_of(sense)])[0]
    )


def _base(lexicon: Lexicon, store: Store) -> Lexicon:
    """The lexicon before any sense was added, if that is still here."""
    id = lexicon.meta.get("base", "")
    return load_lexicon(id, store=store) if id in store else lexicon


def grown(lexicon: Lexicon, senses: Sequence[Verdict], store: Store) -> Lexicon:
    """It starts again from the base, so that a sense which was taken back or reworded does not stay."""
    base = _base(lexicon, store)
    if not (new := [sense for sense in senses if not is_in(base, sense)]):
        return base

    def write(builder: Builder) -> None:
        draft = merging.merged([base])
        synsets = {synset.name or id: id for id, synset in draft.synsets.items()}
        for sense in new:
            _add(draft, sense, synsets.get(sense.descriptor))
        compiling.write(draft, builder)
        title = f"{base.meta['title']} + {counted(len(new), 'new sense')}"
        builder.meta.update(title=title, base=base.resource.id, naming=base.naming)
        builder.meta.update({name: base.meta[name] for name in ("specifier",) if name in base.meta})

    recipe = ["grown", COMPILER, base.resource.id, [(id_of(own), *own.entry, own.examples) for own in new]]
    return load_lexicon(store.build(LEXICON, recipe, write), store=store)


def _add(draft: Draft, sense: Verdict, hypernym: str | None) -> None:
    id = id_of(sense)
    word = plain(sense.entry[0])
    # In a dictionary with no parts of speech, it joins the word's one entry.
    draft.sense(word, "" if (word, "") in draft.entries else sense.pos, id)
    draft.synsets[id].gloss = sense.gloss
    draft.synsets[id].examples = tuple(" ".join(use.text.split()) for use in examples_in(sense.examples))
    if hypernym:
        draft.relate(id, hypernym, Relation.HYPERNYM)
