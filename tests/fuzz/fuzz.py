"""Runs libFuzzer on each target in turn. A target's corpus, log and findings stay in BUILD/fuzz/runs/TARGET."""
import argparse
import gzip
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import seeds

LONGEST_BYTES = 32 * 1024
# Otherwise ASan spends most of the time on mapping the shadows of large buffers anew.
SANITIZERS = {"ASAN_OPTIONS": "clear_shadow_mmap_threshold=1000000000:quarantine_size_mb=64",
              "UBSAN_OPTIONS": "print_stacktrace=1"}


def head(path, size=LONGEST_BYTES // 2):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        return file.read(size)


def add_real_traces(target, corpus):
    for number, folder in enumerate(sorted(seeds.foreign.REAL_TRACES.glob(f"{target}/*"))):
        files = sorted(path for path in folder.iterdir() if path.is_file() and path.name != "expected.json")
        if target == "paraver":
            parts = [head(path, LONGEST_BYTES // 4) for ending in ("prv", "pcf", "row")
                     for path in files if f".{ending}" in path.suffixes]
            (corpus / f"real-{number}").write_bytes(seeds.SEPARATOR.join(parts))
        elif files and target != "otf2":
            whole = files[0].stat().st_size <= LONGEST_BYTES
            (corpus / f"real-{number}").write_bytes(head(files[0], LONGEST_BYTES) if whole else head(files[0]))


def processor_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def fuzz(target, seconds, build):
    """Returns whether it found nothing."""
    folder = build / "fuzz/runs" / target
    longest = max(path.stat().st_size for path in seeds.write(target, folder / "corpus", build / "rankscape"))
    add_real_traces(target, folder / "corpus")
    line = [build / "fuzz/tests/fuzz/fuzzer", folder / "corpus", f"-artifact_prefix={folder}/",
            f"-max_total_time={seconds}", f"-max_len={max(longest, LONGEST_BYTES)}", "-timeout=60", "-entropic=0",
            "-rss_limit_mb=2048", f"-malloc_limit_mb={seeds.largest_allocation_mib(target)}", "-print_final_stats=1"]
    start, used = time.monotonic(), processor_seconds()
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as scratch:
        environment = {**SANITIZERS, **os.environ, "FUZZ_TARGET": target, "TMPDIR": scratch}
        with open(folder / "log", "w") as log:
            clean = subprocess.run(line, stdout=log, stderr=log, env=environment).returncode == 0
    executions = re.findall(r"number_of_executed_units: (\d+)", (folder / "log").read_text(errors="replace")) or ["?"]
    print(f"{target}: {time.monotonic() - start:.0f} s ({processor_seconds() - used:.0f} s of a core), "
          f"{executions[-1]} executions, {'no finding' if clean else f'a finding: see {folder}/log'}", flush=True)
    return clean


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(seeds.TARGETS)}; all by default")
    parser.add_argument("--seconds", type=int, default=300, help="for each target (300)")
    parser.add_argument("--build", type=Path, default=seeds.ROOT / "build")
    arguments = parser.parse_args()
    for target in set(arguments.targets) - set(seeds.TARGETS):
        parser.error(f"there is no target {target}. Name some of {', '.join(seeds.TARGETS)}")
    if arguments.seconds < 1:
        parser.error("--seconds must be 1 or more")
    outcomes = [fuzz(target, arguments.seconds, arguments.build.resolve())
                for target in arguments.targets or seeds.TARGETS]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
