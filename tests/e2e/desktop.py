"""A private X server, and the real window on it, worked with xdotool."""
import contextlib
import os
import re
import subprocess
import time
from dataclasses import dataclass

import numpy
from PIL import ImageGrab

WIDTH, HEIGHT = 1024, 600
# In MPI_Init, hwloc opens the displays :0 to :9. If one of them ends just then, Xlib ends the rank, and MPICH's
# launcher waits for it for ever.
DISPLAYS = [f":{number}" for number in range(100, 164)]
SLOW_RANK_TRACE = (16, 40, "slow=5:80")
PATIENCE_S = 60
IDLE_S = 0.25
UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}
TITLE = re.compile(r"(.*) · (\w+) · (\S+ \S+) to (\S+ \S+) · ranks (\d+) to (\d+) · "
                   r"(playing backward|playing|paused at (\S+ \S+)) · Rankscape")


def until(look, good=bool, what="it"):
    """The first thing that `look` gives which is good."""
    deadline = time.monotonic() + PATIENCE_S
    while not good(seen := look()):
        assert time.monotonic() < deadline, f"waited in vain for {what}; the last seen was {seen!r}"
        time.sleep(0.03)
    return seen


def seconds(text):
    number, unit = text.split()
    return float(number) * UNITS[unit]


@dataclass(frozen=True)
class State:
    """What the window's title says. The playhead is None while it plays."""
    name: str
    scene: str
    start: float
    end: float
    ranks: range
    motion: str
    playhead: float | None

    @property
    def length(self):
        return self.end - self.start

    @classmethod
    def of(cls, title):
        match = TITLE.fullmatch(title)
        if not match:
            return None
        name, scene, start, end, first, last, motion, playhead = match.groups()
        return cls(name, scene, seconds(start), seconds(end), range(int(first), int(last) + 1),
                   "paused" if playhead else motion, seconds(playhead) if playhead else None)


@contextlib.contextmanager
def x_server():
    """Gives the name of its display. Keys do not repeat there, however long a busy machine holds them."""
    words = ["-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-noreset", "-nolisten", "tcp", "-r"]
    for name in DISPLAYS:
        with subprocess.Popen(["Xvfb", name, *words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                if server.stdout.readline():  # nothing, if the name is taken
                    yield name
                    return
            finally:
                server.terminate()
    raise AssertionError("Xvfb did not start")


class Window:
    """`rankscape view`, filling the screen unless told otherwise, with the pointer out of the way in a corner."""

    def __init__(self, line, environment, folder=None):
        self.environment = {**environment, "LC_ALL": "C.UTF-8"}
        self.rest_pointer()
        size = [] if "--size" in line else ["--size", f"{WIDTH}x{HEIGHT}"]
        self.process = subprocess.Popen([*map(str, line), *size], env=self.environment, stderr=subprocess.PIPE,
                                        text=True, cwd=folder)

    def xdotool(self, *words, check=True):
        return subprocess.run(["xdotool", *map(str, words)], env=self.environment, capture_output=True, check=check,
                              encoding="utf-8", timeout=PATIENCE_S).stdout.rstrip("\n")

    def title(self):
        assert self.process.poll() is None, f"status {self.process.returncode}: {self.process.stderr.read()}"
        return self.xdotool("search", "--classname", "rankscape", "getwindowname", check=False)

    def state(self, good=bool):
        return until(lambda: State.of(self.title()), lambda state: state and good(state), "a state")

    def keys(self, *keys):
        """GLFW takes two presses of a key in one millisecond for one."""
        self.xdotool("key", "--delay", 4, *keys)

    def size(self):
        said = self.xdotool("search", "--classname", "rankscape", "getwindowgeometry")
        return tuple(map(int, re.search(r"Geometry: (\d+)x(\d+)", said).groups()))

    def point(self, x, y):
        self.xdotool("mousemove", x, y)

    def rest_pointer(self):
        self.point(WIDTH - 2, HEIGHT - 2)

    def click(self, x, y, button=1, times=1):
        self.xdotool("mousemove", x, y, "click", "--repeat", times, "--delay", 1, button)

    def drag(self, start, end):
        """With a pause, so that it usually spans frames."""
        self.xdotool("mousemove", *start, "mousedown", 1, "sleep", 0.1, "mousemove", *end, "mouseup", 1)

    def clipboard(self):
        return subprocess.run(["xclip", "-out", "-selection", "clipboard"], env=self.environment, capture_output=True,
                              encoding="utf-8", timeout=PATIENCE_S).stdout

    def copy(self, key):
        """What the key puts on the clipboard, which is emptied first."""
        subprocess.run(["xclip", "-selection", "clipboard", os.devnull], env=self.environment, check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=PATIENCE_S)
        until(self.clipboard, lambda text: not text, "an empty clipboard")
        self.keys(key)
        return until(self.clipboard, what="a copy")

    def pixels(self, box):
        return numpy.asarray(ImageGrab.grab(box, xdisplay=self.environment["DISPLAY"]), dtype=int)

    def picture(self, box, good):
        return until(lambda: self.pixels(box), good, "a picture")

    def threads(self):
        """For each thread, whether it is running and how often it has run."""
        lines = []
        for task in os.scandir(f"/proc/{self.process.pid}/task"):
            with contextlib.suppress(OSError), open(f"{task.path}/status") as status:
                lines += [line for line in status if line.startswith("State") or "ctxt_switches" in line]
        return "".join(lines)

    def fall_asleep(self):
        """Returns once no thread has run for a while: an idle window uses no processor, and its picture is final."""
        def asleep():
            before = self.threads()
            time.sleep(IDLE_S)
            return "running" not in before and self.threads() == before

        until(asleep, what="the window to sleep")

    def final(self, box):
        self.fall_asleep()
        return self.pixels(box)

    def quit(self):
        """Gives what it wrote on standard error."""
        self.keys("ctrl+q")
        said = self.process.communicate(timeout=PATIENCE_S)[1]
        assert self.process.returncode == 0, said
        return said

    def kill(self):
        if self.process.returncode is None:
            self.process.kill()
            self.process.communicate()


def changed_share(one, other):
    return (numpy.abs(one - other).max(axis=2) > 24).mean()


def overheard(view, tmp_path, *words, **more):
    """A window whose sound goes to a file, and a function that gives the samples so far."""
    recording = tmp_path / "heard.wav"
    (tmp_path / "alsoft.conf").write_text(f"[general]\nsample-type=int16\ndither=false\n[wave]\nfile={recording}\n")
    environment = {"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(tmp_path / "alsoft.conf")}
    window = view(*words, environment=environment, **more)
    header_samples = 64
    recording.touch()
    return window, lambda: numpy.fromfile(recording, dtype=numpy.int16).astype(int)[header_samples:]
