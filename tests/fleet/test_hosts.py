import os
import shutil
import subprocess
import sys

import pytest

from tests.servers import ROOT, program

# Every process inside ends with the first one.
ISOLATED = ["unshare", "--net", "--mount", "--pid", "--mount-proc", "--kill-child"]


def test_hosts_without_a_shared_disk_survive_a_full_disk_and_a_partition(tmp_path):
    if not shutil.which("unshare") or os.geteuid():
        pytest.skip("making network namespaces needs Linux and root")
    for name, package in {"ip": "iproute2", "initdb": "postgresql", "redis-server": "redis-server"}.items():
        program(name, apt=package, brew=package)
    probe = subprocess.run([*ISOLATED, "ip", "link", "add", "type", "veth"], capture_output=True, text=True)
    if probe.returncode:
        pytest.skip(f"network namespaces cannot be made here: {probe.stderr.strip()}")
    subprocess.run([*ISOLATED, sys.executable, "-m", "tests.fleet.hosts", tmp_path], cwd=ROOT, check=True)
