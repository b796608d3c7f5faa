"""`python -m benchmarks [--tiny] [NAME ...]`: every benchmark, or those named, each in a fresh process."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from benchmarks._size import TINY_VARIABLE

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("--tiny", action="store_true", help="only show that each still works")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
asked = parser.parse_args()
if unknown := [name for name in asked.names if name not in NAMES]:
    parser.error(f"There is no benchmark named {unknown[0]}. There are: {', '.join(NAMES)}.")
environment = os.environ | {TINY_VARIABLE: "1" if asked.tiny else ""}
for name in asked.names or NAMES:
    print(f"== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True, env=environment)
