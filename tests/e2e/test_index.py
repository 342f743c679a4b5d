"""Building, keeping and replacing indexes, also when things go wrong."""
import fcntl
import os
import pty
import random
import shutil
import signal
import subprocess
import time

import pytest

# With more, the order of an index's pages and its size vary from one build to the next.
ONE_THREAD = ["--threads", "1"]


@pytest.fixture
def cache(rankscape, tmp_path, monkeypatch):
    """An empty cache, which the program uses in this test."""
    folder = tmp_path / "cache"
    monkeypatch.setitem(rankscape.environment, "RANKSCAPE_CACHE", str(folder))
    return folder


def indexes(folder):
    return [file for file in folder.glob("*") if file.suffix != ".lock"]


def start(rankscape, *words, **options):
    return subprocess.Popen([rankscape.path, *words], env=rankscape.environment, **options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_an_index_is_built_once_and_again_when_the_trace_changes(rankscape, halo, cache, tmp_path):
    shutil.copytree(halo(4, 10)[0].parent, tmp_path / "run")
    assert rankscape.json("info", tmp_path / "run")["collectives"] == 10
    [index] = indexes(cache)
    first = index.stat().st_ino
    rankscape("index", tmp_path / "run")
    assert index.stat().st_ino == first
    shutil.copytree(halo(4, 11)[0].parent, tmp_path / "run", dirs_exist_ok=True)
    assert rankscape.json("info", tmp_path / "run")["collectives"] == 11
    assert indexes(cache) == [index]


def test_a_damaged_index_never_changes_an_answer(rankscape, halo, cache):
    trace, _ = halo(4, 1500)

    def answers():
        return [rankscape("reduce", trace, module, "--csv", *ONE_THREAD).stdout for module in ("profile", "messages")]

    right = answers()
    [index] = indexes(cache)
    whole = index.read_bytes()
    chance = random.Random(1)
    places = [9, 100, len(whole) - 300] + [chance.randrange(len(whole)) for _ in range(12)]
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1:] for at in places]
    rebuilt = 0
    for damaged in [whole[:len(whole) // 2], b"", *flipped]:
        index.write_bytes(damaged)
        assert answers() == right
        rebuilt += index.read_bytes() != damaged
    assert rebuilt > 4

    past_header = 2000
    index.write_bytes(whole[:past_header] + bytes(len(whole) // 2) + whole[past_header + len(whole) // 2:])
    assert "was damaged" in rankscape("index", trace).stderr
    assert rankscape("index", trace).stderr == ""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_leaves_no_index(rankscape, halo, cache, ending):
    trace, answers = halo(32, 1500)
    with start(rankscape, "index", trace, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as building:
        wait_until(lambda: list(cache.glob("*.lock")))
        building.send_signal(ending)
    assert building.returncode == -ending
    assert indexes(cache) == []
    assert rankscape.json("info", trace)["messages"] == answers["messages"]
    assert len(list(cache.iterdir())) == 1


@pytest.mark.parametrize("room", [4096, 3_000_000])
def test_a_full_disk_is_named_and_leaves_nothing(rankscape, halo, cache, room):
    line = ["prlimit", f"--fsize={room}", rankscape.path, "index", halo(32, 1500)[0]]
    done = subprocess.run(line, env=rankscape.environment, capture_output=True, text=True)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert str(cache) in done.stderr and "Make room" in done.stderr
    assert list(cache.iterdir()) == []


def test_processes_that_index_one_trace_at_once_all_get_it(rankscape, halo, cache):
    trace, _ = halo(32, 1500)
    processes = [start(rankscape, "reduce", trace, "matrix", stdout=subprocess.PIPE) for _ in range(3)]
    outputs = {process.communicate(timeout=120)[0] for process in processes}
    assert [process.returncode for process in processes] == [0, 0, 0] and len(outputs) == 1
    assert len(list(cache.iterdir())) == 1


def test_a_terminal_shows_what_indexing_waits_for(rankscape, halo, cache):
    trace, _ = halo(4, 10)
    rankscape("index", trace)
    [index] = indexes(cache)
    index.unlink()
    screen, terminal = pty.openpty()
    with open(f"{index}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        waiting = start(rankscape, "index", trace, stderr=terminal, stdout=subprocess.DEVNULL)
        os.close(terminal)
        shown = b""
        while b"waiting for another process" not in shown:
            shown += os.read(screen, 4096)
    assert waiting.wait(timeout=60) == 0 and "░" in shown.decode(errors="replace")
    os.close(screen)


def test_the_least_memory_and_few_open_files_give_the_same_answers(rankscape, halo, cache, tmp_path):
    trace, _ = halo(300, 100)
    line = ["prlimit", "--nofile=32", rankscape.path, "index", trace, "--memory", "32M", "--index", tmp_path / "small"]
    subprocess.run(line, env=rankscape.environment, check=True, capture_output=True)
    for module in ("profile", "messages"):
        assert (rankscape("reduce", trace, module, "--csv", "--index", tmp_path / "small").stdout
                == rankscape("reduce", trace, module, "--csv").stdout)
    assert "at least 32 MiB" in rankscape.fails("index", trace, "--memory", "1M", status=2)


def test_the_cache_drops_the_least_recently_used_and_never_a_kept_index(rankscape, halo, cache):
    first, second, third, kept = (halo(4, 10, f"seed={seed}")[0] for seed in range(4))
    rankscape("index", kept, "--index", cache)
    for trace in (first, second):
        rankscape("index", trace, *ONE_THREAD)
    for index in cache.iterdir():
        os.utime(index, (1, 1))
    rankscape("info", first)
    room = rankscape.json("cache")["bytes"] * 5 // 4
    rankscape("index", third, *ONE_THREAD, environment={"RANKSCAPE_CACHE_SIZE": f"{room}B"})
    assert {entry["trace"] for entry in rankscape.json("cache")["indexes"]} == {str(third), str(first)}
    assert str(third) in rankscape("cache").stdout

    rankscape("cache", "--clear")
    assert rankscape.json("cache")["indexes"] == [] and len(indexes(cache)) == 1
    assert "RANKSCAPE_CACHE_SIZE" in rankscape.fails("cache", environment={"RANKSCAPE_CACHE_SIZE": "lots"})


def test_a_kept_index_serves_the_trace_under_another_path(rankscape, halo, tmp_path):
    shutil.copytree(halo(4, 10)[0].parent, tmp_path / "mounted here/run")
    rankscape("index", tmp_path / "mounted here/run", "--index", tmp_path / "mounted here/index")
    moved = (tmp_path / "mounted here").rename(tmp_path / "and there")
    [index] = indexes(moved / "index")
    before = index.stat().st_ino
    rankscape("info", moved / "run/traces.otf2", "--index", moved / "index")
    assert [file.stat().st_ino for file in indexes(moved / "index")] == [before]


@pytest.mark.parametrize("memory", ["768M", "32M"], ids=["whole", "in-parts"])
def test_stored_steps_give_the_same_picture_without_a_sweep(rankscape, halo, cache, tmp_path, memory):
    trace, _ = halo(64, 1000, "spike=9:700:400000")
    # A sweep needs a scratch file.
    no_sweep = {"TMPDIR": str(tmp_path / "nowhere")}
    words = "render", trace, "--scene", "logical", "--from", "69%", "--to", "72%", "--memory", memory

    def picture(**options):
        rankscape(*words, "--size", "400x240", "-o", tmp_path / "steps.png", **options)
        return (tmp_path / "steps.png").read_bytes()

    swept = picture()
    assert "scratch file" in rankscape(*words, "-o", tmp_path / "none.png", environment=no_sweep, status=1).stderr
    rankscape("index", "--steps", trace, "--memory", memory)
    assert picture(environment=no_sweep) == swept
    [entry] = rankscape.json("cache")["indexes"]
    assert (entry["steps"], entry["bytes"]) == (True, sum(file.stat().st_size for file in indexes(cache)))

    [file] = cache.glob("*.steps")
    whole = file.read_bytes()
    for damaged in whole[:20], whole[:len(whole) // 2], whole[:1000] + bytes(byte ^ 1 for byte in whole[1000:]):
        file.write_bytes(damaged)
        assert picture() == swept
    rankscape("index", "--steps", trace, "--memory", memory)
    assert file.read_bytes() == whole


def test_stored_steps_go_with_their_index(rankscape, halo, cache):
    rankscape("index", "--steps", halo(4, 10)[0])
    rankscape("index", halo(4, 11)[0], environment={"RANKSCAPE_CACHE_SIZE": "1K"})
    assert [file.suffix for file in indexes(cache)] == [".cached-index"]
    assert "on the host" in rankscape.fails("index", "--steps", "host:run.rks", "--remote-shell", "false")
