"""Wall time and memory of processes, and tables of them."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil


@dataclass
class Measurement:
    seconds: float = 0
    megabytes: float = 0


def own_megabytes(process):
    """Resident memory less mapped files, which all processes share and the system can drop."""
    memory = process.memory_info()
    return (memory.rss - memory.shared) / 1e6


@contextmanager
def measuring(*pids):
    """Time the block, and watch the largest peak of memory among the given processes."""
    measurement, done = Measurement(), threading.Event()
    processes = [psutil.Process(pid) for pid in pids]

    def watch():
        while True:
            with suppress(psutil.Error):
                measurement.megabytes = max([measurement.megabytes, *map(own_megabytes, processes)])
            if done.wait(0.02):
                return

    watcher, began = threading.Thread(target=watch), time.perf_counter()
    watcher.start()
    try:
        yield measurement
    finally:
        measurement.seconds = time.perf_counter() - began
        done.set()
        watcher.join()


def measured(command, **options):
    """Run a command that must succeed. Returns its measurement and what it printed."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    began = time.perf_counter()
    with (
        subprocess.Popen(list(map(str, command)), **pipes, **options) as process,
        measuring(process.pid) as taken,
    ):
        printed, errors = process.communicate()
    taken.seconds = time.perf_counter() - began
    if process.returncode:
        sys.exit(errors.decode())
    return taken, printed.decode()


def header(*columns):
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
