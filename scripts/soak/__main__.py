"""python -m scripts.soak [--seed N] [--kills N]"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

from scripts.soak.run import Soak

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--kills", type=int, default=500)
asked = parser.parse_args()
scratch, started = Path(tempfile.mkdtemp(prefix="soak-")), time.monotonic()
soak = Soak(scratch, asked.seed, asked.kills)
problems = soak.run()
print(f"Seed {asked.seed}, {time.monotonic() - started:.0f} s")
for what, count in sorted((+soak.tally).items()):
    print(f"{count:7} {what}")
if problems:
    sys.exit("\n".join([*problems, f"The league and its logs are kept in {scratch}"]))
shutil.rmtree(scratch)
print("The league is identical to a clean import, and every result was delivered.")
