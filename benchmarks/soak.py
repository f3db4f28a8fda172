"""Runs a real fleet under seeded random faults, and compares what it stored with an undisturbed run.

    python -m benchmarks.soak              # a million jobs, 56 faults
    python -m benchmarks.soak --resume     # how soon work goes on, with default settings

It exits with 1 if a job was lost, failed, was stored twice or got another result.
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from sensemill.resources.sources import digest_of
from tests.fleet.material import Material, differences, ended, stored
from tests.servers import Fleet, Postgres, until

LEASE_SECONDS = 1.5


class Soak(Fleet):
    def __init__(self, postgres, folder, seed, **settings):
        (folder / "server").mkdir()
        self.material, self.random = Material(folder / "server", size=3000), random.Random(seed)
        super().__init__(postgres, folder, home=self.material.home, **settings)
        self.homes = {self.add_worker(home=folder / name): folder / name for name in ("one", "two")}

    def submit(self, words, key=""):
        return self.client.submit(words, key=key, **self.material.request).id

    def backlog(self, run):
        """How many of the run's batches are unfinished, and how many of those are being worked on."""
        return self.sql("SELECT count(*), count(lease) FROM batches WHERE run_id = %s", run)[0]

    def victim(self):
        return self.random.choice(self.workers)

    def restart(self, *processes):
        for process in processes:
            process.kill()
        time.sleep(self.random.uniform(0, 1))
        for process in processes:
            process.start()


def kill_a_child(fleet, run, words):
    for child in psutil.Process(fleet.victim().popen.pid).children():
        with suppress(psutil.NoSuchProcess):
            child.kill()


def kill_a_worker(fleet, run, words):
    fleet.restart(fleet.victim())


def kill_a_parent(fleet, run, words):
    (worker := fleet.victim()).popen.kill()
    worker.popen.wait()
    worker.start()


def stop_a_worker(fleet, run, words):
    worker = fleet.victim()
    assert worker.terminate() == 0, worker.log
    worker.start()


def freeze_a_worker(fleet, run, words):
    with fleet.victim().frozen():
        time.sleep(LEASE_SECONDS * fleet.random.uniform(1, 2.5))


def kill_the_server(fleet, run, words):
    fleet.restart(fleet.server)


def kill_every_sweeper(fleet, run, words):
    fleet.restart(fleet.server, *fleet.workers)


def flush_redis(fleet, run, words):
    fleet.redis.flush()


def restart_redis(fleet, run, words):
    fleet.restart(fleet.redis)


def crash_postgres(fleet, run, words):
    fleet.restart(fleet.postgres)


def cut_every_connection(fleet, run, words):
    fleet.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'sensemill'")


def damage_a_cache(fleet, run, words):
    worker = fleet.victim()
    worker.signal(signal.SIGKILL)
    files = sorted(fleet.homes[worker].glob("resources/[!.]*/*"))
    for path in fleet.random.sample(files, min(3, len(files))):
        os.truncate(path, 1)
    fleet.restart(worker)


def submit_again(fleet, run, words):
    assert fleet.submit(words, key=digest_of(words)) == run


def cancel_and_retry(fleet, run, words):
    fleet.client.cancel(run)
    fleet.client.retry(run)


FAULTS = [
    *(kill_a_child, kill_a_worker, kill_a_parent, stop_a_worker, freeze_a_worker, damage_a_cache),
    *(kill_the_server, kill_every_sweeper, flush_redis, restart_redis, crash_postgres, cut_every_connection),
    *(submit_again, cancel_and_retry),
]


def soak(fleet, jobs, faults):
    """Each fault strikes a run of its own, while the run before it may still be recovering."""
    plan = [fault for _ in range(0, faults, len(FAULTS)) for fault in fleet.random.sample(FAULTS, len(FAULTS))]
    size, struck, runs = -(-jobs // faults), 0, []
    for seed, fault in enumerate(plan[:faults]):
        words = fleet.material.words(size, seed=seed)
        runs.append(run := fleet.submit(words, key=digest_of(words)))
        until(lambda run=run: (counts := fleet.backlog(run))[1] or not counts[0])
        time.sleep(fleet.random.uniform(0, 0.15))
        struck += (left := fleet.backlog(run)[0]) > 0
        print(f"run {run}, {left} batches left: {fault.__name__.replace('_', ' ')}", file=sys.stderr)
        fault(fleet, run, words)
        ended(fleet.client, runs[max(0, seed - 1)])
    found = Counter({"jobs": size * faults, "faults in mid-run": struck})
    for seed, run in enumerate(runs):
        progress, rows = ended(fleet.client, run), stored(fleet.settings["database_url"], run)
        answered = len({row[0] for row in rows})
        found["lost"] += size - answered
        found["failed"] += progress.failed
        found["stored twice"] += len(rows) - answered + max(0, progress.done - size)
        found["different"] += len(
            differences(rows, fleet.material.expected(fleet.material.words(size, seed=seed)))
        )
    sweepers = [fleet.server, *fleet.workers]
    found["leases that ran out"] = sum(len(process.logged("a lease ran out")) for process in sweepers)
    return found


def resume(fleet):
    """Seconds until a small run ends: after a fault, and behind a large run."""
    words = fleet.material.words(6000)
    ended(fleet.client, fleet.submit(words))
    with fleet.holding("usual_senses") as held:
        run = fleet.submit(words)
        until(lambda: held() == 2)
        fleet.workers[0].kill()
    seconds = {"seconds after a kill": _finishing(fleet, run)}
    # A blocked read would take its message at once, so the worker must be away from Redis too.
    with fleet.workers[1].frozen():
        time.sleep(2)
        run = fleet.submit(words)
        time.sleep(0.5)
        fleet.redis.flush()
    seconds["seconds after a flush"] = _finishing(fleet, run)
    large = fleet.submit(fleet.material.words(1_000_000))
    until(lambda: fleet.client.run(large).done)
    return seconds | {"seconds behind a million jobs": _finishing(fleet, fleet.submit(words[:100]))}


def _finishing(fleet, run):
    began = time.monotonic()
    assert ended(fleet.client, run).state == "done"
    return round(time.monotonic() - began, 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--jobs", type=int, default=1_000_000)
    parser.add_argument("--faults", type=int, default=4 * len(FAULTS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resume", action="store_true")
    options = parser.parse_args()
    settings = {} if options.resume else {"lease_seconds": LEASE_SECONDS}
    postgres = Postgres()
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            Soak(postgres, Path(folder), options.seed, **settings) as fleet,
        ):
            found = resume(fleet) if options.resume else soak(fleet, options.jobs, options.faults)
    finally:
        postgres.remove()
    for name, figure in found.items():
        print(f"{name}\t{figure:,}")
    sys.exit(any(found.get(name) for name in ("lost", "failed", "stored twice", "different")))


if __name__ == "__main__":
    main()
