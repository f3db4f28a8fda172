"""A key's daily requests, and what to make of a refusal."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from threading import Lock

from sensemill.errors import InputError, Postponed

DAY = 86_400
_HOUR = 3_600
# How long a key that seems wrong is not sent again.
_DISTRUST = 60
_WRONG_KEY = (
    "BabelNet refused the key: check SENSEMILL_BABELNET_KEY. "
    "If the key is right, today's requests were spent elsewhere, which BabelNet reports in the same words"
)


@dataclass
class Account:
    """What is known of one key. Times are seconds since the epoch, and `spent` counts from `day`."""

    day: float = 0
    spent: int = 0
    accepted_at: float = 0
    refused_until: float = 0


Ledger = Callable[[], AbstractContextManager[Account]]
"""Gives the account to one holder at a time, and keeps the changes unless the block raises."""


class MemoryLedger:
    """A `Ledger` that lasts as long as the process."""

    def __init__(self) -> None:
        self._account = Account()
        self._lock = Lock()

    @contextmanager
    def __call__(self) -> Iterator[Account]:
        with self._lock:
            yield self._account


class Budget:
    """`daily` requests, renewed `reset` seconds after midnight UTC, for everyone who shares the ledger."""

    def __init__(
        self,
        daily: int = 1000,
        reset: float = 0,
        ledger: Ledger | None = None,
        clock: Callable[[], float] = time.time,
    ):
        self.daily = daily
        self._reset = reset
        self._ledger = ledger or MemoryLedger()
        self._clock = clock

    def left(self, account: Account) -> int:
        """How many of today's requests the account has not spent."""
        return max(0, self.daily - account.spent) if account.day >= self._today() else self.daily

    def spend(self) -> None:
        """Count one request, or raise the reason why none may be sent."""
        with self._ledger() as account:
            if account.refused_until > self._clock():
                raise self._refusal(account)
            if account.day < self._today():
                account.day = self._today()
                account.spent = 0
            if account.spent >= self.daily:
                raise Postponed(f"today's {self.daily:,} BabelNet requests are spent", self._today() + DAY)
            account.spent += 1

    def refund(self) -> None:
        """The request never reached BabelNet, or was turned away before the key was looked at."""
        with self._ledger() as account:
            account.spent = max(0, account.spent - 1)

    def accepted(self) -> None:
        with self._ledger() as account:
            account.accepted_at = self._clock()

    def refused(self) -> Exception:
        """Stop everyone's requests for a while, and return the error to raise."""
        now = self._clock()
        today = self._today()
        with self._ledger() as account:
            if self._seems_wrong(account):
                account.refused_until = now + _DISTRUST
            elif account.accepted_at >= today:
                account.refused_until = today + DAY
            else:  # BabelNet's day may start later than ours
                account.refused_until = min(now + _HOUR, today + DAY)
            return self._refusal(account)

    def _seems_wrong(self, account: Account) -> bool:
        """A wrong key and a spent one get the same reply, but a spent one has worked lately."""
        return account.accepted_at < self._clock() - 2 * DAY

    def _refusal(self, account: Account) -> Exception:
        if self._seems_wrong(account):
            return InputError(_WRONG_KEY)
        return Postponed("BabelNet says that the key's daily requests are spent", account.refused_until)

    def _today(self) -> float:
        return (self._clock() - self._reset) // DAY * DAY + self._reset
