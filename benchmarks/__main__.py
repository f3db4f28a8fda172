"""Every speed figure of docs/speed.md, one benchmark after another. Each also runs alone.

python -m benchmarks [NAME ...]
"""

import subprocess
import sys

NAMES = [
    "startup",
    "lookup",
    "mfs_paper",
    "fleet",
    "train",
    "linking",
    "tagging",
    "features",
    "wiktionary",
    "pages",
    "soak",
]

for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        sys.exit(f"{name} failed; the benchmarks are {', '.join(NAMES)}")
