"""A ten-word command, beside a script that loads NLTK's WordNet and prints first senses.

python -m benchmarks.startup
"""

import os
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import header, measured, row
from tests.other_tools import nltk_wordnet
from tests.servers import ROOT, SENSEMILL

WORDS = ROOT / "examples" / "words.txt"
ROUNDS = 9
FIRST_SENSES = """
import sys
from nltk.corpus import wordnet
for word in open(sys.argv[1]).read().splitlines():
    for sense in wordnet.synsets(word.replace(" ", "_"))[:1]:
        print(word, sense.offset(), sense.definition())
"""


def main():
    with TemporaryDirectory() as folder:
        nltk_wordnet(Path(folder))
        commands = {
            "`sensemill --help`": [SENSEMILL, "--help"],
            "`sensemill mfs`, ten words": [SENSEMILL, "mfs", WORDS],
            "NLTK's first senses, ten words": [sys.executable, "-c", FIRST_SENSES, WORDS],
        }
        environment = os.environ | {"NLTK_DATA": folder}
        # The first round sets up. The commands take turns, so that all meet the same noise.
        rounds = [[measured(line, env=environment)[0] for line in commands.values()] for _ in range(ROUNDS + 1)]
    medians = [statistics.median(taken.seconds for taken in own) for own in zip(*rounds[1:], strict=True)]
    header("command", f"seconds, median of {ROUNDS}")
    for name, seconds in zip(commands, medians, strict=True):
        row(name, f"{seconds:.2f}")
    print(f"\nNLTK takes {medians[2] / medians[1]:.1f} times as long.")


if __name__ == "__main__":
    main()
