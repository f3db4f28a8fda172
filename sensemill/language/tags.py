"""Parts of speech and language codes, read in any usual spelling."""

from functools import lru_cache

from sensemill.errors import InputError


def _by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling: tag for tag, listed in spellings.items() for spelling in [tag, *listed.split()]}


# WordNet, Universal Dependencies, Penn, SUC, SALDO and dictionary spellings.
POS_SPELLINGS = _by_spelling(
    {
        "n": "noun nouns nn nns nnp nnps nnm propn subst substantiv substantive sustantivo sostantivo nom сущ",
        "v": "verb verbs vb vbd vbg vbn vbp vbz vbm verbo verbe глагол",
        "a": "s adj adjective adjectives jj jjr jjs av avm adjektiv adjetivo aggettivo adjectif прил",
        "r": "adv adverb adverbs rb rbr rbs ab abm adverbio avverbio adverbe нареч",
    }
)

_LANGUAGE_NAMES = _by_spelling(
    {
        "de": "german deutsch",
        "en": "english",
        "es": "spanish español",
        "fr": "french français",
        "it": "italian italiano",
        "ru": "russian русский",
        "sv": "swedish svenska",
    }
)


@lru_cache(1024)
def read_pos(text: str) -> str:
    """`n`, `v`, `a` or `r`; any other class keeps its own tag, in lower case. Empty means any."""
    tag = text.strip().rstrip(".").casefold()
    return POS_SPELLINGS.get(tag, tag)


@lru_cache(1024)
def read_language(text: str) -> str:
    """The shortest ISO 639 code: `EN`, `eng`, `en-GB` and `English` are all `en`. Empty stays empty."""
    name = text.strip().casefold()
    if not name or name in _LANGUAGE_NAMES:
        return _LANGUAGE_NAMES.get(name, "")
    import langcodes

    if langcodes.tag_is_valid(name) and (code := langcodes.Language.get(name).language):
        return code
    raise InputError(f"{text[:40]!r} is not a language code such as en, de or sv")
