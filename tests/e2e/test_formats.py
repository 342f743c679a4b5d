"""Other tools' traces: one known run in every format, and the files as they really come."""
import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import foreign
from foreign import FORMATS, REAL_TRACES, TEXT_FORMATS, text, write

CHECK_TRACES = REAL_TRACES.parent / "tools/check-traces"
every_format = pytest.mark.parametrize("name", FORMATS)


def answers(rankscape, trace):
    info = rankscape.json("info", trace)
    return info, rankscape.rows(trace, "profile"), rankscape.rows(trace, "waits")


def zstd(content):
    return subprocess.run(["zstd", "-q"], input=content, capture_output=True, check=True).stdout


@every_format
def test_the_known_run(rankscape, tmp_path, name):
    trace = write(tmp_path, FORMATS[name]())
    info, profile, waits = answers(rankscape, trace)
    assert [info[key] for key in ("format", "ranks", "visits", "messages", "collectives", "complete", "problems")] == [
        name, foreign.RANKS, len(foreign.VISITS), len(foreign.MESSAGES), foreign.ROUNDS, True, {}]
    assert info["duration_s"] == foreign.DURATION / 1e6
    assert info["message_bytes"] == (None if name == "slog1" else foreign.BYTES)
    assert sorted(row["group"] for row in profile) == ["MPI"] * 3 + ["user"]
    assert [round(row["late_sender_s"] * 1e9) for row in waits] == [1000 * wait for wait in foreign.LATE_SENDER]
    assert [round(row["collective_s"] * 1e9) for row in waits] == [1000 * wait for wait in foreign.AT_BARRIERS]
    assert rankscape.rows(tmp_path, "efficiency")[0]["parallel"] == pytest.approx(sum(foreign.WORK) / 3 / foreign.ROUND)
    finding = next(one for one in rankscape.json("report", trace)["findings"] if one["kind"] == "load-imbalance")
    assert (finding["ranks"], finding["region"]) == ([1], "compute")


@every_format
def test_compression_and_names_change_nothing(rankscape, tmp_path, name):
    files = FORMATS[name]("räkna \udcff计算")
    clean = answers(rankscape, write(tmp_path / "clean", files))
    assert any(row["region"].startswith("räkna �") for row in clean[1])
    for ending, pack in [(".gz", lambda content: gzip.compress(content[:99]) + gzip.compress(content[99:])),
                         (".zst", zstd)]:
        folder = tmp_path / f"with blanks{ending}"
        trace = write(folder, {file + ending: pack(content) for file, content in files.items()})
        trace = trace.rename(folder / "run.data")
        folder.chmod(0o555)
        assert answers(rankscape, trace) == clean
        assert len(os.listdir(folder)) == len(files)


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_text_as_editors_save_it(rankscape, tmp_path, name):
    files = FORMATS[name]("räkna")
    clean = answers(rankscape, write(tmp_path / "clean", files))
    for number, change in enumerate([lambda content: b"\xef\xbb\xbf\n" + content.replace(b"\n", b" \r\n\r\n").rstrip(),
                                     lambda content: content.replace(b"\n", b"\r"),
                                     lambda content: content.decode().encode("utf-16")]):
        trace = write(tmp_path / str(number), {file: change(content) for file, content in files.items()})
        assert answers(rankscape, trace) == clean


def test_decimal_commas(rankscape, tmp_path):
    files = foreign.paje()
    commas = write(tmp_path / "commas", {"run.paje": files["run.paje"].replace(b".", b",")})
    assert answers(rankscape, commas) == answers(rankscape, write(tmp_path / "points", files))


@every_format
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_file_gives_what_is_whole(rankscape, tmp_path, name, pack):
    files = FORMATS[name]()
    first = next(iter(files))
    content = pack(files[first], 0) if pack is gzip.compress else files[first]
    # Within a record, so that even a format with no end mark shows it.
    end = len(content) * 3 // 4 if name not in ("clog", "clog2") else len(content) // 2
    end = content.rindex(b"\n", 0, end) + 5 if name in TEXT_FORMATS else end
    trace = write(tmp_path, {**files, first: content[:end]})
    info = rankscape.json("info", trace)
    assert not info["complete"] and info["problems"]["cut_streams"] == 1 and 8 < info["visits"] <= len(foreign.VISITS)
    assert "is incomplete" in rankscape("reduce", trace, "profile").stderr


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_a_damaged_line_is_counted_and_the_rest_read(rankscape, tmp_path, name):
    files = FORMATS[name]()
    first = next(iter(files))
    lines = files[first].split(b"\n")
    lines.insert(len(lines) - 20, b'{"ph": "X", "ts": NaN, "args": {"a": 1}},' if name == "chrome" else b"what? ;;")
    info = rankscape.json("info", write(tmp_path, {**files, first: b"\n".join(lines)}))
    assert (info["problems"], info["visits"], info["messages"]) == (
        {"unreadable_records": 1}, len(foreign.VISITS), len(foreign.MESSAGES))


def test_events_out_of_order_keep_their_times(rankscape, tmp_path):
    lines = foreign.alog()["run.alog"].splitlines()
    late = [line for line in lines if line.split()[4] == b"2"]
    shuffled = write(tmp_path / "shuffled",
                     {"run.alog": b"\n".join(lines[:1] + late + [x for x in lines if x not in late])})
    info, *tables = answers(rankscape, shuffled)
    assert set(info["problems"]) == {"unordered_events"}
    assert tables == list(answers(rankscape, write(tmp_path / "clean", foreign.alog()))[1:])


def test_a_time_decades_away_does_not_stretch_open_states(rankscape, tmp_path):
    (name, whole), = foreign.paje().items()
    unended = whole[:whole.index(b"7 4.000000e-03")] + b"7 3000000000 S r1\n"
    info = rankscape.json("info", write(tmp_path, {name: unended}))
    assert info["duration_s"] < 1 and info["problems"]["unreadable_records"] == 1


def chrome_file(folder, events, file="run.json", **facts):
    return write(folder, {file: json.dumps({"traceEvents": events, **facts}).encode()})


def slice_of(name, start, length, thread=1, process=1, **more):
    return {"ph": "X", "name": name, "ts": start, "dur": length, "pid": process, "tid": thread, **more}


def lengths(rankscape, trace):
    return {row["region"]: round(row["mean_s"] * row["calls"] * 1e9) for row in rankscape.rows(trace, "profile")}


def test_overlapping_and_unclosed_slices(rankscape, tmp_path):
    chain = [slice_of("link", 100 + 10 * step, 15, thread=2) for step in range(70000)]
    trace = chrome_file(tmp_path, [slice_of("late", 5, 10), slice_of("early", 0, 10), *chain,
                                   {"ph": "B", "name": "open", "ts": 12, "pid": 1, "tid": 1},
                                   {"ph": "b", "name": "fetch", "cat": "io", "id": "0x1", "ts": 1, "pid": 1},
                                   {"ph": "e", "cat": "io", "id": "0x1", "ts": 8, "pid": 1}])
    problems = rankscape.json("info", trace)["problems"]
    assert problems["unclosed_visits"] == 1 and problems["overlapping_visits"] > 70000
    assert [(row["min_s"], row["max_s"]) for row in rankscape.rows(trace, "profile", "--filter", "region=link")] == [
        (15e-6, 15e-6)]
    found = lengths(rankscape, trace)
    assert [found[name] for name in ("early", "late", "fetch", "link")] == [10000, 10000, 7000, 70000 * 15000]


def test_nanoseconds_survive_a_time_of_day(rankscape, tmp_path):
    trace = write(tmp_path, {
        "run.json": b'[{"ph":"X","name":"a","pid":"2","tid":1,"ts":"1700000000000000.001","dur":0.003},'
                    b'{"ph":"X","name":"b","pid":2,"tid":1,"ts":1700000000000000.002,"dur":1e-3},'})
    info = rankscape.json("info", trace)
    assert (info["duration_s"], info["locations"], info["complete"], info["problems"]) == (3e-9, 1, True, {})


def test_a_folder_of_ranks_whose_kernels_meet(rankscape, tmp_path):
    """Rank 1 reaches each kernel 30 µs after rank 0, which only shows if the files' base times are applied."""
    for rank, file in enumerate(["z.json", "a.json"]):
        group = {"Collective name": "allreduce", "Process Group Ranks": "[0, 1]", "In msg nelems": 8, "dtype": "Float"}
        kernels = [slice_of("ncclDevKernel_Generic(x)", 100 * step + 30 * rank - 1000 * rank, 50 - 30 * rank, 7, rank,
                            args=group) for step in range(5)]
        chrome_file(tmp_path, [slice_of("step", -1000 * rank, 500, 99, 99), *kernels], file,
                    distributedInfo={"rank": rank, "world_size": 64}, baseTimeNanoseconds=10**18 + rank * 10**6)
    (tmp_path / "notes.txt").write_text("not a trace")
    info = rankscape.json("info", tmp_path)
    assert (info["ranks"], info["locations"], info["collectives"], info["duration_s"]) == (2, 4, 5, 500e-6)
    assert [row["collective_s"] for row in rankscape.rows(tmp_path, "waits")] == [150e-6, 0]
    assert [row["mpi_s"] for row in rankscape.rows(tmp_path, "ranks")] == [250e-6, 100e-6]


def test_a_trace_without_mpi_is_shown_by_thread(rankscape, tmp_path):
    names = [{"ph": "M", "name": "thread_name", "pid": 1, "tid": thread, "args": {"name": f"worker<{thread}>"}}
             for thread in (1, 2, 3)]
    trace = chrome_file(tmp_path, names + [slice_of("work", 100 * step, 25 * thread, thread)
                                           for step in range(20) for thread in (1, 2, 3)])
    assert rankscape.json("info", trace)["ranks"] == 1
    assert [row["useful_s"] for row in rankscape.rows(trace, "ranks", "--each", "thread")] == [5e-4, 1e-3, 1.5e-3]
    assert rankscape.rows(trace, "waits")[0]["total_s"] is None
    for scene in "timeline", "terrain":
        assert "Each thread" in rankscape("render", trace, "--scene", scene, "--size", "640x360", "-o",
                                          tmp_path / f"{scene}.png").stderr
    assert "Each thread" in rankscape("listen", trace, "--seconds", 1, "-o", tmp_path / "run.wav").stderr


def test_what_a_format_lacks_is_said_and_is_not_zero(rankscape, tmp_path):
    trace = write(tmp_path / "sizeless", foreign.slog1())
    assert rankscape.json("info", trace)["lacks"] == ["members", "sizes", "tags"]
    assert "no message sizes" in rankscape("reduce", trace, "matrix").stderr
    assert {(row["bytes"], row["tag"]) for row in rankscape.rows(trace, "messages")} == {(None, None)}

    events = [event for event in foreign.chrome_events() if event["ph"] not in "sf"]
    events.remove(next(event for event in events if event.get("name") == "MPI_Barrier"))
    trace = chrome_file(tmp_path, events)
    assert rankscape.json("info", trace)["lacks"] == ["messages", "collectives"]
    assert {row[key] for row in rankscape.rows(trace, "waits") for key in row if key != "rank"} == {None}
    caveats = rankscape.json("report", trace)["caveats"]
    assert len(caveats) == 3 and caveats[2].startswith("Serialisation and transfer are left out")


def test_a_guessed_unit_is_said(rankscape, tmp_path):
    trace = write(tmp_path, foreign.paje())
    assert "--time-unit" in rankscape("info", trace).stdout
    assert "--time-unit" in rankscape("reduce", trace, "ranks").stderr
    told = rankscape.json("info", trace, "--time-unit", "ms")
    assert (told["duration_s"], told["guessed_unit_s"]) == (foreign.DURATION / 1e9, None)


def test_a_missing_companion_is_named(rankscape, tmp_path):
    trace = write(tmp_path, foreign.paraver())
    assert rankscape.rows(trace, "counters")[0]["counter"] == "PAPI_TOT_INS"
    trace.with_suffix(".pcf").unlink()
    done = rankscape("reduce", trace, "waits", "--json")
    assert str(trace.with_suffix(".pcf")) in done.stderr
    assert [round(row["late_sender_s"] * 1e6) for row in json.loads(done.stdout)["rows"]] == foreign.LATE_SENDER


def test_paraver_keeps_its_own_pairs_and_only_running_is_useful(rankscape, tmp_path):
    """The second message overtakes the first, and rank 1 is the root of a broadcast that rank 0 waits in."""
    trace = write(tmp_path, {**foreign.paraver(), "run.prv": text([
        "#Paraver (01/02/03 at 10:30):100:1:1:2(1:1,1:1),1", "c:1:4:2:1:2",
        "1:0:1:1:1:0:20:1", "1:0:1:1:1:20:50:12", "1:0:1:1:1:50:100:13", "1:0:1:2:1:0:80:1", "1:0:1:2:1:80:100:13",
        "3:0:1:1:1:1:1:0:1:2:1:9:9:11:5", "3:0:1:1:1:2:2:0:1:2:1:4:4:22:5",
        "2:0:1:1:1:50:50000002:7:50100004:4", "2:0:1:2:1:80:50000002:7:50100004:4:50100003:1",
        "2:0:1:1:1:100:50000002:0", "2:0:1:2:1:100:50000002:0"])})
    assert [(row["bytes"], row["receive_s"]) for row in rankscape.rows(trace, "messages")] == [(11, 9e-6), (22, 4e-6)]
    assert [row["useful_s"] for row in rankscape.rows(trace, "ranks")] == [20e-6, 80e-6]
    assert [row["collective_s"] for row in rankscape.rows(trace, "waits")] == [30e-6, 0]


def test_sizes_that_a_file_claims_cost_nothing(rankscape, tmp_path):
    for file, content in [("a.alog", "-3 0 0 4000000000 0 0\n1 4000000 0 0 0 5\n1 7 0 0 0 6\n"),
                          ("b.prv", "#Paraver (at 1:2):9:1:1:4000000(4000000:1,1:1)\n"
                                    "1:0:1:1:4000000:0:9:1\n1:0:1:2:1:0:9:1\n")]:
        assert rankscape.json("info", write(tmp_path, {file: content.encode()}), "--memory", "32M")["ranks"] == 2


@pytest.mark.parametrize("content, said", [
    (b"1:1,2\n2:3\n", "OTF 1"), (b"\xff\xaa\xddDUMPI\0\0", "DUMPI"), (b"-3 -901 0.000012 0 -1 0\n", "PICL"),
    (b"STF 1.0\0", "STF"), (b"\n\x03\x08\x01\x10\n\x02\x08\x01", "Perfetto"), (b"SDDFB\x13\0", "binary SDDF"),
    (bytes(257) + b"ustar", "tar archive"), (b"CLOG-02.30\0", "CLOG-02.30"), (b"\0\nSLOG 2.0.5", "SLOG 2.0.5"),
    (gzip.compress(b"hello", mtime=0), "is no trace"), (gzip.compress(b"hello", mtime=0)[:11], "cut short"),
    (b'SDDFA\n#1: "row" { int "a"; };;\n', "[sddf]")])
def test_what_is_not_read_is_named(rankscape, tmp_path, content, said):
    assert said in rankscape.fails("info", write(tmp_path, {"unknown": content}))


def test_two_traces_in_a_folder(rankscape, tmp_path):
    write(tmp_path, {"a.log": foreign.alog()["run.alog"], "b.log": foreign.alog()["run.alog"]})
    assert "2 ALOG traces" in rankscape.fails("info", tmp_path)


def test_compressed_archives_and_recordings(rankscape, halo, tmp_path):
    anchor = halo(6, 5)[0]
    shutil.copytree(anchor.parent, tmp_path / "archive")
    subprocess.run(["gzip", "-r", tmp_path / "archive"], check=True)
    assert answers(rankscape, tmp_path / "archive") == answers(rankscape, tmp_path / "archive/traces.otf2.gz")
    assert answers(rankscape, tmp_path / "archive") == answers(rankscape, anchor)
    rankscape("synth", "ring", "--ranks", 3, "-o", tmp_path / "run.rks")
    packed = write(tmp_path, {"run.zst": zstd((tmp_path / "run.rks").read_bytes())})
    assert answers(rankscape, packed) == answers(rankscape, tmp_path / "run.rks")
    assert not list(Path(rankscape.environment["RANKSCAPE_CACHE"]).rglob("unpacked-*"))


def test_sddf_as_a_table_of_a_pipeline(rankscape, halo, tmp_path):
    trace = halo(6, 5)[0]
    (tmp_path / "old.sddf").write_text(rankscape("reduce", trace, "ranks", "--sddf").stdout)
    write(tmp_path, foreign.sddf())
    pipeline = tmp_path / "read.ini"
    pipeline.write_text("[sddf old]\nfile = old.sddf\n")
    assert rankscape.rows(trace, pipeline) == rankscape.rows(trace, "ranks")
    pipeline.write_text("[sddf sends]\nfile = run.sddf\nrecord = NX send\n[filter late]\nwhere = time_stamp > 3ms\n")
    assert [(row["node"], row["msg_length"]) for row in rankscape.rows(trace, pipeline)] == [
        (0, 200), (2, 100), (1, 300)]
    pipeline.write_text("[sddf sends]\nfile = run.sddf\nrecord = NX sned\n")
    message = rankscape("reduce", trace, pipeline, status=None).stderr
    assert "read.ini:3" in message and "NX send" in message


@pytest.mark.skipif(not CHECK_TRACES.exists(), reason="no real traces are beside the checkout")
def test_real_traces(rankscape):
    done = subprocess.run([CHECK_TRACES, "--program", rankscape.path, "--only",
                           "info,regions,waits,efficiency"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.parametrize("lost", range(3))
def test_an_empty_file_of_a_folder_is_a_rank_that_is_missing(rankscape, tmp_path, numbered, lost):
    def file(rank):
        events = [{"ph": "X", "name": "step", "pid": 7, "tid": 7, "ts": 0, "dur": 100 * (rank + 1)}]
        return json.dumps({**({"distributedInfo": {"rank": rank}} if numbered else {}), "traceEvents": events}).encode()

    files = {f"rank-{rank}.json": b"" if rank == lost else file(rank) for rank in range(3)}
    write(tmp_path, {"notes.json": b"", **files})
    info = rankscape.json("info", tmp_path)
    assert (info["ranks"], info["complete"], info["problems"]) == (3, False, {"missing_streams": 1})
    assert info["first_missing_file"] == f"rank-{lost}.json"
    assert [row["useful_s"] for row in rankscape.rows(tmp_path, "ranks")] == pytest.approx(
        [(rank != lost) * (rank + 1) * 1e-4 for rank in range(3)])


def test_zeros_after_a_cut_do_not_make_json_whole(rankscape, tmp_path):
    whole = foreign.chrome()["run.json"]
    for name, content, complete in ("cut.json", whole[:len(whole) // 2], False), ("whole.json", whole, True):
        assert rankscape.json("info", write(tmp_path, {name: content + bytes(4096)}))["complete"] == complete
