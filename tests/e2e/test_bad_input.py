"""Wrong command lines and damaged traces: one clear message, the right status, and nothing left behind."""
import csv
import io
import os
import shutil

import pytest


@pytest.fixture
def copy(halo, tmp_path):
    """The anchor of an archive that the test may damage."""
    shutil.copytree(halo(4, 2500)[0].parent, tmp_path / "a copy")
    return tmp_path / "a copy/traces.otf2"


@pytest.mark.parametrize("words, hint", [
    (["info", "--jsno", "TRACE"], "Did you mean --json?"),
    (["infp"], "Did you mean `rankscape info`?"),
    (["--frobnicate"], "unknown option"),
    (["--verison"], "Did you mean --version?"),
    (["help", "reprot"], "Did you mean `rankscape report`?"),
    (["info"], "needs TRACE"),
    (["info", "TRACE", "more"], "one word too many"),
    (["info", "TRACE", "--from"], "needs a value"),
    (["info", "TRACE", "--from", "soon"], "such as 1.5s"),
    (["info", "TRACE", "--from", "5s"], "end of the trace"),
    (["info", "TRACE", "--from", "1ms", "--to", "20us"], "is empty"),
    (["info", "TRACE", "--ranks", "3-1"], "no list of ranks"),
    (["info", "TRACE", "--ranks", "4"], "last one, which is 3"),
    (["info", "TRACE", "--time-unit", "days"], "s|ms|us"),
    (["reduce", "TRACE", "profle"], "Did you mean 'profile'?"),
    (["reduce", "TRACE", "matrix", "--by", "rank"], "no option --by"),
    (["reduce", "TRACE", "ranks", "--json", "--csv"], "choose one"),
])
def test_wrong_usage(rankscape, halo, words, hint):
    assert hint in rankscape.fails(*[halo(4, 10)[0] if word == "TRACE" else word for word in words], status=2)


@pytest.mark.parametrize("make, hint", [
    (lambda path: None, "No such file"),
    (lambda path: path.touch(), "is empty"),
    (lambda path: path.write_text("time,rank\n1,2\n"), "is no trace"),
    (lambda path: path.mkdir(), "holds no trace"),
    (os.mkfifo, "a pipe"),
])
def test_what_is_no_trace(rankscape, tmp_path, make, hint):
    path = tmp_path / "run.rks"
    make(path)
    message = rankscape.fails("info", path, "--index", tmp_path / "index")
    assert str(path) in message and hint in message
    assert not (tmp_path / "index").exists()


@pytest.mark.parametrize("damage, hint", [
    (lambda folder: os.truncate(folder / "traces.otf2", 20), "cut short"),
    (lambda folder: os.truncate(folder / "traces.def", 200), "traces.def"),
    (lambda folder: (folder / "traces.def").unlink(), "traces.def"),
    (lambda folder: shutil.rmtree(folder / "traces"), "holds the events"),
    (lambda folder: [os.truncate(file, 0) for file in folder.glob("traces/*.evt")], "no event"),
])
def test_an_archive_that_cannot_be_read(rankscape, copy, tmp_path, damage, hint):
    damage(copy.parent)
    assert hint in rankscape.fails("info", copy, "--index", tmp_path / "index")
    assert not list(tmp_path.glob("index/*"))


@pytest.mark.parametrize("kept", [0.001, 0.37, 0.9])
def test_a_cut_stream_gives_what_is_whole_in_it_and_nothing_else(rankscape, copy, kept):
    def sent():
        return [message["send_s"] for message in rankscape.rows(copy, "messages", "--ranks", "2")]

    whole = sent()
    events = copy.parent / "traces/2.evt"
    os.truncate(events, int(events.stat().st_size * kept))
    assert sent() == whole[:len(sent())]
    assert len(sent()) == pytest.approx(len(whole) * kept, rel=0.02, abs=4)
    info = rankscape.json("info", copy)
    assert not info["complete"] and info["problems"]["cut_streams"] == 1
    assert "incomplete" in rankscape("reduce", copy, "ranks").stderr
    assert rankscape("info", copy).stdout.startswith("The trace is incomplete")


def test_a_missing_stream_is_counted(rankscape, copy):
    (copy.parent / "traces/1.evt").unlink()
    info = rankscape.json("info", copy)
    assert (info["ranks"], info["complete"], info["problems"]["missing_streams"]) == (4, False, 1)
    assert info["first_missing_file"] == "traces/1.evt" and "traces/1.evt" in rankscape("info", copy).stdout


def test_missing_local_definitions_are_named(rankscape, copy):
    (copy.parent / "traces/2.def").unlink()
    assert rankscape.json("info", copy)["problems"] == {"missing_definitions": 1}
    assert "traces/2.def is missing" in rankscape("reduce", copy, "profile").stderr
    for file in copy.parent.glob("traces/*.def"):
        file.unlink()
    assert rankscape.json("info", copy)["problems"] == {}


def test_names_from_a_trace_stay_text(rankscape, copy):
    definitions = copy.parent / "traces.def"
    definitions.write_bytes(definitions.read_bytes().replace(b"compute\0", b'=\x1b[2"\xff,\0'))
    assert rankscape.rows(copy, "profile")[0]["region"] == '=\x1b[2"\ufffd,'
    assert '=\ufffd[2"\ufffd,' in rankscape("reduce", copy, "profile").stdout
    cells = list(csv.reader(io.StringIO(rankscape("reduce", copy, "profile", "--csv").stdout)))
    assert cells[1][:2] == ["'=\ufffd[2\"\ufffd,", "user"]


def test_an_unwritable_index_folder_is_named(rankscape, copy):
    assert "RANKSCAPE_CACHE" in rankscape.fails("info", copy, "--index", copy / "below a file")


def test_likely_slips_get_the_way_out(rankscape, tmp_path):
    rankscape("synth", "ring", "--ranks", 4, "-o", tmp_path / "run.rks")
    assert "Did you mean run.rks?" in rankscape.fails("report", "run", cwd=tmp_path)
    assert "--html FILE" in rankscape.fails("report", "run.rks", "-o", "page.html", status=2)
    assert "--csv > FILE" in rankscape.fails("reduce", "run.rks", "profile", "-o", "table.csv", status=2)


@pytest.mark.parametrize("words, said", [
    (["reduce", "hang", "run.rks"], "the trace comes before the module"),
    (["cache", "clear"], "Did you mean --clear?"),
    (["diff", "a.rks", "b.rks"], "`rankscape compare`"),
    (["version"], "`rankscape --version`"),
])
def test_a_plausible_mistake_gets_the_right_words(rankscape, words, said):
    assert said in rankscape(*words, status=2).stderr
