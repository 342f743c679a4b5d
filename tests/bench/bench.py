"""Measures Rankscape and its peers in one run. Run it as `./dev bench [PART...]`, on a quiet machine."""
import argparse
import sys
import tempfile
from pathlib import Path

import capture
import cluster
import diagnosis
import formats
import frames
import huge
import indexing
import prediction
import remote
import replay
import scenes
import sound
import workbench
from harness import BUILD, Bench

PARTS = {"indexing": indexing.measure, "diagnosis": diagnosis.measure, "frames": frames.measure,
         "scenes": scenes.measure, "workbench": workbench.measure, "sound": sound.measure,
         "capture": capture.measure, "formats": formats.measure, "prediction": prediction.measure,
         "replay": replay.measure, "remote": remote.measure, "cluster": cluster.measure, "huge": huge.measure}
USUAL = ["indexing", "diagnosis", "frames", "scenes", "workbench", "sound", "capture", "formats", "prediction",
         "replay", "remote", "cluster"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"any of: {', '.join(PARTS)} (default: all but huge)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder, and leave the traces there")
    options = parser.parse_args()
    parts = options.parts or USUAL
    for part in parts:
        if part not in PARTS:
            parser.error(f"there is no part '{part}'; choose from {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory(prefix="bench-", dir=BUILD) as scratch:
        if options.keep:
            options.keep.mkdir()
        bench = Bench((options.keep or Path(scratch)).resolve())
        for part in parts:
            print(part, flush=True)
            PARTS[part](bench)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
