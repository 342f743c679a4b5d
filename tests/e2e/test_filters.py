"""--filter and --highlight on the commands that draw and sound."""
import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="module")
def trace(halo):
    return halo(8, 20, "slow=2:50")[0]


@pytest.fixture
def render(rankscape, trace, tmp_path):
    def plot(*words):
        rankscape("render", trace, "-o", tmp_path / "picture.png", "--size", "640x400", *words)
        return np.asarray(Image.open(tmp_path / "picture.png").convert("RGB")).astype(int)[150:330, 100:450]

    return plot


def blue(pixels):
    return (pixels[..., 2] - pixels[..., 0] > 80).mean()


def test_a_picture_mutes_what_fails(render):
    whole = blue(render())
    assert whole > 0.2
    assert blue(render("--filter", "group=MPI")) < whole / 50
    assert 0 < blue(render("--highlight", "rank=2-4")) < 0.8 * whole


def test_terms_about_ranks_choose_the_ranks_that_are_heard(rankscape, trace, tmp_path):
    def sound(*words):
        rankscape("listen", trace, "-o", tmp_path / "sound.wav", "--seconds", "0.5", *words)
        return (tmp_path / "sound.wav").read_bytes()

    some = sound("--ranks", "2-5")
    assert sound("--filter", "rank=2-5", "--filter", "member=MPI_COMM_WORLD") == some
    assert sound("--ranks", "2-5", "--filter", "group=MPI") != some


def test_captions_state_the_filter(rankscape, trace, tmp_path):
    said = rankscape("listen", trace, "-o", tmp_path / "sound.wav", "--seconds", "0.2", "--filter", "group=MPI").stdout
    assert "Only what passes the filter counts: group=MPI" in said.splitlines()[0]


def test_a_metric_follows_the_terms_that_apply_to_it(rankscape, trace):
    words = "metric", "--name", "messages", "--bins", "1", "--filter", "tag=1", "--filter", "group=MPI"
    assert [row["value"] for row in rankscape.rows(trace, *words)] == [20] * 8
    said = rankscape("reduce", trace, *words).stderr
    assert "'group=MPI' does not apply" in said and "tag=1" not in said


@pytest.mark.parametrize("command", ["render", "view", "listen"])
def test_a_wrong_term_is_explained_before_the_trace_is_read(rankscape, command):
    output = {"render": ("-o", "out.png"), "listen": ("-o", "out.wav"), "view": ()}[command]
    option = "--filter" if command == "listen" else "--highlight"
    assert "Did you mean 'sender'?" in rankscape.fails(command, "missing.rks", *output, option, "sendr=1", status=2)


def test_a_missing_communicator_points_to_their_list(rankscape, trace, tmp_path):
    said = rankscape("render", trace, "-o", tmp_path / "no.png", "--filter", "member=rows", status=2).stderr
    assert "communicators` lists them" in said and "none of the chosen ranks" in said
    assert not (tmp_path / "no.png").exists()
    [world] = rankscape.rows(trace, "communicators")
    assert (world["communicator"], world["ranks"]) == ("MPI_COMM_WORLD", list(range(8)))
