"""Thousands of seeded random inputs and resizes. The sanitized build turns any fault that they cause into a failure."""
import random
import string
import time

import pytest

from desktop import HEIGHT, SLOW_RANK_TRACE, WIDTH, until
from test_what_if import DIALS, LEFT, RIGHT

ROUNDS, INPUTS_A_ROUND = 10, 100
PAUSE_S = 0.01
REST_S = 0.3

# All but the keys that quit, fill the screen or leave for another trace.
KEYS = [*string.ascii_lowercase, *string.digits, *"NHZJ", *[f"ctrl+{letter}" for letter in "bcdefjklmprtyz"],
        *"""space plus minus less greater comma period bracketleft bracketright slash question exclam asterisk
            parenleft equal Left Right Up Down Prior Next Home End Tab BackSpace Delete Return Return Escape Escape
            Escape F3 shift+F3 ctrl+Left ctrl+Right ctrl+shift+c 1 1""".split()]
RELEASE = ["mouseup", 1, "mouseup", 2, "mouseup", 3, "keyup", "shift", "keyup", "ctrl"]


def charts(*names):
    return [word for name in names for word in ("--chart", name)]


def random_input(chance, width, height):
    def somewhere():
        return ["mousemove", chance.randrange(width), chance.randrange(height)]

    held = chance.choice([[], [], ["keydown", "shift"], ["keydown", "ctrl"]])
    return somewhere() + chance.choices([
        ["key", "--delay", 0, chance.choice(KEYS)],
        ["click", "--delay", 0, "--repeat", chance.choice([1, 1, 2]), 1],
        [*held, "click", "--delay", 0, "--repeat", chance.randint(1, 8), chance.choice([4, 4, 5]), *RELEASE],
        [*held, "mousedown", chance.choice([1, 1, 2, 3]), *somewhere(), *somewhere(), *RELEASE],
    ], weights=[4, 4, 1, 2])[0] + ["sleep", PAUSE_S]


def shake(window, seed, each_round=lambda chance: None, rounds=ROUNDS):
    chance = random.Random(seed)
    for _ in range(rounds):
        each_round(chance)
        size = chance.choice([(WIDTH, HEIGHT), (chance.randint(200, WIDTH), chance.randint(150, HEIGHT))])
        window.xdotool("search", "--classname", "rankscape", "windowsize", *size)
        window.xdotool(*[word for _ in range(INPUTS_A_ROUND) for word in random_input(chance, *size)])
        assert window.title()


@pytest.mark.parametrize("seed, second, words", [
    (1, None, charts("activity", "functions", "matrix", "histogram")),
    (2, None, charts("ranks", "call-tree", "flame", "efficiency", "pipeline")),
    (3, (9, 30, "slow=0:0"), []),
    (4, (9, 200, "slow=0:0"), ["--align", "finalize", "--ranks", "0-8:2", "--colors", "group:MPI=sky",
                               *charts("heat-map", "activity", "flame"), "--set", "run=second"]),
])
def test_random_input_and_sizes_do_no_harm(view, halo, seed, second, words):
    window = view(*([halo(*second)[0]] if second else []), *words, trace=SLOW_RANK_TRACE)
    shake(window, seed)
    window.keys(*["Escape"] * 4)
    window.quit()


def test_random_input_does_no_harm_beside_predictions(view, halo):
    """Chance alone would seldom let a slider rest, so each round begins with a new prediction."""
    window = view(halo(9, 30, "slow=0:0")[0], "--machine", "infiniband", trace=SLOW_RANK_TRACE)

    def predict(chance):
        window.xdotool("search", "--classname", "rankscape", "windowsize", WIDTH, HEIGHT)
        window.keys(*["Escape"] * 12, "ctrl+p")
        until(window.title, lambda title: " · predicted " in title, "the panel")
        window.click(chance.randrange(LEFT, RIGHT), chance.choice(DIALS))
        time.sleep(REST_S)

    shake(window, 5, predict, rounds=2)
    window.keys(*["Escape"] * 4)
    window.quit()
