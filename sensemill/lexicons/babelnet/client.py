"""Asks BabelNet, through a cache and within a budget. A failure is always an error, never an empty reply."""

import logging
import re
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote, urlencode

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from sensemill.errors import Halted, InputError, ResourceError, TransientError
from sensemill.lexicons.babelnet import replies
from sensemill.lexicons.babelnet.budget import Budget
from sensemill.lexicons.babelnet.cache import Cache, MemoryCache

if TYPE_CHECKING:
    import httpx

URL = "https://babelnet.io/v9/"
NO_KEY = "BabelNet needs a key in SENSEMILL_BABELNET_KEY; register for one at https://babelnet.org"
TIMEOUT = 20.0
_TOO_MANY_KEYS = (
    "BabelNet has seen too many keys from this machine's address; use a key that it already knows from here"
)

T = TypeVar("T")
_FIRST_PAUSE = 0.25  # seconds
_TRIES = 3  # each may cost a request; the queue tries again later
# A request may name three languages for the price of one, so languages share their synsets' replies.
_LANGUAGE_GROUPS = (("en", "de", "fr"), ("en", "es", "it"), ("en", "ru", "sv"))


class _Unanswered(TransientError):
    """BabelNet gave no usable reply this time."""


class BabelNetClient:
    """`url` ends in the API's version, which so becomes part of what the cache knows a reply by."""

    def __init__(
        self,
        key: str,
        url: str = URL,
        *,
        cache: Cache | None = None,
        budget: Budget | None = None,
        timeout: float = TIMEOUT,
    ):
        if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", url):
            raise InputError(f"SENSEMILL_BABELNET_URL must be a plain address like {URL}")
        self._key = key
        self._url = url.rstrip("/") + "/"
        self._timeout = timeout
        self.cache = cache or MemoryCache()
        self.budget = budget or Budget()

    def listing(self, lemma: str, language: str) -> str:
        """The request for a word's senses. It names no part of speech, so that one reply serves them all."""
        code = language.upper()
        return self._request("getSenses", lemma=lemma, searchLang=code, targetLang=code)

    def senses(self, lemmas: Iterable[str], language: str) -> dict[str, list[replies.Member]]:
        return self._replies({lemma: self.listing(lemma, language) for lemma in lemmas}, replies.members)

    def concepts(self, ids: Iterable[str], language: str) -> dict[str, replies.Concept]:
        group = next((group for group in _LANGUAGE_GROUPS if language in group), ("en", language))
        codes = [code.upper() for code in group]
        return self._replies(
            {id: self._request("getSynset", id=id, targetLang=codes) for id in ids}, replies.concept
        )

    def hypernyms(self, ids: Iterable[str]) -> dict[str, list[str]]:
        return self._replies({id: self._request("getOutgoingEdges", id=id) for id in ids}, replies.hypernyms)

    def _request(self, endpoint: str, **parameters: str | list[str]) -> str:
        return f"{self._url}{endpoint}?{urlencode(parameters, doseq=True, quote_via=quote)}"

    def _replies(self, requests: dict[str, str], reduce: Callable[[Any], T]) -> dict[str, T]:
        known = self.cache.known(list(requests.values())) if requests else {}
        return {
            name: known[request] if request in known else self._patiently(request, reduce)
            for name, request in requests.items()
        }

    def _patiently(self, request: str, reduce: Callable[[Any], T]) -> T:
        retrying = Retrying(
            retry=retry_if_exception_type(_Unanswered),
            stop=stop_after_attempt(_TRIES),
            wait=wait_exponential(multiplier=_FIRST_PAUSE, exp_base=4),
            reraise=True,
        )
        return retrying(self.cache.obtain, request, partial(self._pay, request, reduce))

    def _pay(self, request: str, reduce: Callable[[Any], T]) -> T:
        import httpx

        if not self._key:
            raise InputError(NO_KEY)
        self.budget.spend()
        try:
            reply = self._http.get(f"{request}&key={quote(self._key, safe='')}")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
                self.budget.refund()
            # Only the error's class, because its text may hold the address and so the key.
            raise _Unanswered(f"BabelNet at {self._url} did not answer ({type(error).__name__})") from None
        try:
            reduced = reduce(self._body(reply, request.removeprefix(self._url)))
        except (TypeError, LookupError, AttributeError):
            raise _Unanswered(f"the reply from {self._url} is not in BabelNet's format") from None
        self.budget.accepted()
        return reduced

    def _body(self, reply: "httpx.Response", asked: str) -> Any:
        """An object with a `message` is an error, whatever the status."""
        try:
            body = reply.json()
        except ValueError:
            body = None
        message = str(body["message"]) if isinstance(body, dict) and "message" in body else None
        if reply.is_success and message is None:
            return body
        said = " ".join((message or "").replace(self._key, "[key]").split())[:200]
        if "keys number per IP" in said:
            self.budget.refund()
            raise Halted(_TOO_MANY_KEYS)
        refused_without_reason = reply.status_code in (401, 403) and not said
        if "key is not valid" in said or "requests limit" in said or refused_without_reason:
            raise self.budget.refused()
        problem = f"BabelNet answered {asked} with HTTP {reply.status_code} {said}".strip()
        passing = reply.is_server_error or reply.status_code in (408, 429)
        raise _Unanswered(problem) if passing else ResourceError(problem)

    @cached_property
    def _http(self) -> "httpx.Client":
        import httpx

        logging.getLogger("httpx").addFilter(_without_key)
        return httpx.Client(timeout=self._timeout, headers={"Accept-Encoding": "gzip"})


def _without_key(record: logging.LogRecord) -> bool:
    """httpx logs the address of each request."""
    record.msg = re.sub(r"(?<=&key=)[^&\s]+", "[key]", record.getMessage())
    record.args = None
    return True
