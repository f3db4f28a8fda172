"""The fleet on one machine: the server, Redis, PostgreSQL with its default settings, and two worker processes.

python -m benchmarks.fleet
"""

import random
import statistics
import sys
import time
from itertools import cycle, islice
from tempfile import TemporaryDirectory

import psutil
from celery import Celery

from benchmarks.measuring import header, measuring, own_megabytes, row
from sensemill import load_lexicon
from sensemill.runs import InputFile, Request
from tests.servers import ROOT, Fleet, Postgres, Process, environment, until

PLAIN_WORDS = 10_000


def plain_celery(fleet, words):
    """Words a second, from the first message to the last row."""
    fleet.sql("CREATE TABLE plain (position integer PRIMARY KEY, word text)")
    command = [sys.executable, "-m", "celery", "-A", "benchmarks.plain_celery", "worker", "--concurrency", 2]
    worker, app = Process(command, env=environment(**fleet.settings), cwd=ROOT), Celery(broker=fleet.redis.url)

    def do(numbered):
        for position, word in numbered:
            app.send_task("store", (position, word), ignore_result=True)
        until(lambda: fleet.sql("SELECT count(*) FROM plain")[0][0] > position)

    try:
        do(enumerate(words[:100]))
        with measuring() as taken:
            do(enumerate(words[:PLAIN_WORDS], 100))
    finally:
        worker.kill()
    return PLAIN_WORDS / taken.seconds


def run(fleet, words):
    """Seconds to the acknowledgement, and the measurements of the server and of the larger worker process."""
    content = "\n".join(words).encode()
    with (
        measuring(fleet.server.popen.pid) as server,
        measuring(*(child.pid for child in children(fleet))) as workers,
    ):
        with measuring() as submission:
            submitted = fleet.client.start(Request(), InputFile(content, "words"))
        done = fleet.client.wait(submitted.id)
    assert done.done == len(words), done
    return submission.seconds, server, workers


def children(fleet):
    return psutil.Process(fleet.workers[0].popen.pid).children()


def one_word_milliseconds(fleet, word):
    time.sleep(0.05)  # the fleet is idle
    began = time.perf_counter()
    submitted = fleet.client.submit([word])
    fleet.client.run(submitted.id, wait=10)
    assert fleet.client.job(submitted.id, 0).rows
    return 1000 * (time.perf_counter() - began)


def database_seconds(postgres):
    """CPU time of all of PostgreSQL's processes so far."""
    main = psutil.Process(postgres.popen.pid)
    return sum(main.cpu_times()[:4]) + sum(sum(child.cpu_times()[:2]) for child in main.children())


def worker_seconds(fleet):
    return sum(sum(child.cpu_times()[:2]) for child in children(fleet))


def measure(fleet, words):
    plain = plain_celery(fleet, words)
    fleet.add_worker(concurrency=2)
    run(fleet, words[:20_000])  # both processes fetch and open their resources
    ours = len(words) / run(fleet, words)[1].seconds
    header("from submission to the last row", "words", "words/s")
    row("plain Celery, no computation", f"{PLAIN_WORDS:,}", f"{plain:,.0f}")
    row("sensemill, WordNet's distinct words", f"{len(words):,}", f"{ours:,.0f} ({ours / plain:.1f} times)")

    waits = [one_word_milliseconds(fleet, word) for word in words[:100]]
    print(f"\nOne word, submission to result: {statistics.median(waits):.0f} ms at the median of 100.")

    header("words", "acknowledged, s", "last row, s", "server, MB", "a worker process, MB")
    for size in (100_000, 1_000_000):
        before = database_seconds(fleet.postgres), worker_seconds(fleet)
        acknowledged, server, workers = run(fleet, list(islice(cycle(words), size)))
        row(
            f"{size:,}",
            f"{acknowledged:.1f}",
            f"{server.seconds:.1f}",
            round(server.megabytes),
            round(workers.megabytes),
        )
    database, working = database_seconds(fleet.postgres) - before[0], worker_seconds(fleet) - before[1]
    least, most = sorted(map(own_megabytes, children(fleet)))
    print(
        f"\nThe worker process that derived the tables holds {most:.0f} MB, and a further one {least:.0f} MB."
    )
    print(
        f"CPU time for a batch of 1,000 words: {database:.1f} ms in PostgreSQL, {working:.1f} ms in a worker."
    )


def main():
    words = list(load_lexicon().lemmas())
    random.Random(0).shuffle(words)
    postgres = Postgres()
    try:
        with TemporaryDirectory() as folder, Fleet(postgres, folder) as fleet:
            measure(fleet, words)
    finally:
        postgres.remove()


if __name__ == "__main__":
    main()
