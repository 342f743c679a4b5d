"""Pipelines and metrics, against the same answers worked out here from the modules' own tables."""
import csv
import io
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy
import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "tests/flow/version-1/everything.ini"
MESSAGES = "[source sent]\nmodule = messages\n"


@pytest.fixture(scope="module")
def trace(halo):
    return halo(12, 150, "slow=5:40", "spike=2:70:900000")[0]


@pytest.fixture(scope="module")
def messages(rankscape, trace):
    rows = rankscape.rows(trace, "messages")
    return [{**row, "flight_s": round(row["receive_s"] - row["send_s"], 9)} for row in rows]


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "my file.ini").write_bytes(text.encode(encoding))
        return tmp_path / "my file.ini"

    return write


def grouped(rows, *keys):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return dict(sorted(groups.items()))


def column(rows, name):
    return [row[name] for row in rows]


def near(rows):
    assert rows
    return [pytest.approx(row, rel=1e-9, abs=1e-12) for row in rows]


def edges(rankscape, trace, bins):
    end = round(rankscape.json("info", trace)["duration_s"] * 1e9)
    return numpy.array([end * index // bins for index in range(bins + 1)]) / 1e9


def test_bandwidth_spreads_each_message_over_its_flight(rankscape, trace, messages):
    cuts = edges(rankscape, trace, 40)
    sent, received, sizes = (numpy.array(column(messages, name)) for name in ("send_s", "receive_s", "bytes"))
    wanted = []
    for start, end in zip(cuts, cuts[1:]):
        overlap = (numpy.minimum(received, end) - numpy.maximum(sent, start)).clip(0)
        moved = (sizes * overlap / (received - sent)).sum()
        if moved:
            wanted.append(dict(bin_s=start, width_s=end - start, in_flight=(overlap > 0).sum(), moved=moved,
                               bandwidth=moved / (end - start)))
    document = rankscape.json("reduce", trace, "bandwidth")
    assert document["rows"] == near(wanted)
    assert column(document["columns"], "unit") == ["s", "s", "", "B", "B/s"]
    cell, = rankscape.rows(trace, "metric", "--name", "bandwidth:moved", "--bins", 1, "--rows", 1)
    assert cell["value"] == pytest.approx(sizes.sum(), rel=1e-6)


def test_latency_has_the_statistics_of_each_size(rankscape, trace, messages):
    sized = [{**row, "up_to": 1 << (row["bytes"] - 1).bit_length()} for row in messages]
    found = rankscape.rows(trace, "latency")
    for row, ((size,), members) in zip(found, grouped(sized, "up_to").items(), strict=True):
        times = numpy.array(column(members, "flight_s"))
        exact = dict(up_to=size, messages=len(times), min_s=times.min(), max_s=times.max(), stddev_s=times.std())
        assert [{key: row[key] for key in exact}] == near([exact])
        assert [row["median_s"], row["p99_s"]] == pytest.approx(numpy.percentile(times, [50, 99]), rel=0.016)
    medians = {row["up_to"]: row["median_s"] for row in found}
    slowest = sorted(sized, key=lambda row: medians[row["up_to"]] - row["flight_s"])[:10]
    assert column(rankscape.rows(trace, "latency", "--output", "slowest"), "send_s") == column(slowest, "send_s")


def test_imbalance_names_the_slow_rank(rankscape, trace):
    profile = [row for row in rankscape.rows(trace, "profile", "--by", "rank") if row["group"] != "MPI"]
    wanted = []
    for (region,), rows in grouped(profile, "region").items():
        worst = max(rows, key=lambda row: row["exclusive_s"])
        most, mean = worst["exclusive_s"], sum(column(rows, "exclusive_s")) / 12
        wanted.append(dict(region=region, rank=worst["rank"], max_s=most, mean_s=mean, excess_s=most - mean,
                           balance=mean / most if most else None))
    found = rankscape.rows(trace, "imbalance")
    assert found == near(sorted(wanted, key=lambda row: -row["excess_s"]))
    assert (found[0]["region"], found[0]["rank"]) == ("compute", 5)


def test_blame_sets_causes_against_waits(rankscape, trace):
    caused = {row["rank"]: row["caused_s"] for row in rankscape.rows(trace, "causes", "--by", "rank")}
    net = [caused.get(row["rank"], 0) - row["total_s"] for row in rankscape.rows(trace, "waits")]
    found = rankscape.rows(trace, "blame")
    assert column(found, "net_s") == near(sorted((time for time in net if time > 0), reverse=True))
    assert found[0]["rank"] == 5
    cells = rankscape.rows(trace, "metric", "--name", "blame", "--bins", 2, "--ranks", "1,5")
    assert column(cells, "value") == pytest.approx([net[1], net[1], net[5], net[5]], rel=1e-6)


def test_chatter_counts_small_messages(rankscape, tmp_path):
    trace = tmp_path / "tasks.rks"
    rankscape("synth", "master-worker", "--ranks", 6, "--iterations", 20, "-o", trace)
    wanted = []
    for (sender, receiver), rows in grouped(rankscape.rows(trace, "messages"), "sender", "receiver").items():
        times, sizes = column(rows, "send_s"), numpy.array(column(rows, "bytes"))
        wanted.append(dict(sender=sender, receiver=receiver, messages=len(rows), small=(sizes < 4096).sum(),
                           small_share=(sizes < 4096).mean(), mean_size=sizes.mean(),
                           rate=(len(rows) - 1) / (max(times) - min(times))))
    chatty = sorted((row for row in wanted if row["small"] >= 2), key=lambda row: -row["small"])
    assert rankscape.rows(trace, "chatter") == near(chatty)
    cells = rankscape.rows(trace, "metric", "--name", "chatter:small-messages", "--bins", 7, "--rows", 2)
    assert sum(row["value"] or 0 for row in cells) == pytest.approx(sum(column(wanted, "small")))
    assert (cells[-1]["rank"], cells[-1]["last_rank"]) == (3, 5)


def test_noise_sums_the_outliers(rankscape, trace):
    wanted = [dict(rank=rank, delays=len(rows), lost_s=sum(column(rows, "excess_s")),
                   worst_s=max(column(rows, "excess_s")), first_s=min(column(rows, "start_s")),
                   last_s=max(column(rows, "start_s")))
              for (rank,), rows in grouped(rankscape.rows(trace, "outliers", "--limit", 10000), "rank").items()]
    assert rankscape.rows(trace, "noise") == near(sorted(wanted, key=lambda row: -row["lost_s"]))
    cell, = rankscape.rows(trace, "metric", "--name", "noise:excess", "--bins", 1, "--rows", 1)
    assert cell["value"] == pytest.approx(max(column(wanted, "worst_s")), rel=1e-6)


def test_shipped_pipelines_are_listed_and_can_be_copied(rankscape, trace, written):
    listed = rankscape.json("reduce", "--list")["rows"]
    names = [row["module"] for row in listed if row["kind"] == "pipeline"]
    assert names == sorted(path.stem for path in (ROOT / "assets/pipelines").glob("*.ini"))
    assert len(set(column(listed, "module"))) == len(listed)
    used = {row["operator"] for name in names for row in rankscape.json("reduce", "--list", name)["rows"]}
    assert used == set(column(rankscape.json("reduce", "--list", SAMPLE)["rows"], "operator"))
    copy = written(rankscape("reduce", "--show", "latency").stdout)
    assert rankscape.rows(trace, copy, "--threads", 1) == rankscape.rows(trace, "latency", "--threads", 5)


@pytest.mark.parametrize("change, encoding", [
    (lambda text: text, "utf-8"),
    (lambda text: text.replace(" = ", " =\u00a0").replace(" - ", " \u2013 "), "utf-8"),
    (lambda text: text.replace("\n", "\r\n").rstrip(), "utf-8-sig"),
    (lambda text: text.replace("\n", "\r\n"), "utf-16"),
    (lambda text: "\ufeff" + text.replace("\n", "  \n\t"), "utf-16-be"),
])
def test_version_1_keeps_its_meaning_however_it_is_saved(rankscape, trace, messages, written, change, encoding):
    useful = column(rankscape.rows(trace, "ranks"), "useful_s")
    totals = [dict(rank=rank, messages=len(rows), volume=sum(column(rows, "bytes")), useful_s=useful[rank])
              for (rank,), rows in grouped(messages, "sender").items()]
    wanted = [row for rows in grouped(totals, "messages").values() for row in rows[:3]]
    found = rankscape.rows(trace, written(change(SAMPLE.read_text()), encoding))
    assert found == sorted(wanted, key=lambda row: -row["rank"])


def test_bins_and_percentiles_follow_the_window_ranks_and_filter(rankscape, trace, written):
    file = written(MESSAGES + "[bin]\ntime = send_s\nwidth = 2ms\n[group]\nby = bin_s, width_s\n"
                   "n = count()\np = percentile(receive_s, 12.5%)\n")
    choice = "--from", "11ms", "--to", "20ms", "--ranks", "2-7", "--filter", "peer!=3"
    rows = [{**row, "bin": (round(row["send_s"] * 1e9) - 11000000) // 2000000}
            for row in rankscape.rows(trace, "messages", *choice)]
    assert rankscape.rows(trace, file, *choice) == near([
        dict(bin_s=0.011 + 0.002 * number, width_s=0.002 if number < 4 else 0.001, n=len(members),
             p=numpy.percentile(column(members, "receive_s"), 12.5))
        for (number,), members in grouped(rows, "bin").items()])


def test_joins_keep_what_is_asked_for(rankscape, trace, written):
    text = ("[source all]\nmodule = ranks\n[derive halves]\nhalf = rank / 2\n[select few]\ncolumns = half, rank\n"
            "[join]\ninput = all\nwith = few\non = rank = half\nkeep = {}\n[sort]\nby = {}")
    found = rankscape.rows(trace, written(text.format("all", "few_rank desc")))
    assert column(found, "few_rank") == [10, 8, 6, 4, 2, 0] + [None] * 6
    assert column(rankscape.rows(trace, written(text.format("matched", "rank"))), "rank") == [*range(6)]
    assert column(rankscape.rows(trace, written(text.format("unmatched", "rank"))), "rank") == [*range(6, 12)]


def test_top_equals_a_sort_and_no_rows_still_count(rankscape, trace, messages, written):
    text = MESSAGES + "[top]\nby = tag, receiver asc\ncount = 700\n"
    wanted = sorted(messages, key=lambda row: (-row["tag"], row["receiver"]))[:700]
    assert column(rankscape.rows(trace, written(text)), "send_s") == column(wanted, "send_s")
    text = MESSAGES + "[filter]\nwhere = bytes < 0\n[group]\nn = count()\nmost = max(bytes)\n"
    assert rankscape.rows(trace, written(text)) == [{"n": 0, "most": None}]


def test_any_column_name_prints_validly(rankscape, trace, written):
    file = written('[source]\nmodule = counts\n[derive a"b]\n+größe "x\\ = -message_bytes\nt = 1ms\nno = 1 > 2\n'
                   '[table a\\"]\ncolumns = +größe "x\\, t, no')
    document = rankscape.json("reduce", trace, file)
    assert (document["module"], column(document["columns"], "name")) == ('a\\"', ['+größe "x\\', "t", "no"])
    assert next(csv.reader(io.StringIO(rankscape("reduce", trace, file, "--csv").stdout)))[0] == '\'+größe "x\\'
    assert 'double "+größe \\"x\\\\";' in rankscape("reduce", trace, file, "--sddf").stdout
    assert rankscape("reduce", trace, file).stdout.splitlines() == ['+größe "x\\     t  no', " -42.2 MiB  1 ms  no"]


@pytest.mark.parametrize("text, line, words", [
    ("", 1, "there is no node"),
    ("version = 2\nnews = 1\n[future]", 1, "of version 2"),
    ("[source]\nmodule = mesages", 2, "Did you mean 'messages'?"),
    ("[source]\nmodule = profile\nby = rnak", 3, "not 'rnak'"),
    (MESSAGES + "filter = region=main", 3, "no effect"),
    (MESSAGES + "[fitler a]", 3, "Did you mean 'filter'?"),
    (MESSAGES + "[filter sent]", 3, "already, on line 1"),
    (MESSAGES + "[filter]\nwere = 1", 4, "Did you mean 'where'?"),
    (MESSAGES + "[filter]\nwhere = byts > 1", 4, "Did you mean 'bytes'?"),
    (MESSAGES + "[filter]\nwhere = bytes", 4, "takes a condition"),
    (MESSAGES + "[sort]\nby = tag\nby = bytes", 5, "already on line 4"),
    (MESSAGES + "[sort]\ninput = snt\nby = tag", 4, "Did you mean 'sent'?"),
    (MESSAGES + "[group]\nby = tag\nx = bytes", 5, "such as sum(bytes)"),
    (MESSAGES + "[group]\nx = count", 4, "Did you mean 'count()'?"),
    (MESSAGES + "[group]\nx = count(*)", 4, "write count()"),
    (MESSAGES + "[derive]\nx = receive - send", 4, "Did you mean 'receive_s'?"),
    ("[source]\nmodule = profile\n[filter]\nwhere = region == MPI_Send", 4, 'If it is text, write "MPI_Send"'),
    ("[source]\nmodule = profile\n[filter]\nwhere = region == grup", 4, "Did you mean 'group'?"),
    (MESSAGES + "[group]\nx = maen(bytes)", 4, "Did you mean 'mean'?"),
    (MESSAGES + "[group]\nx = percentile(bytes, 101)", 4, "from 0 to 100"),
    (MESSAGES + "[bin]\ntime = bytes", 4, "is a size"),
    (MESSAGES + "[bin]\ntime = send_s\nwidth = 0ms", 5, "from 1ns"),
    (MESSAGES + "[join]\nwith = sent\non = bytes = send_s", 5, "never equal"),
    (MESSAGES + "[select]\nrename = tag as bytes", 4, "two columns 'bytes'"),
    (MESSAGES + '[derive]\nx = "bytes / 2"', 4, "could be text or a formula"),
    (MESSAGES + "[metric]", 3, "`value = ...`"),
    (MESSAGES + "[table a]\ninput = c\n[table b]\n[table c]", 5, "a -> b -> c -> a"),
])
def test_a_mistake_is_found_before_the_trace_is_opened(rankscape, written, text, line, words):
    message = rankscape.fails("reduce", "absent.rks", written(text))
    assert f"my file.ini:{line}: " in message and words in message


@pytest.mark.parametrize("words, status, said", [
    (["latncy"], 2, "Did you mean 'latency'?"),
    (["absent.ini"], 1, "cannot open absent.ini"),
    (["latency", "--output", "slowst"], 2, "Did you mean 'slowest'?"),
    (["latency", "--by", "rank"], 2, "--by does not apply"),
    (["metric"], 2, "needs --name"),
    (["metric", "--name", "wating"], 2, "Did you mean 'waiting'?"),
    (["metric", "--name", "blam:net"], 2, "Did you mean 'blame:net'?"),
    (["metric", "--name", "blame:nett"], 1, "Did you mean 'net'?"),
    (["metric", "--name", "latency"], 1, "there is no metric"),
    (["metric", "--name", "counter:PAPI_TOT_INS"], 2, "no counter 'PAPI_TOT_INS'"),
])
def test_a_wrong_name_gets_one_message(rankscape, trace, words, status, said):
    assert said in rankscape.fails("reduce", trace, *words, status=status)


def test_only_what_must_be_held_meets_the_budget(rankscape, trace, written):
    many = MESSAGES + "[source ranks]\nmodule = ranks\n[join]\ninput = sent\nwith = ranks\n[join many]\nwith = ranks\n"
    found = rankscape.rows(trace, written(many + "[group]\nn = count()\nm = median(send_s)"), "--memory", "32M")
    assert found[0]["n"] == 7200 * 12 * 12
    message = rankscape.fails("reduce", trace, written(many + "[sort all]\nby = bytes"), "--memory", "32M")
    assert "my file.ini:10: [sort all] needs more than the 32 MiB" in message


def test_built_in_metrics_add_up_to_the_modules(rankscape, trace):
    def totals(name, weighted=True):
        cells = grouped(rankscape.rows(trace, "metric", "--name", name, "--bins", 9), "rank").values()
        return [sum((row["value"] or 0) * (row["duration_s"] if weighted else 1) for row in rows) for rows in cells]

    waits = column(rankscape.rows(trace, "waits"), "total_s")
    ranks = rankscape.rows(trace, "ranks")
    assert totals("waiting") == pytest.approx(waits, rel=1e-5)
    assert sum(totals("caused")) == pytest.approx(sum(waits), rel=1e-5)
    assert totals("computing") == pytest.approx(column(ranks, "useful_s"), rel=1e-5)
    assert numpy.add(totals("mpi"), waits) == pytest.approx(column(ranks, "mpi_s"), rel=1e-5)
    assert sum(totals("messages", weighted=False)) == 7200
    assert sum(totals("collectives", weighted=False)) >= 12 * rankscape.json("info", trace)["collectives"]
    assert column(rankscape.rows(trace, "metric", "--name", "efficiency", "--bins", 1), "value") == pytest.approx(
        [row["useful_s"] / (row["useful_s"] + row["mpi_s"]) for row in ranks], rel=1e-5)


def test_a_counter_gives_its_rate_or_its_mean(rankscape, build, tmp_path):
    subprocess.run([build / "tests/sensors_otf2", tmp_path / "trace"], check=True)

    def values(name, *words):
        return column(rankscape.rows(tmp_path / "trace", "metric", "--name", f"counter:{name}", *words), "value")

    assert values("cycles", "--bins", 6, "--ranks", 1) == [100, 100, 300, 300, 300, 300]
    assert values("power", "--bins", 1) == [None, 3]
    assert values("heat", "--bins", 1, "--rows", 1) == [25]


def test_the_manuals_examples_are_the_tested_ones(rankscape, trace, written):
    examples = dict(re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/pipelines.md").read_text(), re.M | re.S))
    assert examples["c"] == (ROOT / "tests/flow/largest.c").read_text()
    assert len(rankscape.rows(trace, written(examples["ini"]))) == 5
