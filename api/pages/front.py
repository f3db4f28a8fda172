"""The front page, where a word is looked up and a text is tagged with no run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from fastapi import Form, Request, Response

from api.access import Reader
from api.context import AtOnce, Desk, Runs
from api.pages.forms import choices
from api.pages.rendering import page, page_router
from api.pages.words import word_context
from db import status
from sensemill import runs
from sensemill.files.readers import checked_word
from sensemill.mfs.job import MFS
from sensemill.records import Sentence
from sensemill.tagging.job import TaggedWord
from sensemill.text.documents import sentences_of
from workers.review.portrait import looked_up, runs_with
from workers.review.sources import RunSources
from workers.service.answers import KeptOpen

router = page_router()

Text = Annotated[str, Form()]
_COOKIE = "sensemill_choice"
_COOKIE_SECONDS = 365 * 86400
_EXAMPLES = 2
_RECENT_RUNS = 5


@dataclass(frozen=True)
class Chosen:
    """What words are looked up in. The browser remembers it for the next one."""

    lang: str = ""
    lexicon: str = ""
    corpus: str = ""

    def request(self, **options: object) -> runs.Request:
        lexicon, corpus = ([ref] if ref else [] for ref in (self.lexicon, self.corpus))
        return runs.Request(lang=self.lang, lexicon=lexicon, corpus=corpus, options=options)


@router.get("/")
def front(request: Request, service: Runs) -> Response:
    chosen = _chosen(request, service)
    offered = choices(service, chosen.lexicon)
    return page(request, "front", chosen=chosen, choices=offered, runs=service.runs(_RECENT_RUNS), text="")


@router.get("/desk/lookup")
def look_up(request: Request, desk: Desk, answers: AtOnce, caller: Reader, word: str) -> Response:
    word = checked_word(word).word
    chosen = _chosen(request, desk.service)
    asked = chosen.request(all_senses=True, examples=_EXAMPLES if chosen.corpus else 0)
    opened = answers.opened(replace(asked, kind=MFS.name), may_fetch=caller.can("submit"))
    language = opened.task.language
    portrait = looked_up(_sources(opened), opened.answer([checked_word(word)])[0])
    with desk.database.read() as connection:
        outlines = [own for own in status.outlines(connection) if own.language == language]
    context = word_context(desk, word, language, [portrait])
    offered = choices(desk.service, chosen.lexicon)
    response = page(
        request, "lookup", chosen=chosen, choices=offered, holding=runs_with(desk, outlines, word), **context
    )
    return _remembering(response, chosen)


@router.post("/desk/text")
def tag(
    request: Request,
    service: Runs,
    answers: AtOnce,
    caller: Reader,
    text: Text,
    lang: Text = "",
    lexicon: Text = "",
) -> Response:
    chosen = replace(_chosen(request, service), lang=lang, lexicon=lexicon)
    text = text.replace("\r\n", "\n")
    rows = answers.tag(replace(chosen, corpus="").request(), text, may_fetch=caller.can("submit"))
    by_sentence = defaultdict(list)
    for row in rows:
        by_sentence[row.sentence].append(row)
    sentences = [list(_pieces(own, by_sentence[own.number])) for own in sentences_of(text, "")]
    context = {"chosen": chosen, "choices": choices(service, lexicon), "text": text, "rows": rows}
    return _remembering(page(request, "text", sentences=sentences, **context), chosen)


def _pieces(sentence: Sentence, rows: Sequence[TaggedWord]) -> Iterator[tuple[str, TaggedWord | None]]:
    """The sentence, cut into its tagged words and what stands between them."""
    done = 0
    for row in rows:
        start, end = ((edge or 0) - sentence.start for edge in (row.start, row.end))
        if start >= done:
            yield from [(sentence.text[done:start], None), (sentence.text[start:end], row)]
            done = end
    yield sentence.text[done:], None


def _chosen(request: Request, service: Runs) -> Chosen:
    """From the address, or else as last time, without what has been deleted since."""
    fields = asdict(Chosen())
    if any(name in request.query_params for name in fields):
        return Chosen(**{name: request.query_params.get(name, "") for name in fields})
    remembered = dict(parse_qsl(request.cookies.get(_COOKIE, "")))
    store = service.backend.store
    return Chosen(
        **{
            name: ref
            for name, ref in remembered.items()
            if name in fields and (store.named(ref) != ref or ref in store)
        }
    )


def _remembering(response: Response, chosen: Chosen) -> Response:
    response.set_cookie(_COOKIE, urlencode(asdict(chosen)), _COOKIE_SECONDS, httponly=True, samesite="lax")
    return response


@lru_cache(8)
def _sources(opened: KeptOpen) -> RunSources:
    return RunSources(opened.task)
