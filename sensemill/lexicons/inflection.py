"""The inflected forms of a lexicon's entries, compiled in so that look-up needs no lemmatiser."""

from collections.abc import Iterator, Mapping, Sequence

from sensemill.language.spelling import folded, plain

# The classes that each regular English ending can belong to.
_ENGLISH_ENDINGS = {"ing": "v", "ed": "v", "est": "ar", "er": "ar", "s": "nv"}


def inflected_forms(
    entries: Sequence[tuple[str, str]],
    own: Mapping[tuple[str, str], str],
    known: Mapping[str, str],
    language: str,
) -> Iterator[tuple[str, int]]:
    """Each form, folded, with its entry's number. `own` is a draft's, and `known` has no classes."""
    heads = [_split(folded(plain(lemma)), pos, language) for lemma, pos in entries]
    wanted = {head for _, head, _ in heads}
    tagged: dict[tuple[str, str], str] = {}
    for (lemma, pos), forms in own.items():
        key = (folded(plain(lemma)), pos)
        tagged[key] = f"{tagged[key]}\n{forms}" if key in tagged else forms
    tags = {pos for _, pos in tagged}

    def own_forms(lemma: str, pos: str) -> list[str]:
        return folded(tagged.get((lemma, pos), "")).splitlines()

    untagged: dict[str, list[str]] = {}
    for form, lemma in known.items():
        if form != lemma and (lemma := folded(lemma)) in wanted:
            untagged.setdefault(lemma, []).append(folded(form))

    def fits(form: str, lemma: str, pos: str) -> bool:
        if language != "en" or not pos:
            return True
        regular = next((tags for ending, tags in _ENGLISH_ENDINGS.items() if form.endswith(ending)), None)
        return pos in regular if regular else not any(form in own_forms(lemma, tag) for tag in tags)

    for number, ((before, head, after), (_, pos)) in enumerate(zip(heads, entries, strict=True)):
        fitting = [form for form in untagged.get(head, ()) if fits(form, head, pos)]
        for form in fitting + own_forms(head, pos):
            yield before + form + after, number
        if before or after:
            yield from ((form, number) for form in own_forms(before + head + after, pos))


def _split(lemma: str, pos: str, language: str) -> tuple[str, str, str]:
    """A phrase around the word that inflects: *give* up, ice *cream*."""
    if pos == "v":
        head, space, rest = lemma.partition(" ")
        return "", head, space + rest
    if pos == "n" and language == "en":
        rest, space, head = lemma.rpartition(" ")
        return rest + space, head, ""
    return "", lemma, ""
