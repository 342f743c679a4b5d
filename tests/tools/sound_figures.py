"""Makes the evidence of docs/sound.md. `./dev sounds` runs it, with tests/e2e on the module path.

It draws the spectrograms of the four sounds in the current folder, and prints the table of measurements.
"""
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from acoustics import (LEFT, RATE_HZ, RIGHT, beating_hz, lean_db, level_db, loudness_and_true_peak, read_sound,
                       strongest_hz)

PANELS = {
    "healthy": ("Healthy", "a high, steady tone under even ticks"),
    "slow": ("A slow rank", "the tone has fallen, and beating comes from the left"),
    "wave": ("A delay wave", "a bell, then a rush of air that crosses from left to right"),
    "hang": ("A hang", "ticks and rain stop, the tone drops, and a low bell tolls"),
}
WIDTH, HEIGHT = 600, 330
LEFT_MARGIN, TOP_MARGIN, BOTTOM_MARGIN, RIGHT_MARGIN, KEY_HEIGHT = 76, 46, 34, 20, 44
LOWEST_HZ, HIGHEST_HZ = 80, 9000
QUIETEST_DB, LOUDEST_DB = -68, -24
FULL_LEAN_DB = 10
# A window is so many periods long, within these bounds: low notes stay thin, and ticks stay short.
WINDOW_PERIODS, SHORTEST_WINDOW_S, LONGEST_WINDOW_S = 36, 0.01, 0.16
PAPER, GROUND, INK, FAINT = (24, 27, 33), (8, 9, 13), (232, 234, 238), (156, 162, 174)
SIDES = {"from the left": (255, 160, 40), "from ahead": (240, 240, 240), "from the right": (60, 170, 255)}
SLOWDOWNS = (0, 5, 20, 45, 100, 250)
SILENT_DB = -60


def font(size, style="Regular"):
    path = subprocess.check_output(["fc-match", "-f", "%{file}", f"Inter:style={style}"], text=True)
    return ImageFont.truetype(path, size)


def amplitudes(sound, hertz):
    """Of each channel at one frequency, for each column."""
    length = round(RATE_HZ * np.clip(WINDOW_PERIODS / hertz, SHORTEST_WINDOW_S, LONGEST_WINDOW_S))
    window = np.hanning(length)
    probe = 2 * window * np.exp(2j * np.pi * hertz * np.arange(length) / RATE_HZ) / window.sum()
    padded = np.pad(sound, ((length // 2, length), (0, 0)))
    starts = np.linspace(0, len(sound), WIDTH).astype(int)
    return np.abs(np.lib.stride_tricks.sliding_window_view(padded, length, axis=0)[starts] @ probe)


def spectrogram(sound):
    """Brightness is level, and hue is side."""
    rows = [amplitudes(sound, hertz) for hertz in np.geomspace(HIGHEST_HZ, LOWEST_HZ, HEIGHT)]
    levels = 20 * np.log10(np.array(rows) + 1e-9)
    lean = (levels[..., RIGHT] - levels[..., LEFT]) / FULL_LEAN_DB
    hue = np.stack([np.interp(lean, (-1, 0, 1), primary) for primary in zip(*SIDES.values())], axis=-1)
    brightness = np.interp(levels.max(axis=-1, keepdims=True), (QUIETEST_DB, LOUDEST_DB), (0, 1))
    return Image.fromarray((GROUND + (hue - GROUND) * brightness).astype(np.uint8))


def panel(name):
    sound = read_sound(Path(f"{name}.wav"))
    picture = Image.new("RGB", (LEFT_MARGIN + WIDTH + RIGHT_MARGIN, TOP_MARGIN + HEIGHT + BOTTOM_MARGIN), PAPER)
    picture.paste(spectrogram(sound), (LEFT_MARGIN, TOP_MARGIN))
    pen, bold, small = ImageDraw.Draw(picture), font(19, "SemiBold"), font(14)
    title, remark = PANELS[name]
    pen.text((LEFT_MARGIN, TOP_MARGIN - 10), title, INK, bold, "ls")
    pen.text((LEFT_MARGIN + bold.getlength(title) + 12, TOP_MARGIN - 10), remark, FAINT, font(15), "ls")
    for hertz in 100, 200, 400, 800, 1600, 3200, 6400:
        y = TOP_MARGIN + HEIGHT * np.log(HIGHEST_HZ / hertz) / np.log(HIGHEST_HZ / LOWEST_HZ)
        pen.line((LEFT_MARGIN - 5, y, LEFT_MARGIN - 1, y), FAINT)
        pen.text((LEFT_MARGIN - 9, y), f"{hertz} Hz", FAINT, small, "rm")
    for second in range(0, len(sound) // RATE_HZ + 1, 2):
        x, y = LEFT_MARGIN + (WIDTH - 1) * second * RATE_HZ / len(sound), TOP_MARGIN + HEIGHT
        pen.line((x, y, x, y + 4), FAINT)
        pen.text((x, y + 9), f"{second} s", FAINT, small, "mt")
    return picture


def draw(path):
    panels = [panel(name) for name in PANELS]
    width, height = panels[0].size
    picture = Image.new("RGB", (2 * width, 2 * height + KEY_HEIGHT), PAPER)
    for index, one in enumerate(panels):
        picture.paste(one, (index % 2 * width, index // 2 * height))
    pen, plain, x, y = ImageDraw.Draw(picture), font(15), LEFT_MARGIN, 2 * height + KEY_HEIGHT // 2
    for side, colour in SIDES.items():
        pen.rectangle((x, y - 6, x + 12, y + 6), colour)
        pen.text((x + 20, y), side, INK, plain, "lm")
        x += plain.getlength(side) + 48
    pen.text((width + LEFT_MARGIN, y), f"Brightness runs from {QUIETEST_DB} to {LOUDEST_DB} dBFS in all four.", FAINT,
             plain, "lm")
    picture.save(path)


def listen(trace, *words):
    subprocess.run(["rankscape", "listen", trace, "-o", "measured.wav", *words], check=True, capture_output=True)
    return read_sound(Path("measured.wav"))


def print_row(percent):
    trace = f"slow-{percent}"
    subprocess.run(["halo_otf2", trace, "40", "300", f"slow=3:{percent}"], check=True, capture_output=True)
    tone, beating = (listen(trace, "--solo", stream) for stream in ("efficiency", "imbalance"))
    loudness, peak = loudness_and_true_peak(listen(trace))
    character = f"{beating_hz(beating):.1f} | {-lean_db(beating):.0f}" if level_db(beating) > SILENT_DB else "|"
    print(f"| {percent}% | {strongest_hz(tone[:, LEFT]):.0f} | {level_db(beating):.0f} | {character} "
          f"| {loudness:.1f} | {peak:.1f} |")


if __name__ == "__main__":
    draw(sys.argv[1])
    for slowdown in SLOWDOWNS:
        print_row(slowdown)
