"""Celery on Redis. A message carries no work: it only tells a worker to look in the database."""

import logging
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from celery import Celery
from kombu.entity import Exchange, Queue
from kombu.exceptions import KombuError
from redis import RedisError

from db.presence import Worker
from sensemill.errors import InputError, TransientError
from workers.settings import Settings

WAKE = "sensemill.wake"
_QUEUE_SECONDS = 600
_FAILURES = (KombuError, RedisError, OSError)
log = logging.getLogger("sensemill.broker")


def queue_of(worker: str) -> Queue:
    """Each worker has its own, so one that cannot work takes no other's messages. Redis drops it after use."""
    name = f"sensemill.{worker}"
    return Queue(name, Exchange(name), name, expires=_QUEUE_SECONDS)


def celery_app(settings: Settings) -> Celery:
    app = Celery("sensemill", broker=_checked(settings.broker_url), fixups=[])
    app.conf.update(
        broker_transport_options={
            # Kombu's default is to wait on a dead connection for ever.
            "socket_timeout": 10,
            "socket_connect_timeout": 2,
            "max_retries": 0,
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        task_ignore_result=True,
        task_publish_retry=False,
        # No limit. At a limit Celery stops reading, never learns that Redis went away, and so stalls for good.
        worker_prefetch_multiplier=0,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        worker_pool_start_method="fork",
        worker_proc_alive_timeout=60,
        # A running task needs no broker, and leases fence its writes.
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app


def wake(app: Celery, workers: Iterable[Worker], ready: Mapping[str, int]) -> None:
    """Wake as many of each worker's processes as it has batches to take. Failing to is no loss."""
    try:
        for worker in workers:
            if batches := sum(count for queue, count in ready.items() if worker.serves(queue)):
                _top_up(app, queue_of(worker.name), min(batches, worker.slots))
    except _FAILURES as error:
        log.warning("cannot reach Redis (%s); the next sweep tries again", type(error).__name__)


def check(app: Celery) -> None:
    try:
        with app.connection_for_write() as connection:
            connection.default_channel.client.ping()
    except _FAILURES as error:
        raise TransientError(f"cannot use Redis: {error}") from None


def _top_up(app: Celery, queue: Queue, messages: int) -> None:
    with app.producer_or_acquire() as producer:
        for _ in range(messages - queue(producer.channel).queue_declare().message_count):
            app.send_task(WAKE, queue=queue, producer=producer, ignore_result=True)


def _checked(url: str) -> str:
    """Kombu's complaint about an address would repeat a part of its password."""
    try:
        parts = urlsplit(url)
        numbered = parts.port != 0 and parts.path.strip("/0123456789") == "" and not parts.fragment
        if parts.scheme == "redis+socket" or (parts.scheme in ("redis", "rediss") and numbered):
            return url
    except ValueError:
        pass
    raise InputError("SENSEMILL_BROKER_URL must be set, like redis://:PASSWORD@HOST:6379/0")
