"""The folders depend on each other in one direction only."""
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

BELOW_REDUCE = ("base/", "trace/", "reduce/")
MAY_INCLUDE = {
    "base": ("base/",),
    "trace": ("base/", "trace/"),
    "capture": ("capture/", "trace/log/layout.h", "trace/log/encode.h", "trace/log/readable.h", "trace/mpi/"),
    "reduce": BELOW_REDUCE,
    "scenes": (*BELOW_REDUCE, "scenes/"),
    "render3d": ("base/", "render3d/", "scenes/graph.h", "scenes/wearer.h"),
    "audio": (*BELOW_REDUCE, "audio/"),
    "app": (*BELOW_REDUCE, "scenes/", "render3d/", "audio/", "app/"),
    "packaging": (*BELOW_REDUCE, "scenes/", "app/", "packaging/"),
}
ONLY_IN = {
    "mpi.h": ("capture", "app/mpi"),
    "epoxy/": ("render3d", "app"),
    "openxr/": ("render3d/headset",),
    "GLFW/": ("app",),
    "AL/": ("audio",),
    "otf2/": ("trace",),
}


def includes(folder, opening):
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in (".c", ".h", ".cpp"):
            for name in re.findall(rf'^#include {opening}(.*)[">]', path.read_text(), re.M):
                yield str(path.relative_to(ROOT)), name


def test_no_include_goes_against_the_direction():
    assert [(path, name) for folder, allowed in MAY_INCLUDE.items() for path, name in includes(folder, '"')
            if not name.startswith(allowed)] == []


def test_libraries_stay_in_their_folders():
    assert [(path, name) for folder in MAY_INCLUDE for path, name in includes(folder, "<")
            for prefix, homes in ONLY_IN.items() if name.startswith(prefix) and not path.startswith(homes)] == []


def test_scenes_and_sound_reach_the_trace_only_through_queries():
    assert [(path, name) for folder in ("scenes", "audio") for path, name in includes(folder, '"')
            if name.startswith("trace/store/")] == []


def test_the_program_links_no_mpi(build):
    assert b"libmpi" not in (build / "rankscape").read_bytes()
