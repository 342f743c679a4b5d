"""HOST:PATH: a trace on another machine, through a real sshd on loopback, and through shells that misbehave."""
import contextlib
import getpass
import os
import pty
import select
import signal
import socket
import subprocess
from pathlib import Path

import pytest

import foreign
import frames
from desktop import HEIGHT, SLOW_RANK_TRACE, WIDTH, changed_share, until
from recordings import ROOT, need

SSHD = "/usr/sbin/sshd"
PASSPHRASE = "open sesame"
SCENE = (0, 50, WIDTH - 320, HEIGHT - 60)


@pytest.fixture(scope="module")
def sshd(rankscape, tmp_path_factory):
    """Gives the options that reach it as the host `cluster`. It has a banner, and a login that prints."""
    need(SSHD, "ssh")
    folder = tmp_path_factory.mktemp("sshd")
    for name, phrase in ("host", ""), ("open", ""), ("locked", PASSPHRASE):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", phrase, "-f", folder / name], check=True)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    settings = " ".join(f"{name}={value}" for name, value in os.environ.items() if name.endswith("SAN_OPTIONS"))
    (folder / "banner").write_text("Authorised users only \033[31m\n")
    (folder / "keys").write_text((folder / "open.pub").read_text() + (folder / "locked.pub").read_text())
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/keys\nPidFile none\n"
        f"StrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
        f"Banner {folder}/banner\nSetEnv RANKSCAPE_CACHE={folder}/cache {settings}\n"
        'ForceCommand printf "Welcome. Your quota is 93%% full"; eval "$SSH_ORIGINAL_COMMAND"\n')
    (folder / "known").write_text(f"[127.0.0.1]:{port} " + (folder / "host.pub").read_text())
    (folder / "ssh_config").write_text(
        f"Host *\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\nUserKnownHostsFile {folder}/known\n"
        f"IdentitiesOnly yes\nIdentityAgent none\nKexAlgorithms curve25519-sha256\n"
        f"Host cluster\nIdentityFile {folder}/open\nHost guarded\nIdentityFile {folder}/locked\n")
    line = ["timeout", "900", SSHD, "-D", "-e", "-f", folder / "sshd_config"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "listening" in server.stderr.readline()
            yield "--remote-shell", f"ssh -F {folder}/ssh_config", "--remote-program", rankscape.path
        finally:
            server.terminate()


@pytest.fixture
def shell(rankscape, tmp_path):
    """shell(SCRIPT) gives the options of a remote shell that runs it, and then the command on this machine."""
    def make(script=""):
        (tmp_path / "shell").write_text(f'shift\n{script}\necho $$ >{tmp_path}/server\neval "exec $*"\n')
        return "--remote-shell", f"sh {tmp_path}/shell", "--remote-program", rankscape.path

    return make


@pytest.fixture
def trace(halo):
    return halo(*SLOW_RANK_TRACE)[0]


def processes_about(trace):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if str(trace).encode() in path.read_bytes():
                found.append(int(path.parent.name))
    return found


def in_terminal(rankscape, words, answers):
    """Runs it with a terminal, types each answer after its prompt, and gives the status and all that was shown."""
    process, terminal = pty.fork()
    if process == 0:
        os.execve(rankscape.path, [rankscape.path, *map(str, words)], rankscape.environment)
    shown = b""
    with contextlib.suppress(OSError):
        while select.select([terminal], [], [], 60)[0] and (more := os.read(terminal, 4096)):
            shown += more
            for prompt in [prompt for prompt in answers if prompt.encode() in shown]:
                os.write(terminal, answers.pop(prompt).encode() + b"\n")
    os.close(terminal)
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]), shown.decode()


def test_ssh_gives_the_same_answers_picture_and_sound(rankscape, sshd, tmp_path):
    trace = tmp_path / "it's $(touch a) `run` !1 \\ é;*.rks"
    rankscape("synth", "halo2d", "--ranks", 16, "--iterations", 10, "--slow", "5:80", "-o", trace)
    for words in ["info", "--json"], ["report", "--json"], ["reduce", "messages", "--csv", "--ranks", "1,4-9"]:
        done = rankscape(words[0], f"cluster:{trace}", *words[1:], *sshd)
        assert done.stdout == rankscape(words[0], trace, *words[1:]).stdout
    assert "Authorised users only" in done.stderr and "\033" not in done.stderr
    for command, ending, *words in ["render", "png", "--size", "640x360"], ["listen", "wav", "--seconds", 1]:
        rankscape(command, trace, "-o", tmp_path / f"here.{ending}", *words)
        rankscape(command, f"cluster:{trace}", "-o", tmp_path / f"there.{ending}", *words, *sshd)
        assert (tmp_path / f"here.{ending}").read_bytes() == (tmp_path / f"there.{ending}").read_bytes()
    until(lambda: not processes_about(tmp_path), what="the servers to end")


def test_the_window_shows_the_same_and_outlasts_its_connection(view, sshd, trace, tmp_path):
    (tmp_path / "run").symlink_to(trace.parent)
    trace, pictures = tmp_path / "run/traces.otf2", []
    for words in [trace], [f"cluster:{trace}", *sshd]:
        window = view("--mute", *words[1:], trace=words[0])
        whole = window.state()
        window.keys("plus")
        closer = window.state(lambda state: state.length < whole.length)
        pictures.append(window.final(SCENE))
        if words == [trace]:
            window.quit()
    assert (pictures[0] == pictures[1]).all()

    for process in set(processes_about(trace)) - {window.process.pid}:
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
    window.picture(SCENE, lambda picture: changed_share(picture, pictures[1]) > 0.05)
    assert window.state() == closer
    window.keys("plus")
    closest = window.state(lambda state: state.length < closer.length)
    window.keys("Return")
    until(lambda: len(processes_about(trace)) > 1, what="a new connection")
    assert window.state() == closest
    window.keys("ctrl+z")
    window.picture(SCENE, lambda picture: (picture == pictures[0]).all())


def test_two_runs_reconnect_at_once_and_a_changed_one_opens_again(rankscape, view, shell, tmp_path):
    def simulate(name, ranks):
        rankscape("synth", "ring", "--ranks", ranks, "--iterations", 5, "-o", tmp_path / name, "--force")

    def servers():
        return set(processes_about(tmp_path)) - {window.process.pid}

    def cut_off():
        shown = window.final(SCENE)
        for process in servers():
            # The window may have ended the second by now.
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        window.picture(SCENE, lambda picture: changed_share(picture, shown) > 0.05)
        window.keys("Return")
        return shown

    simulate("a.rks", 4)
    simulate("b.rks", 4)
    window = view(f"host:{tmp_path}/b.rks", "--mute", *shell(), trace=f"host:{tmp_path}/a.rks")
    shown = cut_off()
    window.picture(SCENE, lambda picture: (picture == shown).all())
    simulate("a.rks", 6)
    cut_off()
    until(lambda: (window.keys("Return"), window.title())[1], lambda title: "ranks 0 to 5" in title)


def test_a_passphrase_is_asked_in_the_terminal(rankscape, sshd, trace):
    status, shown = in_terminal(rankscape, ["info", f"guarded:{trace}", *sshd], {"passphrase": PASSPHRASE})
    assert status == 0 and "ranks" in shown and PASSPHRASE not in shown
    said = rankscape("info", f"guarded:{trace}", *sshd, status=1, start_new_session=True).stderr
    assert "cannot log in to guarded" in said and "Permission denied" in said and "terminal" in said


@pytest.mark.parametrize("scene", ["terrain", "tunnel", "topology", "scatter", "logical"])
def test_every_scene_is_the_same(rankscape, shell, trace, tmp_path, scene):
    words = "--scene", scene, "--size", "400x240", "--ranks", "1-14"
    rankscape("render", trace, "-o", tmp_path / "here.png", *words)
    rankscape("render", f"host:{trace}", "-o", tmp_path / "there.png", *words, *shell())
    assert (tmp_path / "here.png").read_bytes() == (tmp_path / "there.png").read_bytes()


def test_every_module_and_a_pipeline_are_the_same(rankscape, shell):
    trace, options = ROOT / "tests/log/version-1/packed.rks", shell()
    modules = [row["module"] for row in rankscape.json("reduce", "--list")["rows"]]
    assert len(modules) > 20
    for module in [*modules, ROOT / "tests/flow/version-1/everything.ini"]:
        assert rankscape.json("reduce", f"host:{trace}", module, *options) == rankscape.json("reduce", trace, module)


def test_a_trace_without_mpi_needs_one_login(rankscape, shell, tmp_path):
    trace = tmp_path / "threads.json"
    trace.write_text('[{"ph":"X","name":"a","pid":1,"tid":1,"ts":0,"dur":9},'
                     '{"ph":"X","name":"b","pid":1,"tid":2,"ts":3,"dur":9}]')
    done = rankscape("render", f"host:{trace}", "-o", tmp_path / "a.svg", *shell("echo login >&2"))
    assert done.stderr.count("login") == 1 and "Each thread" in done.stderr


def test_a_large_index_is_built_only_by_consent(rankscape, shell, trace, tmp_path):
    words = "info", f"host:{trace}", *shell("export RANKSCAPE_LARGE_TRACE=10K"), "--index"
    said = rankscape.fails(*words, tmp_path / "none", start_new_session=True)
    assert "login node" in said and "--build-index" in said
    assert in_terminal(rankscape, [*words, tmp_path / "none"], {"[y/N]": "n"})[0] == 1
    assert not list(tmp_path.glob("none/*"))
    assert in_terminal(rankscape, [*words, tmp_path / "asked"], {"[y/N]": "y"})[0] == 0
    rankscape(*words, tmp_path / "told", "--build-index", start_new_session=True)
    rankscape("index", trace, "--index", tmp_path / "batch job")
    rankscape(*words, tmp_path / "batch job", start_new_session=True)


@pytest.mark.parametrize("script, reason", [
    ("exec rankscape-nowhere", "--remote-program"),
    ("echo 'rankscape serves protocol 999 9.0'; exec cat >/dev/null", "Rankscape 9.0, which speaks protocol 999"),
    ("echo 'no command serve' >&2; exit 2", "Install version"),
    ("exec yes", "login scripts"),
    ("echo 'rankscape serves protocol 2 0'; sleep 0.1; exec yes", "no answer"),
    ("echo 'rankscape serves protocol 2 0'; head -c 1 >/dev/null; exit 137", "connection to host is lost"),
])
def test_a_host_that_does_not_serve_is_explained(rankscape, shell, script, reason):
    assert reason in rankscape("info", "host:run.rks", *shell(script), status=1).stderr.splitlines()[-1]


def test_what_cannot_be_done_from_afar_is_explained(rankscape, shell, trace, tmp_path):
    options = shell(f"touch {tmp_path}/started")
    for name in "-oProxyCommand=id:run.rks", "me@-host:run.rks", "a;b:run.rks", "host:":
        assert "host" in rankscape.fails("info", *options, "--", name, status=2).lower()
    assert not (tmp_path / "started").exists()
    assert "on host, cannot open ./--help" in rankscape.fails("info", "host:--help", *options)
    assert "`rankscape replay` on host" in rankscape.fails("replay", f"host:{trace}", *options)
    table = foreign.write(tmp_path, foreign.sddf())
    (tmp_path / "reads.ini").write_text(f"version = 1\n[sddf]\nfile = {table}\n")
    assert "only its trace" in rankscape.fails("reduce", f"host:{trace}", tmp_path / "reads.ini", *options)


@pytest.mark.parametrize("request_bytes", [
    frames.frame(frames.ASK, frames.asking(frames.SNIPPET)), frames.frame(frames.ASK, frames.asking(0)[:-3]),
    frames.frame(frames.ASK, frames.asking(0, ranks=99)), frames.frame(frames.RANKS, frames.coded(2, 2, 2, 0)),
    frames.frame(frames.ASK, b"abc", size=1 << 31), frames.frame(frames.ANSWER),
], ids=["source-lines", "cut", "too-many-ranks", "rank-twice", "huge", "reply"])
def test_the_server_refuses_what_is_no_request(rankscape, trace, request_bytes):
    def send(data):
        server.stdin.write(data)
        server.stdin.flush()

    def reply():
        kind, _, size, _ = frames.HEADER.unpack(server.stdout.read(frames.HEADER.size))
        server.stdout.read(size)
        return reply() if kind == frames.PROGRESS else kind

    with subprocess.Popen(["timeout", "60", rankscape.path, "serve", trace], env=rankscape.environment,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        assert server.stdout.readline() + server.stdout.readline()[:25] == b"\nrankscape serves protocol"
        for sound in frames.frame(frames.OPEN, b"\0\0"), frames.frame(frames.ASK, frames.asking(0)):
            send(sound)
            assert reply() == frames.ANSWER
        send(request_bytes)
        assert server.wait() == 1 and b"no request" in server.stderr.read()


@pytest.mark.parametrize("victim", ["client", "server"])
def test_killing_either_end_in_an_answer_leaves_no_process(rankscape, sshd, tmp_path, victim):
    trace = tmp_path / "run.rks"
    rankscape("synth", "halo2d", "--ranks", 64, "--iterations", 700, "-o", trace)
    line = [rankscape.path, "reduce", f"cluster:{trace}", "messages", "--csv", *sshd]
    with subprocess.Popen(line, env=rankscape.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as client:
        client.stdout.readline()
        servers = [process for process in processes_about(trace)
                   if Path(f"/proc/{process}/cmdline").read_bytes().split(b"\0")[1] == b"serve"]
        os.kill(client.pid if victim == "client" else servers[0], signal.SIGKILL)
        said = client.communicate(timeout=60)[1]
    assert victim == "client" or client.returncode == 1 and b"connection to cluster is lost" in said
    until(lambda: not processes_about(trace), what="every process to end")
