"""A headset and its wearer, played by the OpenXR runtime in tests/headset.

Places are in the stage, in metres: y is up, and the head starts 1.6 m above the origin and looks along -z. The hands
are not tracked until they are placed, but their buttons work. Each new OpenXR instance finds all this as at the start.
"""
import json
import math
import tempfile
from pathlib import Path

import numpy
from PIL import Image

from desktop import until

VALIDATION_LAYER = "XR_APILAYER_LUNARG_core_validation"
SOURCE_ALPHA_FLAG, UNPREMULTIPLIED_FLAG = 2, 4
BOTH_EYES = 0


def quaternion(yaw, pitch, roll):
    """As x, y, z, w, from radians. The roll is applied first and the yaw last."""
    (cy, sy), (cp, sp), (cr, sr) = ((math.cos(angle / 2), math.sin(angle / 2)) for angle in (yaw, pitch, roll))
    return (cy * sp * cr + sy * cp * sr, sy * cp * cr - cy * sp * sr, cy * cp * sr - sy * sp * cr,
            cy * cp * cr + sy * sp * sr)


def rotation(x, y, z, w):
    cross = numpy.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return numpy.identity(3) + 2 * w * cross + 2 * cross @ cross


def from_srgb(value):
    return numpy.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def to_srgb(light):
    return numpy.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


class Picture:
    """One image of a layer. The columns of `rotation` are its right, its up and the way toward the viewer."""

    def __init__(self, folder, told):
        left, bottom, width, height = told["rect"]
        whole = numpy.fromfile(folder / told["file"], dtype=numpy.uint8).reshape(-1, told["row"], 4)
        part = whole[bottom:bottom + height, left:left + width][::-1].astype(int)
        self.pixels, self.alpha = part[..., :3], part[..., 3]
        self.at = numpy.array(told["at"])
        self.rotation = rotation(*told["turn"])
        self.layer, self.flags, self.srgb = told["layer"], told["flags"], told["srgb"]

    def light(self):
        """Linear red, green and blue, multiplied by the opacity that follows them."""
        color = from_srgb(self.pixels / 255) if self.srgb else self.pixels / 255
        opacity = self.alpha[..., None] / 255 if self.flags & SOURCE_ALPHA_FLAG else numpy.ones_like(color[..., :1])
        return numpy.dstack([color * opacity if self.flags & UNPREMULTIPLIED_FLAG else color, opacity])


class Eye(Picture):
    """The middle of `pixels[y, x]` is at x, y. Of the `tangents`, left and down are negative."""

    def __init__(self, folder, told):
        super().__init__(folder, told)
        self.tangents = tuple(map(math.tan, told["angles"]))

    def project(self, point):
        left, right, up, down = self.tangents
        height, width = self.pixels.shape[:2]
        x, y, z = (numpy.asarray(point) - self.at) @ self.rotation
        assert z < 0, f"{point} is behind the eye"
        return (x / -z - left) / (right - left) * width - 0.5, (up - y / -z) / (up - down) * height - 0.5

    def ray(self, x, y):
        """Also for arrays of x and y."""
        left, right, up, down = self.tangents
        height, width = self.pixels.shape[:2]
        across, upward = left + (x + 0.5) / width * (right - left), up - (y + 0.5) / height * (up - down)
        way = numpy.stack(numpy.broadcast_arrays(across, upward, -1.0), axis=-1) @ self.rotation.T
        return way / numpy.linalg.norm(way, axis=-1, keepdims=True)


class Quad(Picture):
    def __init__(self, folder, told):
        super().__init__(folder, told)
        self.size = tuple(told["size"])
        self.visibility = told["visibility"]

    def place(self, u, v):
        return self.at + self.rotation @ ((u - 0.5) * self.size[0], (0.5 - v) * self.size[1], 0)

    def seen(self, origin, rays):
        """The light that each ray meets. A quad has no back."""
        start, ways = (origin - self.at) @ self.rotation, rays @ self.rotation
        facing = (start[2] > 0) & (ways[..., 2] < 0)
        met = start + ways * (start[2] / numpy.where(facing, -ways[..., 2], 1))[..., None]
        u, v = 0.5 + met[..., 0] / self.size[0], 0.5 - met[..., 1] / self.size[1]
        inside = facing & (u >= 0) & (u < 1) & (v >= 0) & (v < 1)
        height, width = self.pixels.shape[:2]
        seen = numpy.zeros((*inside.shape, 4))
        seen[inside] = self.light()[(v[inside] * height).astype(int), (u[inside] * width).astype(int)]
        return seen


class Shot:
    """One frame's layers. The eyes are those of its last projection layer."""

    def __init__(self, folder, images):
        self.eyes = [Eye(folder, told) for told in images if "angles" in told][-2:]
        self.quads = [Quad(folder, told) for told in images if "size" in told]

    def composed(self, index):
        eye = self.eyes[index]
        height, width = eye.pixels.shape[:2]
        rays = eye.ray(*numpy.meshgrid(numpy.arange(width), numpy.arange(height)))
        shown = [quad for quad in self.quads if quad.visibility in (BOTH_EYES, index + 1)]
        light = numpy.zeros((height, width, 3))
        for picture in sorted([eye, *shown], key=lambda picture: picture.layer):
            over = eye.light() if picture is eye else picture.seen(eye.at, rays)
            light = over[..., :3] + light * (1 - over[..., 3:])
        return Image.fromarray(numpy.rint(to_srgb(light.clip(0, 1)) * 255).astype(numpy.uint8))

    def triangulate(self, in_left, in_right):
        """Midway between the two pixels' rays, where they come closest."""
        left, right = self.eyes
        one, other = left.ray(*in_left), right.ray(*in_right)
        along = numpy.linalg.lstsq(numpy.column_stack([one, -other]), right.at - left.at, rcond=None)[0]
        return (left.at + along[0] * one + right.at + along[1] * other) / 2


class Headset:
    """Add `environment` to an application's. A command returns once the runtime has taken it, which it does in
    xrPollEvent and xrWaitFrame."""

    def __init__(self, build_folder, tmp_path, side=640, period_ms=50, profile="oculus/touch_controller", present=True,
                 stage=True):
        self.folder = Path(tempfile.mkdtemp(prefix="headset-", dir=tmp_path))
        library = Path(build_folder).resolve() / "tests/headset/libtest-runtime.so"
        manifest = self.folder / "runtime.json"
        manifest.write_text(json.dumps({"file_format_version": "1.0.0", "runtime": {"library_path": str(library)}}))
        for name in ("log", "validation"):
            (self.folder / name).touch()
        self._events, self._bytes_read = [], 0
        self.environment = {
            "XR_RUNTIME_JSON": str(manifest),
            "XR_ENABLE_API_LAYERS": VALIDATION_LAYER,
            "XR_CORE_VALIDATION_EXPORT_TYPE": "text",
            "XR_CORE_VALIDATION_FILE_NAME": str(self.folder / "validation"),
            "HEADSET_FOLDER": str(self.folder),
            "HEADSET_SIDE": str(side),
            "HEADSET_PERIOD_US": str(round(period_ms * 1000)),
            "HEADSET_PROFILE": f"/interaction_profiles/{profile}",
            "HEADSET_PRESENT": str(int(present)),
            "HEADSET_STAGE": str(int(stage)),
        }

    def log(self):
        """A state is logged when the application reads its event."""
        with open(self.folder / "log", "rb") as file:
            file.seek(self._bytes_read)
            whole_lines = [line for line in file.read().splitlines(keepends=True) if line.endswith(b"\n")]
        self._bytes_read += sum(map(len, whole_lines))
        self._events += map(json.loads, whole_lines)
        return list(self._events)

    def _logged(self, name, start=0):
        return [event for event in self.log()[start:] if event["event"] == name]

    def faults(self):
        said = (self.folder / "validation").read_text(errors="replace")
        messages = [" ".join(message.split()) for message in said.replace("[VALID_", "\0[VALID_").split("\0")]
        return [event["text"] for event in self._logged("fault")] + list(filter(None, messages))

    def validated(self):
        """Whether the application's xrGetSystem came to the runtime from the validation layer's code."""
        calls = self._logged("get-system")
        return bool(calls) and all(call["validated"] for call in calls)

    def _wait(self, name, start, count, what):
        """A fault is often why nothing comes, so the first ones are part of the complaint."""
        until(lambda: {name: len(self._logged(name, start)), "faults": self.faults()[:3]},
              lambda seen: seen[name] >= count, what)

    def _command(self, verb, word="-", numbers=()):
        start = len(self.log())
        line = " ".join([verb, word, *(repr(float(number)) for number in numbers)])
        (self.folder / "draft").write_text(line)
        (self.folder / "draft").rename(self.folder / "command")
        self._wait("taken", start, 1, f"the runtime to take '{line}'")
        assert self._logged("taken", start)[0]["obeyed"], f"the runtime refused '{line}'"

    def frames(self, n=3):
        self._wait("frame", len(self.log()), n, f"{n} frames")

    def head(self, at=(0, 1.6, 0), yaw=0, pitch=0, roll=0):
        """In degrees. Positive ones turn left, look up and lean to the left."""
        self._command("head", numbers=(*at, *quaternion(*map(math.radians, (yaw, pitch, roll)))))

    def hand(self, side, at, toward=None):
        if at is None:
            self._command("hand", side)
            return
        x, y, z = (0, 0, -1) if toward is None else numpy.subtract(toward, at)
        self._command("hand", side, (*at, *quaternion(math.atan2(-x, -z), math.atan2(y, math.hypot(x, z)), 0)))

    def set(self, path, value):
        """For a boolean action, a value is a press from above 0.55 until it falls to 0.45."""
        self._command("set", path, [value])

    def press(self, path):
        for value in (1, 0):
            self.set(path, value)
            self.frames(2)

    def state(self, name):
        self._command("state", name)

    def lose(self, what):
        self._command("lose", what)

    def tracking(self, valid):
        self._command("tracking", numbers=[valid])

    def recenter(self):
        self._command("recenter")

    def period(self, ms):
        self._command("period", numbers=[ms])

    def shot(self):
        start = len(self.log())
        self._command("shot")
        self._wait("shot", start, 1, "a frame with layers")
        return Shot(self.folder, self._logged("image", start))
