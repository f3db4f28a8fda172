import subprocess
import sys

from tests.servers import ROOT


def test_a_short_soak_loses_nothing():
    arguments = [sys.executable, "-m", "benchmarks.soak", "--jobs=32000", "--faults=4"]
    done = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    found = dict(line.split("\t") for line in done.stdout.splitlines())
    assert found.items() >= {"jobs": "32,000", "lost": "0", "stored twice": "0", "different": "0"}.items()
    assert int(found["faults in mid-run"]) > 0
